"""Runs the real `careportal` command, each installation with its own data directory."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import requests

from tests.support.twilio import sign

ROOT = Path(__file__).resolve().parents[2]
_OURS = ("CAREPORTAL_", "TWILIO_", "OPENAI_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL", "PUBLIC_URL")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=60):
    """The first true value of `condition()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


class Installation:
    def __init__(self, directory, **environment):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}
        self.environment = inherited | {"CAREPORTAL_DATA_DIR": str(directory), "PUBLIC_URL": self.url} | environment

    def run(self, *words, stdin=None):
        return subprocess.run(
            self._command(words), env=self.environment, cwd=ROOT, input=stdin, text=True, capture_output=True
        )

    @contextmanager
    def started(self, *words):
        """A long-running command, once it has printed its first line, which is `process.first_line`."""
        with subprocess.Popen(
            self._command(words), env=self.environment, cwd=ROOT, text=True, stdout=subprocess.PIPE
        ) as process:
            try:
                process.first_line = process.stdout.readline()
                assert process.first_line, "it exited without starting"
                yield process
            finally:
                process.terminate()
                try:
                    process.wait(30)
                finally:
                    process.kill()

    def serving(self):
        return self.started("serve", "--port", self.port)

    def webhook(self, url, form):
        """Post a signed form to a path, or to a full callback address."""
        url = url if url.startswith("http") else self.url + url
        return requests.post(url, form, headers={"X-Twilio-Signature": sign(url, form)}, timeout=30)

    def _command(self, words):
        return [sys.executable, "-m", "careportal", *map(str, words)]
