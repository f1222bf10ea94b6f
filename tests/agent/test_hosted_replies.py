import pytest

from agent.hosted import replies
from tests.support.checkins import call_rose, raised, schedule

RIDDLE = "The blue ones went down with the porridge"


@pytest.fixture(autouse=True)
def only_the_hosted_model(settings):
    settings.CHECKIN_EXTRACTORS = ["agent.hosted.replies.extract"]


@pytest.fixture
def call(world):
    call = call_rose(world)
    call.play(until="took_meds")
    return call


def test_it_settles_an_unclear_reply_and_is_asked_about_no_other(world, model, call):
    model.will_say({"status": "answered", "answer": "Yes", "flags": ["fall"]})
    call.say(RIDDLE)
    call.play()

    assert len(model.requests) == 1
    assert "Rose" not in model.last_prompt
    assert (world.family.checkins.get().took_meds, raised(world)) == (True, [("FALL_REPORTED", "high")])
    assert world.family.model_calls.get().prompt_tokens == 1200


@pytest.mark.parametrize("fault", ["nonsense", "error", "slow"])
def test_when_it_fails_the_question_is_asked_again(model, call, fault, monkeypatch):
    if fault == "nonsense":
        model.will_say({"status": "answered", "answer": "purple", "flags": []})
    elif fault == "slow":
        monkeypatch.setattr(replies, "DEADLINE_SECONDS", 0.05)
        model.will_hang(1)

    assert "Sorry, I missed that" in call.say(RIDDLE)


def test_nothing_that_may_be_an_emergency_waits_for_it(world, model, call):
    call.say("I feel dizzy")
    call.say(RIDDLE)

    assert (model.requests, raised(world)) == ([], [("EMERGENCY_WORDS", "critical")])


def test_it_is_not_asked_under_a_text_turns_lock(world, model):
    schedule(world, "11:00", by_text=True)
    world.wait(hours=1)

    assert "Sorry, I missed that" in world.text(world.rose, RIDDLE)
    assert model.requests == []
