"""Acknowledging and resolving, under the family's lock, and the return of an alert that stays unresolved."""

from datetime import timedelta

from celery import shared_task
from django.db import transaction
from django.utils import timezone

from approvals.sms.outgoing import Purpose, text, why_unreachable
from checkins.alerts import escalation, ladder
from checkins.models import Alert, AlertSetup
from checkins.models.alerts import worst
from checkins.rules import Severity
from families import jobs, live
from families.levels import Access
from families.models import Member

RETURNS_AFTER = {Severity.CRITICAL: timedelta(minutes=30), Severity.HIGH: timedelta(hours=4)}


def acknowledge(alerts: list[Alert], member: Member) -> None:
    """The alerts are about one person. Acknowledging a test is all that it asks, so that resolves it."""
    now, subject = timezone.now(), alerts[0].subject
    for alert in alerts:
        alert.state, alert.acknowledged_by, alert.acknowledged_at = Alert.State.ACKNOWLEDGED, member, now
        alert.due_at = now + RETURNS_AFTER[alert.level] if alert.level.is_urgent else None
        if alert.is_test:
            _close(alert, member)
        alert.save()
    if all(alert.is_test for alert in alerts):
        news = f"{member.name} has acknowledged the test alert about {subject.first_name}."
    else:
        news = f"{member.name} has the {'urgent ' * worst(alerts).is_urgent}alert about {subject.name}."
    _tell_the_others(alerts, news, but=member)


def resolve(alerts: list[Alert], member: Member | None, news: str = "") -> None:
    """Those who were told of an urgent one hear that it is over. So does anyone still being asked to take one."""
    worth_telling = [each for each in alerts if each.level.is_urgent or each.state == Alert.State.OPEN]
    for alert in alerts:
        _close(alert, member)
        alert.save()
    if worth_telling:
        who = member.name if member else "The operator"
        _tell_the_others(worth_telling, news or f"{who} has resolved the alert about {alerts[0].subject.name}.", member)


def _close(alert: Alert, member: Member | None) -> None:
    alert.state, alert.resolved_by, alert.resolved_at, alert.due_at = Alert.State.RESOLVED, member, timezone.now(), None


def _tell_the_others(alerts: list[Alert], news: str, but: Member | None) -> None:
    subject, severity = alerts[0].subject, worst(alerts)
    family = subject.family
    climbs = list(family.escalations.filter(pk__in=[each.escalation_id for each in alerts if each.escalation_id]))
    for climb in climbs:
        escalation.stop_if_owned(climb)
    listeners = {pk for climb in climbs for pk in (*climb.told, climb.reporter_id)}
    listeners.update(alert.acknowledged_by_id for alert in alerts)
    if severity is Severity.CRITICAL:
        rungs = ladder.rungs_about(subject, AlertSetup.of(family))
        listeners.update(rung.pk for rung in rungs if rung.access == Access.FULL)
    for listener in family.members.active().filter(pk__in=[pk for pk in listeners if pk]):
        if listener != but and not why_unreachable(listener):
            text(listener, news, Purpose.ALERT if severity.is_urgent else Purpose.DIGEST)


@shared_task
@transaction.atomic
def bring_back(alert_id: int) -> None:
    if not (found := jobs.locked_if_due(Alert.across_families.select_related("subject__family"), alert_id)):
        return
    subject = found.subject
    hers = subject.alerts.filter(due_at__lte=timezone.now())
    if subject.died:
        hers.update(due_at=None)
    else:
        alerts = list(hers)
        # Who had it is kept, so that the next message can say so.
        hers.update(state=Alert.State.OPEN, due_at=None, queued_at=None)
        escalation.start(subject, alerts, AlertSetup.of(subject.family))
        live.changed(subject.family_id)


@jobs.on_sweep
def _find_due() -> None:
    jobs.enqueue_due(Alert.across_families.all(), bring_back, jobs.Lane.ALERTS)
