"""Climbs the ladder until someone has the alert. Everything here runs under the family's lock."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from celery import shared_task
from django.db import transaction
from django.dispatch import receiver
from django.utils import timezone

from approvals.effects.outbox import effect_settled
from approvals.models import Effect
from checkins.alerts import ladder, operator, telling
from checkins.models import Alert, AlertSetup, Escalation
from checkins.models.alerts import worst
from checkins.rules import Severity
from families import jobs, live, questions
from families.models import Member

#: How long each rung has. A lesser alert climbs only when it could not be delivered.
STEP = {Severity.CRITICAL: timedelta(minutes=5), Severity.HIGH: timedelta(minutes=30)}
LOOK_AGAIN = timedelta(hours=1)


def start(
    subject: Member,
    alerts: list[Alert],
    setup: AlertSetup,
    *,
    reporter: Member | None = None,
    along_with: Iterable[Alert] = (),
) -> None:
    """Start at the first rung. Any of `along_with` that is still climbing, and is no worse, comes too."""
    family, severity = subject.family, worst(alerts)
    climbing = [each for each in along_with if each.escalation_id and each.state == Alert.State.OPEN]
    alerts = list({*alerts, *(each for each in climbing if each.level.rank <= severity.rank)})
    alerts = [each for each in alerts if setup.uses("text", each.level) or setup.uses("email", each.level)]
    if not alerts:
        return
    overtaken = list(family.escalations.filter(pk__in=[each.escalation_id for each in alerts if each.escalation_id]))
    escalation = family.escalations.create(
        subject=subject,
        reporter=reporter,
        code=questions.fresh_code(family),
        told=sorted({pk for earlier in overtaken for pk in earlier.told}),
    )
    family.alerts.filter(pk__in=[each.pk for each in alerts]).update(escalation=escalation)
    for alert in alerts:
        alert.escalation = escalation
    for earlier in overtaken:
        stop_if_owned(earlier)
    _climb(escalation, alerts, setup)


def stop_if_owned(escalation: Escalation) -> None:
    if not escalation.alerts.unowned().exists():
        _rest(escalation, until=None)
        questions.close_topic(escalation.family, escalation.topic)


def pass_on(escalation: Escalation, member: Member) -> None:
    """The member cannot take it. If it is their turn, the next rung need not wait."""
    if escalation.tried[-1:] == [member.pk] and (alerts := list(escalation.alerts.unowned())):
        _climb(escalation, alerts, AlertSetup.of(escalation.family))


def _climb(escalation: Escalation, alerts: list[Alert], setup: AlertSetup) -> None:
    now, severity = timezone.now(), worst(alerts)
    rungs = sorted(ladder.rungs_about(escalation.subject, setup), key=lambda rung: rung.pk == escalation.reporter_id)
    member = _next_rung([rung for rung in rungs if rung.pk not in escalation.tried], rungs, severity)
    if member is None and escalation.tried:
        if not severity.is_urgent or all(alert.is_test for alert in alerts):
            return _rest(escalation, until=None)
        operator.tell(escalation, "everyone on its ladder has been tried, and nobody has acknowledged it")
        if now < escalation.step_ends_at:  # Or a ladder on which every delivery fails would spin.
            return _rest(escalation, until=escalation.step_ends_at)
        escalation.tried = []
        member = _next_rung(rungs, rungs, severity)
    if member is None:
        return _reach_nobody(escalation, alerts, setup, rungs)
    if not severity.is_urgent and (waking := member.after_quiet_hours(now)) > now:
        return _rest(escalation, until=waking)
    escalation.step += 1
    escalation.tried.append(member.pk)
    escalation.told = sorted({*escalation.told, member.pk})
    escalation.step_ends_at = now + STEP.get(severity, LOOK_AGAIN)
    telling.tell(member, escalation, alerts, setup)
    return _rest(escalation, until=escalation.step_ends_at if severity.is_urgent else None)


def _next_rung(untried: list[Member], rungs: list[Member], severity: Severity) -> Member | None:
    if member := ladder.first_reachable(filter(ladder.is_on_call, untried)):
        return member
    # On-call hours share out the nights. They must not leave an urgent alert with nobody.
    if severity.is_urgent and not ladder.first_reachable(filter(ladder.is_on_call, rungs)):
        return ladder.first_reachable(untried)
    return None


def _reach_nobody(escalation: Escalation, alerts: list[Alert], setup: AlertSetup, rungs: list[Member]) -> None:
    severity = worst(alerts)
    escalation.step_ends_at = timezone.now() + STEP.get(severity, LOOK_AGAIN)
    if severity.is_urgent:
        operator.tell(escalation, "nobody on its ladder can be reached by text")
        escalation.step += 1
        for member in rungs:
            telling.tell_without_text(member, escalation, alerts, setup, may_call=True)
        if stand_in := ladder.first_reachable(ladder.rungs_about(escalation.subject, AlertSetup())):
            telling.tell(stand_in, escalation, alerts, setup)
        escalation.told = sorted({*escalation.told, *(member.pk for member in (*rungs, stand_in) if member)})
    _rest(escalation, until=None if all(alert.is_test for alert in alerts) else escalation.step_ends_at)


def _rest(escalation: Escalation, until: datetime | None) -> None:
    escalation.due_at, escalation.queued_at = until, None
    escalation.save()


@shared_task
@transaction.atomic
def take_next_step(escalation_id: int) -> None:
    if not (escalation := jobs.locked_if_due(Escalation.across_families.select_related("subject"), escalation_id)):
        return
    escalation.subject.family = escalation.family
    alerts = list(escalation.alerts.unowned())
    if escalation.subject.died:
        alerts = [alert for alert in alerts if alert.checkin_id is None and alert.level is Severity.CRITICAL]
    if alerts:
        _climb(escalation, alerts, AlertSetup.of(escalation.family))
    else:
        _rest(escalation, until=None)
    live.changed(escalation.family_id)


@receiver(effect_settled)
def _climb_past_a_failure(effect: Effect, **_: Any) -> None:
    went_nowhere = effect.has_failed or effect.state == Effect.State.CANCELLED
    if not (went_nowhere and effect.topic.startswith("alert:")):
        return
    pk, step = map(int, effect.topic.split(":")[1:])
    if effect.kind == telling.AlertMail.kind and effect.payload["was_texted"]:
        return
    # With nobody tried, all were told at once and there is no next rung.
    present = Escalation.across_families.filter(pk=pk, step=step).exclude(tried=[])
    if present.update(due_at=timezone.now(), queued_at=None):
        jobs.enqueue(take_next_step, pk, lane=jobs.Lane.ALERTS)


@jobs.on_sweep
def _find_due() -> None:
    jobs.enqueue_due(Escalation.across_families.all(), take_next_step, jobs.Lane.ALERTS)
