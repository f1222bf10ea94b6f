from careportal.settings.throwaway import *  # noqa: F403
from careportal.settings.throwaway import DATABASES

DATABASES["default"]["NAME"] = ":memory:"
SMS_CARRIER = "careportal.sandbox.texts.SandboxCarrier"
VOICE_CARRIER = "careportal.sandbox.calls.SandboxCarrier"
TASKS_RUN_INLINE = True
