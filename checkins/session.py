"""One check-in as a pure turn machine. It knows nothing of phones, clocks or storage.

session = Session(script, State(name="Ruth", today=today))
turn = session.start()
stored = session.state.dump()
...
session = Session(script, State.load(stored), models)
turn = session.respond("Yes, thank you")
alerts = rules.evaluate(session.result)
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from pydantic import BaseModel, Field

from checkins.extraction import Extraction, Extractor, Flag, Status, extract
from checkins.extraction.answers import opens_with_no, read_keys
from checkins.extraction.words import plain
from checkins.results import AFTERWARDS, IDENTITY, NEEDS_HELP, Outcome, Result, Utterance
from checkins.scripts.model import Question, QuestionType, Script

MAX_POSTPONEMENTS = 2
POSTPONE_MINUTES = 30
MAX_REPEATS = 2

_OWN_QUESTIONS = {
    question.id: question
    for question in (
        Question(id=IDENTITY, type=QuestionType.YES_NO, ask="Am I speaking with {name}?"),
        Question(id=NEEDS_HELP, type=QuestionType.YES_NO, ask="Do you need help right now?", polarity="problem"),
        Question(id=AFTERWARDS, type=QuestionType.TEXT, ask="Is there anything else?"),
    )
}


class State(BaseModel):
    """All that a check-in remembers. The caller sets the first group of fields, and the session keeps the second."""

    name: str
    today: date
    caller: str = "your family's check-in service"
    closing_note: str = ""  # Today's appointment and visitors. Said only once she has answered a question.
    shared_line: bool = False
    keypad: bool = False  # Whether re-asking mentions the keys.
    by_text: bool = False
    dose_due: bool = True
    postponements: int = 0  # How often this check-in has already been put off.
    max_reprompts: int = Field(default=1, ge=0)
    max_silences: int = Field(default=3, ge=1)

    outcome: Outcome = Outcome.IN_PROGRESS
    to_ask: list[str] = []
    utterances: list[Utterance] = []
    unclear: list[str] = []

    def dump(self) -> dict[str, Any]:
        return self.model_dump(mode="json")

    @classmethod
    def load(cls, stored: dict[str, Any]) -> Self:
        return cls.model_validate(stored)


@dataclass(frozen=True)
class Turn:
    """What to say next. `question` is None once the check-in is over; `heard` is the reply that led here."""

    say: str
    question: Question | None = None
    heard: Utterance | None = None

    @property
    def flags(self) -> frozenset[Flag]:
        return self.heard.flags if self.heard else frozenset()

    @property
    def max_digits(self) -> int:
        """How many keys an answer can take: two where 10 is possible."""
        return len(str(self.question.max)) if self.question and self.question.type is QuestionType.SCALE else 1


class Session:
    def __init__(self, script: Script, state: State, models: Sequence[Extractor] = ()) -> None:
        self.script = script
        self.state = state
        self.models = models

    @property
    def done(self) -> bool:
        return self.state.outcome is not Outcome.IN_PROGRESS

    @property
    def should_retry(self) -> bool:
        """Whether this attempt reached nobody. A check-in put off too often is unanswered too, but is not retried."""
        put_off = any(said.status is Status.LATER for said in self.state.utterances)
        return self.state.outcome is Outcome.NO_ANSWER and not put_off

    @property
    def result(self) -> Result:
        state = self.state
        return Result(
            script=self.script,
            name=state.name,
            day=state.today,
            outcome=state.outcome,
            utterances=tuple(state.utterances),
            unclear=tuple(state.unclear),
            dose_due=state.dose_due,
        )

    def start(self) -> Turn:
        state = self.state
        if state.utterances or self.done:
            raise RuntimeError("This check-in is already under way")
        state.to_ask = [IDENTITY] * state.shared_line + [question.id for question in self.script.questions]
        turn = self._ask("" if state.shared_line else self.script.greeting)
        reaching = "texting" if state.by_text else "calling"
        return replace(turn, say=f"This is {state.caller}, {reaching} for {state.name}. {turn.say}")

    def respond(self, reply: str) -> Turn:
        """Takes what was said or typed. An empty reply is silence."""
        reply, question = reply.strip(), self._question
        found = extract(question, reply, self.state.today, self.models)
        if question.id == IDENTITY and self._gives_her_name(reply):
            found = Extraction(True, Status.ANSWERED, found.flags)
        elif question.id == NEEDS_HELP and found.status in (Status.LATER, Status.STOP) and opens_with_no(reply):
            found = replace(found, value=False)
        return self._hear(reply, found, keyed=False)

    def press(self, digits: str) -> Turn:
        return self._hear(digits.strip(), read_keys(self._question, digits), keyed=True)

    def hang_up(self) -> Turn:
        """The line closed, or the texts stopped coming. Harmless once the check-in is over."""
        if self.done:
            return Turn("")
        if self._question.id == NEEDS_HELP:
            return replace(self.respond(""), say="")
        self._cut_short()
        return Turn("")

    @property
    def _question(self) -> Question:
        question_id = AFTERWARDS if self.done else self.state.to_ask[0]
        return _OWN_QUESTIONS.get(question_id) or self.script.by_id[question_id]

    def _gives_her_name(self, reply: str) -> bool:
        name = plain(self.state.name)
        her = "|".join(map(re.escape, (name, name.partition(" ")[0], "me", "she", "he")))
        forms = rf"(?:(?:yes|hello|hi) )?(?:(?:this is |its |im )?(?:{her})(?: speaking| here)?|speaking)"
        return bool(reply and not reply.endswith("?") and re.fullmatch(forms, plain(reply)))

    def _hear(self, text: str, found: Extraction, keyed: bool) -> Turn:
        flags = found.flags | {Flag.EMERGENCY} if self._may_need_help(found) else found.flags
        heard = Utterance(
            question=self._question.id, text=text, value=found.value, status=found.status, flags=flags, keyed=keyed
        )
        if self.done and not flags and found.status is not Status.STOP:
            return Turn("")
        self.state.utterances.append(heard)
        return replace(self._react(heard), heard=heard)

    def _may_need_help(self, found: Extraction) -> bool:
        if self.done:
            # Words can arrive just after the hang-up. It is too late to ask, so a concern is taken at its worst.
            return Flag.CONCERN in found.flags
        if self._question.id != NEEDS_HELP:
            return False
        first_pardon = found.status is Status.REPEAT and self.state.utterances[-1].question != NEEDS_HELP
        return found.value is not False and not first_pardon

    def _react(self, heard: Utterance) -> Turn:
        if Flag.EMERGENCY in heard.flags:
            return self._end(Outcome.EMERGENCY, self.script.emergency_notice)
        if self.done:
            return Turn("")
        if heard.question == NEEDS_HELP:
            return self._after_offer_of_help(heard)
        if Flag.CONCERN in heard.flags:
            self.state.to_ask.insert(0, NEEDS_HELP)
            return self._ask()
        return self._proceed(heard)

    def _after_offer_of_help(self, heard: Utterance) -> Turn:
        if heard.status is Status.REPEAT:
            return self._ask()
        self.state.to_ask.pop(0)
        interrupted = next(said for said in reversed(self.state.utterances) if said.question != NEEDS_HELP)
        leaving = heard.status is not Status.ANSWERED and interrupted.status is not Status.STOP
        turn = self._proceed(heard if leaving else interrupted)
        return replace(turn, say=f"All right. I will let your family know what you said. {turn.say}")

    def _proceed(self, heard: Utterance) -> Turn:
        if heard.status is Status.STOP:
            return self._end(Outcome.STOPPED, "I will stop these check-ins and tell your family. Goodbye.")
        if heard.status is Status.LATER:
            return self._postpone()
        if heard.value is None:
            return self._try_again(heard)
        if heard.question == IDENTITY and heard.value is False:
            return self._ask_for_her()
        self.state.to_ask[:1] = [followup.id for followup in self._question.followups_for(heard.value)]
        return self._ask(self.script.greeting if heard.question == IDENTITY else "")

    def _postpone(self) -> Turn:
        if self.state.postponements >= MAX_POSTPONEMENTS:
            return self._end(Outcome.NO_ANSWER, "I will tell your family that we could not talk today. Goodbye.")
        self.state.postponements += 1
        return self._end(Outcome.POSTPONED, f"Of course. I will try again in {POSTPONE_MINUTES} minutes.")

    def _ask_for_her(self) -> Turn:
        if sum(said.value is False for said in self.result.replies_to(IDENTITY)) > 1:
            return self._leave()
        return self._ask("Please pass the phone to {name}.")

    def _try_again(self, heard: Utterance) -> Turn:
        state = self.state
        if not heard.text:
            recent = state.utterances[-state.max_silences :]
            silent = len(recent) == state.max_silences and not any(said.text for said in recent)
            return self._leave() if silent else self._ask_again()
        tries = [said.status for said in self.result.replies_to(heard.question)]
        if heard.status is Status.REPEAT and tries.count(Status.REPEAT) <= MAX_REPEATS:
            return self._ask()
        if heard.status is Status.UNCLEAR and tries.count(Status.UNCLEAR) <= state.max_reprompts:
            return self._ask_again()
        if heard.question == IDENTITY:
            return self._leave()
        state.unclear.append(state.to_ask.pop(0))
        return self._ask()

    def _ask(self, lead_in: str = "") -> Turn:
        if self.state.to_ask:
            return Turn(self._speak(lead_in, self._question.ask), self._question)
        turn = self._end(Outcome.COMPLETED, self.script.closing)
        note = self.state.closing_note if self.result.answers else ""
        return Turn(f"{note} {turn.say}".strip())

    def _ask_again(self) -> Turn:
        question = self._question
        keys = {
            QuestionType.YES_NO: "You can also press 1 for yes, or 2 for no.",
            QuestionType.SCALE: "You can also press the number.",
            QuestionType.DAY_OF_WEEK: "You can also press a key, from 1 for Monday to 7 for Sunday.",
        }
        hint = keys.get(question.type, "") if self.state.keypad else ""
        return Turn(self._speak(self.script.reprompt_prefix, question.reprompt or question.ask, hint), question)

    def _leave(self) -> Turn:
        self._cut_short()
        return Turn("I will say goodbye for now.")

    def _cut_short(self) -> None:
        state, asking = self.state, self._question.id
        reached = any(said.value is True if said.question == IDENTITY else said.text for said in state.utterances)
        if asking != IDENTITY and any(said.status is Status.UNCLEAR for said in self.result.replies_to(asking)):
            state.unclear.append(asking)
        self._end(Outcome.ABANDONED if reached else Outcome.NO_ANSWER, "")

    def _end(self, outcome: Outcome, farewell: str) -> Turn:
        self.state.outcome = outcome
        self.state.to_ask = []
        return Turn(self._speak(farewell))

    def _speak(self, *lines: str) -> str:
        return " ".join(filter(None, lines)).replace("{name}", self.state.name)
