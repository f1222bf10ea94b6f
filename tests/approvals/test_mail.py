import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

from approvals.mail import NOT_CONNECTED, MailAdapter

HANG_UP = "hang up"


class Mailbox:
    def __init__(self):
        self.letters, self.answers = [], []

    async def handle_RCPT(self, server, session, envelope, address, options):
        envelope.rcpt_tos.append(address)
        return "550 No such person" if address.startswith("nobody") else "250 OK"

    async def handle_DATA(self, server, session, envelope):
        answer = self.answers.pop(0) if self.answers else "250 OK"
        if answer in ("250 OK", HANG_UP):
            self.letters.append(message_from_bytes(envelope.content, policy=policy.default))
        if answer == HANG_UP:
            server.transport.abort()
        return answer


@pytest.fixture
def port(settings):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = probe.getsockname()
    settings.EMAIL_BACKEND, settings.EMAIL_IS_CONNECTED = "django.core.mail.backends.smtp.EmailBackend", True
    return settings.EMAIL_PORT


@pytest.fixture
def mailbox(port):
    controller = Controller(Mailbox(), hostname="127.0.0.1", port=port)
    controller.start()
    yield controller.handler
    controller.stop()


def post(world, to="jo@example.org", **options):
    with world.committed():
        effect = MailAdapter.queue(world.family, to, "Hello\nBcc: kit@example.org", "Zoë says hello", **options)
    world.wait(minutes=1)
    effect.refresh_from_db()
    return effect


def test_a_letter_arrives_as_written_and_is_only_ever_accepted(world, mailbox):
    effect, [letter] = post(world), mailbox.letters
    assert (effect.state, effect.reference) == ("accepted", letter["Message-ID"].strip())
    assert (letter["Bcc"], letter.get_content().strip()) == (None, "Zoë says hello")


@pytest.mark.parametrize(
    ("answer", "options", "ending", "copies"),
    [
        ("451 Later", {}, "accepted", 1),
        ("554 Never", {}, "refused", 0),
        ("250 OK", {"to": "nobody@example.org"}, "refused", 0),
        (HANG_UP, {}, "needs_person", 1),
        (HANG_UP, {"critical": True}, "accepted", 2),
    ],
)
def test_each_answer_of_the_mail_server(world, mailbox, answer, options, ending, copies):
    mailbox.answers.append(answer)
    assert (post(world, **options).state, len(mailbox.letters)) == (ending, copies)


def test_a_letter_waits_for_a_server_that_is_down(world, port, request):
    assert post(world).state == "ready"
    mailbox = request.getfixturevalue("mailbox")
    world.wait(minutes=5)
    assert len(mailbox.letters) == 1


def test_without_a_mail_server_nothing_is_pretended(world):
    effect = post(world)
    assert (effect.state, effect.detail) == ("refused", NOT_CONNECTED)
