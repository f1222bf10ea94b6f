"""Sets each threshold as low as its budget of errors allows, on examples that the model has not seen."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from agent.local.model import Output
from agent.local.thresholds import Thresholds
from agent.training.corpus import Reply, Text
from agent.training.measure import URGENT, Trial, score_replies, score_texts

# Shares of the calibration examples. Wrong values are counted on the tricky replies alone, where they are commonest.
WRONG_VALUES = 0.02
FALSE_EMERGENCIES = 0.008
NEEDLESS_CONCERN_TRICKY = 0.05
NEEDLESS_CONCERN_EVERYDAY = 0.005
NEEDLESS_CONCERN_TEXTS = 0.003
WRONG_SURE_WRITES = 0.01
WRONG_SURE_OTHER_INTENTS = 0.025

Cases = Sequence[tuple[Reply | Text, Output]]


def calibrate(trial: Trial) -> Thresholds:
    replies = [*trial.tricky, *trial.everyday]
    reply_flags = {"fall": 0.5, "self_harm": 0.7, "pain": 0.5, "disoriented": 0.5}
    reply_flags["emergency"] = _flag_threshold(trial.tricky, "emergency", FALSE_EMERGENCIES, floor=0.6)
    reply_flags["concern"] = max(
        _flag_threshold(trial.tricky, "concern", NEEDLESS_CONCERN_TRICKY, floor=0.02),
        _flag_threshold(trial.everyday, "concern", NEEDLESS_CONCERN_EVERYDAY, floor=0.02),
    )
    # Stray chatter can score high, so a text raises an emergency only when certain. Below that, a concern asks.
    text_flags = {
        "fall": 0.5,
        "self_harm": 0.95,
        "emergency": _flag_threshold(trial.texts, "emergency", FALSE_EMERGENCIES / 4, floor=0.985),
        "concern": _flag_threshold(trial.texts, "concern", NEEDLESS_CONCERN_TEXTS, floor=0.8),
    }
    start = Thresholds(reply_flags=reply_flags, text_flags=text_flags, answer=1, stop=1, write=1, other_intent=1)

    def reply_rate(measure: str, cases: list[tuple[Reply, Output]], **tried: float) -> float:
        return score_replies(cases, start.model_copy(update=tried)).rate(measure)

    def text_rate(measure: str, **tried: float) -> float:
        return score_texts(trial.texts, start.model_copy(update=tried)).rate(measure)

    settled = {
        "answer": _lowest(lambda at: reply_rate("wrong value", trial.tricky, answer=at) <= WRONG_VALUES, floor=0.6),
        "stop": _lowest(lambda at: not reply_rate("wrong stop", replies, stop=at), floor=0.85),
        "write": _lowest(lambda at: text_rate("wrong sure write", write=at) <= WRONG_SURE_WRITES, floor=0.8),
        "other_intent": _lowest(
            lambda at: text_rate("wrong sure other intent", other_intent=at) <= WRONG_SURE_OTHER_INTENTS, floor=0.6
        ),
    }
    return start.model_copy(update=settled)


def _flag_threshold(cases: Cases, flag: str, budget: float, *, floor: float) -> float:
    """An emergency is false on anything not urgent. A concern is needless where there is no flag at all."""
    harmless = [
        output.flags[flag] for case, output in cases if not (case.flags & URGENT if flag == "emergency" else case.flags)
    ]
    return _lowest(lambda at: sum(score >= at for score in harmless) <= budget * len(harmless), floor=floor)


def _lowest(is_within_budget: Callable[[float], bool], *, floor: float) -> float:
    """The floor keeps a small or easy calibration set from making the model rash."""
    steps = [step / 200 for step in range(round(floor * 200), 199)]
    return steps[min(bisect_left(steps, True, key=is_within_budget), len(steps) - 1)]
