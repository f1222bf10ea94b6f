"""Books and cancels at a FHIR server. Only a fresh search says what happened."""

from datetime import datetime, timedelta

from approvals import addresses
from approvals.cases import fhir
from approvals.cases.adapters.base import SENT, CaseAdapter, compare, send_again
from approvals.cases.models import Destination
from approvals.cases.tools.appointments import BookAppointment, CancelBooking, say_booking
from approvals.effects.adapter import Outcome, State
from approvals.models import Effect
from families import clock

#: A server's search index can trail its writes, so "nothing" is believed only after this many more reads.
PATIENT_READS = 2
INDEX_LAG = timedelta(seconds=2)


class BookingAdapter(CaseAdapter):
    kind = BookAppointment.kind

    def deliver(self, effect: Effect, destination: Destination) -> Outcome:
        order, clinic = effect.payload, fhir.Clinic(destination)
        answer = clinic.book(order["identifier"], order["patient"], fhir.Slot.model_validate(order["slot"]))
        if answer.is_success:
            return SENT
        if answer.is_temporary:
            raise addresses.NoAnswer(answer.refusal)
        if answer.status not in (409, 412):
            # Refusing a repeat says nothing of the attempt before it.
            return Outcome(State.REFUSED if effect.attempts == 1 else State.NEEDS_PERSON, answer.refusal)
        # The slot is taken, perhaps by an earlier attempt of our own.
        try:
            ours = clinic.bookings(order["identifier"])
        except addresses.Failed as error:
            raise addresses.NoAnswer(str(error)) from error
        return _judge(effect, ours) if ours else Outcome(State.REFUSED, "That time has been taken")

    def read_back(self, effect: Effect, destination: Destination) -> Outcome:
        if ours := fhir.Clinic(destination).bookings(effect.payload["identifier"]):
            return _judge(effect, ours)
        if effect.empty_reads < PATIENT_READS:
            return Outcome(State.CHECKING, "It shows no booking yet", wait=INDEX_LAG, found_nothing=True)
        if destination.replay_is_safe:
            return send_again(effect)
        return Outcome(State.NEEDS_PERSON, "It shows no booking, and is not marked as safe to ask twice")


class CancellingAdapter(CaseAdapter):
    kind = CancelBooking.kind

    def deliver(self, effect: Effect, destination: Destination) -> Outcome:
        clinic = fhir.Clinic(destination)
        standing = [each for each in clinic.bookings(effect.payload["identifier"]) if each.status != "cancelled"]
        if standing and not (answer := clinic.cancel(standing, effect.payload["slot"]["id"])).is_success:
            if answer.is_temporary or answer.status in (409, 412):
                raise addresses.NoAnswer(answer.refusal)
            return Outcome(State.REFUSED, answer.refusal)
        return SENT

    def read_back(self, effect: Effect, destination: Destination) -> Outcome:
        statuses = sorted({each.status for each in fhir.Clinic(destination).bookings(effect.payload["identifier"])})
        if "booked" in statuses and (again := send_again(effect)).state == State.READY:
            return again  # Each attempt reads first, so it is safe to repeat.
        return compare(effect, [["Status", ", ".join(statuses) or "no such booking"]])


def _judge(effect: Effect, ours: list[fhir.Appointment]) -> Outcome:
    booking, start = ours[0], datetime.fromisoformat(effect.payload["start"])
    when = clock.say_moment(booking.start, effect.case_call.family.zone) if booking.start else "none given"
    found = say_booking(len(ours), booking.status, booking.patients, when)
    return compare(effect, found, matches=booking.start == start)
