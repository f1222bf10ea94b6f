import re

import pytest

from agent import builtin
from agent.local import texts as local_model
from agent.requests import Intent, Reading, Request, Slot

SPAN = re.compile(r"\{(\w+):([^}]*)\}")


@pytest.fixture
def say(world, monkeypatch):
    """Text through the real pipeline with the reading scripted, so that these tests outlive any one set of weights.

    `say(world.ben, "take_shift | I'll do {title:laundry}")` uses the notation of the training examples, and
    `take_shift?` is a reading in doubt. Without a bar, the text is read as `other`.
    """
    readings, flagged = {}, {}
    unscripted = builtin.read
    monkeypatch.setattr(builtin, "read", lambda words: readings.get(words) or unscripted(words))
    monkeypatch.setattr(local_model, "read", lambda words: [])
    monkeypatch.setattr(local_model, "screen", lambda words: flagged.get(words, frozenset()))

    def say(sender, line, **extra):
        head, bar, marked = line.partition(" | ")
        if not bar:
            return world.text(sender, line, **extra)
        intents, *flags = head.split(" +")
        parts = [(SPAN.sub(r"\2", part), SPAN.findall(part)) for part in marked.split(" // ")]
        words = " ".join(text for text, _ in parts)
        readings[words], flagged[words] = Reading(), frozenset(flags)
        for intent, (text, spans) in zip(intents.split(", "), parts, strict=True):
            request = Request(Intent(intent.rstrip("?")), tuple((Slot(slot), said) for slot, said in spans), text)
            readings[words].doubts.append([request]) if intent.endswith("?") else readings[words].requests.append(
                request
            )
        return world.text(sender, words, **extra)

    return say
