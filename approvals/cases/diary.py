"""The family's calendar, as cases meet it."""

from datetime import datetime, timedelta
from typing import Any

from approvals import gate
from approvals.cases import standing
from approvals.cases.models import Call, Case
from approvals.cases.policy import Tool
from approvals.change import Change
from approvals.changes.appointments import AddAppointment, CancelAppointment
from approvals.changes.shifts import AddShift, Leg
from families import availability, clock
from families.models import Appointment, Member

RIDE = timedelta(hours=1)
#: For an appointment whose end we were not told.
USUAL_LENGTH = timedelta(hours=1)


class Commitments:
    """What a patient has on between two times, counting bookings that other cases have not yet confirmed."""

    def __init__(self, case: Case, patient: Member, start: datetime, end: datetime) -> None:
        family, margin = case.family, USUAL_LENGTH + RIDE
        appointments = patient.appointments.filter(cancelled=False, start__range=(start - margin, end + margin))
        bookings = family.case_calls.filter(tool=Tool.BOOK, state=Call.State.UNDER_WAY, case__recipient=patient)
        booked = bookings.exclude(case=case)
        visits = [(each.title, each.start) for each in appointments] + [
            ("a booking that is under way", datetime.fromisoformat(when))
            for when in booked.values_list("effect__payload__start", flat=True)
        ]
        self.zone = family.zone
        self.busy = [(title, at, at - RIDE, at + margin) for title, at in visits]
        self.busy += [(s.title, s.start, s.start, s.end) for s in availability.shifts_between(family, start, end)]

    def clash(self, start: datetime, end: datetime) -> str:
        for title, at, busy_from, busy_until in self.busy:
            if busy_from < end and start < busy_until:
                return f"{title}, {clock.say_moment(at, self.zone)}"
        return ""


def add(case: Case, patient: Member, start: datetime, end: datetime, place: str) -> Appointment | None:
    """Put it on the calendar with both rides open. None if its time has passed."""
    if twin := patient.appointments.filter(cancelled=False, start=start).first():
        return twin
    first, last = (clock.wall_time(moment, case.family.zone) for moment in (start, end))
    title = case.service[:1].upper() + case.service[1:] or "Appointment"
    made = _quietly(case, AddAppointment(recipient_id=patient.pk, title=title, start=first, place=place[:200]))
    if not made:
        return None
    # Volunteers see these titles, so they say nothing of where or why.
    there = Leg(title=f"Ride there for {patient.first_name}", start=first - RIDE, end=first)
    back = Leg(title=f"Ride home for {patient.first_name}", start=last, end=last + RIDE)
    _quietly(case, AddShift(leg=there, back=back, appointment_id=made[0].pk))
    return made[0]


def remove(case: Case, appointment: Appointment) -> None:
    if not appointment.cancelled:
        gate.submit(standing.portal(case), CancelAppointment(appointment_id=appointment.pk))


def say_added(appointment: Appointment | None) -> str:
    if appointment is None:
        return "That time has passed, so it is not on the calendar."
    needs_drivers = appointment.rides.filter(cancelled=False, assignee=None).exists()
    return f"It is on the calendar{', and its rides need a driver' if needs_drivers else ''}."


def _quietly(case: Case, change: Change) -> list[Any]:
    """Coordinators hear of it with the case's own news."""
    cleared = gate.examine(standing.portal(case), change)
    if isinstance(cleared, gate.Result):
        return []
    cleared.scope.told.update(member.pk for member in cleared.scope.coordinators)
    return gate.carry_out(cleared).created
