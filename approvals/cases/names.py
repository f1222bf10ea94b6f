"""Whether words in a document name a person, an office or a service that the family knows."""

import re
import unicodedata

_TITLES = {"mr", "mrs", "ms", "miss", "dr", "rev", "jr", "sr", "ii", "iii"}
_FILLER = {"the", "and", "of", "at", "inc", "llc", "pc"}
#: Enough to tell neurology from neurosurgery, and to take a cardiologist for cardiology.
_STEM = 6


def words(text: str) -> list[str]:
    letters = (char for char in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(char))
    return [word for word in re.findall(r"[^\W_]+", re.sub(r"['’]s\b", "", "".join(letters))) if word not in _FILLER]


def is_same_person(written: str, name: str) -> bool:
    """Both the first and the last name, in either order. A surname alone could be anyone in the family."""
    known = [word for word in words(name) if word not in _TITLES]
    return bool(known) and {known[0], known[-1]} <= set(words(written))


def mentions(text: str, name: str) -> bool:
    return bool(wanted := " ".join(words(name))) and f" {wanted} " in f" {' '.join(words(text))} "


def stems(text: str) -> set[str]:
    return {word[:_STEM] for word in words(text)}


def offers(description: str, service: str) -> bool:
    return bool(wanted := stems(service)) and wanted <= stems(description)
