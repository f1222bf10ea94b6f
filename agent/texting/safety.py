"""The safety screen. It runs on arrival, before any hosted model, and no cap applies to it."""

import logging

from django.conf import settings

from agent.local import texts as local_model
from agent.lookup import people
from agent.models import Turn
from agent.texting import alarms, checkin, keywords, need_help
from agent.texting.routing import Route
from checkins.extraction import flags as rules
from checkins.rules import Code
from families.models import Member, Message

logger = logging.getLogger(__name__)

EMERGENCY, SELF_HARM, CONCERN, FALL = FLAGS = ("emergency", "self_harm", "concern", "fall")


def flags_in(words: str, listed: list[Member]) -> frozenset[str]:
    # Carriers teach people to text HELP for instructions, but it may be a cry for help. So ask.
    if keywords.bare(words) == "help" and "!" not in words:
        return frozenset({CONCERN})
    if keywords.answer_in(words) or keywords.is_stop(words) or not keywords.bare(words):
        return frozenset()
    cared_for = Member.across_families.recipients().filter(family__in=[member.family_id for member in listed])
    names = {name for member in cared_for for name in people.names_of(member)}
    found = {flag.value for flag in rules.scan(words, names=names)} | (
        {SELF_HARM} if rules.mentions_self_harm(words) else set()
    )
    try:
        found |= local_model.screen(words)
    except Exception:
        logger.exception("The local model failed, so the rules alone screened a text")
    return frozenset(found & set(FLAGS))


def respond(turn: Turn, listed: list[Member], route: Route) -> bool:
    """Raise the alarm and answer. True if nothing else in the text is to be acted on."""
    message, flags = turn.message, set(turn.flags)
    checking_in = checkin.recipient_answering(message, route)
    if flags & {EMERGENCY, SELF_HARM}:
        _raise_emergency(message, _reporters(listed, route), checking_in, is_self_harm=SELF_HARM in flags)
        return True
    if need_help.takes_yes(message, listed):
        return True
    if checking_in and checkin.takes_reply(message, checking_in):  # It asks about falls and worries itself.
        return True
    if not flags & {CONCERN, FALL}:
        return route.member is None and need_help.takes_no(message, listed)
    if listed:
        _raise_worry(message, _reporters(listed, route), flags)
    return False


def _reporters(listed: list[Member], route: Route) -> list[Member]:
    """The sender in each family that the text may be about, locked. Even someone who has not joined is believed."""
    is_clear = route.family is not None and not route.is_guess
    by_family = {each.family_id: each for each in listed if not is_clear or each.family == route.family}
    reporters = [by_family[family_id] for family_id in sorted(by_family)]
    for reporter in reporters:
        reporter.family.lock()
    return reporters


def _words_to_pass_on(message: Message, reporters: list[Member]) -> str:
    return message.body if len(reporters) == 1 else ""


def _raise_emergency(
    message: Message, reporters: list[Member], checking_in: Member | None, *, is_self_harm: bool
) -> None:
    is_raised = checking_in is not None and checkin.break_off(message, checking_in)
    words = _words_to_pass_on(message, reporters)
    for reporter in reporters:
        if not (is_raised and reporter == checking_in):
            alarms.alert(reporter, Code.EMERGENCY_WORDS, words, is_self_harm=is_self_harm)
    need_help.settle(reporters)
    alarms.reply(message, alarms.emergency_advice(is_self_harm=is_self_harm, is_alerting=bool(reporters)))


def _raise_worry(message: Message, reporters: list[Member], flags: set[str]) -> None:
    words, said = _words_to_pass_on(message, reporters), []
    if FALL in flags:
        for reporter in reporters:
            alarms.alert(reporter, Code.FALL_REPORTED, words)
        said.append("I'm sorry to hear about the fall. I'm letting the care team know.")
    said.append(f"If anyone is hurt or in danger, call {settings.EMERGENCY_NUMBER} now.")
    if CONCERN in flags:
        said.append(need_help.ask(message, reporters, words))
    alarms.reply(message, " ".join(said))
