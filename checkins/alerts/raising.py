"""Raises alerts, in the caller's transaction. The first rung is told in that same transaction."""

from collections.abc import Sequence

from django.db import transaction
from django.utils import timezone

from checkins.alerts import console, digests, escalation, webhook
from checkins.models import Alert, AlertSetup, CheckIn
from checkins.rules import Code, Finding, Severity
from families import clock, live
from families.models import Member

MOST_EARLIER = 10
#: Each of these is a new event, however often it has happened before.
ALWAYS_NEWS = frozenset(
    {
        Code.EMERGENCY_WORDS, Code.POSSIBLE_EMERGENCY, Code.FALL_REPORTED, Code.NO_ANSWER, Code.POSSIBLE_DOUBLE_DOSE,
        Code.TEST_ALERT,
    }
)  # fmt: skip
_MESSAGES = {
    Code.EMERGENCY_WORDS: "May need emergency help now",
    Code.POSSIBLE_EMERGENCY: "May need help, and nobody has confirmed otherwise",
    Code.FALL_REPORTED: "A fall was reported",
    Code.POSSIBLE_DOUBLE_DOSE: "May have been given a dose twice",
    Code.DOSE_UNCONFIRMED: "Nobody has confirmed a dose",
    Code.TEST_ALERT: "This is only a test",
}


def raise_alert(
    subject: Member, code: Code, severity: Severity, reasons: Sequence[str], *, reporter: Member | None = None
) -> Alert:
    """For what is learnt outside a check-in. With no `reasons`, nobody's words are passed on."""
    message = _MESSAGES.get(code) or code.replace("_", " ").capitalize()
    [alert] = raise_together(subject, [Finding(code, severity, message, tuple(reasons))], reporter=reporter)
    return alert


@transaction.atomic(savepoint=False)
def raise_together(
    subject: Member, findings: Sequence[Finding], *, checkin: CheckIn | None = None, reporter: Member | None = None
) -> list[Alert]:
    """Whatever is news among them makes one message. A repeat joins its unresolved alert."""
    family = subject.family
    family.lock()
    unresolved = {alert.code: alert for alert in subject.alerts.unresolved()}
    alerts, news = [], []
    for finding in findings:
        alert = unresolved.get(finding.code)
        if alert is None:
            alert = Alert(family=family, subject=subject, code=finding.code.value, severity=finding.severity.value)
        if _take_in(alert, finding, checkin):
            news.append(alert)
        alert.save()
        alerts.append(alert)
    setup = AlertSetup.of(family)
    if news:
        # What this check-in raised a moment ago climbs with it, so that one reply acknowledges it all.
        waiting = [each for each in unresolved.values() if checkin and each.checkin_id == checkin.pk]
        escalation.start(subject, news, setup, reporter=reporter, along_with=waiting)
        console.announce(setup, news)
    webhook.announce(setup, subject, findings, checkin)
    if checkin is None and not any(finding.severity.is_urgent for finding in findings):
        digests.owe(family)
    live.changed(family.pk)
    return alerts


def _take_in(alert: Alert, finding: Finding, checkin: CheckIn | None) -> bool:
    """Put a finding into its alert, and say whether people must hear of it."""
    is_same_event = checkin is not None and alert.checkin_id == checkin.pk and finding.code not in ALWAYS_NEWS
    is_repeat = alert.pk is not None and not is_same_event
    is_worse = finding.severity.rank > alert.level.rank
    if is_repeat:
        when = clock.say_moment(alert.raised_at, alert.family.zone)
        before = {"when": when, "message": alert.message, "reasons": alert.reasons}
        alert.earlier = [before, *alert.earlier][:MOST_EARLIER]
        alert.times_raised += 1
        alert.raised_at = timezone.now()
    if is_worse:
        alert.severity = finding.severity.value
    # One that was never placed, or was stopped, leaves her as unchecked as one that went unanswered.
    is_unchecked = finding.code is Code.CHECKIN_INCOMPLETE and finding.severity.is_urgent
    alert.message, alert.reasons, alert.checkin = finding.message, list(finding.reasons), checkin
    is_news = alert.pk is None or is_worse or (is_repeat and (finding.code in ALWAYS_NEWS or is_unchecked))
    if is_news:
        alert.state, alert.acknowledged_by, alert.acknowledged_at, alert.due_at = Alert.State.OPEN, None, None, None
    return is_news
