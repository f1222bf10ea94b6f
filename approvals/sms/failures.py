"""Tells someone when a text did not go. Each hears of one cause once a day, so that failures cannot snowball."""

from datetime import timedelta

from django.utils import timezone

from approvals.sms import clearance
from approvals.sms.outgoing import Purpose, text
from approvals.sms.segments import plain
from families.models import Member, Message


def tell_of(message: Message) -> None:
    """A notice is on nobody's behalf, so its own failure ends there."""
    member, sender = message.member, message.on_behalf_of
    if message.family and message.problem == clearance.OVER_CAP:
        for coordinator in message.family.members.approvers():
            _tell_once(coordinator, clearance.CAP_NOTICE)
    elif member and sender and sender != member:
        _tell_once(sender, f"My text to {member.first_name} did not get through. {message.problem}.")
    elif member and message.purpose == Purpose.REPLY and message.problem == clearance.PRIVATE:
        _tell_once(member, "I held back my reply, as it touched on something private. Please ask a coordinator.")


def _tell_once(listener: Member, notice: str) -> None:
    today = listener.family.messages.filter(created_at__gt=timezone.now() - timedelta(days=1))
    if not today.filter(member=listener, body=plain(notice)).exists():
        text(listener, notice)
