"""`python -m agent.training` builds the local model, and `python -m agent.training --measure SPLIT` scores it."""

import argparse
import logging
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.local import model
from agent.local.tokens import Vocabulary
from agent.training import corpus
from agent.training.calibrate import calibrate
from agent.training.measure import Trial
from families.errors import InputError

BASE = "sentence-transformers/all-MiniLM-L12-v2"
EPOCHS = 10


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("agent").setLevel(logging.INFO)
    try:
        for folder in options.examples:
            if not any(folder.glob("*/texts-*.txt")) and not any(folder.glob("*/replies-*.txt")):
                raise InputError(f"{folder} has no examples. They go in files like {folder}/train/texts-ours.txt.")
        splits = {
            split: corpus.load([folder / split for folder in (corpus.BUNDLED, *options.examples)])
            for split in ("train", "calibration", "test")
        }
        if options.measure:
            _print_scores(model.current(), splits[options.measure], with_misses=options.misses)
        else:
            _build(
                options, splits["train"].without(splits["calibration"]).without(splits["test"]), splits["calibration"]
            )
    except (InputError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m agent.training", description=__doc__)
    add = parser.add_argument
    add("--examples", type=Path, action="append", default=[], help="more examples, in train/, calibration/ or test/")
    add("--into", type=Path, default=model.BUNDLED, help="the model folder to write (default: the bundled one)")
    add("--base", default=BASE, help="the encoder to start from: a Hugging Face name or a folder")
    add("--epochs", type=_positive, default=EPOCHS, help="passes over the examples")
    add("--threads", type=_positive, default=2)
    add("--measure", choices=["calibration", "test"], help="score the model in use on this split, and build nothing")
    add("--misses", action="store_true", help="with --measure, also list each miss")
    return parser


def _positive(typed: str) -> int:
    if not typed.isdecimal() or int(typed) < 1:
        raise argparse.ArgumentTypeError("must be a whole number, 1 or more")
    return int(typed)


def _build(options: argparse.Namespace, train: corpus.Corpus, calibration: corpus.Corpus) -> None:
    try:
        from agent.training import export, fit
    except ModuleNotFoundError as error:
        raise InputError(f"Training needs {error.name}. Install it with `uv sync --group train`.") from None
    options.into.mkdir(parents=True, exist_ok=True)
    print(f"Training on {len(train.texts)} texts and {len(train.replies)} replies", flush=True)
    # The folder in use is touched only once the new model is whole.
    with TemporaryDirectory(dir=options.into) as scratch:
        draft = Path(scratch)
        export.write_tokenizer(options.base, draft / model.TOKENIZER_FILE)
        vocabulary = Vocabulary(draft / model.TOKENIZER_FILE)
        network = fit.fit(options.base, train, vocabulary, epochs=options.epochs, threads=options.threads)
        export.write_network(network, draft / model.NETWORK_FILE)
        thresholds = calibrate(Trial(model.Model(draft), calibration))
        (draft / model.THRESHOLDS_FILE).write_text(thresholds.model_dump_json(indent=2) + "\n")
        for name in (model.NETWORK_FILE, model.TOKENIZER_FILE, model.THRESHOLDS_FILE):
            shutil.move(draft / name, options.into / name)
    print(f"Wrote {options.into}. On the calibration examples:")
    _print_scores(model.Model(options.into), calibration, with_misses=False)


def _print_scores(scored: model.Model, examples: corpus.Corpus, *, with_misses: bool) -> None:
    for title, tally in Trial(scored, examples).report(scored.thresholds).items():
        print(title, *(tally.misses if with_misses else ()), *tally.lines(), sep="\n")


if __name__ == "__main__":
    sys.exit(main())
