"""One medicine, from its directions. Clock times are taken only where the file gives them, for every day."""

import re
from collections.abc import Iterable
from datetime import date, time

from pydantic import TypeAdapter, ValidationError

from careportal.importers.reading import Entry, Kind, Unusable
from families.fields import Clock

_CLOCKS: TypeAdapter[list[time]] = TypeAdapter(list[Clock])
_BETWEEN_TIMES = re.compile(r"\s*(?:[,;/&+|]|\band\b|(?<=[\dm.])\s(?=\d))\s*")
#: "8:00" on a medicine list may be morning or evening. "08:00" and "20:00" are not in doubt.
_EITHER_HALF = re.compile(r"[1-9][:.]\d\d(:00)?")
_AS_NEEDED = re.compile(r"\b((as|when|if) (needed|required|necessary)|p\.?r\.?n)\b", re.IGNORECASE)
_NOT_DAILY = re.compile(
    r"week|month|year|fortnight|\b(other|alternate|second|third) (day|night|morning|evening)|\bq\.?o\.?d\b|\bmwf\b"
    r"|\b(every|q) ?(\w+ ?days|\d+ ?d\b|(48|72) ?h)|\b(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(days?)?\b",
    re.IGNORECASE,
)


def medicine(source: str, name: str, directions: Iterable[str], when: str, *, is_daily: bool = True) -> Entry:
    """Words that cannot be read as daily times are kept with the dose, for whoever gives it."""
    if not any(map(str.isalpha, name)):
        raise Unusable("It does not name a medicine.")
    parts = list(dict.fromkeys(filter(None, directions)))
    words = ", ".join([*parts, when])
    entry = Entry(Kind.MEDICINES, source, {"name": name, "times": None})
    times = _clock_times(when)
    if _AS_NEEDED.search(words) and not times:
        entry.fields["times"] = []
        parts = [part for part in [*parts, when] if part and not _AS_NEEDED.fullmatch(part)]
    elif times and is_daily and not (_NOT_DAILY.search(words) or _AS_NEEDED.search(words)):
        entry.fields["times"] = times
        if doubtful := _doubtful(when, times):
            entry.notes.append(f"{doubtful} is read as morning. Write PM if it is not.")
    elif when:
        parts.append(when)
        why = "It may not be for every day" if times else f"{when!r} is not a list of times like 8 AM, 6:30 PM"
        entry.notes.append(f"{why}, so no times are set.")
    entry.fields["dose"] = ", ".join(parts)
    return entry


def limit_to_course(entry: Entry, first_day: date | None, last_day: date | None, today: date) -> Entry:
    """A medicine on the list is given from now until someone stops it."""
    if first_day and first_day > today:
        raise Unusable(f"It does not start until {first_day}.")
    if last_day and last_day < today:
        raise Unusable(f"It ended on {last_day}.")
    if last_day:
        entry.fields["dose"] = f"{entry.fields['dose']} (until {last_day})".strip()
        entry.notes.append("It will not stop by itself. Stop it on the Medicines page when it ends.")
    return entry


def _split(when: str) -> list[str]:
    return [part for part in _BETWEEN_TIMES.split(when.lower().replace("noon", "12 pm").removeprefix("at ")) if part]


def _clock_times(when: str) -> list[time] | None:
    try:
        times = _CLOCKS.validate_python(_split(when))
    except ValidationError:
        return None
    # "8:00, 6:00" and "8:00, 8:00" run past noon without saying so.
    return None if _doubtful(when, times) and times != sorted(set(times)) else sorted(set(times))


def _doubtful(when: str, times: list[time]) -> str:
    shows_afternoons = any(each.hour > 12 for each in times)
    return "" if shows_afternoons else next(filter(_EITHER_HALF.fullmatch, _split(when)), "")
