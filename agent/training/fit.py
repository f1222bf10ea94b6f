"""Fine-tunes the network on every job at once."""

import logging
from random import Random

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy
from torch.nn.utils.rnn import pad_sequence

from agent.local.tokens import Vocabulary
from agent.training import targets
from agent.training.augment import Augmenter
from agent.training.corpus import Corpus
from agent.training.network import Network
from agent.training.targets import Target

logger = logging.getLogger(__name__)

SEED = 0
BATCH = 32
ENCODER_RATE = 1.6e-4
HEAD_RATE = 3e-3
WARM_UP = 0.06
SMOOTHING = 0.04
FLAG_SMOOTHING = 0.004


def fit(base: str, corpus: Corpus, vocabulary: Vocabulary, *, epochs: int, threads: int) -> Network:
    torch.set_num_threads(threads)
    torch.manual_seed(SEED)
    random = Random(SEED)
    augmenter = Augmenter(corpus, random)
    network = Network(base).train()
    rates = (ENCODER_RATE, HEAD_RATE)
    groups = [{"params": part.parameters()} for part in (network.encoder, network.heads)]
    optimizer = torch.optim.AdamW(groups, fused=True)
    # Without hardware for it, bfloat16 is slower than float32.
    has_bfloat16 = torch.cpu._is_avx512_bf16_supported()
    for epoch in range(epochs):
        batches = _batches([targets.for_text(text, vocabulary) for text in augmenter.texts()], random)
        batches += _batches([targets.for_reply(reply, vocabulary) for reply in augmenter.replies()], random)
        random.shuffle(batches)
        total = 0.0
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 0.5) / len(batches)) / epochs
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / WARM_UP, (1 - progress) / (1 - WARM_UP))
            with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16):
                outputs = network(*_inputs(batch))
            loss = _loss(batch, *outputs)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            total += loss.item()
        logger.info("Pass %d of %d: loss %.3f", epoch + 1, epochs, total / len(batches))
    return network.eval()


def _batches(examples: list[Target], random: Random) -> list[list[Target]]:
    """Examples of about one length go together, so that little time is spent on padding."""
    examples.sort(key=lambda example: len(example.frame.ids) * random.uniform(0.9, 1.1))
    return [examples[start : start + BATCH] for start in range(0, len(examples), BATCH)]


def _inputs(batch: list[Target]) -> tuple[Tensor, Tensor, Tensor]:
    ids = pad_sequence([torch.tensor(example.frame.ids) for example in batch], batch_first=True)
    segments = pad_sequence([torch.tensor(example.frame.segments) for example in batch], batch_first=True)
    lengths = torch.tensor([len(example.frame.ids) for example in batch])
    return ids, segments, torch.arange(ids.shape[1]) < lengths[:, None]


def _loss(batch: list[Target], flags: Tensor, answers: Tensor, intents: Tensor, tags: Tensor, starts: Tensor) -> Tensor:
    rows, columns, wanted = zip(
        *((row, *item) for row, example in enumerate(batch) for item in example.flags.items()), strict=True
    )
    smoothed = torch.tensor(wanted).clamp(FLAG_SMOOTHING, 1 - FLAG_SMOOTHING)
    loss = binary_cross_entropy_with_logits(flags[rows, columns], smoothed, reduction="sum")
    for example, logits in zip(batch, answers, strict=True):
        if example.answer is not None:
            answer = torch.tensor(example.possible_answers.index(example.answer))
            possible = logits[list(example.possible_answers)]
            loss = loss + 1.5 * cross_entropy(possible, answer, label_smoothing=SMOOTHING)
    if any(example.requests for example in batch):
        loss = loss + _request_loss(batch, intents, tags, starts)
    return loss / BATCH


def _request_loss(batch: list[Target], intents: Tensor, tags: Tensor, starts: Tensor) -> Tensor:
    pooled, wanted_intents = [], []
    for example, logits in zip(batch, intents, strict=True):
        for intent, positions in example.requests:
            pooled.append(logits[positions].mean(dim=0))
            wanted_intents.append(intent)
    words = [(row, *item) for row, example in enumerate(batch) for item in example.tags.items()]
    rows, columns, wanted_tags = zip(*words, strict=True)
    later = {(row, positions[0]) for row, example in enumerate(batch) for _, positions in example.requests[1:]}
    wanted_starts = torch.tensor([float((row, column) in later) for row, column, _ in words])
    return (
        cross_entropy(torch.stack(pooled), torch.tensor(wanted_intents), label_smoothing=SMOOTHING, reduction="sum")
        + 0.3 * cross_entropy(tags[rows, columns], torch.tensor(wanted_tags), label_smoothing=0.01, reduction="sum")
        + 0.4 * binary_cross_entropy_with_logits(starts[rows, columns, 0], wanted_starts, reduction="sum")
    )
