"""Members' own words: notes, relayed messages and lessons."""

from datetime import timedelta

from pydantic import Field

from approvals import gate
from approvals.change import Change, Invalid, Private, Scope
from approvals.policy import Needs
from approvals.sms.outgoing import Purpose, why_unreachable
from families import audit
from families.access import Actor
from families.fields import Ids, Prose
from families.levels import PERMISSIONS, Access, Can
from families.models import Lesson, Member, Question
from families.privacy.screen import Screen
from families.questions import QuestionKind
from families.wording import series

MOST_LESSONS = 100
MAY_NOT_SEE = "may not see the private details in it"


class AddNote(Change):
    kind = "add_note"

    text: Prose
    #: No word list can tell that a note is not about health, so its writer must say so.
    for_whole_team: bool = False

    def needs(self, scope: Scope) -> Needs:
        return Needs(Can.TEAM_NOTES if self.for_whole_team else Can.ADD_HEALTH_NOTES)

    def describe(self, scope: Scope) -> str:
        return "Add a note"

    def apply(self, scope: Scope) -> str:
        neighbor = Screen(scope.family, PERMISSIONS[Access.SCHEDULE_ONLY])
        about_health = not self.for_whole_team or bool(neighbor.leaks(self.text))
        scope.created.append(
            scope.family.notes.create(author=scope.actor.member, text=self.text, about_health=about_health)
        )
        return f"Noted, for {'those who see health details' if about_health else 'the whole team'}."


class Relay(Change):
    kind = "relay"
    can_be_undone = False

    member_ids: Ids = Field(min_length=1, max_length=200)
    text: Prose
    is_question: bool = False
    #: It answers an earlier relay, so no answer to it is awaited.
    is_answer: bool = False

    def needs(self, scope: Scope) -> Needs:
        return Needs(Can.SEE_TEAM)

    def check(self, scope: Scope) -> None:
        obstacles = self._obstacles(scope)
        if len(obstacles) == len(self.member_ids):
            is_private = MAY_NOT_SEE in obstacles.values()
            raise (Private if is_private else Invalid)(f"I didn't send that: {self._say_why(obstacles)}.")

    def describe(self, scope: Scope) -> str:
        return f"Pass a message to {series(scope.member(pk).name for pk in self.member_ids)}"

    def apply(self, scope: Scope) -> str:
        obstacles, sender = self._obstacles(scope), scope.actor
        reached = [member for member in map(scope.member, self.member_ids) if member not in obstacles]
        verb = "answers" if self.is_answer else "asks" if self.is_question else "says"
        for member in reached:
            hint = " Reply here and I'll pass it back." if self.is_question else ""
            scope.tell(member, f'{sender.name} {verb}: "{self.text}"{hint}', Purpose.RELAY)
            if sender.member and not self.is_answer:
                kind = RelayedQuestion if self.is_question else RelayedMessage
                kind.ask(member, label=f"{sender.first_name}'s message", sender=sender.member.pk)
        if withheld := [member for member, why in obstacles.items() if why == MAY_NOT_SEE]:
            audit.record(sender, audit.Action.BLOCK, f"{self.kind}: held back as private", series(withheld))
        skipped = f" Not to the rest: {self._say_why(obstacles)}." if obstacles else ""
        promise = ", and pass back the answer" if self.is_question else ""
        return f"I'll message {series(member.first_name for member in reached)}{promise}.{skipped}"

    def _obstacles(self, scope: Scope) -> dict[Member, str]:
        def obstacle(member: Member) -> str:
            if scope.is_actor(member.pk):
                return "is you"
            is_private = Screen.for_member(member).leaks(self.text)
            return why_unreachable(member) or (MAY_NOT_SEE if is_private else "")

        return {member: why for member in map(scope.member, self.member_ids) if (why := obstacle(member))}

    def _say_why(self, obstacles: dict[Member, str]) -> str:
        return "; ".join(f"{member.first_name} {why}" for member, why in obstacles.items())


class RelayedQuestion(QuestionKind):
    """The next text that asks nothing of the assistant is its answer."""

    name = "relayed_question"

    def answer(self, actor: Actor, question: Question, yes: bool) -> str:
        return self.pass_back(actor, question, "Yes" if yes else "No")

    def agrees(self, question: Question, verb: str) -> bool:
        return True  # The words are passed back as they are.

    def pass_back(self, actor: Actor, question: Question, words: str) -> str:
        return gate.submit(actor, Relay(member_ids=[question.payload["sender"]], text=words, is_answer=True)).text


class RelayedMessage(RelayedQuestion):
    name = "relayed_message"
    is_fleeting = True
    lasts = timedelta(minutes=30)


class KeepLesson(Change):
    kind = "keep_lesson"

    text: Prose
    #: The lessons that it contradicts.
    replaces: Ids = Field(default=[], max_length=MOST_LESSONS)

    def needs(self, scope: Scope) -> Needs:
        authors = [scope.get(Lesson, pk, retired=False).author_id for pk in self.replaces]
        return Needs(Can.SEE_TEAM if all(map(scope.is_actor, authors)) else Can.SEE_HEALTH)

    def check(self, scope: Scope) -> None:
        if scope.family.lessons.filter(retired=False).count() - len(self.replaces) >= MOST_LESSONS:
            raise Invalid(f"I already keep {MOST_LESSONS} lessons for this family. A coordinator can retire some.")

    def describe(self, scope: Scope) -> str:
        return "Keep a lesson"

    def apply(self, scope: Scope) -> str:
        for pk in self.replaces:
            _retire(scope.get(Lesson, pk))
        scope.created.append(scope.family.lessons.create(author=scope.actor.member, text=self.text))
        return f"I've saved that for this family{', in place of what I had' if self.replaces else ''}."


class RetireLesson(Change):
    kind = "retire_lesson"

    lesson_id: int

    def needs(self, scope: Scope) -> Needs:
        return Needs(Can.MANAGE_CARE)

    def describe(self, scope: Scope) -> str:
        return f"Retire lesson {scope.get(Lesson, self.lesson_id, retired=False).pk}"

    def apply(self, scope: Scope) -> str:
        _retire(scope.get(Lesson, self.lesson_id))
        return "That lesson is retired."


def _retire(lesson: Lesson) -> None:
    lesson.retired = True
    lesson.save()
