"""The question put when a text may tell of an emergency. Only a clear no calls it off."""

import re
from datetime import timedelta

from django.db.models import QuerySet

from agent.texting import alarms, keywords
from checkins import by_text
from checkins.rules import Code
from families import consent, questions
from families.access import Actor
from families.models import Member, Message, Question

#: A yes still counts for this long, if nothing else has been asked since.
LATEST_YES = timedelta(hours=1)
CALLED_OFF = 'Good. Tell me if that changes. To see what else I can do, text "what can you do".'
_PLEA = re.compile(
    r"(?:(?:please|pls|help|hurry|quick(?:ly)?|come|now|send|i think so|it is|(?:i|we|please) do|s?he does"
    r"|ya|sure|absolutely|definitely|of course|correct)(?: |$))+"
)
_ALL_WELL = re.compile(
    r"(?:no|nope|nah)(?: (?:thanks|thank you|sorry|s?hes?|im|i am|were|we|its?|is|are|all|everything|everyone|now))*"
    r" (?:fine|ok(?:ay)?|good|well|al+ ?right|better|false alarm|need|help needed)(?: (?:now|thanks|thank you))*"
)


class NeedHelp(questions.QuestionKind):
    name = "need_help"
    is_weighty = is_alert = True
    lasts = timedelta(minutes=5)

    def answer(self, actor: Actor, question: Question, yes: bool) -> str:
        if yes:
            _confirm(question)
            return alarms.emergency_advice()
        # They may have been asked on behalf of each of their families.
        for twin in _open().filter(member__phone=question.member.phone):
            questions.close(twin)
        return CALLED_OFF

    def means_no(self, words: str) -> bool:
        return _is_all_well(words)

    def too_late(self, actor: Actor, question: Question) -> str:
        return "Thank you. If the care team has been alerted, please also tell one of them how things stand."

    def unanswered(self, question: Question) -> None:
        alarms.alert(question.member, Code.POSSIBLE_EMERGENCY, question.payload["words"])


def ask(message: Message, reporters: list[Member], words: str) -> str:
    """The question, for the caller to send. Someone who cannot receive it is taken to have stayed silent."""
    if consent.has_opted_out(message.phone):
        for reporter in reporters:
            alarms.alert(reporter, Code.POSSIBLE_EMERGENCY, words)
        return ""
    already_asked = {question.member_id for question in _open().filter(member__in=reporters)}
    for reporter in reporters:
        if reporter.pk not in already_asked:
            NeedHelp.ask(reporter, label="whether help is needed", words=words)
    return "Is help needed right now? Reply YES or NO."


def settle(reporters: list[Member]) -> None:
    """An emergency has been raised, so the question needs no answer."""
    for question in _open().filter(member__in=reporters):
        _mark_confirmed(question)


def takes_yes(message: Message, listed: list[Member]) -> bool:
    """A yes goes ahead of the family's other texts, and of any rival for that yes."""
    is_yes = keywords.opens_with_plain_yes(message.body)
    if not listed or not (is_yes or _PLEA.fullmatch(keywords.bare(message.body))):
        return False
    asked = Question.across_families.filter(member__in=listed, asked_at__gt=message.created_at - LATEST_YES)
    if (answer := keywords.answer_in(message.body)) and answer.code:
        asked = asked.filter(code=answer.code)
    recent = list(asked)
    ours = [each for each in recent if each.kind == NeedHelp.name and not each.payload.get("is_confirmed")]
    meant = [each for each in ours if each.is_open]
    if not meant and is_yes and ours and ours[-1] == recent[-1] and not any(map(by_text.is_under_way, listed)):
        meant = list({each.family_id: each for each in ours}.values())
    for question in sorted(meant, key=lambda each: each.family_id):
        question.family.lock()
        _confirm(question)
    if meant:
        alarms.reply(message, alarms.emergency_advice())
    return bool(meant)


def takes_no(message: Message, listed: list[Member]) -> bool:
    """For a number that is not one known member, whose texts get no turn."""
    answer = keywords.answer_in(message.body)
    is_no = answer == keywords.Answer(yes=False, is_plain=True) or _is_all_well(message.body)
    if not (is_no and [each for each in _open().filter(member__in=listed) if questions.close(each)]):
        return False
    alarms.reply(message, CALLED_OFF)
    return True


def _is_all_well(words: str) -> bool:
    """Opening with "no" is not enough, as in "no answer at the door"."""
    return "?" not in words and bool(_ALL_WELL.fullmatch(keywords.bare(words)))


def _open() -> QuerySet[Question]:
    return Question.across_families.filter(kind=NeedHelp.name, is_open=True)


def _confirm(question: Question) -> None:
    _mark_confirmed(question)
    alarms.alert(question.member, Code.EMERGENCY_WORDS, question.payload["words"])


def _mark_confirmed(question: Question) -> None:
    questions.close(question)
    question.payload["is_confirmed"] = True
    question.save(update_fields=["payload"])
