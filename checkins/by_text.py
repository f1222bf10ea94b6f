"""The same check-in by text, for someone who is hard of hearing."""

from checkins.calls import conversation
from checkins.calls.speech import Heard, storable
from families.models import Member


def take_reply(member: Member, words: str) -> str | None:
    """What to say next, or None if no check-in by text is under way for them. Call it under the family's lock."""
    if not member.is_recipient:
        return None
    while call := conversation.find(phone=member.phone, ended_at=None, by_text=True, checkin__recipient=member):
        if conversation.advance(call, Heard(words=storable(words)), can_wait=False):
            return str(call.turns[-1]["say"])
    return None
