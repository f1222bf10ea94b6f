"""What a check-in knows before it starts: whose line it is, whether a dose was due, and what her day holds."""

from datetime import datetime, time, timedelta

from django.utils import timezone

from checkins.models import CheckIn
from checkins.session import State
from families import availability, clock
from families.levels import PERMISSIONS, Can
from families.models import Appointment, Member
from families.privacy.screen import Screen

MOST_MENTIONED = 3


def first_state(checkin: CheckIn, *, by_text: bool) -> State:
    recipient = checkin.recipient
    note = " ".join([*_appointments(checkin), *_visitors(recipient)])
    if by_text and (
        Can.SEE_APPOINTMENTS not in PERMISSIONS[recipient.access] or Screen.for_member(recipient).leaks(note)
    ):
        note = ""  # The last check before a text leaves would withhold the whole farewell.
    return State(
        name=recipient.first_name,
        today=clock.wall_time(timezone.now(), recipient.zone).date(),
        closing_note=note,
        shared_line=_shares_line(recipient),
        keypad=not by_text,
        by_text=by_text,
        dose_due=_dose_was_due(checkin),
        postponements=checkin.postponements,
    )


def _shares_line(recipient: Member) -> bool:
    """The same name on the same number, in another family, is the same person."""
    holders = Member.across_families.current().filter(phone=recipient.phone, died=False)
    return holders.exclude(name=recipient.name).exists()


def _dose_was_due(checkin: CheckIn) -> bool:
    """True unless her records show otherwise, since an unneeded alert is the lesser harm."""
    family = checkin.family
    schedules = [each.clock_times for each in family.medications.filter(recipient=checkin.recipient, stopped=False)]
    since = time(12) if checkin.script_source == "evening" else time.min
    now = family.wall_now().time()
    return not schedules or any(times is None or any(since <= at <= now for at in times) for times in schedules)


def _end_of_day(recipient: Member) -> datetime:
    today = clock.wall_time(timezone.now(), recipient.zone).date()
    return clock.at(today + timedelta(days=1), time.min, recipient.zone)


def _appointments(checkin: CheckIn) -> list[str]:
    """Today's, and any that was booked since she was last reached."""
    recipient, tonight = checkin.recipient, _end_of_day(checkin.recipient)
    ahead = recipient.appointments.filter(cancelled=False, start__gte=timezone.now())
    lines = [
        f"Today you have {each.title} at {_at(each.start, recipient)}." for each in ahead.filter(start__lt=tonight)
    ]
    reached = recipient.checkins.filter(status=CheckIn.Status.COMPLETED).order_by("-started_at")
    if last := reached.values_list("started_at", flat=True).first():
        added = Appointment.history.filter(recipient=recipient, history_type="+", history_date__gt=last)
        for each in ahead.filter(start__gte=tonight, pk__in=added.values("id"))[:1]:
            day = clock.wall_time(each.start, recipient.zone)
            lines.append(f"{each.title} is booked for {day:%A, %B} {day.day} at {_at(each.start, recipient)}.")
    return lines[:MOST_MENTIONED]


def _visitors(recipient: Member) -> list[str]:
    """A shift does not say whom it is for, so with care recipients on several lines nobody is promised a visit."""
    family, now = recipient.family, timezone.now()
    if family.members.recipients().filter(died=False).exclude(phone__in=[recipient.phone, ""]).exists():
        return []
    shifts = availability.shifts_between(family, now, _end_of_day(recipient)).filter(start__gte=now)
    covered = shifts.exclude(assignee=None).select_related("assignee")[:MOST_MENTIONED]
    return [
        f"{each.assignee.first_name} is coming at {_at(each.start, recipient)}." for each in covered if each.assignee
    ]


def _at(moment: datetime, recipient: Member) -> str:
    return clock.say_time(clock.wall_time(moment, recipient.zone))
