"""Time zones as Outlook displays them, which some of its calendars use without defining."""

import re
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

_DISPLAYED = re.compile(r"\((?:UTC|GMT)(?:([+-]\d\d)[:.](\d\d))?\)\s*(.+)")
_REGION = re.compile(r"(\w+) Time \((?:US (?:&|and) )?Canada\)")


def zone_displayed_as(label: str) -> ZoneInfo | None:
    """The zone of a place in "(UTC+10:00) Canberra, Melbourne, Sydney", if it keeps that offset in winter."""
    if not (shown := _DISPLAYED.fullmatch(label.strip())):
        return None
    hours, minutes, places = shown.groups()
    offset = timedelta(hours=int(hours), minutes=int(hours[0] + minutes)) if hours else timedelta()
    if region := _REGION.match(places):
        keys = [WINDOWS_TO_OLSON.get(f"{region[1]} Standard Time", "")]
    else:
        cities = {city.strip().replace(" ", "_") for city in re.split("[,:]", places)}
        keys = sorted(key for key in available_timezones() if key.rpartition("/")[2] in cities)
    return next((zone for zone in map(ZoneInfo, filter(None, keys)) if _winter_offset(zone) == offset), None)


def _winter_offset(zone: ZoneInfo) -> timedelta:
    return min(zone.utcoffset(datetime(datetime.now().year, month, 1)) or timedelta() for month in (1, 7))
