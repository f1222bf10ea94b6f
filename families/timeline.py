"""One line of a family's timeline. Each app that has something to tell returns these."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Event:
    """Something that happened, in words the reader may see, and the page that says more."""

    at: datetime
    text: str
    url_name: str = ""
    url_args: tuple[int | str, ...] = ()
    level: Literal["calm", "attention", "urgent"] = "calm"
