"""Starting a family on the page."""

from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.db import transaction

from approvals import gate
from approvals.change import Change, Invalid, Scope
from approvals.changes.team import AddMembers, Newcomer, UpdateProfile
from approvals.policy import Needs
from careportal.accounts.fields import PhoneField
from families.access import Actor, add_member
from families.fields import NO_CONTROL_CHARACTERS, Name
from families.history import authored_by
from families.levels import Access, Can, Role
from families.models import Door, Family, Member, Person

MOST_FAMILIES = 10


def may_start_family(person: Person) -> bool:
    return person.is_staff or settings.ACCOUNT_SIGNUP_ENABLED


class StartFamily(Change):
    """Makes the person who is starting an empty family its coordinator."""

    kind = "start_family"
    can_be_undone = False

    name: Name

    def needs(self, scope: Scope) -> Needs | None:
        founder = scope.actor.operator
        return Needs(Can.CHANGE_TEAM) if founder and may_start_family(founder) else None

    def check(self, scope: Scope) -> None:
        founder = scope.actor.operator
        assert founder is not None
        if scope.family.members.exists():
            raise Invalid("This family has been started already.")
        if not founder.is_staff and founder.memberships.approvers().count() >= MOST_FAMILIES:
            raise Invalid(f"You coordinate {MOST_FAMILIES} families already. Ask whoever runs this portal for more.")

    def describe(self, scope: Scope) -> str:
        return f"Start the {scope.family.name} family, with {self.name} as its coordinator"

    def apply(self, scope: Scope) -> str:
        founder = scope.actor.operator
        assert founder is not None
        place = {"role": Role.COORDINATOR, "access": Access.FULL, "status": Member.Status.ACTIVE}
        scope.created.append(
            add_member(scope.family, name=self.name, person=founder, email=founder.email or "", **place)
        )
        return f"Started the {scope.family.name} family."


def _name_field(label: str, help_text: str = "") -> forms.Field:
    return forms.RegexField(NO_CONTROL_CHARACTERS, label=label, help_text=help_text, max_length=100, strip=True)


def zone_choices() -> list[tuple[str, str]]:
    places = sorted(zone for zone in available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return [("", "Choose one"), *((zone, zone.replace("_", " ")) for zone in [*places, "UTC"])]


class NewFamilyForm(forms.Form):
    recipient = _name_field("Who are you looking after?", "Their full name.")
    recipient_phone = PhoneField(label="Their phone number", help_text="For the check-in call. A landline is fine.")
    timezone = forms.ChoiceField(label="Their time zone", choices=zone_choices)
    family = _name_field("What shall we call the family?", "Usually the last name. The whole team sees it.")
    name = _name_field("Your name")
    phone = PhoneField(label="Your mobile number", required=False, help_text="Alerts go here. We text it to check.")

    def start(self, founder: Person) -> Member | None:
        """The care recipient of the new family. If the gate refuses any part, nothing is kept and the form says why."""
        try:
            return self._start(founder, **self.cleaned_data)
        except Invalid as refusal:
            self.add_error(None, str(refusal))
            return None

    @staticmethod
    @transaction.atomic
    def _start(founder: Person, **typed: str) -> Member:
        with authored_by(founder.pk, "Started on the page"):
            family = Family.objects.create(name=typed["family"], timezone=typed["timezone"])
        [coordinator] = _submit(Actor.as_operator(family, Door.PAGE, founder), StartFamily(name=typed["name"]))
        actor = Actor.of(coordinator, Door.PAGE)
        newcomer = Newcomer(name=typed["recipient"], phone=typed["recipient_phone"], role=Role.CARE_RECIPIENT)
        [recipient] = _submit(actor, AddMembers(people=[newcomer]))
        if typed["phone"]:
            _submit(actor, UpdateProfile(member_id=coordinator.pk, phone=typed["phone"]))
        return recipient


def _submit(actor: Actor, change: Change) -> list[Member]:
    if not (result := gate.submit(actor, change)).is_done:
        raise Invalid(result.text)
    return result.created
