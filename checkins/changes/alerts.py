"""Owning an alert."""

from datetime import timedelta

from django.utils import timezone
from pydantic import Field

from approvals.change import Change, Invalid, Missing, Scope
from approvals.policy import Needs
from checkins.alerts import ladder, owning
from checkins.alerts.raising import raise_alert
from checkins.models import Alert, AlertSetup
from checkins.models.alerts import worst
from checkins.rules import Code, Severity
from families.levels import Can
from families.models import Member
from families.wording import uncapitalize

MOST_AT_ONCE = len(Code)
TEST_REST = timedelta(minutes=5)


def say_state(alert: Alert) -> str:
    """Who has it, in words that reveal nothing about health."""
    about = f"the alert about {alert.subject.first_name}"
    if alert.state == Alert.State.RESOLVED:
        by = alert.resolved_by
        return f"{by.name} has already resolved {about}." if by else f"There is no need: {about} is resolved."
    if alert.state == Alert.State.ACKNOWLEDGED and alert.acknowledged_by:
        return f"{alert.acknowledged_by.name} already has {about}."
    return f"Nobody has {about} yet."


class AlertsChange(Change):
    """About one person's alerts. Nobody may settle an alert about themself."""

    reveals = Can.SEE_ALERTS
    can_be_undone = False

    alert_ids: list[int] = Field(min_length=1, max_length=MOST_AT_ONCE)
    #: The sum of their `times_raised` as the member saw them, so that an old page cannot settle a new fall.
    seen: int | None = None

    def needs(self, scope: Scope) -> Needs | None:
        return None if scope.is_actor(self._alerts(scope)[0].subject_id) else Needs(Can.SEE_ALERTS)

    def check(self, scope: Scope) -> None:
        alerts = self._alerts(scope)
        if not self._to_change(scope):
            raise Invalid(say_state(alerts[0]))
        if self.seen not in (None, sum(alert.times_raised for alert in alerts)):
            raise Invalid(f"There is news about {alerts[0].subject.first_name} since you looked. Please read it first.")

    def _alerts(self, scope: Scope) -> list[Alert]:
        alerts = [scope.get(Alert, pk) for pk in dict.fromkeys(self.alert_ids)]
        if len({alert.subject_id for alert in alerts}) > 1:
            raise Missing
        subject = scope.get(Member, alerts[0].subject_id)
        for alert in alerts:
            alert.subject = subject
        return alerts

    def _to_change(self, scope: Scope) -> list[Alert]:
        return [alert for alert in self._alerts(scope) if alert.state != Alert.State.RESOLVED]


class AcknowledgeAlerts(AlertsChange):
    kind = "acknowledge_alerts"

    def needs(self, scope: Scope) -> Needs | None:
        """Whoever was asked may take it, even if they may not see what it is about."""
        member = scope.actor.member
        if member is None or not (needs := super().needs(scope)):
            return None
        was_asked = all(each.escalation and member.pk in each.escalation.told for each in self._alerts(scope))
        return Needs(Can.SEE_TEAM) if was_asked else needs

    def describe(self, scope: Scope) -> str:
        """Its own author may be read this back, so it says nothing about health."""
        return f"Acknowledge the alert about {self._alerts(scope)[0].subject.name}"

    def apply(self, scope: Scope) -> str:
        alerts, member = self._to_change(scope), scope.actor.member
        assert member is not None
        owning.acknowledge(alerts, member)
        name = alerts[0].subject.first_name
        if all(alert.is_test for alert in alerts):
            return f"The test worked: alerts about {name} reach you."
        if not worst(alerts).is_urgent:
            next_step = ""
        elif not scope.actor.can(Can.SEE_ALERTS):
            next_step = " Please tell a coordinator what you find."
        elif scope.actor.is_signed_in:
            next_step = " Mark it resolved when it is dealt with, or it will come back."
        else:
            next_step = " Text RESOLVED when it is dealt with, or it will come back."
        return f"Thank you. You have the alert about {name}.{next_step}"

    def _to_change(self, scope: Scope) -> list[Alert]:
        return [alert for alert in self._alerts(scope) if alert.state == Alert.State.OPEN]


class ResolveAlerts(AlertsChange):
    kind = "resolve_alerts"

    def describe(self, scope: Scope) -> str:
        return f"Resolve the alert {self._which(scope)}"

    def apply(self, scope: Scope) -> str:
        confirmation = f"Resolved {self._which(scope)}."
        owning.resolve(self._to_change(scope), scope.actor.member)
        return confirmation

    def _which(self, scope: Scope) -> str:
        alerts = self._to_change(scope)
        return f"for {alerts[0].subject.name}: {'; '.join(uncapitalize(alert.message) for alert in alerts)}"


class SendTestAlert(Change):
    kind = "send_test_alert"
    reveals = Can.SEE_ALERTS
    can_be_undone = False

    recipient_id: int

    def needs(self, scope: Scope) -> Needs:
        return Needs(Can.MANAGE_CARE)

    def check(self, scope: Scope) -> None:
        recipient = scope.recipient(self.recipient_id)
        if not ladder.first_reachable(ladder.rungs_about(recipient, AlertSetup.of(scope.family))):
            raise Invalid("Nobody on the ladder can be reached by text, so a real alert would be missed too.")
        if recipient.alerts.unowned().filter(code=Code.TEST_ALERT, raised_at__gt=timezone.now() - TEST_REST).exists():
            raise Invalid("A test has just gone out. Give it a few minutes to be acknowledged.")

    def describe(self, scope: Scope) -> str:
        return f"Send a test alert about {scope.recipient(self.recipient_id).name}"

    def apply(self, scope: Scope) -> str:
        raise_alert(scope.recipient(self.recipient_id), Code.TEST_ALERT, Severity.HIGH, [])
        return "A test alert is on its way to the first person on the ladder. Set-up is done when someone takes it."
