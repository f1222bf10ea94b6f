"""Whoever found a phone may be signed in, and may have made themself other ways back in."""

from collections.abc import Collection

from careportal.accounts import sessions
from careportal.accounts.models import CalendarFeed
from careportal.api.models import Token
from families.models import Door, Person


def shut_out(person_ids: Collection[int], door: Door, operator: Person | None = None) -> None:
    sessions.end_for(person_ids)
    CalendarFeed.across_families.filter(person__in=person_ids).delete()
    for token in Token.objects.filter(person__in=person_ids, revoked_at=None):
        token.revoke(operator, door)
