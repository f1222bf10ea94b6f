from argparse import ArgumentTypeError
from typing import Any

from django.core.management.base import BaseCommand, CommandParser


class Command(BaseCommand):
    """A mistake in its arguments gets one line, and its help lists only its own options."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {
        "--version", "--verbosity", "--settings", "--pythonpath", "--traceback", "--no-color", "--force-color",
    }  # fmt: skip

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        self._called_from_command_line = False
        return super().create_parser(prog_name, subcommand, **kwargs)


def port(typed: str) -> int:
    if not (typed.isdecimal() and 0 < int(typed) < 65536):
        raise ArgumentTypeError(f"{typed!r} is not a port from 1 to 65535")
    return int(typed)
