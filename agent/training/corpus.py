"""Reads the example files. examples/README.md describes their format."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from agent.local.labels import ANSWERS_TO, FLAGS, SLOTS_OF, TEXT_FLAGS
from agent.requests import Intent, Slot
from agent.training.questions import question_named
from checkins.extraction.words import plain
from checkins.scripts.model import Question
from families.errors import InputError

BUNDLED = Path(__file__).parent / "examples"
UNLABELLED = "*"

_SPAN = re.compile(r"\{(\w+):([^{}]+)\}")
Example = TypeVar("Example")


class Piece(NamedTuple):
    words: str
    slot: Slot | None = None


@dataclass(frozen=True)
class MarkedRequest:
    intent: Intent
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return "".join(piece.words for piece in self.pieces)

    @property
    def slots(self) -> tuple[tuple[Slot, str], ...]:
        return tuple((slot, words) for words, slot in self.pieces if slot)


@dataclass(frozen=True)
class Text:
    requests: tuple[MarkedRequest, ...]
    flags: frozenset[str] = frozenset()

    @property
    def text(self) -> str:
        return " ".join(request.text for request in self.requests)


@dataclass(frozen=True)
class Reply:
    question: Question
    answer: str
    flags: frozenset[str]
    text: str


@dataclass(frozen=True)
class Corpus:
    texts: list[Text]
    replies: list[Reply]
    #: Those of the replies that stand for ordinary calls, where a needless question must be rarest.
    everyday: list[Reply]

    def without(self, other: "Corpus") -> "Corpus":
        """Drops whatever the other also holds, ignoring case and punctuation."""
        texts = {plain(text.text) for text in other.texts}
        replies = {(reply.question.ask, plain(reply.text)) for reply in other.replies}

        def unseen(candidates: list[Reply]) -> list[Reply]:
            return [reply for reply in candidates if (reply.question.ask, plain(reply.text)) not in replies]

        kept = [text for text in self.texts if plain(text.text) not in texts]
        return Corpus(kept, unseen(self.replies), unseen(self.everyday))


def load(folders: Sequence[Path]) -> Corpus:
    return Corpus(
        list(_read(folders, "texts-*.txt", parse_text)),
        list(_read(folders, "replies-*.txt", parse_reply)),
        list(_read(folders, "replies-everyday*.txt", parse_reply)),
    )


def parse_text(line: str) -> Text:
    labels, bar, marked = line.partition("|")
    if not bar:
        raise ValueError("expected 'intents | text'")
    names, *flags = labels.split("+")
    intents, parts = names.split(","), marked.strip().split(" // ")
    if len(intents) != len(parts):
        raise ValueError(f"{len(intents)} intents for {len(parts)} requests")
    requests = (_marked(Intent(name.strip()), part) for name, part in zip(intents, parts, strict=True))
    return Text(tuple(requests), _flags(map(str.strip, flags), TEXT_FLAGS))


def parse_reply(line: str) -> Reply:
    columns = [column.strip() for column in line.split("|", 3)]
    if len(columns) != 4 or not columns[-1]:
        raise ValueError("expected 'question | answer | flags | reply'")
    name, answer, flags, text = columns
    question = question_named(name)
    if answer not in (UNLABELLED, *ANSWERS_TO[question.type]):
        raise ValueError(f"{answer!r} does not answer {name}")
    return Reply(question, answer, _flags(flags.split(), FLAGS), text)


def _read(folders: Sequence[Path], pattern: str, parse: Callable[[str], Example]) -> Iterator[Example]:
    for path in (path for folder in folders for path in sorted(folder.glob(pattern))):
        try:
            lines = path.read_text("utf-8-sig").splitlines()
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text") from None
        for number, line in enumerate(lines, 1):
            if line.strip() and not line.startswith("#"):
                try:
                    yield parse(line)
                except ValueError as error:
                    raise InputError(f"{path}, line {number}: {str(error).splitlines()[0]}") from None


def _marked(intent: Intent, marked: str) -> MarkedRequest:
    opening, *rest = _SPAN.split(marked)
    pieces = [Piece(opening)]
    for name, words, after in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
        if name not in SLOTS_OF[intent]:
            raise ValueError(f"{intent} has no slot {name!r}")
        pieces += [Piece(words, Slot(name)), Piece(after)]
    request = MarkedRequest(intent, tuple(piece for piece in pieces if piece.words))
    if not request.text.strip() or {"{", "}"} & set(request.text):
        raise ValueError("a request is empty, or a span is not written as {slot:words}")
    return request


def _flags(names: Iterable[str], known: Sequence[str]) -> frozenset[str]:
    flags = frozenset(names)
    if unknown := flags.difference(known):
        raise ValueError(f"{min(unknown)!r} is not one of the flags {', '.join(known)}")
    return flags
