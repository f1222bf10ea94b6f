"""From `careportal serve` on an empty database, with neither mail nor Twilio, to a scheduled call and admin."""

import json
import re
from io import BytesIO

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.support import cast
from tests.support.browser import DESKTOP, PHONE, assert_accessible, browse, chromium  # noqa: F401
from tests.support.processes import Installation
from tests.support.signing_in import PASSWORD, app_code

CROWDED = cast.ALDERS | {
    "medications": [
        {"name": f"Hydrochlorothiazide {number}", "dose": "12.5 mg", "times": ["08:00", "20:00"]}
        for number in range(30)
    ]
}


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    portal = Installation(tmp_path_factory.mktemp("data"))
    with portal.serving() as server:
        portal.set_up_link = next(line.strip() for line in server.stdout if "/set-up/" in line)
        yield portal


def check(page):
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size)
        assert_accessible(page)


def answer(page, button, answers):
    check(page)
    for label, words in answers.items():
        page.get_by_label(label).fill(words)
    page.get_by_role("button", name=button).click()


def printed(page, paper):
    return [" ".join(each.extract_text().split()) for each in PdfReader(BytesIO(page.pdf(format=paper))).pages]


def test_the_operators_day(portal, browse):  # noqa: F811
    page = browse()
    page.goto(portal.set_up_link)
    answer(page, "Become the operator", {"Your name": "Olive Oak", "email": "olive@example.org", "password": PASSWORD})
    page.get_by_label("time zone").select_option("America/Chicago")
    answer(page, "Start the family", {"looking after": "Ida Oak", "Their phone": "202 555 0150", "the family": "Oak"})
    page.get_by_role("link", name="Record consent").click()
    page.get_by_role("radio").first.check()
    answer(page, "Record it", {"How and when": "In person, today"})
    page.get_by_role("link", name="Change the times").click()
    answer(page, "Save", {"First time": "09:00"})
    expect(page.get_by_text(re.compile("Next: .* at 9 AM"))).to_be_visible()

    page.goto(f"{portal.url}/admin/")
    answer(page, "Turn it on", {"Authenticator code": app_code(page.locator("#key").inner_text())})
    page.get_by_role("button", name="I have saved them").click()
    expect(page.get_by_text("Twilio is not connected")).to_be_visible()
    check(page)
    page.locator("#content").get_by_role("link", name="Families", exact=True).first.click()
    expect(page.get_by_role("columnheader", name="Model tokens")).to_be_visible()
    page.locator("input.action-select").last.check()
    page.emulate_media(color_scheme="dark")
    check(page)
    page.get_by_role("link", name="Oak", exact=True).click()
    check(page)
    page.locator("#content").get_by_role("link", name="Audit log").click()
    expect(page.get_by_text("Start the Oak family")).to_be_visible()


def test_an_imported_coordinator_gets_in_and_prints(portal, browse, tmp_path):  # noqa: F811
    (file := tmp_path / "alder.json").write_text(json.dumps(CROWDED))
    family = re.search(r"id (\d+)", portal.run("family", "import", file).stdout)[1]
    page = browse(color_scheme="dark")
    page.goto(portal.run("link", "Alder", "Cora").stdout.strip())
    answer(page, "Sign in", {})

    page.goto(f"{portal.url}/families/{family}/health/")
    page.get_by_text("Emergency card").click()
    check(page)
    for paper in ("Letter", "A4"):
        [sheet] = printed(page, paper)
        assert all(words in sheet for words in ("call 911", "Sulfa", "Hydrochlorothiazide 29", "202-555-0101"))
        assert "Print the card" not in sheet

    page.goto(page.url.replace("/card/", "/summary/"))
    check(page)
    assert "Rose Alder: visit summary" in printed(page, "Letter")[0]
