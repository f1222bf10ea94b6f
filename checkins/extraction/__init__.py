"""Understands one reply: conservative rules first, then models that may only add to what the rules found."""

from checkins.extraction.layers import extract
from checkins.extraction.types import Extraction, Extractor, Flag, Status

__all__ = ["Extraction", "Extractor", "Flag", "Status", "extract"]
