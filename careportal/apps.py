from django.apps import AppConfig


class CareportalConfig(AppConfig):
    name = "careportal"

    def ready(self) -> None:
        from careportal.operations import vitals  # noqa: F401  (they register themselves)
        from careportal.runtime import live, queue  # noqa: F401
