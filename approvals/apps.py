from django.apps import AppConfig


class ApprovalsConfig(AppConfig):
    name = "approvals"

    def ready(self) -> None:
        from approvals import changes, decisions, file, leaving, mail, readback  # noqa: F401  (they register themselves)
        from approvals.sms import adapter  # noqa: F401
