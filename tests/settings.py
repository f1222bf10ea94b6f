"""SQLite by default. With TEST_DATABASE_URL, PostgreSQL, and the tests of the scaled mode run too."""

import os

for name in [name for name in os.environ if name.startswith(("CAREPORTAL_", "OPENAI_"))]:
    del os.environ[name]

from careportal.settings import environment  # noqa: E402
from careportal.settings.throwaway import *  # noqa: E402, F403
from careportal.settings.throwaway import DATA_DIR, DATABASES  # noqa: E402

if os.environ.get("TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]
    DATABASES["default"] = environment.database(DATA_DIR) | {"TEST": {"NAME": f"test_careportal_{os.getpid()}"}}
    del os.environ["DATABASE_URL"]
else:
    # A file, so that tests of concurrency meet real locks.
    DATABASES["default"]["TEST"] = {"NAME": DATA_DIR / "test.sqlite3"}

SKILLS_DIR = DATA_DIR / "skills"
# Or every new test client would scan all the static files.
WHITENOISE_AUTOREFRESH = True
TASKS_RUN_INLINE = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
