"""The safety screen. It runs on arrival, before any hosted model, and no cap applies to it."""

import logging
from datetime import timedelta

from django.conf import settings

from agent.local import texts as local_model
from agent.lookup import people
from agent.models import Turn
from agent.texting import keywords
from agent.texting.routing import Route
from approvals.sms.outgoing import Purpose, text, text_number
from checkins import by_text
from checkins.alerts.raising import raise_alert
from checkins.extraction import flags as rules
from checkins.rules import Code, Severity
from families import questions
from families.access import Actor
from families.models import Member, Message, Question

logger = logging.getLogger(__name__)

EMERGENCY, SELF_HARM, CONCERN, FALL = FLAGS = ("emergency", "self_harm", "concern", "fall")
_THIRD_PERSON = {"he", "hes", "she", "shes", "her", "him", "his", "herself", "himself"}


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
    """Raise the alarm and answer. True for an emergency, after which nothing else in the text is acted on."""
    message, flags = turn.message, set(turn.flags)
    if listed and keywords.opens_with(message.body) and _confirms_emergency(message, listed):
        return True
    if not flags & set(FLAGS):
        return False
    # Even someone who has not joined yet is believed. With the family unclear, each is told, without the words.
    is_clear = route.family is not None and not route.is_guess
    reporters = list({each.family_id: each for each in listed if not is_clear or each.family == route.family}.values())
    words = message.body if len(reporters) == 1 else ""
    for reporter in sorted(reporters, key=lambda member: member.family_id):
        reporter.family.lock()

    if flags & {EMERGENCY, SELF_HARM}:
        for reporter in reporters:
            _alert(reporter, Code.EMERGENCY_WORDS, Severity.CRITICAL, words, is_self_harm=SELF_HARM in flags)
        _say(message, _emergency_advice(is_self_harm=SELF_HARM in flags, is_alerting=bool(reporters)))
        return True
    if not reporters or (route.member and by_text.is_under_way(route.member)):  # A check-in asks for itself.
        return False
    said = []
    if FALL in flags:
        for reporter in reporters:
            _alert(reporter, Code.FALL_REPORTED, Severity.HIGH, words)
        said.append("I'm sorry to hear about the fall. I'm letting the care team know.")
    said.append(f"If anyone is hurt or in danger, call {settings.EMERGENCY_NUMBER} now.")
    if CONCERN in flags:
        for reporter in reporters:
            if not reporter.questions.filter(kind=NeedHelp.name, is_open=True).exists():
                NeedHelp.ask(reporter, label="whether help is needed", words=words)
        said.append("Is help needed right now? Reply YES or NO.")
    _say(message, " ".join(said))
    return False


class NeedHelp(questions.QuestionKind):
    name = "need_help"
    is_alert = True
    lasts = timedelta(minutes=5)

    def answer(self, actor: Actor, question: Question, yes: bool) -> str:
        if yes:
            _alert(question.member, Code.EMERGENCY_WORDS, Severity.CRITICAL, question.payload["words"])
            return _emergency_advice()
        for twin in Question.across_families.filter(kind=self.name, member__phone=question.member.phone, is_open=True):
            questions.close(twin)
        return 'Good. Tell me if that changes. To see what else I can do, text "what can you do".'

    def unanswered(self, question: Question) -> None:
        _alert(question.member, Code.POSSIBLE_EMERGENCY, Severity.HIGH, question.payload["words"])


def _confirms_emergency(message: Message, listed: list[Member]) -> bool:
    """A yes to "is help needed?" goes ahead of the family's other texts, and of any rival for that yes."""
    answer = keywords.answer_in(message.body)
    asked = Question.across_families.filter(kind=NeedHelp.name, member__in=listed, is_open=True).order_by("family_id")
    if (answer and answer.code) or keywords.bare(message.body).startswith("ok") or not (waiting := list(asked)):
        return False
    for question in waiting:
        question.family.lock()
        questions.close(question)
        _alert(question.member, Code.EMERGENCY_WORDS, Severity.CRITICAL, question.payload["words"])
    _say(message, _emergency_advice())
    return True


def _alert(reporter: Member, code: Code, severity: Severity, words: str, *, is_self_harm: bool = False) -> None:
    reasons = [f'{reporter.first_name} texted: "{words}"'] if words else []
    for subject in _subjects(reporter, words, is_self_harm):
        raise_alert(subject, code, severity, reasons, reporter=reporter)


def _subjects(reporter: Member, words: str, is_self_harm: bool) -> list[Member]:
    """Whom it is about. There is no time to ask, so when that is unclear it is about each of them."""
    recipients = [member for member in reporter.family.members.recipients() if not member.died]
    if named := people.mentioned(words, recipients):
        return named
    is_about_another = bool(_THIRD_PERSON & set(keywords.bare(words).split()))
    if (reporter.is_recipient or (is_self_harm and words)) and not is_about_another:
        return [reporter]
    return recipients or [reporter]


def _emergency_advice(*, is_self_harm: bool = False, is_alerting: bool = True) -> str:
    if is_self_harm:
        advice = (
            f"I'm so sorry. You are not alone. Call or text {settings.CRISIS_NUMBER} now to talk with someone. "
            f"If anyone is in danger, call {settings.EMERGENCY_NUMBER}."
        )
    else:
        advice = f"Call {settings.EMERGENCY_NUMBER} now. I can't send help myself."
    return f"{advice} I'm alerting the care team." if is_alerting else advice


def _say(message: Message, words: str) -> None:
    if message.member:
        text(message.member, words, Purpose.ALERT, critical=True, patience=timedelta(hours=1))
    else:
        text_number(message.phone, words, Purpose.ALERT, message.family)
