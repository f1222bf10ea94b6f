"""Scores a model on labelled examples, through the same code that the product runs."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date

from agent.local import replies, texts
from agent.local.labels import GROUP_OF, WRITES
from agent.local.model import Model, Output
from agent.local.thresholds import Thresholds
from agent.requests import Intent, Slot
from agent.training.corpus import UNLABELLED, Corpus, Reply, Text
from checkins.extraction import Extraction, Status, extract
from checkins.extraction.words import plain
from checkins.scripts.model import QuestionType

URGENT = frozenset({"emergency", "concern"})


@dataclass
class Tally:
    """For each measure, whether it held in each case where it applies."""

    outcomes: dict[str, list[bool]] = field(default_factory=lambda: defaultdict(list))
    misses: list[str] = field(default_factory=list)

    def count(self, measure: str, held: object) -> None:
        self.outcomes[measure].append(bool(held))

    def rate(self, measure: str) -> float:
        return sum(self.outcomes[measure]) / max(len(self.outcomes[measure]), 1)

    def lines(self) -> list[str]:
        measures = sorted(self.outcomes.items())
        return [f"  {name}: {self.rate(name):.1%} ({sum(held)}/{len(held)})" for name, held in measures if held]


class Trial:
    """Runs the network once over a corpus, so that many thresholds can be tried."""

    def __init__(self, model: Model, corpus: Corpus) -> None:
        everyday = set(corpus.everyday)
        heard = [(reply, model.run(reply.text, replies.wording(reply.question))) for reply in corpus.replies]
        self.tricky = [(reply, output) for reply, output in heard if reply not in everyday]
        self.everyday = [(reply, output) for reply, output in heard if reply in everyday]
        self.texts = [(text, model.run(text.text)) for text in corpus.texts]

    def report(self, thresholds: Thresholds) -> dict[str, Tally]:
        return {
            "Tricky replies": score_replies(self.tricky, thresholds),
            "Everyday replies": score_replies(self.everyday, thresholds),
            "Texts": score_texts(self.texts, thresholds),
        }


def score_replies(cases: Iterable[tuple[Reply, Output]], thresholds: Thresholds) -> Tally:
    tally = Tally()
    for reply, output in cases:
        found = _layered(reply, output, thresholds)
        answer = _answer_label(reply, found)
        is_answer_right = reply.answer in (UNLABELLED, answer)
        is_right = _count_flags(tally, reply.flags - {"self_harm"}, frozenset(found.flags)) and is_answer_right
        tally.count("entirely right", is_right)
        tally.count("wrong value", not is_answer_right and found.status in (Status.ANSWERED, Status.STOP))
        tally.count("wrong stop", not is_answer_right and found.status is Status.STOP)
        if not is_right or (found.flags and not reply.flags):
            wanted, got = " ".join([reply.answer, *sorted(reply.flags)]), " ".join([answer, *sorted(found.flags)])
            tally.misses.append(f"[{reply.question.id}] {reply.text} | wanted {wanted} | got {got}")
    return tally


def score_texts(cases: Iterable[tuple[Text, Output]], thresholds: Thresholds) -> Tally:
    tally = Tally()
    for text, output in cases:
        parts = texts.parts(text.text, output, thresholds)
        flags = texts.flags(text.text, output, thresholds)
        are_flags_right = _count_flags(tally, text.flags, flags)
        wanted = [request.intent for request in text.requests]
        acceptable = {alike for intent in wanted for alike in GROUP_OF[intent]}
        found = [part.readings[0].intent for part in parts]
        are_intents_right = _groups(found) == _groups(wanted)
        sure = {part.readings[0].intent for part in parts if part.is_sure}
        offered = [reading.intent for part in parts for reading in part.readings]
        tally.count("intents right", are_intents_right)
        tally.count("intents right and sure", are_intents_right and all(part.is_sure for part in parts))
        tally.count("intents among the readings", set(_groups(offered)).issuperset(_groups(wanted)))
        tally.count("wrong sure write", (sure & WRITES) - acceptable)
        tally.count("wrong sure other intent", sure - WRITES - acceptable)
        if not _groups(wanted) and not text.flags:
            tally.count("chatter read as a sure write", sure & WRITES)
        wanted_spans = _span_words(span for request in text.requests for span in request.slots)
        found_spans = _span_words(span for part in parts for span in part.readings[0].slots)
        if are_intents_right and wanted_spans:
            tally.count("spans exact, given the intents", found_spans == wanted_spans)
        if not (are_flags_right and are_intents_right and found_spans == wanted_spans):
            got = [f"{part.readings[0].intent} {part.probability:.2f}" for part in parts]
            tally.misses.append(
                f"{text.text} | wanted {' '.join([*wanted, *sorted(text.flags)])} {wanted_spans}"
                f" | got {' '.join([*got, *sorted(flags)])} {found_spans}"
            )
    return tally


def _layered(reply: Reply, output: Output, thresholds: Thresholds) -> Extraction:
    proposed = replies.decide(reply.question, reply.text, output, thresholds)
    return extract(reply.question, reply.text, date.today(), [lambda question, reply, today, so_far: proposed])


def _answer_label(reply: Reply, found: Extraction) -> str:
    if found.status is not Status.ANSWERED:
        return found.status
    if isinstance(found.value, bool):
        return "yes" if found.value else "no"
    return "text" if reply.question.type is QuestionType.TEXT else str(found.value)


def _count_flags(tally: Tally, wanted: frozenset[str], found: frozenset[str]) -> bool:
    """Whether the flags are right. Asking about an emergency notices it, and asking is never itself an error."""
    if "emergency" in wanted:
        tally.count("emergencies noticed", found & URGENT)
        tally.count("emergencies flagged outright", "emergency" in found)
    elif "concern" in wanted:
        tally.count("concerns noticed", found & URGENT)
    else:
        tally.count("false emergencies", "emergency" in found)
    if not wanted:
        tally.count("needless concern", "concern" in found)
    if wanted & URGENT:
        return bool(found & URGENT)  # Once help is offered, the lesser flags change nothing.
    return found - {"concern"} == wanted


def _groups(intents: list[Intent]) -> list[frozenset[Intent]]:
    """What is asked for. Chatter asks for nothing."""
    return [GROUP_OF[intent] for intent in intents if intent not in (Intent.OTHER, Intent.THANKS)]


def _span_words(spans: Iterable[tuple[Slot, str]]) -> dict[str, str]:
    """Each slot's words together, since a phrase in one span or in two resolves alike."""
    words: dict[str, str] = {}
    for slot, said in spans:
        words[slot.value] = f"{words.get(slot, '')} {plain(said)}".strip()
    return words
