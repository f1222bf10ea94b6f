"""Loopback receivers for what cases send: a clinic with a FHIR diary and a bucket, and a mail server."""

import email.policy
from collections import deque
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from careportal.sandbox.clinic import Fault, SandboxClinic
from tests.support.processes import free_port

#: What a real installation needs in its environment in order to reach these.
ENVIRONMENT = {"CAREPORTAL_PRIVATE_NETWORKS": "127.0.0.1"}


@contextmanager
def running_clinic():
    with SandboxClinic() as clinic:
        try:
            yield clinic
        finally:
            clinic.shutdown()


class MailServer:
    """Use it in a `with`. It takes the clinic's `Fault.LOSE_REQUEST` and `Fault.LOSE_RESPONSE`."""

    def __init__(self):
        self.port = free_port()
        self.url = f"smtp://127.0.0.1:{self.port}"
        self.controller = Controller(self, hostname="127.0.0.1", port=self.port, server_hostname="mail.test")
        self.reset()

    def __enter__(self):
        self.controller.start()
        return self

    def __exit__(self, *exception):
        self.controller.stop()

    def reset(self):
        #: Pairs of the envelope's recipients and the message.
        self.received = []
        self.faults = deque()
        self.is_down = False

    def to(self, address):
        return [message for recipients, message in self.received if address in recipients]

    async def handle_DATA(self, server, session, envelope):
        if self.is_down:
            return "451 Try again later"
        fault = self.faults.popleft() if self.faults else None
        if fault != Fault.LOSE_REQUEST:
            message = email.message_from_bytes(envelope.content, policy=email.policy.default)
            self.received.append((envelope.rcpt_tos, message))
        if fault:
            server.transport.abort()
        return "250 OK"
