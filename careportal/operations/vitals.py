"""Vital signs, read from the database so that they cover every process on every machine."""

import logging
from collections import Counter
from datetime import timedelta

import requests
from celery import shared_task
from django.apps import apps
from django.conf import settings
from django.db.models import Min
from django.utils import timezone

from approvals.models import Effect
from families import jobs
from families.models import Due

logger = logging.getLogger(__name__)

RECENT = timedelta(minutes=15)
#: Bounds the cost of a reading, however busy the portal is.
MOST_EFFECTS_READ = 5000
LONGEST_HEALTHY_WAIT = timedelta(minutes=2)
FAILURES_IN_A_ROW = 3


def queue_ages() -> dict[str, timedelta]:
    """For each kind of work, how long its oldest due row has waited."""
    now = timezone.now()
    ages = {}
    for model in apps.get_models():
        if issubclass(model, Due):
            oldest = model._default_manager.filter(due_at__lte=now).aggregate(at=Min("due_at"))["at"]
            ages[model._meta.label_lower] = now - (oldest or now)
    return ages


def recent_effects() -> list[Effect]:
    """Newest first."""
    latest = Effect.across_families.order_by("-pk").defer("payload", "detail")[:MOST_EFFECTS_READ]
    return [effect for effect in latest if effect.created_at > timezone.now() - RECENT]


def alert_delays(effects: list[Effect]) -> list[timedelta]:
    """From each urgent effect's commit to its first handing over."""
    return sorted(
        each.sent_at - each.created_at for each in effects if each.urgent and each.sent_at and each.attempts == 1
    )


def failures(effects: list[Effect]) -> Counter[tuple[str, str]]:
    return Counter((effect.kind, effect.state) for effect in effects if effect.has_failed)


def trouble() -> str:
    """Why families cannot rely on the portal just now, or nothing."""
    if not jobs.has_swept_recently():
        return "the sweep has not run lately"
    if late := [name for name, age in queue_ages().items() if age > LONGEST_HEALTHY_WAIT]:
        return f"work is piling up in {', '.join(late)}"
    # One bad number is that family's problem. A provider that takes nothing is everyone's.
    tried = [each for each in recent_effects() if each.kind == "sms" and (each.attempts or each.has_failed)]
    latest = [each for each in tried if each.state != Effect.State.SENDING][:FAILURES_IN_A_ROW]
    if len(latest) == FAILURES_IN_A_ROW and all(each.has_failed or not each.reference for each in latest):
        return "the latest texts could not be sent"
    return ""


@jobs.every(timedelta(minutes=1))
@shared_task
def heartbeat() -> None:
    """Silence is the signal: an outside monitor notices when the pings stop, even if this server is dead."""
    if not settings.HEARTBEAT_URL:
        return
    if why := trouble():
        logger.error("No heartbeat sent: %s", why)
        return
    try:
        requests.get(settings.HEARTBEAT_URL, timeout=10).raise_for_status()
    except requests.RequestException as error:
        logger.warning("The heartbeat did not get through (%s)", type(error).__name__)
