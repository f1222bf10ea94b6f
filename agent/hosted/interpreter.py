"""The hosted interpreter. It returns the same requests as the built-in one, and is believed no further."""

import re

from pydantic import BaseModel, ConfigDict

from agent.hosted import client, prompt
from agent.lookup import likeness
from agent.requests import Intent, Reading, Request, Slot
from agent.texting.talk import Talk
from families import audit
from families.levels import Can
from families.privacy.words import find_common_medicines, match_medicine

MOST_REQUESTS = 10
LONGEST_PROSE = 600
_TALK = {Intent.ASK_GUIDANCE, Intent.OTHER, Intent.THANKS}
_NUMBER = re.compile(r"\d*\.\d+|\d+")
_PHONE_OR_DOSE = re.compile(
    r"\d[\d\s().-]{5,}\d|\d*\.?\d+\s*(?:mg|mcg|ml|units?|milligrams?|tablets?|pills?)\b", re.IGNORECASE
)
_DEEDS = (
    "sav|add|book|schedul|reschedul|cancel|mov|chang|updat|record|logg?|not|remov|invit|text|messag|call|email|notif|remind"
    "|approv|confirm|paus|stopp?|alert|ask|tell|told|sen[dt]|set|put|let|pass|handl|arrang|tak|took|mad|mak"
)
#: A claim that something was or will be done. Only code may say that.
_CLAIM = re.compile(
    rf"\b(?:i|we)(?:['’](?:ve|ll|m|re)| have| will| am| are)?(?: just| now| already| also| going to)* (?:{_DEEDS})"
    rf"|\b(?:been|is|are|was|were|be|['’]s)(?: now| all| already)* (?:{_DEEDS})(?:i?ed|\b(?<!not))"
    rf"|(?:^|[.!]\s*)(?:{_DEEDS})i?ed\b|\b(?:done|all set|sorted|taken care of|on (?:its|their|the) way)\b",
    re.IGNORECASE,
)


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Filled(Strict):
    slot: Slot
    words: str


class Asked(Strict):
    intent: Intent
    slots: list[Filled]


class Proposal(Strict):
    requests: list[Asked]
    prose: str


def read(talk: Talk) -> Reading | None:
    """None when the built-in interpreter should read the text instead."""
    proposal = client.complete(
        Proposal, prompt.instructions(), prompt.content(talk), family=talk.family, purpose="text", turn=talk.turn
    )
    if proposal is None or len(proposal.requests) > MOST_REQUESTS:
        return None
    requests = [
        Request(asked.intent, tuple((each.slot, each.words.strip()) for each in asked.slots if each.words.strip()))
        for asked in proposal.requests
    ]
    evidence = Evidence(talk)
    if not all(evidence.supports(request) for request in requests):
        audit.record(talk.actor, audit.Action.BLOCK, "The hosted model gave a value that nobody had said")
        return None
    prose = proposal.prose.strip()
    if not ({request.intent for request in requests} <= _TALK and _may_be_sent(talk, evidence, prose)):
        prose = ""
    return Reading(list(dict.fromkeys(requests)), prose=prose) if requests or prose else None


class Evidence:
    """The sender's own recent words and the records they may see: the only sources of a number, dose or medicine."""

    def __init__(self, talk: Talk) -> None:
        recent = talk.view.conversation(talk.member, prompt.MOST_MESSAGES + 1)
        self.said = " \n ".join([talk.words, *(message.body for message in recent if message.is_inbound)])
        self.medicines = [each.name for each in talk.view.medications()] if talk.actor.can(Can.SEE_HEALTH) else []

    def supports(self, request: Request) -> bool:
        return all(self._supports_slot(request.intent, slot, words) for slot, words in request.slots)

    def supports_prose(self, words: str) -> bool:
        return all(map(self._has_numbers, _PHONE_OR_DOSE.findall(words))) and all(
            map(self._has_medicine, find_common_medicines(words))
        )

    def _supports_slot(self, intent: Intent, slot: Slot, words: str) -> bool:
        if slot in (Slot.WHEN, Slot.NEW_WHEN):
            return True  # The grammar reads it, and the reply reads it back.
        if slot == Slot.MEDICINE:
            return self._has_medicine(words)
        if slot == Slot.DOSE:
            units = re.findall(r"mcg|mg|ml|g\b", words.lower())
            is_unit_said = all(unit in self.said.lower() or unit == "mg" for unit in units)
            return self._has_numbers(words) and is_unit_said and (bool(_NUMBER.search(words)) or self._has_words(words))
        if slot == Slot.PHONE:
            return self._has_numbers(words)
        if slot == Slot.WORDS or (slot == Slot.PERSON and intent == Intent.ADD_PERSON):
            # These are stored or sent under the sender's name, so they must be the sender's.
            return self._has_words(words) and self.supports_prose(words)
        return self.supports_prose(words)

    def _has_numbers(self, words: str) -> bool:
        digits = re.sub(r"\D", "", words)
        if len(digits) >= 7:
            return any(digits[-10:] in re.sub(r"\D", "", run) for run in _PHONE_OR_DOSE.findall(self.said))
        return set(_NUMBER.findall(words)) <= set(_NUMBER.findall(self.said))

    def _has_medicine(self, name: str) -> bool:
        return bool(match_medicine(name, self.medicines)) or self._has_words(name)

    def _has_words(self, words: str) -> bool:
        return likeness.shared_words(words, self.said) >= 0.8 * len(likeness.content_words(words))


def _may_be_sent(talk: Talk, evidence: Evidence, prose: str) -> bool:
    if talk.view.screen.leaks(prose):
        audit.record(talk.actor, audit.Action.BLOCK, "The hosted model wrote something that the sender may not see")
        return False
    is_plain = (
        len(prose) <= LONGEST_PROSE and prose.count("?") <= 1 - talk.has_asked and prose.replace("\n", "").isprintable()
    )
    return is_plain and "://" not in prose and not _CLAIM.search(prose) and evidence.supports_prose(prose)
