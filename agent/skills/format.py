"""Reads one skill file: a header with its trigger, a principle, scenarios and a checklist."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from families.errors import InputError
from families.structured import Document
from families.wording import sentence

LARGEST_FILE = 20_000
LONGEST_CHECKLIST = 600
#: In UTF-8 bytes, of which English has a little over four to a token.
LONGEST_PROMPT = 760

_HEADER = re.compile(
    r"#\s*(?P<name>[^#\[\s][^\[]*)\[\s*(?:(?P<always>always)\s*|(?:(?:intents?|keywords?)\s*:)?(?P<keywords>[^\]]*))\]",
    re.IGNORECASE,
)
_LIST_MARK = re.compile(r"^(?:[-*+]|\d+[.)])\s+")


@dataclass(frozen=True)
class Skill:
    name: str
    #: In lower case. One that names an intent, such as "add_ride", also matches that intent.
    keywords: frozenset[str]
    prompt: str
    checklist: str
    is_always_loaded: bool = False


def read(path: Path) -> Skill:
    text = Document.open(path, LARGEST_FILE).text
    try:
        return _parse(text)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error


def _parse(text: str) -> Skill:
    first, *lines = [line.strip() for line in text.strip().splitlines() if line.strip()] or [""]
    if not (header := _HEADER.match(first)):
        raise ValueError("its first line must look like: # Pet care [INTENT: dog, cat, vet]")
    keywords = frozenset(filter(None, (word.strip().casefold() for word in (header["keywords"] or "").split(","))))
    if not (keywords or header["always"]):
        raise ValueError("its first line names no keywords")

    sections = _sections(lines)
    if not (principle := " ".join(sections.get("principle", []))):
        raise ValueError("it has no text under ## Principle")
    scenarios = [
        part
        for title, steps in sections.items()
        if title.startswith("scenario") and steps
        for part in (f"{title.removeprefix('scenario').strip(': ').capitalize()}: {steps[0]}", *steps[1:])
    ]
    if len(checklist := " ".join(sections.get("checklist", []))) > LONGEST_CHECKLIST:
        raise ValueError(f"its checklist is longer than {LONGEST_CHECKLIST} characters")
    name = header["name"].strip()
    if len((opening := f"{name.upper()}: {principle}").encode()) > LONGEST_CHECKLIST:
        raise ValueError("its principle is too long; keep it to a sentence or two")
    return Skill(
        name=name,
        keywords=keywords,
        prompt=_as_much_as_fits([opening, *scenarios], LONGEST_PROMPT),
        checklist=checklist or _as_much_as_fits([principle, *scenarios], LONGEST_CHECKLIST),
        is_always_loaded=bool(header["always"]),
    )


def _sections(lines: Iterable[str]) -> dict[str, list[str]]:
    """Each section's paragraphs and list items, as sentences. A line that is neither continues the one before."""
    sections: dict[str, list[str]] = {}
    items: list[str] = []
    for line in lines:
        if line.startswith("##"):
            items = sections.setdefault(line.strip("# ").casefold(), [])
        elif _LIST_MARK.match(line) or not items:
            items.append(_LIST_MARK.sub("", line))
        else:
            items[-1] += f" {line}"
    return {title: list(map(sentence, items)) for title, items in sections.items()}


def _as_much_as_fits(parts: list[str], most_bytes: int) -> str:
    """Whole steps only, since half of an instruction can mean its opposite."""
    while len((text := " ".join(parts)).encode()) > most_bytes:
        parts = parts[:-1]
    return text
