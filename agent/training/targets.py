"""Turns an example into the network's input and the outputs wanted of it."""

from dataclasses import dataclass, field

from agent.local.labels import ANSWERS, ANSWERS_TO, FLAGS, INTENTS, TAGS, TEXT_FLAGS
from agent.local.replies import wording
from agent.local.tokens import Frame, Vocabulary
from agent.training.corpus import UNLABELLED, Reply, Text

MAX_TOKENS = 200


@dataclass(frozen=True)
class Target:
    frame: Frame
    #: By index in FLAGS. A flag that is absent is not taught.
    flags: dict[int, float]
    answer: int | None = None
    possible_answers: tuple[int, ...] = ()
    #: Each request's intent, and the positions in the frame of its words.
    requests: list[tuple[int, list[int]]] = field(default_factory=list)
    #: By position in the frame.
    tags: dict[int, int] = field(default_factory=dict)


def for_reply(reply: Reply, vocabulary: Vocabulary) -> Target:
    frame = vocabulary.frame(vocabulary.split(reply.text).ids[:MAX_TOKENS], wording(reply.question))
    answer = None if reply.answer == UNLABELLED else ANSWERS.index(reply.answer)
    return Target(frame, _flags(reply.flags, FLAGS), answer, tuple(map(ANSWERS.index, ANSWERS_TO[reply.question.type])))


def for_text(text: Text, vocabulary: Vocabulary) -> Target:
    tokens = vocabulary.split(text.text)
    frame = vocabulary.frame(tokens.ids[:MAX_TOKENS])
    words = [word for word in tokens.words if word.token < MAX_TOKENS]
    target = Target(frame, _flags(text.flags, TEXT_FLAGS))
    at = 0
    for request in text.requests:
        positions: list[int] = []
        for piece in request.pieces:
            inside = [frame.offset + word.token for word in words if at <= word.start < at + len(piece.words)]
            for count, position in enumerate(inside):
                edge = "inside" if count else "begin"
                target.tags[position] = TAGS.index(f"{edge} {piece.slot}" if piece.slot else "outside")
            positions += inside
            at += len(piece.words)
        at += 1
        if positions:
            target.requests.append((INTENTS.index(request.intent), positions))
    return target


def _flags(raised: frozenset[str], taught: tuple[str, ...]) -> dict[int, float]:
    wanted = {name: float(name in raised) for name in taught}
    if "emergency" in raised:
        wanted["concern"] = 1.0
    elif "concern" in raised:
        wanted["emergency"] = 0.25  # The line between the two is not sharp.
    return {FLAGS.index(name): value for name, value in wanted.items()}
