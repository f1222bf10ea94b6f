"""Holds what the receivers have against what people did. It is a pure function of the evidence."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.benchmarks.population import CORA, ROSE, phone
from tests.faults import script

#: After this Twilio takes a webhook to have failed.
WEBHOOK_SECONDS = 15
#: The words of the answer that says each change was made.
CHANGES = {"note": "Noted", "reminder": "I'll remind you", "shift": "Added Visit", "dose": "Approved."}


@dataclass
class Evidence:
    plan: script.Plan
    #: (family, text, when), for each text that Twilio took.
    texted: list = field(default_factory=list)
    #: Twilio's records of what the portal sent.
    messages: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    unreadable: set = field(default_factory=set)
    finished_calls: set = field(default_factory=set)
    falls: set = field(default_factory=set)
    #: By family: how many bookings, files or emails its receiver holds, and its case's state.
    received: dict = field(default_factory=dict)
    cases: dict = field(default_factory=dict)
    #: How often each (family, change) is in the database, where a completed check-in counts as a change.
    stored: Counter = field(default_factory=Counter)
    unfinished: list = field(default_factory=list)
    died: set = field(default_factory=set)
    deadlocks: int = 0
    slowest_answer: float = 0

    def heard(self):
        by_phone = defaultdict(list)
        for message in self.messages:
            by_phone[message["to"]].append(message)
        return lambda family, person, words: [each for each in by_phone[phone(family, person)] if words in each["body"]]


class Check(NamedTuple):
    name: str
    out_of: int | str
    found: list
    #: Reported, but within what the portal promises.
    is_allowed: bool = False


def violations(checks):
    return [f"{check.name}: {each}" for check in checks if not check.is_allowed for each in check.found]


def judge(evidence):
    heard = evidence.heard()
    return [
        *_texts(evidence, heard),
        *_alerts(evidence, heard),
        *_changes(evidence, heard),
        *_calls(evidence),
        *_cases(evidence, heard),
        *_doubles("Texts", evidence.messages, evidence.unreadable),
        *_doubles("Calls", evidence.calls, evidence.unreadable),
        Check("Rows left unfinished", "", evidence.unfinished),
        Check("Deadlocks", "", ["see the logs"] * evidence.deadlocks),
        Check("Processes that ended by themselves", "", sorted(evidence.died)),
        Check(
            f"Slowest answer, if over {WEBHOOK_SECONDS} s",
            "",
            [f"{evidence.slowest_answer:.0f} s"] * (evidence.slowest_answer > WEBHOOK_SECONDS),
        ),
    ]


def delays(evidence):
    """Seconds from each text to its answer, and from each emergency to its alert."""
    heard, answers, alerts = evidence.heard(), [], []
    for family, text, at in evidence.texted:
        answers += [each["at"] - at for each in heard(family, text.person, text.answer)[:1]]
        if text.words == script.EMERGENCY:
            alerts += [each["at"] - at for each in heard(family, CORA, script.EMERGENCY)[:1]]
    return {"Text to answer": answers, "Emergency to alert": alerts}


def _texts(evidence, heard):
    unanswered = [
        f"family {family}, {text.words!r}"
        for family, text, _ in evidence.texted
        if not heard(family, text.person, text.answer)
    ]
    yield Check("Texts unanswered", len(evidence.texted), unanswered)
    families = range(evidence.plan.families)
    unasked = [f"family {family}" for family in families if not heard(family, CORA, "Ben Alder asks")]
    yield Check("Approvals never put to the coordinator", len(families), unasked)


def _alerts(evidence, heard):
    emergencies = [family for family, text, _ in evidence.texted if text.words == script.EMERGENCY]
    owed = [(family, script.EMERGENCY) for family in emergencies] + [(family, script.FALL) for family in evidence.falls]
    lost = [f"family {family}, {words!r}" for family, words in owed if not heard(family, CORA, words)]
    yield Check("Alerts lost", len(owed), lost)
    rung = {call["to"] for call in evidence.calls}
    silent = [f"family {family}" for family in emergencies if phone(family, CORA) not in rung]
    yield Check("Emergencies that rang nobody", len(emergencies), silent)


def _changes(evidence, heard):
    twice = [f"family {family}, {change}" for (family, change), times in evidence.stored.items() if times > 1]
    yield Check("Changes applied twice", len(evidence.stored), twice)
    confirmed = [
        (family, change)
        for family, text, _ in evidence.texted
        for change, words in CHANGES.items()
        if text.answer.startswith(words) and heard(family, text.person, words)
    ] + [(family, "check-in") for family in evidence.finished_calls]
    missing = [f"family {family}, {change}" for family, change in confirmed if not evidence.stored[family, change]]
    yield Check("Changes confirmed but not stored", len(confirmed), missing)


def _calls(evidence):
    rung, families = {call["to"] for call in evidence.calls}, range(evidence.plan.families)
    placed = {family for family in families if phone(family, ROSE) in rung}
    yield Check("Check-in calls never placed", len(families), [f"family {n}" for n in families if n not in placed])
    dropped = [f"family {family}" for family in sorted(placed - evidence.finished_calls)]
    yield Check("Check-in calls cut off, with no server answering", len(placed), dropped, is_allowed=True)


def _cases(evidence, heard):
    doubled, untrue, stalled, handed_over = [], [], [], []
    for family, tool in evidence.plan.tools.items():
        received, state = evidence.received[family], evidence.cases.get(family)
        said = f"family {family}, {tool}: {state}, and {received} received"
        doubled += [said] * (received > 1)
        if state in ("verified", "accepted"):
            untrue += [said] * (received == 0)
        elif state == "needs_person" and heard(family, CORA, "is not confirmed"):
            handed_over.append(said)
        else:
            stalled.append(said)
    yield Check("Bookings, uploads or emails doubled", evidence.plan.cases, doubled)
    yield Check("Cases called done that never arrived", evidence.plan.cases, untrue)
    yield Check("Cases that stalled", evidence.plan.cases, stalled)
    yield Check("Cases handed to a person as not confirmed", evidence.plan.cases, handed_over, is_allowed=True)


def _doubles(name, records, unreadable):
    """The one excuse: an emergency's outcome is unknown, Twilio cannot be read, and so it goes again on purpose."""
    alike, excused, unexcused = defaultdict(list), [], []
    for record in records:
        alike[record["to"], record["body"] or record["form"]["Url"]].append(record)
    for (to, words), copies in alike.items():
        if len(copies) == 1:
            continue
        said = f"{len(copies)} to {to}, {words[:50]!r}"
        is_one_effect = len({each["form"]["StatusCallback"].rsplit("/", 2)[0] for each in copies}) == 1
        if is_one_effect and to in unreadable and words.startswith(("EMERGENCY", "Call 911")) | ("/alerts/" in words):
            excused.append(f"{said}: {copies[0]['fault'] or 'sender killed'}, and then Twilio could not be read")
        else:
            unexcused.append(f"{said}: {'sent again' if is_one_effect else 'queued twice'}")
    yield Check(f"{name} doubled without cause", len(records), unexcused)
    yield Check(f"{name} about an emergency repeated on purpose", len(records), excused, is_allowed=True)
