from typing import Any

from django.conf import settings

from careportal.management import base
from careportal.operations.moving import move


class Command(base.Command):
    help = "Copy the embedded database in the data directory into the empty PostgreSQL database at DATABASE_URL."

    def handle(self, **_: Any) -> None:
        self.stdout.write(f"Moved {move(settings.DATA_DIR):,} rows.")
        self.stdout.write(f"Give every process the key in {settings.DATA_DIR / 'secret-key'} as CAREPORTAL_SECRET_KEY.")
