"""Someone rings the portal's number. A consenting care recipient gets a check-in, scheduled or not."""

from django.conf import settings
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from checkins.alerts import calling
from checkins.calls import conversation, outcomes, placing
from checkins.calls.speech import Heard, Prompt
from checkins.extraction.words import plain
from checkins.models import Call, CallPlan, CheckIn
from families.models import Member
from families.wording import series

MOST_ON_ONE_LINE = 9


def answer(heard: Heard, *, was_asked_who: bool = False) -> Prompt:
    """It also takes the number's status callback, which is how a caller's hang-up is learnt."""
    call = conversation.find(sid=heard.sid)
    if heard.is_over and (call or not heard.words):
        if call:
            conversation.hang_up(call.pk, outcomes.NOBODY_SPOKE)
        return Prompt()
    if call is None:
        if not (plans := _plans_on(heard.caller)):
            return calling.ring_back(heard.caller) or _no_check_in()
        if len(plans) > 1 and not was_asked_who:
            choices = (f"{key} for {plan.recipient.first_name}" for key, plan in enumerate(plans, 1))
            return Prompt(
                f"Hello. Who is calling? Say your name, or press {series(choices, 'or')}.", ("twilio-voice-who",)
            )
        call = _open(_chosen(plans, heard), heard.sid)
    return conversation.take_turn(call.pk, 0, heard)


def _plans_on(phone: str) -> list[CallPlan]:
    recipients = Member.across_families.recipients().filter(phone=phone, died=False).exclude(phone="")
    consenting = CallPlan.across_families.filter(recipient__in=recipients, consent_phone=F("recipient__phone"))
    by_name = {plan.recipient.name: plan for plan in consenting.select_related("recipient__family").order_by("-pk")}
    return sorted(by_name.values(), key=lambda plan: plan.pk)[:MOST_ON_ONE_LINE]


def _chosen(plans: list[CallPlan], heard: Heard) -> CallPlan:
    """When it is still unclear, the first. The session then asks whether it is her."""
    words = plain(heard.words).split()
    named = (
        plan for key, plan in enumerate(plans, 1) if heard.keys == str(key) or plain(plan.recipient.first_name) in words
    )
    return next(named, plans[0])


@transaction.atomic
def _open(plan: CallPlan, sid: str) -> Call:
    recipient = plan.recipient
    recipient.family.lock()
    if call := conversation.find(sid=sid):
        return call
    # She could not be ringing if that call still had the line.
    if earlier := conversation.find(phone=recipient.phone, ended_at=None):
        conversation.hang_up(earlier.pk, "A call came in from the same line")
    checkin = placing.unfinished(recipient) or placing.open_checkin(plan, CheckIn.Origin.RANG_IN, timezone.now())
    return placing.open_call(checkin, plan, sid=sid)


def _no_check_in() -> Prompt:
    return Prompt(
        "This is an automatic check-in line, and nobody answers it. To reach the care team, text this number. "
        f"In an emergency, hang up and call {' '.join(settings.EMERGENCY_NUMBER)}."
    )
