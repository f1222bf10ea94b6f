"""A BERT encoder that loads Hugging Face checkpoints. The attributes bear the checkpoint's names.

It is written out here because `transformers` cannot be installed beside `tokenizers` 1.
"""

import json
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.functional import dropout, gelu

DROPOUT = 0.1
_EPSILON = 1e-12


def base_file(base: str, name: str) -> Path:
    """A file of the base model, which is a folder or a Hugging Face name."""
    return Path(base, name) if Path(base).is_dir() else Path(hf_hub_download(base, name))


class Encoder(nn.Module):
    def __init__(self, base: str) -> None:
        super().__init__()
        config = json.loads(base_file(base, "config.json").read_bytes())
        self.embeddings = _Embeddings(config)
        self.layers = nn.ModuleList(_Layer(config) for _ in range(config["num_hidden_layers"]))
        saved = load_file(base_file(base, "model.safetensors"))
        self.load_state_dict({name: saved[name.replace("layers.", "encoder.layer.")] for name in self.state_dict()})

    def forward(self, ids: Tensor, segments: Tensor, mask: Tensor | None) -> Tensor:
        hidden = self.embeddings(ids, segments)
        for layer in self.layers:
            hidden = layer(hidden, None if mask is None else mask[:, None, None, :])
        return hidden


class _Embeddings(nn.Module):
    def __init__(self, config: dict[str, int]) -> None:
        super().__init__()
        width = config["hidden_size"]
        self.word_embeddings = nn.Embedding(config["vocab_size"], width)
        self.position_embeddings = nn.Embedding(config["max_position_embeddings"], width)
        self.token_type_embeddings = nn.Embedding(config["type_vocab_size"], width)
        self.LayerNorm = nn.LayerNorm(width, _EPSILON)

    def forward(self, ids: Tensor, segments: Tensor) -> Tensor:
        positions = self.position_embeddings(torch.arange(ids.shape[1]))
        summed = self.word_embeddings(ids) + positions + self.token_type_embeddings(segments)
        return dropout(self.LayerNorm(summed), DROPOUT, self.training)


class _Layer(nn.Module):
    def __init__(self, config: dict[str, int]) -> None:
        super().__init__()
        width, inner = config["hidden_size"], config["intermediate_size"]
        self.head_shape = (config["num_attention_heads"], width // config["num_attention_heads"])
        projections = nn.ModuleDict({name: nn.Linear(width, width) for name in ("query", "key", "value")})
        self.attention = nn.ModuleDict({"self": projections, "output": _Residual(width, width)})
        self.intermediate = nn.ModuleDict({"dense": nn.Linear(width, inner)})
        self.output = _Residual(inner, width)

    def forward(self, hidden: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = (
            project(hidden).reshape(*hidden.shape[:2], *self.head_shape).transpose(1, 2)
            for project in self.attention["self"].children()
        )
        # On short inputs and a CPU, torch's fused attention trains far more slowly than this.
        scores = query @ key.transpose(2, 3) / self.head_shape[1] ** 0.5
        if mask is not None:
            scores = scores.masked_fill(~mask, -torch.inf)
        attended = (scores.softmax(dim=-1) @ value).transpose(1, 2).flatten(2)
        hidden = self.attention["output"](attended, hidden)
        return self.output(gelu(self.intermediate["dense"](hidden)), hidden)


class _Residual(nn.Module):
    def __init__(self, inputs: int, width: int) -> None:
        super().__init__()
        self.dense = nn.Linear(inputs, width)
        self.LayerNorm = nn.LayerNorm(width, _EPSILON)

    def forward(self, update: Tensor, hidden: Tensor) -> Tensor:
        return self.LayerNorm(hidden + dropout(self.dense(update), DROPOUT, self.training))
