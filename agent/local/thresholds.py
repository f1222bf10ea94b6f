"""How probable a reading must be before it counts. Set on examples that the model was not trained on."""

from collections.abc import Mapping

from pydantic import BaseModel, ConfigDict


class Thresholds(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    reply_flags: dict[str, float]
    text_flags: dict[str, float]
    answer: float
    stop: float
    write: float
    other_intent: float


def raised(probabilities: Mapping[str, float], thresholds: Mapping[str, float]) -> frozenset[str]:
    """The flags that pass. Self-harm is always an emergency, and an emergency is no longer a mere concern."""
    flags = {name for name, threshold in thresholds.items() if probabilities[name] >= threshold}
    if "self_harm" in flags:
        flags.add("emergency")
    return frozenset(flags - {"concern"} if "emergency" in flags else flags)
