"""Alerts by text: YES takes one, NO passes it on, and RESOLVED closes what the sender holds."""

import re
from datetime import timedelta

from approvals import gate
from checkins.alerts import escalation, telling
from checkins.changes.alerts import AcknowledgeAlerts, ResolveAlerts, say_state
from checkins.changes.calls import CloseCheckIn
from checkins.extraction.words import plain
from checkins.models import Alert
from families import questions
from families.access import Actor
from families.levels import Can
from families.models import Member, Question
from families.wording import series

_TAKING = re.compile(r"ack|acknowledged?|(?:im )?on it|(?:i |ive )?(?:got|have) (?:it|this)|(?:im )?on my way")
_RESOLVING = re.compile(r"(?:resolved?|all clear)(?: (?:for )?(?P<name>\w+))?")
_WITH_ME = re.compile(r"(?:(?P<who>\w+)(?: is)? (?:here )?with me|im (?:here )?with (?P<whom>\w+))(?: right)?(?: now)?")
_PRONOUNS = {"she", "shes", "her", "he", "hes", "him"}


class AlertQuestion(questions.QuestionKind):
    name = telling.QUESTION_KIND
    is_weighty = is_alert = True
    lasts = timedelta(hours=24)

    def answer(self, actor: Actor, question: Question, yes: bool) -> str:
        climb = actor.family.escalations.get(pk=question.payload["escalation"])
        if not (alerts := list(climb.alerts.unowned())):
            return self.too_late(actor, question)
        if yes:
            return gate.submit(actor, AcknowledgeAlerts(alert_ids=[alert.pk for alert in alerts])).text
        escalation.pass_on(climb, question.member)
        if climb.tried[-1:] == [question.member_id]:
            telling.record_question(question.member, climb, alerts)
            return (
                f"I can't ask anyone else just now, so nobody has this yet. Reply YES {climb.code} if you can take it."
            )
        return "OK, I'm asking someone else."

    def too_late(self, actor: Actor, question: Question) -> str:
        alerts = list(actor.family.alerts.filter(pk__in=question.payload["alerts"]).most_urgent_first())
        climb = next((each.escalation for each in alerts if each.state == Alert.State.OPEN and each.escalation), None)
        if climb is None:
            return say_state(alerts[0])
        # An old text cannot acknowledge what has happened since, so they are asked afresh.
        words, _ = telling.ask(question.member, climb, list(climb.alerts.unowned()))
        return f"Nobody has this yet. Here is how it stands now.\n{words}"


def take_keyword(actor: Actor, words: str) -> str | None:
    """The reply to "on it", "resolved" or "she's with me", under the family's lock. None for any other text."""
    if actor.member is None or "?" in words:
        return None
    said = plain(words)
    if _TAKING.fullmatch(said):
        asked = list(actor.member.questions.filter(kind=AlertQuestion.name, is_open=True))
        replies = [AlertQuestion().answer(actor, question, True) for question in asked if questions.close(question)]
        return " ".join(dict.fromkeys(replies)) or None
    if found := _RESOLVING.fullmatch(said):
        return _resolve_held(actor, found["name"])
    if found := _WITH_ME.fullmatch(said):
        return _close_checkin(actor, found["who"] or found["whom"])
    return None


def _close_checkin(actor: Actor, word: str) -> str | None:
    recipients = [member for member in actor.family.members.recipients() if not member.died]
    meant = recipients if word in _PRONOUNS else [member for member in recipients if _is_called(member, word)]
    if not (meant and actor.can(Can.SEE_ALERTS)) or actor.member in meant:
        return None
    if len(meant) > 1:
        choices = (f'"{member.first_name} is with me"' for member in meant)
        return f"Who is with you? Text {series(choices, 'or')}."
    return gate.submit(actor, CloseCheckIn(recipient_id=meant[0].pk)).text


def _is_called(member: Member, word: str) -> bool:
    """Apostrophes are gone by now, so "Mom's" is "moms"."""
    return any(word in (name, f"{name}s") for name in map(plain, (member.first_name, *member.also_called)))


def _resolve_held(actor: Actor, name: str | None) -> str | None:
    held = actor.family.alerts.unresolved().filter(acknowledged_by=actor.member).select_related("subject")
    alerts = [alert for alert in held if name is None or _is_called(alert.subject, name)]
    if not alerts:
        return None
    if not actor.can(Can.SEE_ALERTS):
        return "Thank you. Only a coordinator or caregiver can close an alert, so please tell one of them."
    if len(subjects := dict.fromkeys(alert.subject for alert in alerts)) > 1:
        return f"For whom? Text {series((f'RESOLVED {subject.first_name}' for subject in subjects), 'or')}."
    return gate.submit(actor, ResolveAlerts(alert_ids=[alert.pk for alert in alerts])).text
