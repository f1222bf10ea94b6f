from django.apps import AppConfig


class CheckinsConfig(AppConfig):
    name = "checkins"
    verbose_name = "Check-ins and alerts"

    def ready(self) -> None:
        from checkins import file  # noqa: F401  (they register themselves)
        from checkins.alerts import calling, replies  # noqa: F401
        from checkins.calls import watchdog  # noqa: F401
