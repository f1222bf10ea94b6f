from random import Random

import pytest

from agent.local import model
from agent.local.labels import INTENTS, TAGS
from agent.local.tokens import Vocabulary
from agent.training import corpus, targets
from agent.training.__main__ import main
from agent.training.augment import Augmenter
from agent.training.calibrate import calibrate
from agent.training.measure import Trial


@pytest.fixture(scope="module")
def train():
    return corpus.load([corpus.BUNDLED / "train"])


@pytest.fixture(scope="module")
def trial():
    return Trial(model.current(), corpus.load([corpus.BUNDLED / "calibration"]))


def test_every_intent_has_examples(train):
    assert {request.intent for text in train.texts for request in text.requests} == set(INTENTS)


def test_marks_become_a_tag_for_each_word():
    text = corpus.parse_text("drop_shift, relay | cant do {when:tmrw 2:30} // tell {person:Bea}")
    target = targets.for_text(text, Vocabulary(model.BUNDLED / model.TOKENIZER_FILE))
    tags = [[TAGS[target.tags[position]] for position in positions] for _, positions in target.requests]
    assert tags == [["outside", "outside", "begin when", "inside when"], ["outside", "begin person"]]


def test_held_out_lines_are_not_trained_on():
    kept, shared = corpus.parse_text("thanks | cheers"), corpus.parse_text("undo | Undo that!")
    held_out = corpus.Corpus([corpus.parse_text("undo | undo that")], [], [])
    assert corpus.Corpus([kept, shared], [], []).without(held_out).texts == [kept]


def test_a_swapped_day_takes_its_answer_along():
    reply = corpus.parse_reply("day_of_week | friday | | I should think it is Friday")
    varied = Augmenter(corpus.Corpus([], [reply] * 10, []), Random(0)).replies()
    assert len({each.answer for each in varied}) > 1
    assert all(each.answer in each.text.lower() for each in varied)


@pytest.mark.parametrize(
    ("name", "line", "fault"),
    [
        ("texts-ours.txt", "buy_milk | milk", "buy_milk"),
        ("texts-ours.txt", "undo, thanks | undo", "2 intents for 1 requests"),
        ("texts-ours.txt", "undo | undo {when:today}", "no slot 'when'"),
        ("texts-ours.txt", "away | away {when:today", "{slot:words}"),
        ("replies-ours.txt", "mood | yes | | fine", "does not answer mood"),
        ("replies-ours.txt", "mood | 4 | happy | fine", "not one of the flags"),
        ("replies-ours.txt", "moood | yes | | fine", "known question"),
    ],
)
def test_a_bad_example_is_refused_with_its_place(tmp_path, capsys, name, line, fault):
    (tmp_path / "train").mkdir()
    (tmp_path / "train" / name).write_text(f"# Ours\n{line}\n")
    assert main(["--examples", str(tmp_path), "--into", str(tmp_path / "model")]) == 2
    [error] = capsys.readouterr().err.splitlines()
    assert f"{name}, line 2" in error
    assert fault in error


def test_a_folder_with_no_examples_is_refused(tmp_path, capsys):
    assert main(["--examples", str(tmp_path), "--into", str(tmp_path / "model")]) == 2
    assert "has no examples" in capsys.readouterr().err


def test_calibration_keeps_errors_within_the_targets(trial):
    tricky, everyday, texts = trial.report(calibrate(trial)).values()
    assert tricky.rate("wrong value") <= 0.02
    assert tricky.rate("false emergencies") <= 0.015
    assert tricky.rate("needless concern") <= 0.08
    assert everyday.rate("needless concern") <= 0.005
    assert texts.rate("wrong sure write") <= 0.01


def test_the_bundled_model_understands_examples_it_was_not_trained_on(trial):
    tricky, everyday, texts = trial.report(model.current().thresholds).values()
    assert tricky.rate("emergencies noticed") >= 0.9
    assert everyday.rate("entirely right") >= 0.88
    assert texts.rate("intents right") >= 0.88
