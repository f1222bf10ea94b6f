"""Loads a model folder and runs its network over an utterance of any length."""

import json
import os
import threading
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from onnxruntime import InferenceSession, SessionOptions
from pydantic import ValidationError

from agent.local.labels import FLAGS, OUTPUTS
from agent.local.thresholds import Thresholds
from agent.local.tokens import OVERLAP, Vocabulary, Word, windows
from families.errors import InputError

FOLDER_VARIABLE = "CAREPORTAL_LOCAL_MODEL_DIR"
BUNDLED = Path(__file__).parent / "weights"
NETWORK_FILE, TOKENIZER_FILE, THRESHOLDS_FILE = "model.onnx", "tokenizer.json", "thresholds.json"
LABELS = json.dumps(OUTPUTS)

Scores = NDArray[np.float32]
_loading = threading.Lock()


@dataclass(frozen=True)
class Output:
    """`flags` are probabilities. The rest are logits: `answers` for each window, the others for each word."""

    words: list[Word]
    flags: dict[str, float]
    answers: Scores
    intents: Scores
    tags: Scores
    starts: Scores


class Model:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        options = SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        try:
            self._vocabulary = Vocabulary(folder / TOKENIZER_FILE)
            self._session = InferenceSession(folder / NETWORK_FILE, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # Neither library's errors have a narrower base class.
            raise self._unusable(f"has no readable {NETWORK_FILE} and {TOKENIZER_FILE}") from error
        if self._session.get_modelmeta().custom_metadata_map.get("labels") != LABELS:
            raise self._unusable("was built for another version")
        # A text is screened and then read, and one pass serves both.
        self.run = lru_cache(maxsize=8)(self._run)

    @cached_property
    def thresholds(self) -> Thresholds:
        """Read on first use, because calibration runs the network before there are any."""
        try:
            return Thresholds.model_validate_json((self._folder / THRESHOLDS_FILE).read_bytes())
        except (OSError, ValidationError) as error:
            raise self._unusable(f"has no readable {THRESHOLDS_FILE}") from error

    def _run(self, text: str, question: str = "") -> Output:
        tokens = self._vocabulary.split(text)
        flags, answers = [], []
        by_token = [
            np.empty((len(tokens.ids), len(OUTPUTS[name])), np.float32) for name in ("intents", "tags", "starts")
        ]
        for window in windows(len(tokens.ids)):
            frame = self._vocabulary.frame(tokens.ids[window.start : window.stop], question)
            inputs = {"ids": np.array([frame.ids], np.int64), "segments": np.array([frame.segments], np.int64)}
            window_flags, window_answers, *window_tokens = (batch[0] for batch in self._session.run(None, inputs))
            flags.append(window_flags)
            answers.append(window_answers)
            # A window's first tokens lack what came before them, so the earlier window's reading of them stands.
            skip = OVERLAP // 2 if window.start else 0
            for whole, part in zip(by_token, window_tokens, strict=True):
                whole[window.start + skip : window.stop] = part[frame.offset + skip : -1]
        strongest = 1 / (1 + np.exp(-np.max(flags, axis=0)))
        first_tokens = [word.token for word in tokens.words]
        intents, tags, starts = (whole[first_tokens] for whole in by_token)
        probabilities = dict(zip(FLAGS, strongest.tolist(), strict=True))
        return Output(tokens.words, probabilities, np.array(answers), intents, tags, starts[:, 0])

    def _unusable(self, fault: str) -> InputError:
        return InputError(f"The model folder {self._folder} {fault}. Build it with `python -m agent.training`.")


def current() -> Model:
    """The operator's own model if one is named, or else the bundled one. Loaded on first use."""
    with _loading:
        return _load(Path(os.environ.get(FOLDER_VARIABLE) or BUNDLED))


def softmax(logits: Scores) -> Scores:
    weights = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


_load = cache(Model)
