"""The sections of a family's dashboard, the most used first."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass

from django.urls import NoReverseMatch, reverse

from families.levels import Can
from families.models import Family

#: How many fit in a phone's tab bar, beside "More".
TABS = 4

_SECTIONS = [
    ("today", "Today", Can.SEE_TEAM),
    ("week", "Week", Can.SEE_SCHEDULE),
    ("medicines", "Medicines", Can.SEE_HEALTH),
    ("approvals", "Approvals", Can.APPROVE),
    ("team", "Team", Can.SEE_TEAM),
    ("cases", "Paperwork", Can.MANAGE_RECORDS),
]


@dataclass(frozen=True)
class Link:
    label: str
    url: str
    is_current: bool


def links(family: Family, permissions: Container[str], path: str) -> list[Link]:
    found = []
    for name, label, permission in _SECTIONS:
        if permission in permissions:
            with suppress(NoReverseMatch):
                url = reverse(name, args=[family.pk])
                found.append(Link(label, url, path.startswith(url)))
    return found
