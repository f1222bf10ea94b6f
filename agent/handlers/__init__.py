"""One handler for each intent. It resolves the words, then answers from the sender's view or goes to the gate."""

from agent.handlers import appointments, care, doses, listings, medicines, shifts, smalltalk, team, words  # noqa: F401
from agent.handlers.registry import handle

__all__ = ["handle"]
