"""The built-in interpreter: the local model, with a few commands that need none."""

import re

from agent.local import texts
from agent.local.labels import WRITES
from agent.mending import mend
from agent.requests import Intent, Reading, Request
from agent.texting import keywords

MOST_REQUESTS = 10
#: Below this, a possible change is not worth a question.
FAINTEST = 0.3
_COMMANDS = {"undo": Intent.UNDO, "info": Intent.ASK_HELP, "what can you do": Intent.ASK_HELP}
_DOSE_REMINDERS = re.compile(
    r"(?:please )?(?:turn|switch) (?:(on|off) dose reminders|dose reminders (on|off))(?: please)?"
)


def read(words: str) -> Reading:
    plain = keywords.bare(words)
    if intent := _COMMANDS.get(plain):
        return Reading([Request(intent, text=words)])
    if switch := _DOSE_REMINDERS.fullmatch(plain):
        return Reading([Request(Intent.RESUME if "on" in switch.groups() else Intent.PAUSE, text=words)])
    parts = texts.read(words)
    if len(parts) > MOST_REQUESTS:
        return Reading([Request(Intent.OTHER)])
    reading = Reading()
    for part in parts:
        first, *rest = map(mend, part.readings)
        if _is_fragment(part, parts):
            continue
        if part.is_sure:
            reading.requests.append(first)
        elif part.probability >= FAINTEST or first.intent not in WRITES:
            reading.doubts.append([first, *rest])
        else:
            reading.doubts.append([Request(Intent.OTHER)])
    return reading


def _is_fragment(part: texts.Part, parts: list[texts.Part]) -> bool:
    """A request cut in two leaves a half with no details, which would be a different request."""
    request = part.readings[0]
    return not request.slots and any(
        each.readings[0].intent == request.intent and each.readings[0].slots for each in parts
    )
