"""Validated value types, shared by typed changes and the family file."""

import re
from datetime import datetime, time
from functools import cache
from typing import Annotated, Any
from zoneinfo import available_timezones

from dateutil import parser, rrule
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AfterValidator, BeforeValidator, PlainSerializer, StringConstraints

from families import phones

NO_CONTROL_CHARACTERS = r"^[^\x00-\x08\x0b\x0c\x0e-\x1f]*$"
_CLOCK = re.compile(r"(\d{1,2})(?:[:.](\d\d)(?::00)?)?\s*(?:([ap])\.?m\.?)?", re.IGNORECASE)
_REPEAT = re.compile(r"FREQ=(DAILY|WEEKLY|MONTHLY)(;(INTERVAL=[1-9]\d?|BYDAY=[-+\dA-Z,]+|BYMONTHDAY=-?[1-3]?\d))*")


def _text(longest: int, shortest: int = 1) -> StringConstraints:
    return StringConstraints(
        strip_whitespace=True, min_length=shortest, max_length=longest, pattern=NO_CONTROL_CHARACTERS
    )


def _clock(value: Any) -> Any:
    if not isinstance(value, str):
        return value if isinstance(value, time) else _clock(str(value))
    found = _CLOCK.fullmatch(value.strip())
    if not found or not (found[2] or found[3]) or int(found[1]) > (12 if found[3] else 23) or int(found[2] or 0) > 59:
        raise ValueError(f"{value!r} is not a time of day; write it like 08:00 or 6:30 pm")
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "p") if found[3] else int(found[1])
    return time(hour, int(found[2] or 0))


def _wall(value: Any) -> datetime:
    moment = value if isinstance(value, datetime) else _spelled_moment(str(value))
    if moment.tzinfo:
        raise ValueError("give the family's local time, without an offset")
    if not 1900 <= moment.year <= 2200:
        raise ValueError(f"the year {moment.year} is out of range")
    return moment


def _spelled_moment(typed: str) -> datetime:
    try:
        return datetime.fromisoformat(typed)
    except ValueError:
        pass
    # Read it under opposite assumptions: they agree only when nothing was missing or ambiguous.
    day_first = not re.match(r"\s*\d{4}", typed)
    try:
        one = parser.parse(typed, default=datetime(2000, 1, 1))
        other = parser.parse(typed, default=datetime(2004, 3, 3), dayfirst=day_first)
    except (ValueError, OverflowError) as error:
        raise ValueError(f"{typed!r} is not a date and time; write it like 2027-01-31T14:00") from error
    if one != other:
        raise ValueError(f"{typed!r} could be more than one date; write it like 2027-01-31T14:00")
    return one


@cache
def _zones() -> dict[str, str]:
    return {zone.lower(): zone for zone in available_timezones()}


def _zone(name: str) -> str:
    if known := _zones().get(name.strip().lower()):
        return known
    raise ValueError(f"{name!r} is not a time zone; write it like America/Chicago")


def _email(address: str) -> str:
    try:
        validate_email(address.strip())
    except ValidationError as error:
        raise ValueError(f"{address!r} is not an email address") from error
    return address.strip().lower()


def _repeat(rule: str) -> str:
    if not _REPEAT.fullmatch(rule):
        raise ValueError(f"{rule!r} is not a daily, weekly or monthly rule, like FREQ=WEEKLY;BYDAY=MO,TH")
    rrule.rrulestr(rule)
    return rule


def _choice(value: Any) -> Any:
    return re.sub(r"[\s-]+", "_", value.strip().lower()).replace("_+_", "+") if isinstance(value, str) else value


#: Lets a choice be typed in any case, with spaces for underscores.
AS_TYPED = BeforeValidator(_choice)

Name = Annotated[str, _text(100)]
OptionalName = Annotated[str, _text(100, shortest=0)]
Title = Annotated[str, _text(200)]
OptionalTitle = Annotated[str, _text(200, shortest=0)]
Prose = Annotated[str, _text(2000)]
Phone = Annotated[str, AfterValidator(phones.normalize)]
Email = Annotated[str, AfterValidator(_email)]
ZoneName = Annotated[str, AfterValidator(_zone)]
RepeatRule = Annotated[str, AfterValidator(_repeat)]
Clock = Annotated[time, BeforeValidator(_clock), PlainSerializer(lambda clock: f"{clock:%H:%M}", when_used="json")]
#: A date and time on the family's own wall clock.
WallTime = Annotated[
    datetime, BeforeValidator(_wall), PlainSerializer(lambda wall: wall.isoformat(timespec="minutes"), when_used="json")
]
