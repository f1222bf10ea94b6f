"""Adding, assigning, moving and cancelling shifts."""

from collections.abc import Collection
from datetime import date, datetime, timedelta
from typing import Self

from django.utils import timezone
from pydantic import BaseModel, ConfigDict, Field, model_validator

from approvals.change import Change, Invalid, Scope
from approvals.policy import Needs
from families import availability, clock, questions, repeats
from families.fields import RepeatRule, Title, WallTime
from families.levels import PERMISSIONS, Access, Can
from families.models import Appointment, Member, Series, Shift
from families.privacy.screen import Screen
from families.wording import series as in_words

LONGEST_SHIFT = timedelta(days=7)
OWN_OR_OPEN = Needs(Can.SEE_SCHEDULE)
SOMEONE_ELSES = Needs(Can.CHANGE_SCHEDULE, to_propose=Can.SEE_SCHEDULE)


class ShiftChange(Change):
    reveals = Can.SEE_SCHEDULE


def get_shift(scope: Scope, pk: int) -> Shift:
    return scope.get(Shift, pk, cancelled=False)


def cover_topic(shift: Shift) -> str:
    return f"cover:{shift.pk}"


def tell_of_shift(scope: Scope, member: Member | None, shift: Shift, before: str, after: str = "") -> None:
    if member:
        scope.tell(member, f"{before} {Screen.for_member(member).shift(shift)}{after}.", needs=[Can.SEE_SCHEDULE])


def tell_coordinators_of_gaps(scope: Scope, shifts: list[Shift], cause: str) -> None:
    gaps = (
        f" Nobody now covers {in_words(f'{shift.title} ({shift.say_when()})' for shift in shifts)}." if shifts else ""
    )
    for coordinator in scope.coordinators:
        scope.tell(coordinator, f"{cause}{gaps}", needs=[Can.CHANGE_SCHEDULE])


def end_cover_search(scope: Scope, shift: Shift, news: str) -> None:
    """Tell everyone who was asked to cover this shift, and whoever asked, that there is no more need."""
    asked = scope.family.questions.filter(topic=cover_topic(shift))
    for question in asked.select_related("member"):
        if question.is_open:
            tell_of_shift(scope, question.member, shift, news)
        if question.is_open or scope.is_actor(question.member_id):
            asker = scope.family.members.filter(pk=question.payload["asker"]).first()
            tell_of_shift(scope, asker, shift, news)
    questions.close_topic(scope.family, cover_topic(shift))


def check_free(scope: Scope, member: Member, start: datetime, end: datetime, ignoring: Collection[int] = ()) -> None:
    if member.is_recipient or Can.SEE_SCHEDULE not in PERMISSIONS[member.access]:
        raise Invalid(f"Not saved: {member.first_name} isn't someone who takes shifts.")
    if conflict := availability.conflict(member, start, end, ignoring):
        who = "you are" if scope.is_actor(member.pk) else f"{member.first_name} is"
        raise Invalid(f"Not saved: {who} {conflict}. {say_who_is_free(scope, start, end)}")


def say_who_is_free(scope: Scope, start: datetime, end: datetime) -> str:
    free = availability.free_members(scope.family, start, end)
    return f"Free then: {in_words(member.first_name for member in free)}." if free else "Nobody else is free then."


def _check_ahead(end: datetime) -> None:
    if end <= timezone.now():
        raise Invalid("Not saved: that time has already passed.")


def _whom(scope: Scope, member_id: int | None) -> str:
    return scope.get(Member, member_id).name if member_id else "nobody yet"


def _with_following(shift: Shift, following: bool) -> list[Shift]:
    if not (following and shift.series):
        return [shift]
    return [shift, *shift.series.shifts.filter(cancelled=False, start__gt=shift.start)]


class Leg(BaseModel):
    """One stretch of time, and who covers it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    title: Title
    start: WallTime
    end: WallTime
    assignee_id: int | None = None

    @model_validator(mode="after")
    def _has_length(self) -> Self:
        if not timedelta(0) < self.end - self.start <= LONGEST_SHIFT:
            raise ValueError("a shift must end after it starts, and within a week")
        return self

    def span(self, scope: Scope) -> tuple[datetime, datetime]:
        start, end = scope.instant(self.start), scope.instant(self.end)
        return start, end if end > start else start + (self.end - self.start)


class AddShift(ShiftChange):
    """A shift, once or repeating. With `back`, a pair of rides."""

    kind = "add_shift"

    leg: Leg
    back: Leg | None = None
    standby_ids: list[int] = Field(default=[], max_length=20)
    rule: RepeatRule | None = None
    last_day: date | None = None
    appointment_id: int | None = None

    @property
    def legs(self) -> list[Leg]:
        return [self.leg, self.back] if self.back else [self.leg]

    def needs(self, scope: Scope) -> Needs:
        return Needs(Can.ADD_SHIFTS)

    def check(self, scope: Scope) -> None:
        if self.back and self.back.start < self.leg.end:
            raise Invalid("Not saved: the ride back would start before the ride there is over.")
        first_day = self.leg.start.date()
        if self.rule and not repeats.days_of(
            self.rule, first_day, first_day, self.last_day or first_day + repeats.HORIZON
        ):
            raise Invalid("Not saved: no day fits that repeat.")
        if self.appointment_id:
            scope.get(Appointment, self.appointment_id, cancelled=False)
        for leg in self.legs:
            start, end = leg.span(scope)
            _check_ahead(end)
            same = scope.family.shifts.filter(cancelled=False, title__iexact=leg.title, start=start, end=end)
            if twin := same.filter(assignee_id=leg.assignee_id).first():
                raise Invalid(f"That's already on the schedule: {scope.screen.shift(twin)}.")
            if leg.assignee_id and (not self.rule or not availability.can_work_shifts(scope.member(leg.assignee_id))):
                check_free(scope, scope.member(leg.assignee_id), start, end)

    def describe(self, scope: Scope) -> str:
        return f"Add {self._say(scope)}"

    def apply(self, scope: Scope) -> str:
        made: list[Shift] = []
        outward: Shift | Series | None = None
        for leg in self.legs:
            outward, shifts = self._create(scope, leg, outward)
            made += shifts
        scope.created += made
        for assignee_id in {leg.assignee_id for leg in self.legs if leg.assignee_id}:
            self._tell(scope, scope.member(assignee_id), made)
        return " ".join([f"Added {self._say(scope)}.", *self._cautions(scope, made)])

    def _create(self, scope: Scope, leg: Leg, outward: Shift | Series | None) -> tuple[Shift | Series, list[Shift]]:
        duty = {
            "title": leg.title,
            "title_shared": scope.actor.can(Can.CHANGE_SCHEDULE),
            "assignee_id": leg.assignee_id,
            "standbys": self.standby_ids,
            "outward": outward,
        }
        if self.rule:
            timing = {"first_day": leg.start.date(), "starts": leg.start.time(), "length": leg.end - leg.start}
            series = scope.family.series.create(rule=self.rule, last_day=self.last_day, **timing, **duty)
            return series, repeats.fill(series)
        start, end = leg.span(scope)
        shift = scope.family.shifts.create(start=start, end=end, appointment_id=self.appointment_id, **duty)
        return shift, [shift]

    def _say(self, scope: Scope) -> str:
        legs = (
            f"{leg.title} ({clock.say_span(*leg.span(scope), scope.family.zone)}) for {_whom(scope, leg.assignee_id)}"
            for leg in self.legs
        )
        standbys = in_words(scope.member(pk).first_name for pk in self.standby_ids)
        repeat = f", repeating {repeats.say_rule(self.rule, self.leg.start.date(), self.last_day)}" if self.rule else ""
        return f"{in_words(legs)}{repeat}{f', with {standbys} on standby' if standbys else ''}"

    def _tell(self, scope: Scope, member: Member, made: list[Shift]) -> None:
        theirs = sorted((shift for shift in made if shift.assignee_id == member.pk), key=lambda shift: shift.start)
        if theirs:
            screen = Screen.for_member(member)
            legs = sum(leg.assignee_id == member.pk for leg in self.legs)
            repeat = f", {repeats.say_rule(self.rule, self.leg.start.date(), self.last_day)}" if self.rule else ""
            news = f"{scope.actor.first_name} put you down for {in_words(map(screen.shift, theirs[:legs]))}{repeat}."
            scope.tell(member, news, needs=[Can.SEE_SCHEDULE])

    def _cautions(self, scope: Scope, made: list[Shift]) -> list[str]:
        cautions = []
        assigned_titles = {leg.title for leg in self.legs if leg.assignee_id}
        if clashes := [shift for shift in made if shift.title in assigned_titles and not shift.assignee_id]:
            days = in_words(clock.say_day(clock.wall_time(shift.start, scope.family.zone)) for shift in clashes)
            cautions.append(f"They are away or booked on {days}, so I left that open.")
        neighbor = Screen(scope.family, PERMISSIONS[Access.SCHEDULE_ONLY])
        if scope.actor.can(Can.CHANGE_SCHEDULE) and any(neighbor.is_sensitive(leg.title) for leg in self.legs):
            cautions.append("That title mentions health, and everyone who sees the schedule will see it.")
        return cautions


class AssignShift(ShiftChange):
    """Take a shift, name someone for it, or with no assignee give it up."""

    kind = "assign_shift"

    shift_id: int
    assignee_id: int | None
    following: bool = False

    def needs(self, scope: Scope) -> Needs:
        holders = {shift.assignee_id for shift in _with_following(get_shift(scope, self.shift_id), self.following)}
        involved = (holders | {self.assignee_id}) - {None}
        return OWN_OR_OPEN if all(map(scope.is_actor, involved)) else SOMEONE_ELSES

    def check(self, scope: Scope) -> None:
        shift = get_shift(scope, self.shift_id)
        _check_ahead(shift.end)
        if shift.assignee_id == self.assignee_id and not self.following:
            holder = "yours" if scope.is_actor(self.assignee_id) else f"{_whom(scope, self.assignee_id)}'s"
            raise Invalid(f"{scope.screen.shift(shift)} is already {holder if self.assignee_id else 'open'}.")
        if self.assignee_id:
            for each in _with_following(shift, self.following):
                check_free(scope, scope.member(self.assignee_id), each.start, each.end, ignoring=[each.pk])

    def describe(self, scope: Scope) -> str:
        shift = get_shift(scope, self.shift_id)
        what = f"{scope.screen.shift(shift)}{self._onward}"
        if not self.assignee_id:
            return f"Take {_whom(scope, shift.assignee_id)} off {what}"
        instead = f" instead of {_whom(scope, shift.assignee_id)}" if shift.assignee_id else ""
        return f"Give {what} to {_whom(scope, self.assignee_id)}{instead}"

    def apply(self, scope: Scope) -> str:
        shift, by = get_shift(scope, self.shift_id), scope.actor.first_name
        assignee = scope.member(self.assignee_id) if self.assignee_id else None
        for each in _with_following(shift, self.following):
            former, each.assignee = each.assignee, assignee
            each.save()
            tell_of_shift(scope, assignee, each, f"{by} put you down for", self._onward)
            tell_of_shift(scope, former, each, f"{by} took you off", self._onward)
            if assignee:
                end_cover_search(scope, each, f"Covered: {assignee.first_name} is doing")
        if self.following and shift.series:
            shift.series.assignee, shift.series.rota = assignee, []
            shift.series.save()
        what = f"{scope.screen.shift(shift)}{self._onward}"
        if assignee is None:
            tell_coordinators_of_gaps(scope, [shift], f"{by} gave up a shift{self._onward}.")
            return f"Nobody now covers {what}."
        return f"{'You are' if scope.is_actor(assignee.pk) else f'{assignee.first_name} is'} down for {what}."

    @property
    def _onward(self) -> str:
        return " and all that follow" if self.following else ""


class ChangeToOneShift(ShiftChange):
    shift_id: int
    following: bool = False

    def needs(self, scope: Scope) -> Needs:
        shifts = _with_following(get_shift(scope, self.shift_id), self.following)
        is_own_or_open = all(not shift.assignee_id or scope.is_actor(shift.assignee_id) for shift in shifts)
        return OWN_OR_OPEN if is_own_or_open else SOMEONE_ELSES

    def _say(self, scope: Scope) -> str:
        shift = get_shift(scope, self.shift_id)
        whose = f"{scope.get(Member, shift.assignee_id).first_name}'s " if shift.assignee_id else ""
        return f"{whose}{scope.screen.shift(shift)}{' and all that follow' if self.following else ''}"


class MoveShift(ChangeToOneShift):
    kind = "move_shift"

    start: WallTime
    end: WallTime

    def check(self, scope: Scope) -> None:
        shift = get_shift(scope, self.shift_id)
        if not timedelta(0) < scope.instant(self.end) - scope.instant(self.start) <= LONGEST_SHIFT:
            raise Invalid("Not saved: a shift must end after it starts, and within a week.")
        if self.following and self.start.date() != clock.wall_time(shift.start, scope.family.zone).date():
            raise Invalid("Not saved: to change the day of a repeat, cancel it and add it again.")
        _check_ahead(scope.instant(self.end))
        for each in _with_following(shift, self.following):
            if each.assignee:
                check_free(scope, each.assignee, *self._new_span(scope, each), ignoring=[each.pk])

    def describe(self, scope: Scope) -> str:
        span = clock.say_span(scope.instant(self.start), scope.instant(self.end), scope.family.zone)
        return f"Move {self._say(scope)} to {span}"

    def apply(self, scope: Scope) -> str:
        shift = get_shift(scope, self.shift_id)
        for each in _with_following(shift, self.following):
            was = each.say_when()
            each.start, each.end = self._new_span(scope, each)
            each.save()
            tell_of_shift(scope, each.assignee, each, f"{scope.actor.first_name} moved your shift of {was}. It is now")
            end_cover_search(scope, each, "Never mind my question. The time has changed for")
        if self.following and shift.series:
            shift.series.starts, shift.series.length = self.start.time(), self.end - self.start
            shift.series.save()
        return f"Moved. It is now {self._say(scope)}."

    def _new_span(self, scope: Scope, shift: Shift) -> tuple[datetime, datetime]:
        day = clock.wall_time(shift.start, scope.family.zone).date() if self.following else self.start.date()
        start = datetime.combine(day, self.start.time())
        return Leg(title=shift.title, start=start, end=start + (self.end - self.start)).span(scope)


class CancelShift(ChangeToOneShift):
    kind = "cancel_shift"

    def describe(self, scope: Scope) -> str:
        return f"Cancel {self._say(scope)}"

    def apply(self, scope: Scope) -> str:
        shift, said = get_shift(scope, self.shift_id), self._say(scope)
        for each in _with_following(shift, self.following):
            cancel(scope, each, " and all that follow" if self.following else "")
        if self.following and shift.series:
            shift.series.last_day = clock.wall_time(shift.start, scope.family.zone).date() - timedelta(days=1)
            shift.series.save()
        return f"Cancelled {said}."


def cancel(scope: Scope, shift: Shift, onward: str = "") -> None:
    shift.cancelled = True
    shift.save()
    tell_of_shift(scope, shift.assignee, shift, f"{scope.actor.first_name} cancelled", onward)
    end_cover_search(scope, shift, "No longer needed:")


class SwapShifts(ShiftChange):
    kind = "swap_shifts"

    first_id: int
    second_id: int

    def needs(self, scope: Scope) -> Needs:
        holders = {shift.assignee_id for shift in self._shifts(scope)} - {None}
        return OWN_OR_OPEN if all(map(scope.is_actor, holders)) else SOMEONE_ELSES

    def check(self, scope: Scope) -> None:
        first, second = self._shifts(scope)
        if first.assignee_id == second.assignee_id:
            raise Invalid("There is nothing to swap: the same person has both.")
        for shift, other in ((first, second), (second, first)):
            _check_ahead(shift.end)
            if other.assignee:
                check_free(scope, other.assignee, shift.start, shift.end, ignoring=[first.pk, second.pk])

    def describe(self, scope: Scope) -> str:
        first, second = self._shifts(scope)
        after = (self._takes(scope, first, second.assignee), self._takes(scope, second, first.assignee))
        return f"Swap, so that {in_words(after)}"

    def apply(self, scope: Scope) -> str:
        first, second = self._shifts(scope)
        first.assignee, second.assignee = second.assignee, first.assignee
        for shift, other in ((first, second), (second, first)):
            shift.save()
            opening = f"{scope.actor.first_name} swapped your shift of {other.say_when()}. You now have"
            tell_of_shift(scope, shift.assignee, shift, opening)
            if shift.assignee:
                end_cover_search(scope, shift, f"Covered: {shift.assignee.first_name} is doing")
        return f"Swapped: {in_words(self._takes(scope, shift, shift.assignee) for shift in (first, second))}."

    def _shifts(self, scope: Scope) -> tuple[Shift, Shift]:
        return get_shift(scope, self.first_id), get_shift(scope, self.second_id)

    def _takes(self, scope: Scope, shift: Shift, member: Member | None) -> str:
        return f"{member.first_name if member else 'nobody'} has {scope.screen.shift(shift)}"
