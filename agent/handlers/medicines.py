"""Changes to medicines, conditions and allergies. Nothing about a dose is ever guessed."""

import re
from collections.abc import Sequence
from datetime import time

from agent import dates
from agent.dates import When
from agent.handlers.registry import handles
from agent.lookup import medicines
from agent.requests import Intent, Request, Slot
from agent.texting.talk import Ask, Stuck, Talk
from approvals.changes.health import ChangeMedication, SetHealthProfile, StartMedication, StopMedication
from families.levels import Can
from families.models import Medication
from families.privacy.words import find_common_medicines, medicine_names
from families.wording import as_title

_AS_NEEDED = re.compile(r"\b(?:(?:as|when|if) needed|prn)\b", re.IGNORECASE)
TOO_INTRICATE = (
    "That is more than I can safely change by text, so I changed nothing. I've kept it for a coordinator, "
    "who can enter it on the Medicines page."
)


def _name(request: Request) -> str:
    names = medicines.names_in(request)
    if not names:
        raise Ask("Which medicine is that?", Slot.MEDICINE)
    return names[0]


def _timing(talk: Talk, request: Request) -> When:
    """Each phrase is also read by itself, since "twice a day" and "8am and 8pm" do not read as one."""
    if _AS_NEEDED.search(request.text) and not request.first(Slot.WHEN):
        return When(as_needed=True)
    phrases = [request.joined(Slot.WHEN), *request.all(Slot.WHEN)]
    phrases += [phrases[0][start:end] for start, end in dates.find(phrases[0])]
    readings = [when for phrase in phrases if phrase and (when := dates.read(phrase, talk.now))]
    if readings and not dates.read(phrases[0], talk.now) and len({each.times for each in readings if each.times}) > 1:
        return When(times=tuple({clock for each in readings for clock in each.times}))
    return next((each for each in readings if each.times or each.as_needed), readings[0] if readings else When())


def _daily_times(when: When, present: Sequence[time] = ()) -> list[time] | None:
    if when.as_needed:
        return []
    if when.end is not None:  # "From 6pm to 8pm" is a move, not a range.
        return (
            [when.end if each in when.times else each for each in present] if set(when.times) & set(present) else None
        )

    def fitted(clock: time) -> time:
        """ "Still at 8" means the 8 that it is at."""
        opposite = clock.replace(hour=(clock.hour + 12) % 24)
        return opposite if when.loose_hour and opposite in present and clock not in present else clock

    return [fitted(each) for each in when.times] or None


def _is_daily(when: When) -> bool:
    return when.repeat in ("", "FREQ=DAILY")


@handles(Intent.START_MEDICINE, needs=Can.SEE_HEALTH)
def start_medicine(talk: Talk, request: Request) -> None:
    name, recipient = _name(request), talk.recipient(request)
    if len(medicines.names_in(request)) > 1 and not medicine_names(name) >= {
        each.lower() for each in medicines.names_in(request)
    }:
        raise Stuck("Please send me one new medicine in each text, so that I can't mix them up. I changed nothing.")
    if medicines.matching(name, [each for each in talk.view.medications() if each.recipient == recipient]) and (
        request.first(Slot.DOSE) and find_common_medicines(name)
    ):
        return change_medicine(talk, request)
    when, dose = _timing(talk, request), medicines.tidy_dose(request.joined(Slot.DOSE))
    if not _is_daily(when):  # Daily times would have it given every day.
        when, dose = When(), f"{dose} {request.joined(Slot.WHEN)}".strip()
    talk.submit(
        StartMedication(recipient_id=recipient.pk, name=as_title(name, ""), dose=dose, times=_daily_times(when))
    )
    return None


def _listed_one(talk: Talk, request: Request) -> Medication:
    return talk.choose(medicines.named(talk, _name(request), medicines.listed(talk, request)), medicines.label)


@handles(Intent.CHANGE_MEDICINE, needs=Can.SEE_HEALTH)
def change_medicine(talk: Talk, request: Request) -> None:
    medication, when = _listed_one(talk, request), _timing(talk, request)
    doses = {medicines.tidy_dose(words, medication.dose) for words in request.all(Slot.DOSE)}
    doses = doses - {medication.dose} or doses
    present = medication.clock_times or []
    new_times = _daily_times(when, present)
    if not doses and new_times is None:
        raise Ask("At what times?", Slot.WHEN) if request.first(Slot.WHEN) else Ask("What is the new dose?", Slot.DOSE)
    # A medicine has one dose for all of its times, so a change to "the evening one" would change the rest too.
    is_for_some = len(present) > 1 and bool(when.part if new_times is None else set(new_times) < set(present))
    if len(doses) > 1 or not _is_daily(when) or (doses - {medication.dose} and is_for_some and new_times != []):
        raise Stuck(TOO_INTRICATE)
    talk.submit(ChangeMedication(medication_id=medication.pk, dose=next(iter(doses), None), times=new_times))
    if when.days and not when.repeat and when.days[0] > talk.now.date():
        talk.say("The list changes as soon as it is approved, not on a later day.")


@handles(Intent.STOP_MEDICINE, needs=Can.SEE_HEALTH)
def stop_medicine(talk: Talk, request: Request) -> None:
    listed = medicines.listed(talk, request)
    names = medicines.names_in(request) if request.first(Slot.MEDICINE) else []
    for medication in [
        talk.choose(medicines.named(talk, name, listed), medicines.label) for name in names or [_name(request)]
    ]:
        talk.submit(StopMedication(medication_id=medication.pk))


@handles(Intent.ADD_CONDITION, Intent.ADD_ALLERGY, needs=Can.SEE_HEALTH)
def add_to_profile(talk: Talk, request: Request) -> None:
    field = "allergies" if request.intent == Intent.ADD_ALLERGY else "conditions"
    if not (names := request.all(Slot.WORDS)):
        raise Ask("What is it called?", Slot.WORDS)
    recipient = talk.recipient(request)
    [present] = [getattr(each, field) for each in talk.view.health_profiles() if each.recipient == recipient]
    new = [name for name in names if name.casefold() not in map(str.casefold, present)]
    talk.submit(SetHealthProfile(recipient_id=recipient.pk, **{field: present + new}))
