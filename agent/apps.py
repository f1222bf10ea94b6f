from django.apps import AppConfig


class AgentConfig(AppConfig):
    name = "agent"

    def ready(self) -> None:
        from agent.texting import inbox  # noqa: F401  (it registers itself)
