import json

from tests.support import cast
from tests.support.processes import Installation


def test_conversations_play_apart_with_the_clock_set_and_nothing_sent(tmp_path, twilio):
    def conversation(name, *turns):
        texts = [{"from": sender, "text": words} for sender, words in turns]
        return json.dumps({"id": name, "family": cast.ALDERS, "now": "2027-02-01T10:00", "turns": texts})

    script = [
        conversation("a", ("Ned Park", "I can do the laundry on Friday"), ("Ned Park", "STOP")),
        "",
        conversation("b", ("202-555-0177", "hello"), ("Ned Park", "remind me in 2 hours to call the library")),
        conversation("c", ("Nobody", "hello")),
    ]
    done = Installation(tmp_path / "data", **twilio.environment).run("replay", "-", stdin="\n".join(script))

    first, second = map(json.loads, done.stdout.splitlines())
    assert [each["family"]["shifts"][-1]["assignee"] for each in (first, second)] == ["Ned Park", None]
    assert [(each["turn"], each["to"]) for each in second["sent"]] == [(0, "+12025550177"), (1, "+12025550104")]
    assert second["family"]["reminders"][0]["at"] == "2027-02-01T12:01"
    assert "line 4: 'Nobody' is neither a member" in done.stderr
    assert twilio.messages == []
    assert not (tmp_path / "data").exists()
