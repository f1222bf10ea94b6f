import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction

from approvals import gate
from approvals.changes.team import InviteMembers
from approvals.importing import import_family
from careportal.management import base
from careportal.management.lookup import family_named, member_named
from careportal.runtime import database
from families import audit
from families.access import Actor
from families.errors import InputError
from families.file import transfer
from families.models import Door, Member
from families.structured import Document


class Command(base.Command):
    help = "Work with a family as the operator. Everything is audited."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(required=True, metavar="ACTION")

        load = actions.add_parser("import", help="add families from JSON or YAML files, all or none")
        load.add_argument("files", nargs="+", type=Path, metavar="FILE")
        load.add_argument(
            "--keep-status", action="store_true", help="members who were active stay so, with their consent"
        )
        load.set_defaults(action=self.load)

        export = actions.add_parser("export", help="print a family as JSON")
        export.add_argument("name", help="its name or id")
        export.set_defaults(action=self.export)

        invite = actions.add_parser("invite", help="invite members; the running server sends the invitations")
        invite.add_argument("name", help="the family's name or id")
        invite.add_argument("members", nargs="*", metavar="MEMBER", help="default: everyone not yet invited")
        invite.set_defaults(action=self.invite)

    def handle(self, *, action: Any, **options: Any) -> None:
        database.prepare()
        action(**options)

    def load(self, *, files: list[Path], keep_status: bool, **_: Any) -> None:
        with transaction.atomic():
            families = [import_family(Document.open(path), keep_status=keep_status) for path in files]
        for family in families:
            status = "" if keep_status else " Nobody is invited yet; see `careportal family invite`."
            self.stdout.write(
                f"Imported {family.name} (id {family.pk}) with {family.members.current().count()} members.{status}"
            )

    def export(self, *, name: str, **_: Any) -> None:
        family = family_named(name)
        with transaction.atomic():
            family.lock()
            audit.record(Actor.as_operator(family, Door.COMMAND), audit.Action.READ, "The whole family file", family)
            file = transfer.dump(family)
        self.stdout.write(json.dumps(file, indent=2))

    def invite(self, *, name: str, members: list[str], **_: Any) -> None:
        family = family_named(name)
        waiting = family.members.current().filter(status=Member.Status.ADDED).exclude(phone="", email="")
        chosen = [member_named(family, each) for each in members] or list(waiting)
        if not chosen:
            raise InputError(f"everyone in {family.name} has been invited already")
        result = gate.submit(
            Actor.as_operator(family, Door.COMMAND), InviteMembers(member_ids=[each.pk for each in chosen])
        )
        if not result.is_done:
            raise InputError(result.text)
        self.stdout.write(f"Queued invitations to {', '.join(member.name for member in chosen)}.")
