"""Raising the alarm without a text or a call."""

from typing import Literal

from approvals.change import Change, Scope
from approvals.policy import Needs
from checkins.alerts.raising import raise_alert
from checkins.rules import Code, Severity
from families.fields import Prose
from families.levels import Can

_ALARMS = {
    "emergency": ("an emergency", Code.EMERGENCY_WORDS, Severity.CRITICAL),
    "fall": ("a fall", Code.FALL_REPORTED, Severity.HIGH),
    "double_dose": ("a dose given twice", Code.POSSIBLE_DOUBLE_DOSE, Severity.HIGH),
}


class ReportTrouble(Change):
    kind = "report_trouble"
    reveals = Can.SEE_ALERTS
    can_be_undone = False

    recipient_id: int
    trouble: Literal["emergency", "fall", "double_dose"]
    words: Prose | None = None

    def needs(self, scope: Scope) -> Needs:
        return Needs(Can.SEE_TEAM)

    def describe(self, scope: Scope) -> str:
        return f"Report {_ALARMS[self.trouble][0]} for {scope.recipient(self.recipient_id).name}"

    def apply(self, scope: Scope) -> str:
        what, code, severity = _ALARMS[self.trouble]
        reason = f"{scope.actor.first_name} reported {what}" + (f': "{self.words}"' if self.words else ".")
        raise_alert(scope.recipient(self.recipient_id), code, severity, [reason], reporter=scope.actor.member)
        return "I'm alerting the care team. I can't send help myself."
