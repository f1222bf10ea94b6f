import pytest

from agent.local import texts as local_model
from agent.texting import turns
from tests.support import cast


def alerts(family):
    return [(alert.code, alert.severity) for alert in family.alerts.all()]


CRITICAL = [("EMERGENCY_WORDS", "critical")]


def test_an_emergency_waits_for_no_turn_and_no_hosted_model(world, say, model, monkeypatch):
    monkeypatch.setattr(turns, "hint", lambda turn: None)  # The family's other texts are stuck in a queue.
    say(world.ben, "ask_gaps | what's open")
    assert "911" in say(world.ned, "other +emergency | Rose is on the floor and grey")
    assert alerts(world.family) == CRITICAL
    assert "Rose" in world.heard(world.cora)[0]
    assert model.requests == []


def test_self_harm_gets_the_crisis_line(world, say):
    assert "988" in say(world.rose, "I want to end my life")
    assert alerts(world.family) == CRITICAL


@pytest.mark.logs_a_crash
def test_the_rules_still_screen_when_the_local_model_fails(world, say, monkeypatch):
    monkeypatch.setattr(local_model, "screen", lambda words: 1 / 0)
    assert "911" in say(world.ben, "mom is not breathing")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("yes please hurry", CRITICAL), ("no she's fine", []), (None, [("POSSIBLE_EMERGENCY", "high")])],
)
def test_a_possible_emergency_is_asked_about_and_the_rest_is_handled(world, say, answer, expected):
    reply = say(world.ben, "take_shift +concern | she seems odd, I'll do the {title:laundry}")
    assert "911" in reply
    assert reply.count("?") == 1
    assert world.shift("Laundry").assignee == world.ben
    if answer:
        say(world.ben, answer)
    world.wait(minutes=5)
    assert alerts(world.family) == expected


def test_help_alone_is_asked_about(world, say):
    assert "Is help needed right now?" in say(world.rose, "HELP")


def test_a_fall_is_a_high_alert_and_is_noted(world, say):
    say(world.ada, "note +fall | {words:Rose slid off the bed, not hurt}")
    assert alerts(world.family) == [("FALL_REPORTED", "high")]
    assert world.family.notes.count() == 1


def test_a_reaction_quotes_our_words_and_raises_nothing(world, say):
    assert say(world.ben, "Emphasized “Rose is not breathing”") == ""
    assert alerts(world.family) == []


def test_an_unknown_number_is_told_whom_to_call(world, say):
    reply = say("+12025550177", "my mother is not breathing")
    assert "911" in reply
    assert "care team" not in reply


def test_with_the_family_unclear_each_is_alerted_without_the_words(world, say):
    birches = cast.load(cast.BIRCHES | {"members": [*cast.BIRCHES["members"], cast.ALDERS["members"][2]]})
    assert "911" in say(world.ben, "other +emergency | there is blood everywhere")
    assert alerts(world.family) == alerts(birches) == CRITICAL
    assert not [message for message in world.twilio.messages if "blood" in message["body"]]
    assert not birches.messages.filter(body__contains="blood").exists()
