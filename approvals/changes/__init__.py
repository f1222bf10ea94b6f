"""The typed changes to a family's own records."""

from approvals.changes import appointments, care, cover, health, shifts, team, undo, words  # noqa: F401
