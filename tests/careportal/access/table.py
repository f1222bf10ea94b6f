"""How to say who may reach an address. Each `rows_*.py` beside this file has a list, `ROWS`."""

from collections.abc import Callable
from dataclasses import dataclass

from families.levels import PERMISSIONS, Access

#: One Alder of each level, by first name.
MEMBERS = {
    "cora": Access.FULL,
    "ben": Access.SCHEDULE_AND_MEDS,
    "ned": Access.SCHEDULE_ONLY,
    "dee": Access.PROVIDER,
    "lou": Access.LIMITED,
}
#: Oona coordinates another family. The stranger is not signed in.
SIGNED_IN = frozenset({*MEMBERS, "oona"})
ANYONE = SIGNED_IN | {"stranger"}
NOBODY = frozenset()


def holders(permission):
    return frozenset(name for name, access in MEMBERS.items() if permission in PERMISSIONS[access])


def the_family(world):
    return [world.family.pk]


def bare(world):
    return None


def no_args(world):
    return []


@dataclass(frozen=True)
class Row:
    """Everyone else must get 401, 403, 404 or the sign-in page. No answer may hold words above its reader's level."""

    #: The URL's name, with its namespace if it has one.
    name: str
    allowed: frozenset
    #: Called once with the world, so it may also make the records that the address shows.
    args: Callable = the_family
    #: Who may POST, if not the same people.
    may_post: frozenset | None = None
    #: What to post, from the world.
    data: Callable = lambda world: {}
    #: Request headers, such as a token, from the visiting member. A session is used either way.
    headers: Callable = lambda member: {}
    #: Holding the address is the permission, as with a feed. Its words are held to this member's level.
    reads_as: str | None = None
    #: Set-up that many rows share. It runs once for them all, and what it returns is `world.scene`.
    scene: Callable = bare


@dataclass(frozen=True)
class Rule:
    """Covers every address that a library mounts under a prefix, unless it has a row."""

    prefix: str
    #: No member may get in, whatever their level.
    is_closed: bool
