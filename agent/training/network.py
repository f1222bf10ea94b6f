"""A pretrained encoder with a head for each job."""

import torch
from torch import Tensor, nn

from agent.local.labels import ANSWERS, FLAGS, INTENTS, TAGS
from agent.training.encoder import Encoder


class Network(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        self.encoder = Encoder(base)
        # Words that no example holds keep their place among those that some do.
        self.encoder.embeddings.word_embeddings.requires_grad_(False)
        width = self.encoder.embeddings.word_embeddings.embedding_dim
        sizes = {"focus": len(FLAGS) + 1, "flags": len(FLAGS), "answers": len(ANSWERS)}
        sizes |= {"intents": len(INTENTS), "tags": len(TAGS), "starts": 1}
        self.heads = nn.ModuleDict({name: nn.Linear(width, size) for name, size in sizes.items()})

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None = None) -> tuple[Tensor, ...]:
        """Logits in the order of `labels.OUTPUTS`: flags and answers for the input, the rest for each token."""
        hidden = self.encoder(ids, segments, mask)
        # Each flag, and the answer, weighs the tokens for itself, so that one clause in a long reply is not drowned.
        focus = self.heads["focus"](hidden).float()
        if mask is not None:
            focus = focus.masked_fill(~mask[..., None], -torch.inf)
        focus = focus.softmax(dim=1)
        flags = (focus[..., :-1] * self.heads["flags"](hidden)).sum(dim=1)
        answers = (focus[..., -1:] * self.heads["answers"](hidden)).sum(dim=1)
        return flags, answers, *(self.heads[name](hidden).float() for name in ("intents", "tags", "starts"))
