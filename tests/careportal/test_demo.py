from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import time_machine

from careportal.demo import entrance, story
from families.levels import Access

CHICAGO = ZoneInfo("America/Chicago")


@pytest.fixture
def demo(db, settings, monkeypatch):
    settings.IS_DEMO, settings.ROOT_URLCONF = True, "careportal.demo.urls"
    settings.SMS_CARRIER = "careportal.sandbox.texts.SandboxCarrier"
    monkeypatch.setattr(story.cases, "populate", lambda family: None)  # It starts a clinic, and has its own tests.


@pytest.mark.parametrize("now", ["2027-03-14T00:05", "2027-11-05T23:55"], ids=["clocks go forward", "late at night"])
def test_the_story_leads_up_to_whenever_it_is_told(demo, now):
    moment = datetime.fromisoformat(now).replace(tzinfo=CHICAGO)
    with time_machine.travel(moment.timestamp()):
        family = story.load()
    assert {member.access for member in family.members.all()} == set(Access)
    assert family.medications.get(name="Lisinopril").dose == "10 mg"
    assert 0 <= (moment - family.doses.last().due).total_seconds() < 24 * 3600
    assert family.shifts.filter(assignee=None, start__gt=moment).count() == 2


def test_the_dashboard_can_be_viewed_as_another_member(demo, world, client):
    assert "/login/" in client.post("/sandbox/view-as/", {"phone": world.cora.phone}).url
    page = world.signed_in(world.cora).post("/sandbox/view-as/", {"phone": world.ned.phone}, follow=True)
    assert page.context["me"] == world.ned
    assert b"Text as Ned" in page.content


def test_the_link_works_again_after_signing_out(demo, world, client):
    link = entrance.link(world.cora.person)
    for _ in range(2):
        assert client.get(link, follow=True).context["me"] == world.cora
        client.logout()
        world.clock.shift(timedelta(days=1))
    assert client.get(f"{link[:-1]}x/").status_code == 404
