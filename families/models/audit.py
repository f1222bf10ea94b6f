from django.db import models
from django.utils import timezone

from families.models.base import FamilyRecord
from families.models.people import Family, Person


class Door(models.TextChoices):
    TEXT = "text"
    CALL = "call"
    PAGE = "page"
    API = "api", "API"
    FEED = "feed"
    ADMIN = "admin"
    COMMAND = "command"
    SYSTEM = "system"


class AuditEntry(FamilyRecord):
    """Who did what, to whose record, when and through which door. Database triggers keep it append-only."""

    class Action(models.TextChoices):
        READ = "read"
        WRITE = "write"
        PROPOSE = "propose"
        DECIDE = "decide"
        DENY = "deny"
        BLOCK = "block"
        VISIT = "visit"

    # No constraints or cascades: deleting something else must never rewrite the log.
    family = models.ForeignKey(
        Family, on_delete=models.DO_NOTHING, db_constraint=False, null=True, blank=True, related_name="audit_log"
    )
    person = models.ForeignKey(
        Person, on_delete=models.DO_NOTHING, db_constraint=False, null=True, blank=True, related_name="+"
    )
    who = models.CharField(max_length=254)
    door = models.CharField(max_length=16, choices=Door)
    action = models.CharField(max_length=16, choices=Action)
    what = models.TextField()
    whose = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "audit log"
        indexes = [
            models.Index(fields=["family", "-id"], name="audit_by_family"),
            models.Index(fields=["family", "at"], condition=models.Q(action="block"), name="audit_blocked"),
        ]

    def __str__(self) -> str:
        return f"{self.who}: {self.action}"
