from typing import Any

from careportal.management import base
from careportal.operations import doctor
from families.errors import InputError


class Command(base.Command):
    help = "Check the database, queue, Twilio, models, mail and heartbeat, and say how to mend each."

    def handle(self, **_: Any) -> None:
        failed = []
        for name, finding in doctor.examine():
            self.stdout.write(f"{finding.level:<5}{name:<10}{finding.words}")
            if finding.level == doctor.Level.FAIL:
                failed.append(name)
        if failed:
            raise InputError(f"needs attention: {', '.join(dict.fromkeys(failed))}")
