"""The built-in interpreter: the local model, with a few commands that need none."""

import re

from agent.local import texts
from agent.requests import Intent, Reading, Request
from agent.texting import keywords

MOST_REQUESTS = 10
#: Below this, a reading is not worth a question.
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
    reading = Reading()
    for part in texts.read(words)[:MOST_REQUESTS]:
        if part.is_sure:
            reading.requests.append(part.readings[0])
        else:
            reading.doubts.append(list(part.readings) if part.probability >= FAINTEST else [Request(Intent.OTHER)])
    return reading
