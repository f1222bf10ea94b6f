from typing import Self

from django.db import models
from django.utils import timezone

from checkins.models.calls import CheckIn
from checkins.rules import Code, Severity
from families.models import Due, Family, FamilyRecord, Member, due_index

SEVERITIES = [(severity.value, severity.title()) for severity in Severity]


class Escalation(FamilyRecord, Due):
    """One climb of the ladder, for alerts that were raised together. It is due when it should take its next step."""

    family = models.ForeignKey(Family, on_delete=models.CASCADE, related_name="escalations")
    subject = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="+")
    #: Knows already, so comes last on the ladder.
    reporter = models.ForeignKey(Member, on_delete=models.SET_NULL, null=True, blank=True, related_name="+")
    #: What to text back with YES.
    code = models.CharField(max_length=8)
    step = models.PositiveIntegerField(default=0)
    #: When the present step runs out. A failed delivery makes the row due before then.
    step_ends_at = models.DateTimeField(default=timezone.now)
    #: Ids of the members tried since the ladder last started, in order, and of all who were ever told.
    tried = models.JSONField(default=list, blank=True)
    told = models.JSONField(default=list, blank=True)
    operator_told_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [due_index("escalation_due")]

    def __str__(self) -> str:
        return f"Escalation {self.pk}"

    @property
    def topic(self) -> str:
        """Of its questions."""
        return f"alert:{self.pk}"

    @property
    def step_topic(self) -> str:
        """Of the present step's effects."""
        return f"{self.topic}:{self.step}"


class AlertQuerySet(models.QuerySet["Alert"]):
    def unresolved(self) -> Self:
        return self.filter(resolved_at=None)

    def unowned(self) -> Self:
        return self.unresolved().filter(state=Alert.State.OPEN)

    def most_urgent_first(self) -> Self:
        """By severity, then those that nobody has, then the longest waiting."""
        rank = models.Case(*(models.When(severity=severity, then=severity.rank) for severity in Severity))
        return self.order_by(rank.desc(), "-state", "raised_at", "pk")


class Alert(FamilyRecord, Due):
    """Something that a person should know, until one of them resolves it. A repeat joins it meanwhile.

    open -> acknowledged -> resolved. An urgent one that stays acknowledged falls due, and is open again.
    """

    class State(models.TextChoices):
        OPEN = "open"
        ACKNOWLEDGED = "acknowledged"
        RESOLVED = "resolved"

    family = models.ForeignKey(Family, on_delete=models.CASCADE, related_name="alerts")
    #: Whom it is about.
    subject = models.ForeignKey(Member, on_delete=models.CASCADE, related_name="alerts")
    code = models.CharField(max_length=32, choices=[(code.value, code.value) for code in Code])
    #: The worst that it has been.
    severity = models.CharField(max_length=16, choices=SEVERITIES)
    #: These four describe the latest time that it was raised.
    message = models.CharField(max_length=200)
    reasons = models.JSONField(default=list, blank=True)
    checkin = models.ForeignKey(CheckIn, on_delete=models.SET_NULL, null=True, blank=True, related_name="alerts")
    raised_at = models.DateTimeField(default=timezone.now)
    times_raised = models.PositiveIntegerField(default=1)
    #: The times before, newest first, each with its `when`, `message` and `reasons`.
    earlier = models.JSONField(default=list, blank=True)
    escalation = models.ForeignKey(Escalation, on_delete=models.SET_NULL, null=True, blank=True, related_name="alerts")

    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    acknowledged_by = models.ForeignKey(Member, on_delete=models.SET_NULL, null=True, blank=True, related_name="+")
    acknowledged_at = models.DateTimeField(null=True, blank=True)
    #: Null when the portal or its operator resolved it.
    resolved_by = models.ForeignKey(Member, on_delete=models.SET_NULL, null=True, blank=True, related_name="+")
    resolved_at = models.DateTimeField(null=True, blank=True)

    across_families = AlertQuerySet.as_manager()  # type: ignore[misc]

    class Meta:
        indexes = [
            due_index("alert_due"),
            models.Index(fields=["family", "resolved_at"], name="alert_by_resolution"),
            models.Index(fields=["family", "raised_at"], name="alert_by_family"),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["subject", "code"], condition=models.Q(resolved_at=None), name="repeats_join_their_alert"
            )
        ]

    def __str__(self) -> str:
        return f"Alert {self.pk}"

    @property
    def level(self) -> Severity:
        return Severity(self.severity)

    @property
    def is_test(self) -> bool:
        return self.code == Code.TEST_ALERT

    @property
    def can_be_usual(self) -> bool:
        """Signs of confusion and early hang-ups can be. An emergency or a fall never can."""
        if self.code == Code.CHECKIN_INCOMPLETE:
            return self.checkin is not None and self.checkin.status == CheckIn.Status.ABANDONED
        return self.code == Code.POSSIBLE_CONFUSION and self.checkin_id is not None


def worst(alerts: list[Alert]) -> Severity:
    return max((alert.level for alert in alerts), key=lambda severity: severity.rank)
