"""One handler for each intent. It resolves the words, then answers from the sender's view or goes to the gate."""

from agent.handlers import (  # noqa: F401  (they register themselves)
    appointments,
    care,
    doses,
    listings,
    medicines,
    new_shifts,
    shifts,
    smalltalk,
    team,
    words,
)
from agent.handlers.registry import handle

__all__ = ["handle"]
