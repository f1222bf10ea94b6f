from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "agent.review"

    def ready(self) -> None:
        from agent.review import changes, loop  # noqa: F401  (they register themselves)
