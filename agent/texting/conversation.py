"""What to do with one text: settle it without an interpreter if possible, otherwise read it and act on each request."""

from django.db import transaction
from pydantic import ValidationError

from agent import builtin, handlers
from agent.models import Turn
from agent.requests import Intent, Reading, Request
from agent.texting import answers, details, guards, keywords, safety
from agent.texting.details import Detail, Job
from agent.texting.talk import Ask, Later, Stuck, Talk
from approvals.changes.words import RelayedMessage, RelayedQuestion
from checkins import by_text
from checkins.alerts.replies import take_keyword
from families import questions
from families.models import Question
from families.reads import Forbidden
from families.structured import explain

NO_MEDIA = "I can't read pictures or voice messages yet. Please type it instead."
NO_ACCESS = "That isn't something I can share or do for you. A coordinator may be able to help."
UNCHANGED = "(I haven't changed anything or messaged anyone.)"
#: A hosted model has something to add to these, even when the built-in interpreter is sure of them.
_OPEN_ENDED = {Intent.OTHER, Intent.ASK_GUIDANCE}
#: What an answer to another member looks like to an interpreter that never saw the question.
_REMARKS = {Intent.OTHER, Intent.NOTE, Intent.CORRECT}


class WantsSecondOpinion(Exception):
    """The hosted model should read this text. Raising it rolls back whatever the turn had done."""


def respond(talk: Talk, *, may_consult: bool = False, hosted_reading: Reading | None = None) -> None:
    if talk.turn.message.has_media:
        talk.give_up(NO_MEDIA)
    if not keywords.bare(talk.words):
        return
    asked = answers.asked_of(talk)
    last = asked[-1] if asked and asked[-1].is_open else None
    if _is_settled_unread(talk, asked, last):
        return

    reading = hosted_reading or builtin.read(talk.words)
    talk.interpreter = Turn.Interpreter.HOSTED if hosted_reading else Turn.Interpreter.BUILT_IN
    is_undo = any(request.intent == Intent.UNDO for request in reading.requests)
    for question in asked:
        if question.is_open and questions.kind_named(question.kind).is_fleeting:
            questions.close(question)
    if last and last.kind == Detail.name and (job := details.filled(talk, last.payload, reading)):
        _work_through(talk, [job, *_postponed(last)])
    elif last and is_undo and last.kind in (Detail.name, "readback") and not last.payload.get("is_offer"):
        talk.say("OK, I've left it as it is.")
    elif not (last and _continues(talk, last, reading)):
        _act_on(talk, reading, may_consult=may_consult)


def _is_settled_unread(talk: Talk, asked: list[Question], last: Question | None) -> bool:
    answer = keywords.answer_in(talk.words)
    said = None if answer and answer.code else by_text.take_reply(talk.member, talk.words)
    if said := said or take_keyword(talk.actor, talk.words):
        talk.say(said)
        return True
    if answer and answer.is_done and not any(each.is_open and each.kind == answers.DOSE_GIVEN for each in asked):
        return False
    if answer is None:
        return keywords.bare(talk.words) == "help"  # The safety screen has answered it.
    if question := answers.question_for(talk, answer, asked):
        if isinstance(questions.kind_named(question.kind), RelayedQuestion) and not answer.code:
            _pass_back(talk, question)
        else:
            answers.give(talk, question, answer.yes)
        _work_through(talk, _postponed(question))
    return True


def _continues(talk: Talk, last: Question, reading: Reading) -> bool:
    """Take a text that is more than a yes or no as the answer to the last question, where it can only be that."""
    kind, opening = questions.kind_named(last.kind), keywords.opens_with(talk.words)
    intents = {request.intent for request in reading.requests}
    is_next_text = talk.previous_text is None or talk.previous_text.created_at <= last.asked_at
    if isinstance(kind, RelayedQuestion):
        is_question = not isinstance(kind, RelayedMessage)
        remarks = (
            _REMARKS if is_question and is_next_text and not talk.words.lower().startswith("note") else {Intent.OTHER}
        )
        is_remark = intents <= remarks | {Intent.THANKS} and (is_question or intents != {Intent.THANKS})
        if is_remark or (is_question and opening is not None):
            _pass_back(talk, last)
        return is_remark
    if opening is None or not is_next_text:
        return False
    if kind.is_weighty:
        if intents - _REMARKS - {Intent.THANKS}:
            return False
        talk.say("Nothing has changed yet: I need a plain YES or NO.")
        return True
    # "no, she's fine" is a no. A longer yes counts only if it adds no condition and asks for nothing else.
    is_qualified = bool({"but", "if", "only", "except", "instead", "maybe"} & set(keywords.bare(talk.words).split()))
    if last.kind == Detail.name or (opening and (is_qualified or "?" in talk.words or _has_business(last, intents))):
        return False
    if not opening and _has_business(last, intents) and last.kind == "readback":
        return False
    answers.give(talk, last, opening)
    _work_through(talk, _postponed(last))
    return True


def _has_business(last: Question, intents: set[Intent]) -> bool:
    echoes = (
        {Intent.TAKE_SHIFT} if last.kind == "cover" else {Intent.DOSE_TAKEN} if last.kind == "double_dose" else set()
    )
    return bool(intents - _REMARKS - {Intent.THANKS} - echoes)


def _pass_back(talk: Talk, question: Question) -> None:
    questions.close(question)
    talk.say(RelayedQuestion().pass_back(talk.actor, question, talk.words.strip()[:1600]))


def _act_on(talk: Talk, reading: Reading, *, may_consult: bool) -> None:
    intents = {request.intent for request in reading.requests}
    if may_consult and (reading.doubts or not intents or intents & _OPEN_ENDED):
        raise WantsSecondOpinion
    if reading.prose:
        talk.intents = sorted(intents)
        talk.say(f"{reading.prose} {UNCHANGED}")
        return
    jobs = [Job(request=request) for request in reading.requests]
    for first, *rest in reading.doubts:
        if rest and first.intent.is_question and rest[0].intent.is_question:  # Answering both does no harm.
            jobs += [Job(request=first), Job(request=rest[0])]
        elif first.intent == Intent.OTHER and rest and rest[0].intent.is_question and "?" in talk.words:
            jobs.append(Job(request=rest[0]))
        else:
            jobs.append(Job(request=first, is_unsure=True, otherwise=next(iter(rest), None)))
    # Chatter around a request is not a second request.
    jobs = [job for job in jobs if job.request.intent not in (Intent.OTHER, Intent.THANKS)] or jobs
    if not _work_through(talk, jobs or [Job(request=Request(Intent.OTHER))]) and may_consult:
        raise WantsSecondOpinion
    if (
        talk.is_puzzled
        and not talk.intents
        and (set(talk.turn.flags) & set(safety.FLAGS) or guards.is_puzzling_too_often(talk.member))
    ):
        talk.lines.clear()


def _work_through(talk: Talk, jobs: list[Job]) -> bool:
    """False if any of them could not be resolved."""
    postponed, is_resolved = [], True
    for job in jobs:
        try:
            is_resolved &= _attempt(talk, job)
        except Later:
            postponed.append(job.model_dump(mode="json"))
    if postponed and (question := talk.member.questions.filter(is_open=True).last()):
        question.payload["then"] = postponed
        question.save(update_fields=["payload"])
        talk.say("I haven't done the rest yet. I'll come to it once you answer.")
    return is_resolved


def _attempt(talk: Talk, job: Job) -> bool:
    talk.is_unsure, talk.picks = job.is_unsure, job.picks
    try:
        handlers.handle(talk, job.request)
    except Forbidden:
        talk.say(NO_ACCESS)
    except ValidationError as error:
        talk.give_up(f"Not saved: {explain(error)[0][1].lower()}.")
        return False
    except (Ask, Stuck) as obstacle:
        if job.otherwise and isinstance(obstacle, Stuck) and _try_instead(talk, job.otherwise):
            return True
        if isinstance(obstacle, Stuck):
            talk.give_up(str(obstacle))
        elif talk.has_asked:
            raise Later from None
        else:
            _ask_for_detail(talk, job, obstacle)
        return False
    if job.request.intent != Intent.OTHER:
        talk.intents.append(job.request.intent)
    return True


def _try_instead(talk: Talk, request: Request) -> bool:
    if request.intent in (Intent.OTHER, Intent.THANKS):
        return False
    try:
        with transaction.atomic():
            handlers.handle(talk, request)
    except (Ask, Stuck, Forbidden, ValidationError):
        return False
    talk.intents.append(request.intent)
    return True


def _ask_for_detail(talk: Talk, job: Job, ask: Ask) -> None:
    waiting = job.model_copy(update={"otherwise": None}).model_dump(mode="json")
    Detail.ask(talk.member, label="my question", job=waiting, question=ask.question, slot=ask.slot, options=ask.options)
    talk.put(ask.question)


def _postponed(question: Question) -> list[Job]:
    return [Job.model_validate(job) for job in question.payload.get("then", [])]
