"""Which question a yes or no answers. A bare one answers only the question last put, and only when that is plain."""

from datetime import timedelta

from agent.texting.keywords import Answer
from agent.texting.talk import Talk
from families import questions
from families.models import Question
from families.wording import series

REMEMBERED = timedelta(days=3)
DOSE_GIVEN = "dose_given"
NOTHING_WAITING = "I have no question waiting for you, so I changed nothing."


def asked_of(talk: Talk) -> list[Question]:
    """What had been put to the sender when they wrote, oldest first."""
    written = talk.turn.message.created_at
    asked = list(talk.member.questions.filter(asked_at__gt=written - REMEMBERED, asked_at__lt=written).reverse()[:100])[
        ::-1
    ]
    for question in asked:
        question.family, question.member = talk.family, talk.member
    return asked


def question_for(talk: Talk, answer: Answer, asked: list[Question]) -> Question | None:
    """The open question that this answers. Otherwise None, with the reply written."""
    waiting = list({(each.kind, each.topic or each.pk): each for each in asked if each.is_open}.values())
    if answer.code:
        asked = sorted((each for each in asked if each.code == answer.code), key=lambda each: each.is_open)
    elif answer.is_done:
        asked = [each for each in asked if each.is_open and _takes(each, answer)]
    last = asked[-1] if asked else None

    if last and last.is_open and _takes(last, answer):
        rivals = [each for each in waiting if _takes(each, answer) and (_kind(each).is_alert or _is_unseen(talk, each))]
        if answer.code or len(contenders := list(dict.fromkeys([*rivals, last]))) == 1:
            return last
        talk.put(f"Which do you mean? {_with_codes(talk, contenders)}")
        return None

    if last and last.is_open:
        talk.say("I need a plain yes or no for that, so nothing has changed yet.")
    elif last and (answer.code or _is_unseen(talk, last)):
        talk.say(_kind(last).too_late(talk.actor, last))
    elif answer.code:
        talk.say(f"I have nothing waiting under the code {answer.code}, so I changed nothing.")
    elif answer.is_plain:
        talk.say("I'm not sure what that answers, so I changed nothing." if waiting else NOTHING_WAITING)
    # A stray "ok" needs no reply.
    if talk.lines and (lasting := [each for each in waiting if not _kind(each).is_fleeting]):
        talk.say(_with_codes(talk, lasting))
    return None


def give(talk: Talk, question: Question, yes: bool) -> None:
    questions.close(question)
    talk.say(_kind(question).answer(talk.actor, question, yes))


def _kind(question: Question) -> questions.QuestionKind:
    return questions.kind_named(question.kind)


def _takes(question: Question, answer: Answer) -> bool:
    if answer.is_done:
        return question.kind == DOSE_GIVEN
    return answer.is_plain or not _kind(question).is_weighty


def _is_unseen(talk: Talk, question: Question) -> bool:
    """It was put since the sender last wrote, so for all we know it is what they are looking at."""
    return talk.previous_text is None or question.asked_at >= talk.previous_text.created_at


def _with_codes(talk: Talk, waiting: list[Question]) -> str:
    for question in waiting:
        if not question.code:
            question.code = questions.fresh_code(talk.family)
            question.save(update_fields=["code"])
    return f"Reply YES or NO with the code: {series((f'{each.code} for {each.label}' for each in waiting), 'or')}."
