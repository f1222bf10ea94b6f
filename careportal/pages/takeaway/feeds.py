"""A member's private calendar feed. It is read with their access as it is at that moment."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from hashlib import sha256

from django.utils import timezone
from django.utils.crypto import salted_hmac
from icalendar import Calendar, Event

from approvals.change import Change, Scope
from approvals.policy import Needs
from careportal.accounts.models import CalendarFeed
from families import audit
from families.levels import Can
from families.reads import View

PAST, FUTURE = timedelta(days=30), timedelta(days=180)
#: Appointments have no end, and a calendar needs one.
APPOINTMENT_LENGTH = timedelta(hours=1)


def hashed(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def has_a_calendar(view: View) -> bool:
    return view.actor.can(Can.SEE_SCHEDULE) or view.actor.can(Can.SEE_APPOINTMENTS)


class StopCalendarFeed(Change):
    kind = "stop_calendar_feed"
    can_be_undone = False

    def needs(self, scope: Scope) -> Needs | None:
        return Needs(Can.SEE_TEAM) if scope.actor.member and scope.actor.is_signed_in else None

    def describe(self, scope: Scope) -> str:
        return f"Turn off {scope.actor.name}'s calendar link"

    def apply(self, scope: Scope) -> str:
        scope.family.calendar_feeds.filter(member=scope.actor.member).delete()
        return "Your calendar link is off. Remove it from your calendar app too, which keeps what it last saw."


class StartCalendarFeed(StopCalendarFeed):
    """Any earlier link stops working."""

    kind = "start_calendar_feed"

    token_hash: str
    whole_team: bool = False
    with_appointments: bool = False

    def describe(self, scope: Scope) -> str:
        return f"Make a calendar link for {scope.actor.name}"

    def apply(self, scope: Scope) -> str:
        assert scope.actor.member is not None
        super().apply(scope)
        scope.family.calendar_feeds.create(member=scope.actor.member, **self.model_dump())
        return "Your calendar link is ready."


def render(view: View, feed: CalendarFeed) -> bytes:
    audit.record(view.actor, audit.Action.READ, "calendar feed")
    calendar = Calendar()
    calendar.add("prodid", "-//careportal//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", f"{view.family.name} care")
    calendar.add("refresh-interval", timedelta(hours=1), parameters={"value": "DURATION"})
    for event in _events(view, feed, timezone.now() - PAST, timezone.now() + FUTURE):
        calendar.add_component(event)
    return calendar.to_ical()


def _events(view: View, feed: CalendarFeed, start: datetime, end: datetime) -> Iterator[Event]:
    for shift in view.shifts(start, end) if view.actor.can(Can.SEE_SCHEDULE) else []:
        if shift.assignee_id == feed.member_id:
            yield _event(f"shift {shift.pk}", shift.title, shift.start, shift.end)
        elif feed.whole_team:
            who = shift.assignee.first_name if shift.assignee else "nobody yet"
            yield _event(f"shift {shift.pk}", f"{shift.title} ({who})", shift.start, shift.end)
    if feed.with_appointments and view.actor.can(Can.SEE_APPOINTMENTS):
        for visit in view.appointments(start, end):
            title = f"{visit.recipient.first_name}: {visit.title}"
            yield _event(f"appointment {visit.pk}", title, visit.start, visit.start + APPOINTMENT_LENGTH, visit.place)


def _event(key: str, title: str, start: datetime, end: datetime, place: str = "") -> Event:
    event = Event()
    uid = salted_hmac("calendar event", key).hexdigest()
    properties = {"uid": uid, "dtstamp": timezone.now(), "dtstart": start, "dtend": end, "summary": title}
    for name, value in (properties | ({"location": place} if place else {})).items():
        event.add(name, value)
    return event
