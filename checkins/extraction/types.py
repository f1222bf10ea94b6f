"""What an extractor makes of one reply."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum
from typing import Protocol

from checkins.scripts.model import Question, Value


class Flag(StrEnum):
    EMERGENCY = "emergency"
    CONCERN = "concern"  # Perhaps an emergency, so the call asks directly.
    FALL = "fall"
    PAIN = "pain"
    DISORIENTED = "disoriented"


class Status(StrEnum):
    ANSWERED = "answered"
    UNCLEAR = "unclear"
    REPEAT = "repeat"
    LATER = "later"
    STOP = "stop"


@dataclass(frozen=True, slots=True)
class Extraction:
    """`value` is None unless `status` is ANSWERED. Flags belong to the words, whatever the question was."""

    value: Value | None = None
    status: Status = Status.UNCLEAR
    flags: frozenset[Flag] = frozenset()


class Extractor(Protocol):
    """A model's reading of a reply, given what the rules and earlier models found. It enforces its own timeout."""

    def __call__(self, question: Question, reply: str, today: date, so_far: Extraction) -> Extraction: ...
