from django.apps import AppConfig


class AgendaConfig(AppConfig):
    name = "agent.agenda"

    def ready(self) -> None:
        from agent.agenda import reminders, waking  # noqa: F401  (they register themselves)
