"""UNDO: puts back the versions that a change replaced, so no change needs an inverse of its own."""

from typing import Any

from django.apps import apps
from django.db import transaction
from django.db.models import RestrictedError

from approvals.change import Change, Invalid, Scope
from approvals.changes.shifts import cover_topic
from approvals.models import AppliedChange
from approvals.policy import Needs
from families import availability, questions
from families.history import latest_version
from families.levels import PERMISSIONS, Access, Can
from families.models import Member, Shift
from families.privacy.screen import Screen

BUILT_ON = "I can't undo that, because something has been built on it since."


class Undo(Change):
    kind = "undo"
    can_be_undone = False

    applied_id: int

    def needs(self, scope: Scope) -> Needs | None:
        applied = self._applied(scope)
        if not scope.is_actor(applied.member_id) or not scope.actor.can(*map(Can, applied.held)):
            return None
        return Needs(to_do=None if applied.approval_id else Can.SEE_TEAM, to_propose=Can.SEE_TEAM)

    def needs_sign_in(self, scope: Scope) -> bool:
        versions = self._versions(scope)
        return any(isinstance(version.instance, Member) and version.access == Access.FULL for version in versions)

    def topic(self, scope: Scope) -> str:
        approval = self._applied(scope).approval
        return approval.topic if approval else ""

    def check(self, scope: Scope) -> None:
        applied = self._applied(scope)
        if applied.undone:
            raise Invalid("Your last change has already been undone.")
        if not applied.versions:
            raise Invalid(f"That can't be taken back: {applied.summary}.")
        latest = {(type(version), version.id): version for version in self._versions(scope)}
        if any(latest_version(version.instance) != version.pk for version in latest.values()):
            raise Invalid(BUILT_ON)
        # A rehearsal finds what no version shows, such as a dose recorded for a new medicine.
        with transaction.atomic():
            self._revert(scope)
            transaction.set_rollback(True)

    def describe(self, scope: Scope) -> str:
        return f'Undo "{self._applied(scope).summary}"'

    def apply(self, scope: Scope) -> str:
        applied = self._applied(scope)
        self._revert(scope)
        applied.undone = True
        applied.save()
        # They may not all see the summary, but each has the earlier text.
        for member in scope.family.members.filter(pk__in=applied.told):
            needs = [Can(codename) for codename in applied.reveals]
            can_read = PERMISSIONS[member.access].issuperset(needs) and not Screen.for_member(member).leaks(
                applied.summary
            )
            what = f'"{applied.summary}"' if can_read else "the change I last told you about"
            scope.tell(member, f"{scope.actor.first_name} has undone {what}.", needs=needs if can_read else [])
        return f'Undone: "{applied.summary}".'

    def _applied(self, scope: Scope) -> AppliedChange:
        return scope.get(AppliedChange, self.applied_id)

    def _versions(self, scope: Scope) -> list[Any]:
        return [apps.get_model(label)._default_manager.get(pk=pk) for label, pk in self._applied(scope).versions]

    def _revert(self, scope: Scope) -> None:
        for version in self._versions(scope):
            if version.instance_type is Shift:
                questions.close_topic(scope.family, cover_topic(version.instance))
        try:
            restored = [_revert(version) for version in reversed(self._versions(scope))]
        except RestrictedError as error:
            raise Invalid(BUILT_ON) from error
        for shift in restored:
            if isinstance(shift, Shift) and shift.pk and not shift.cancelled and _is_double_booked(shift):
                raise Invalid(BUILT_ON)
        if not scope.family.members.approvers().exists():
            raise Invalid("I can't undo that, because it would leave nobody with full access.")


def _revert(version: Any) -> Any:
    if version.history_type == "-":
        version.instance.save(force_insert=True)
        return version.instance
    row = version.instance_type._default_manager.get(pk=version.id)
    if version.history_type == "+":
        row.retract()
        return row
    earlier = row.history.filter(history_id__lt=version.pk).order_by("-history_id").first()
    for name in version.diff_against(earlier).changed_fields:
        column = row._meta.get_field(name).attname
        setattr(row, column, getattr(earlier, column))
    row.save()
    return row


def _is_double_booked(shift: Shift) -> bool:
    assignee = shift.assignee
    return bool(
        assignee and (not assignee.is_current or availability.conflict(assignee, shift.start, shift.end, [shift.pk]))
    )
