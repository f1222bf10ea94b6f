from django.apps import AppConfig


class CasesConfig(AppConfig):
    name = "approvals.cases"

    def ready(self) -> None:
        from approvals.cases import answers, destinations, file, follow_up, intake  # noqa: F401  (they register)
        from approvals.cases.adapters import booking, email, grant, upload  # noqa: F401
