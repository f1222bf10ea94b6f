from django.apps import AppConfig
from django.db.models.signals import post_migrate


class FamiliesConfig(AppConfig):
    name = "families"

    def ready(self) -> None:
        from families import access, audit, history, questions, repeats  # noqa: F401  (they register themselves)
        from families.file import sections  # noqa: F401

        post_migrate.connect(audit.make_append_only, sender=self)
