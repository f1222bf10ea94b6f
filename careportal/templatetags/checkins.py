"""The part of the Today page that says whether she is all right."""

from typing import Any

from django import template

from careportal.pages.checkins.cards import Card
from checkins import reads
from families.levels import Can
from families.reads import View

register = template.Library()


@register.inclusion_tag("checkins/_today.html")
def checkins_today(view: View) -> dict[str, Any]:
    me = view.actor.member
    if me is None or not view.actor.can(Can.SEE_ALERTS):
        return {"asked": reads.asked_to_check(view)}
    alerts = reads.unresolved(view)
    troubled = {alert.subject_id for alert in alerts if not alert.is_test}
    return {
        "family": view.family,
        "cards": [Card(alert, me) for alert in alerts],
        "people": [(each, each.is_well and each.recipient.pk not in troubled) for each in reads.latest(view)],
        "may_set_up": view.actor.can(Can.MANAGE_CARE),
    }
