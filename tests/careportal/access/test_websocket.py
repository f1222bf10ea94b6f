"""The websocket's row of the table: every member hears of their own family, and of no other."""

import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from asgiref.testing import ApplicationCommunicator
from django.test import Client

from careportal import asgi
from careportal.sockets import REVOKED
from families.live import family_changed
from tests.careportal.access.table import ANYONE, MEMBERS
from tests.support import cast


@pytest.fixture(autouse=True)
def keep_the_connection(monkeypatch):
    monkeypatch.setattr("channels.db.close_old_connections", lambda: None)


@async_to_sync
async def first_news(client, changed, meanwhile=lambda: None, origin=b"http://127.0.0.1"):
    """The first thing that the socket says after each of these families has changed, or its refusal."""
    cookies = client.cookies.output(attrs=[], header="", sep=";").encode()
    scope = {"type": "websocket", "path": "/ws/", "headers": [(b"origin", origin), (b"cookie", cookies)]}
    socket = ApplicationCommunicator(asgi.application, scope)
    await socket.send_input({"type": "websocket.connect"})
    said = await socket.receive_output(60)
    if said["type"] == "websocket.accept":
        await sync_to_async(meanwhile)()
        for family in changed:
            await sync_to_async(family_changed.send)(sender=None, family_id=family.pk)
        said = await socket.receive_output(60)
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(60)
    return json.loads(said["text"]) if "text" in said else said.get("code", "refused")


def test_it_is_the_only_websocket():
    assert [str(pattern.pattern) for pattern in asgi.websocket_patterns] == ["ws/"]


def test_only_members_hear_of_a_family(world):
    alders, birches = world.family, cast.load(cast.BIRCHES)
    heard = {
        # The other family changes first, so that hearing of it would show.
        name: first_news(
            Client() if name == "stranger" else world.signed_in(getattr(world, name)),
            [birches, alders] if name in MEMBERS else [alders, birches],
        )
        for name in ANYONE
    }
    expected = {name: {"family": alders.pk} for name in MEMBERS}
    assert heard == expected | {"oona": {"family": birches.pk}, "stranger": "refused"}


def test_a_page_on_another_site_is_refused(world):
    assert first_news(world.signed_in(world.cora), [world.family], origin=b"https://elsewhere.example") == "refused"


def test_a_removed_member_is_cut_off(world):
    assert first_news(world.signed_in(world.ben), [world.family], meanwhile=world.ben.retract) == REVOKED
