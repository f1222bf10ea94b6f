"""What kind of letter it is, how urgent, and whose. The rules read prose as well as forms."""

import re
from collections.abc import Iterator

from agent.cases import phrases, vocabulary
from agent.cases.passages import Passage
from approvals.cases import names
from approvals.cases.advice import Claim
from approvals.cases.models import Case, Document, Fact

Kind = Case.Kind
Name = Fact.Name

_LEAST_SCORE = 3
_STOPS = {
    "care today": "It may call for care today. Read it now, and call the doctor or emergency services if it does.",
    "referral is off": "It says that the referral is off, or not needed.",
    "wait first": "It says to wait before booking.",
    "moved": "It speaks of something being moved or cancelled. Check it against the calendar.",
}

_WORD = r"(?!DOB|MRN|Date|Member|ID\b)[A-ZÀ-Þ][\w'-]+"
_PERSON = rf"(?-i:(?:M(?:rs?|s|iss)\.? )?{_WORD},?(?: [A-Z]\.?)? {_WORD}(?: {_WORD})?)"
_NAMES_THE_PATIENT = (
    rf"(?:^|\s)(?:patient|pt|member|client|beneficiary)(?:'s)?(?: name)?: ?({_PERSON})",
    rf"^name: ?({_PERSON})",
    rf"({_PERSON}),? \(?(?:DOB|D\.O\.B|date of birth|born)\b",
    rf"\b(?:referring|refer|seeing|my patient,?|our patient,?) ({_PERSON}),? (?:an? |aged? |who|to |for )",
)
_TITLE_AND_SURNAME = r"(?i)m(?:rs?|s|iss)\.? \S+"


def kind_of(letter: list[Passage], shows: set[Kind], names_a_service: bool) -> Kind:
    """`shows` holds the kinds whose details it gives, which counts for as much as a telling phrase."""
    meant = _meant(letter)
    scores = {
        kind: sum(weight for cue, weight in phrases.cues(kind) if any(passage.find(cue) for passage in meant))
        for kind in Kind
    }
    scores |= {kind: scores[kind] + _LEAST_SCORE for kind in shows}
    scores[Kind.REFERRAL] += names_a_service
    best = max(scores, key=lambda kind: scores[kind])
    return best if scores[best] >= _LEAST_SCORE else Kind.OTHER


def record_kind(letter: list[Passage]) -> Document.Kind | None:
    """For a record rather than a letter: one whose heading says what it is."""
    headings = [
        each.text for each in letter[:4] if len(each.text.split()) <= 8 and not each.find(r":|request|please|[.?]$")
    ]
    found = [kind for heading in headings for kind in vocabulary.records_in(heading)]
    return found[0] if found and found[0] != Document.Kind.REFERRAL else None


def is_urgent(letter: list[Passage]) -> bool:
    pressing = (each for each in _meant(letter) if each.says("urgent") or each.says("care today"))
    return any(not each.says("not urgent") for each in pressing)


def reasons_to_stop(letter: list[Passage]) -> Iterator[Claim]:
    meant = _meant(letter)
    for section, reason in _STOPS.items():
        if said := next((each for each in meant if each.says(section)), None):
            yield said.claim(Name.HOLD, reason)


def patients(letter: list[Passage], known: list[str]) -> Iterator[Claim]:
    """Whoever the letter presents as the patient. Failing that, those of `known` whom it names in full."""
    presented = {
        found[1]: passage
        for passage in reversed(letter)
        for pattern in _NAMES_THE_PATIENT
        if (found := passage.find(pattern)) and not re.fullmatch(_TITLE_AND_SURNAME, found[1])
    }
    if not presented:
        presented = {name: passage for name in known for passage in reversed(letter) if _names(passage.text, name)}
    yield from (passage.claim(Name.PATIENT, name) for name, passage in presented.items())


def _meant(letter: list[Passage]) -> list[Passage]:
    return [each for each in letter if each.is_meant and not each.says("standing advice")]


def _names(text: str, name: str) -> bool:
    words = names.words(text)
    return any(names.is_same_person(" ".join(words[at : at + 3]), name) for at in range(len(words)))
