"""The same check-in by text, for someone who is hard of hearing."""

from django.conf import settings
from django.db.models import Subquery

from checkins.calls import conversation
from checkins.calls.speech import Heard, storable
from checkins.models import Call
from families.models import Member, Message


def is_under_way(member: Member) -> bool:
    return _open_call(member) is not None


def take_reply(member: Member, words: str) -> str | None:
    """What to say next, or None if no check-in by text is under way for them. Call it under the family's lock."""
    while call := _open_call(member):
        if conversation.advance(call, Heard(words=storable(words)), can_wait=False):
            return str(call.turns[-1]["say"])
    return _take_late_reply(member, words)


def _take_late_reply(member: Member, words: str) -> str | None:
    """A text that came during a check-in was left for it to judge, even if it ended before that text's turn."""
    if not member.is_recipient:
        return None
    arrived = member.messages.filter(purpose=Message.Purpose.INBOUND).order_by("-pk").values("created_at")[:1]
    since = member.family.calls.filter(by_text=True, checkin__recipient=member, ended_at__gt=Subquery(arrived))
    if not ((call_id := since.values_list("pk", flat=True).first()) and (call := conversation.find(pk=call_id))):
        return None
    known = len(conversation.session_of(call).state.utterances)
    conversation.advance(call, Heard(words=storable(words)), can_wait=False)
    if not any(said.flags for said in conversation.session_of(call).state.utterances[known:]):
        return None
    return f"I'm letting your family know. If you are hurt or in danger, call {settings.EMERGENCY_NUMBER} now."


def _open_call(member: Member) -> Call | None:
    if not member.is_recipient:
        return None
    return conversation.find(phone=member.phone, ended_at=None, by_text=True, checkin__recipient=member)
