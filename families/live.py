"""Hints that something changed. They carry nothing: an open page refetches with its reader's own access."""

from functools import partial

from django.db import transaction
from django.dispatch import Signal

family_changed = Signal()


def changed(family_id: int | None) -> None:
    if family_id is not None:
        transaction.on_commit(partial(family_changed.send_robust, sender=None, family_id=family_id))
