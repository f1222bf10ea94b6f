"""Adding, taking, giving up and rearranging shifts."""

import re
from dataclasses import replace
from datetime import datetime, time, timedelta

from agent import dates
from agent.dates import When
from agent.handlers.registry import handle, handles
from agent.lookup import calendar, people, times
from agent.lookup.calendar import Clues
from agent.requests import Intent, Request, Slot
from agent.texting.talk import Ask, Stuck, Talk
from approvals.changes.cover import AskForCover, MarkAway, ShareOut, who_could_cover
from approvals.changes.shifts import AddShift, AssignShift, CancelShift, Leg, MoveShift, SwapShifts
from families import availability
from families.levels import Can
from families.models import Member, Shift
from families.wording import series

USUAL_VISIT = timedelta(hours=1)
USUAL_RIDE = timedelta(minutes=30)
MOST_AT_ONCE = 14
_VOLUNTEERING = re.compile(
    r"\b(?:i['’]?ll|i (?:will|can)|i['’]?m (?!not|away|out|sorry)\w+ing|(?:add|put|for|sign) me)\b"
    r"(?!['’]t| not| need| be away)",
    re.IGNORECASE,
)
_THERE_AND_BACK = re.compile(r"\b(?:back|home|return\w*|both ways|round trip)\b", re.IGNORECASE)
NO_SUCH_SHIFT = "I couldn't find that shift, so I changed nothing. Text \"what's on this week\" to see them."


def clues_in(talk: Talk, request: Request, owner: Member | None = None) -> Clues:
    return Clues(request.joined(Slot.TITLE), times.when_in(talk, request), owner, request.text)


def _label(shift: Shift) -> str:
    return f"{shift.title} ({shift.say_when()}, {shift.assignee.first_name if shift.assignee else 'open'})"


def _one(talk: Talk, found: list[Shift]) -> Shift:
    if not found:
        raise Stuck(NO_SUCH_SHIFT)
    return talk.choose(found, _label)


def _some(talk: Talk, found: list[Shift], *, several: bool) -> list[Shift]:
    return found if several and 0 < len(found) <= MOST_AT_ONCE else [_one(talk, found)]


def _helpers(talk: Talk, request: Request, slot: Slot = Slot.PERSON) -> list[Member]:
    """The people named to do something, who are never the person being cared for."""
    named = [talk.person(words) for words in request.all(slot) if not people.is_nobody(words)]
    return [member for member in dict.fromkeys(named) if not member.is_recipient]


def _owner(talk: Talk, request: Request) -> Member | None:
    return next(iter(_helpers(talk, request)), None)


def as_title(words: str, otherwise: str) -> str:
    return (words[:1].upper() + words[1:]).strip(" ,.") or otherwise


def _coverers(talk: Talk, request: Request) -> list[Member]:
    """Who is to do a new shift, in the order they come up: those marked, and any whom the marking missed."""
    marked = _helpers(talk, request)
    unmarked = request.text
    for slot in (Slot.TITLE, Slot.PLACE, Slot.STANDBY):
        unmarked = unmarked.replace(request.first(slot), "")
    volunteering = _VOLUNTEERING.search(unmarked)
    if marked and volunteering and talk.member not in marked and request.intent == Intent.ADD_RIDE:
        is_first = volunteering.start() < unmarked.find(request.first(Slot.PERSON))
        return [talk.member, *marked] if is_first else [*marked, talk.member]
    if marked or request.first(Slot.PERSON):
        return marked
    if volunteering and not talk.member.is_recipient:
        return [talk.member]
    named = people.mentioned(unmarked, [each for each in talk.view.team if availability.can_work_shifts(each)])
    talk.is_unsure |= bool(named)
    return named[:1]


@handles(Intent.ADD_SHIFT, needs=Can.SEE_SCHEDULE)
def add_shift(talk: Talk, request: Request) -> None:
    if (
        calendar.fit(request.text, "ride")
        and _THERE_AND_BACK.search(request.text)
        and len(_clock_times(talk, request)) == 2
    ):
        return handle(talk, replace(request, intent=Intent.ADD_RIDE))
    helpers = _coverers(talk, request)
    if len(helpers) == 1 and (already := _already_open(talk, request)):
        talk.submit(AssignShift(shift_id=already.pk, assignee_id=helpers[0].pk))
    else:
        _add(talk, request, helpers)
    return None


def _clock_times(talk: Talk, request: Request) -> tuple[time, ...]:
    when = times.when_in(talk, request)
    return when.times if when else ()


def _already_open(talk: Talk, request: Request) -> Shift | None:
    """ "Put me down for groceries Saturday" is not a new shift if that one is waiting for someone."""
    clues, was_unsure = clues_in(talk, request), talk.is_unsure
    when = clues.when
    if not (when and when.days) or when.repeat:
        return None
    found = [shift for shift in calendar.shifts(talk, clues, lambda shift: not shift.assignee) if not shift.assignee]
    talk.is_unsure = was_unsure
    if len(found) != 1 or (calendar.is_specific(clues.title) and not calendar.fit(clues.title, found[0].title)):
        return None
    start, end = talk.wall(found[0].start).time(), talk.wall(found[0].end).time()
    return found[0] if when.times in ((), (start,)) and when.end in (None, end) else None


def _add(talk: Talk, request: Request, helpers: list[Member]) -> None:
    talk.view.require(Can.ADD_SHIFTS, "adding a shift")
    when, moments = times.moments_in(talk, request, "What day and time is that?")
    title = as_title(request.joined(Slot.TITLE), "Visit")
    usual = USUAL_RIDE if calendar.fit(title, "ride") else USUAL_VISIT
    assignee = helpers[0].pk if len(helpers) == 1 else None
    if len(moments) > MOST_AT_ONCE:
        raise Stuck(f'I can add up to {MOST_AT_ONCE} days at once. For more, make it repeat: "every weekday 9-11".')
    legs = [
        Leg(title=title, start=start, end=times.end_of(when, start, usual), assignee_id=assignee) for start in moments
    ]
    if len(helpers) > 1 and len(legs) == 1 and not when.repeat:  # They are coming together.
        legs = [legs[0].model_copy(update={"assignee_id": helper.pk}) for helper in helpers]
    result = talk.submit(*(AddShift(leg=leg, rule=when.repeat or None, last_day=when.until) for leg in legs))
    _offer_to_split(talk, result.created, helpers)


@handles(Intent.ADD_RIDE, needs=Can.ADD_SHIFTS)
def add_ride(talk: Talk, request: Request) -> None:
    request = _with_two_times(talk, request)
    when, moments = times.moments_in(talk, request, "What day and time is the ride there?")
    drivers, place = _coverers(talk, request), request.joined(Slot.PLACE) or request.joined(Slot.TITLE)
    takes_turns = len(drivers) > 2 or (len(drivers) == 2 and bool(when.repeat) and "back" not in request.text.lower())
    there, back = (None, None) if takes_turns or not drivers else (drivers[0].pk, drivers[-1].pk)
    standbys = [member.pk for member in _helpers(talk, request, Slot.STANDBY)]
    if len(when.times) == 2 and not request.first(Slot.NEW_WHEN):  # "at 9 and 11:30" is there and back.
        when, moments = replace(when, end=when.times[1]), moments[::2]
    rides = []
    for start in moments[:MOST_AT_ONCE]:
        returns = _return_time(talk, request, when, start)
        ends = min(start + USUAL_RIDE, returns or datetime.max)
        outward = Leg(title=f"Ride to {place}" if place else "Ride", start=start, end=ends, assignee_id=there)
        home = f"Ride home from {place}" if place else "Ride home"
        homeward = returns and Leg(title=home, start=returns, end=returns + USUAL_RIDE, assignee_id=back)
        repeat = {"rule": when.repeat or None, "last_day": when.until}
        rides.append(
            AddShift(leg=outward, back=homeward, standby_ids=standbys, appointment_id=_served(talk, start), **repeat)
        )
    result = talk.submit(*rides)
    _offer_to_split(talk, result.created, drivers)


def _with_two_times(talk: Talk, request: Request) -> Request:
    """Of several clock times, the last is the ride back, however they were marked."""
    phrases = [words for slot, words in request.slots if slot in (Slot.WHEN, Slot.NEW_WHEN)]
    timed = [words for words in phrases if (when := dates.read(words, talk.now)) and when.times]
    if len(timed) != 2:
        return request
    others = [(slot, words) for slot, words in request.slots if words not in phrases]
    there = [(Slot.WHEN, words) for words in phrases if words != timed[1]]
    return replace(request, slots=(*others, *there, (Slot.NEW_WHEN, timed[1])))


def _return_time(talk: Talk, request: Request, there: When, start: datetime) -> datetime | None:
    back = times.when_in(talk, request, Slot.NEW_WHEN)
    if back is None or not back.times:
        return None if there.end is None else times.end_of(there, start, USUAL_RIDE)
    returns = datetime.combine(back.days[0] if back.days and not there.repeat else start.date(), back.times[0])
    return returns + times.HALF_DAY if returns <= start and back.loose_hour else returns


def _served(talk: Talk, start: datetime) -> int | None:
    """The appointment that a ride at this time is for."""
    if not talk.actor.can(Can.SEE_APPOINTMENTS):
        return None
    soon = talk.view.appointments(talk.instant(start), talk.instant(start + timedelta(hours=2)))
    return soon[0].pk if len(soon) == 1 else None


def _offer_to_split(talk: Talk, made: list[Shift], helpers: list[Member]) -> None:
    unassigned = sorted((shift for shift in made if not shift.assignee_id), key=lambda shift: shift.start)
    if len(helpers) > 1 and len(unassigned) > 1 and talk.actor.can(Can.CHANGE_SCHEDULE):
        split = ShareOut(shift_ids=[shift.pk for shift in unassigned], member_ids=[helper.pk for helper in helpers])
        talk.offer(split, f"Want me to split them evenly between {series(helper.first_name for helper in helpers)}?")


@handles(Intent.TAKE_SHIFT, Intent.ASSIGN_SHIFT, needs=Can.SEE_SCHEDULE)
def assign_shift(talk: Talk, request: Request) -> None:
    owner = _owner(talk, request)
    assignee = (
        talk.member if request.intent == Intent.TAKE_SHIFT else next(iter(_helpers(talk, request, Slot.TO)), None)
    )
    if assignee is None:
        if owner is None:
            raise Ask("Who should have it?", Slot.TO)
        assignee, owner = owner, None
    elif owner and request.intent == Intent.ASSIGN_SHIFT and _is_after_instead_of(request, Slot.TO):
        assignee, owner = owner, assignee
    if owner == assignee:
        owner = None
    clues, was_unsure = clues_in(talk, request, owner), talk.is_unsure
    found = calendar.shifts(talk, clues, lambda shift: not shift.assignee)
    is_another = not found or (talk.is_unsure and not was_unsure)
    if is_another and clues.when and clues.when.times and not owner and talk.actor.can(Can.ADD_SHIFTS):
        talk.is_unsure = was_unsure or bool(found) or clues.when.end is None
        return _add(talk, request, [assignee])
    if not (clues.when or clues.title or clues.owner):
        talk.is_unsure = True
    shifts = _some(talk, found, several=clues.means_several and not (clues.when and clues.when.stretch))
    changes = [
        AssignShift(shift_id=shift.pk, assignee_id=assignee.pk, following=clues.means_onward and bool(shift.series_id))
        for shift in shifts
    ]
    (talk.confirm if any(shift.assignee_id for shift in shifts) else talk.submit)(*changes)
    return None


def _is_after_instead_of(request: Request, slot: Slot) -> bool:
    return bool(re.search(rf"\b(?:instead of|in place of|not|from) {re.escape(request.first(slot))}", request.text))


@handles(Intent.DROP_SHIFT, needs=Can.SEE_SCHEDULE)
def drop_shift(talk: Talk, request: Request) -> None:
    owner = _owner(talk, request) or talk.member
    clues = clues_in(talk, request, owner)
    found = calendar.shifts(talk, clues)
    if not found and clues.when and clues.when.days and not clues.when.repeat:
        start, end = clues.when.window(talk.now)
        talk.say(f"{'You have' if owner == talk.member else f'{owner.first_name} has'} no shift then.")
        talk.confirm(MarkAway(member_id=owner.pk, start=start, end=end))
        return
    is_whole_day = bool(clues.when and clues.when.days and not (clues.when.times or clues.title))
    shifts = _some(talk, found, several=clues.means_several or is_whole_day)
    changes = [
        AssignShift(shift_id=shift.pk, assignee_id=None, following=clues.means_onward and bool(shift.series_id))
        for shift in shifts
    ]
    is_plain = owner == talk.member and bool(clues.when or clues.title) and not changes[0].following
    if (talk.submit if is_plain else talk.confirm)(*changes).is_done:
        _offer_cover(talk, shifts[0], owner)


def _offer_cover(talk: Talk, shift: Shift, apart_from: Member) -> None:
    if free := who_could_cover(shift, apart_from):
        names = series(member.first_name for member in free)
        talk.say(f"Free on {shift.say_when()}: {names}.")
        talk.offer(AskForCover(shift_id=shift.pk, member_ids=[member.pk for member in free]), "Want me to ask them?")
    else:
        talk.say(f"Nobody else is free on {shift.say_when()}.")


@handles(Intent.FIND_COVER, needs=Can.SEE_SCHEDULE)
def find_cover(talk: Talk, request: Request) -> None:
    clues = clues_in(talk, request)
    found = calendar.shifts(talk, clues, lambda shift: shift.assignee in (None, talk.member))
    if not found and clues.when and clues.when.times:
        return _add(talk, request, [])
    shift = _one(talk, found)
    if shift.assignee:
        if shift.assignee != talk.member:
            raise Stuck(f"{shift.assignee.first_name} already has {shift.title} ({shift.say_when()}).")
        if not talk.submit(AssignShift(shift_id=shift.pk, assignee_id=None)).is_done:
            return None
        return _offer_cover(talk, shift, talk.member)
    if not (free := who_could_cover(shift, talk.member)):
        return talk.say(f"Nobody else is free on {shift.say_when()}, so it is still open.")
    talk.submit(AskForCover(shift_id=shift.pk, member_ids=[member.pk for member in free]))
    return None


@handles(Intent.AWAY, needs=Can.SEE_SCHEDULE)
def away(talk: Talk, request: Request) -> None:
    member = talk.person_in(request) or talk.member
    if member.is_recipient:
        talk.is_unsure = True
        return handle(talk, replace(request, intent=Intent.PAUSE))
    when = times.when_in(talk, request)
    if when is None or when.repeat or not (when.days or when.part or when.times):
        raise Ask("From which day until which day?", Slot.WHEN)
    if len(when.days) > 1 and not (when.stretch or when.span) and (when.days[-1] - when.days[0]).days >= len(when.days):
        spans = [replace(when, days=(day,)).window(talk.now) for day in when.days]
    else:
        spans = [when.window(talk.now)]
    freed = [
        shift
        for start, end in spans
        for shift in talk.submit(MarkAway(member_id=member.pk, start=start, end=end)).created
    ]
    if freed:
        _offer_cover(talk, freed[0], member)
    return None


def _is_appointment(talk: Talk, clues: Clues) -> bool:
    """People say "cancel the dentist" as they say "cancel groceries"."""
    if not talk.actor.can(Can.SEE_APPOINTMENTS) or calendar.fit(clues.title, "ride"):
        return False
    now = talk.instant(talk.now)
    shifts = talk.view.shifts(now, now + calendar.SHIFTS_AHEAD)
    planned = talk.view.appointments(now, now + calendar.APPOINTMENTS_AHEAD)
    return not any(calendar.fit(clues.title, each.title) for each in shifts) and any(
        calendar.fit(clues.title, each.title) for each in planned
    )


def _meant(talk: Talk, request: Request) -> tuple[Clues, list[Shift]]:
    clues = clues_in(talk, request, _owner(talk, request))
    is_mine = "my" in request.text.lower().split()
    found = calendar.shifts(talk, clues, lambda shift: is_mine and shift.assignee == talk.member)
    if not (clues.title or clues.when or clues.owner) and (recent := talk.just_made(Shift)):
        now = talk.instant(talk.now)
        found = [shift for shift in talk.view.shifts(now, now + calendar.APPOINTMENTS_AHEAD) if shift.pk == recent]
    return clues, found


@handles(Intent.MOVE_SHIFT, needs=Can.SEE_SCHEDULE)
def move_shift(talk: Talk, request: Request) -> None:
    clues, found = _meant(talk, request)
    if _is_appointment(talk, clues):
        return handle(talk, replace(request, intent=Intent.MOVE_APPOINTMENT))
    shift = _one(talk, found)
    start, end = times.moved(talk, request, talk.wall(shift.start), talk.wall(shift.end), fit_hour=True)
    talk.confirm(
        MoveShift(shift_id=shift.pk, start=start, end=end, following=clues.means_onward and bool(shift.series_id))
    )
    return None


@handles(Intent.CANCEL_SHIFT, needs=Can.SEE_SCHEDULE)
def cancel_shift(talk: Talk, request: Request) -> None:
    clues, found = _meant(talk, request)
    if _is_appointment(talk, clues):
        return handle(talk, replace(request, intent=Intent.CANCEL_APPOINTMENT))
    shifts = _some(talk, found, several=clues.means_several)
    talk.confirm(
        *(CancelShift(shift_id=each.pk, following=clues.means_onward and bool(each.series_id)) for each in shifts)
    )
    return None


@handles(Intent.SWAP_SHIFT, needs=Can.SEE_SCHEDULE)
def swap_shift(talk: Talk, request: Request) -> None:
    """People name the two shifts and the two people in any order, so the times lead and the names break ties."""
    if not request.first(Slot.NEW_WHEN) and len(request.all(Slot.WHEN)) == 1 and "instead" in request.text.lower():
        return handle(talk, replace(request, intent=Intent.ASSIGN_SHIFT))
    involved = {talk.member, *_helpers(talk, request), *_helpers(talk, request, Slot.TO)}
    phrases = request.all(Slot.WHEN) + request.all(Slot.NEW_WHEN)
    if not request.first(Slot.NEW_WHEN) and len(phrases) == 2:
        request = replace(request, slots=((Slot.WHEN, phrases[0]), (Slot.NEW_WHEN, phrases[1])))
    pair: list[Shift] = []
    for slot in (Slot.WHEN, Slot.NEW_WHEN):
        clues = Clues(when=times.when_in(talk, request, slot), text=request.text)
        found = calendar.shifts(
            talk, clues, lambda shift: shift.assignee in involved - {each.assignee for each in pair}
        )
        pair.append(_one(talk, [shift for shift in found if shift not in pair]))
    talk.confirm(SwapShifts(first_id=pair[0].pk, second_id=pair[1].pk))
    return None
