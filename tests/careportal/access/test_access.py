"""Every address, crossed with every access level, a member of another family and a stranger."""

import pkgutil
import re
from copy import deepcopy
from importlib import import_module
from pathlib import Path

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse
from django.utils.regex_helper import normalize

from families.levels import Can
from tests.careportal.access.table import ANYONE, SIGNED_IN, Row, Rule, bare, holders
from tests.support import cast
from tests.support.staging import staging, world  # noqa: F401

TABLE = [
    entry
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("rows_")
    for entry in import_module(f"tests.careportal.access.{module.name}").ROWS
]
ROWS = sorted((entry for entry in TABLE if isinstance(entry, Row)), key=lambda row: row.scene.__name__)
RULES = [entry for entry in TABLE if isinstance(entry, Rule)]


def addresses():
    """The route of each address, and its full name."""
    for _, route, namespaces, name in extract_views_from_urlpatterns(get_resolver().url_patterns):
        yield route, ":".join([*(namespaces or []), name or route])


def is_refusal(response):
    is_sent_to_sign_in = "/login/" in response.get("Location", "")
    return response.status_code in (401, 403, 404) or is_sent_to_sign_in


def leaked(response, reader):
    forbidden = [] if reader == "oona" else ["allopurinol", "walt birch"]
    if reader not in holders(Can.SEE_HEALTH):
        forbidden += cast.HEALTH_WORDS
    if reader not in holders(Can.MANAGE_RECORDS):
        forbidden += cast.INSURANCE_WORDS
    if reader not in holders(Can.SEE_TEAM):
        forbidden += ["ada mensah", "2025550103"]
    body = response.getvalue().decode(errors="replace").lower()
    return [word for word in forbidden if word in body]


@pytest.fixture(scope="module")
def handler():
    """Shared, because loading the middleware takes longer than most requests."""
    return Client().handler


@pytest.fixture
def visit(world, handler):  # noqa: F811
    def request(visitor, method, url, data=None, headers=None):
        """It leaves nothing behind for the next."""
        client = Client()
        client.handler, client.cookies = handler, deepcopy(world.sessions.get(visitor, client.cookies))
        with transaction.atomic():
            sent = headers(world.visitors[visitor]) if headers and visitor in SIGNED_IN else None
            response = getattr(client, method.lower())(url, data, headers=sent)
            if response.streaming:
                response.streaming_content = [response.getvalue()]
            transaction.set_rollback(True)
        return response

    return request


@pytest.fixture(scope="module")
def staged(request, django_db_setup, django_db_blocker, twilio_server):
    def prepare(world):  # noqa: F811
        cast.load(cast.BIRCHES)
        world.scene = request.param(world)
        world.visitors = {name: getattr(world, name) for name in SIGNED_IN}
        world.sessions = {name: world.signed_in(member).cookies for name, member in world.visitors.items()}

    with staging(django_db_blocker, twilio_server, prepare) as staged:
        yield staged


def test_the_table_lists_every_address():
    named = {row.name for row in ROWS}
    prefixes = tuple(rule.prefix for rule in RULES)
    assert [name for route, name in addresses() if name not in named and not route.startswith(prefixes)] == []


@pytest.mark.parametrize(
    ("row", "staged"), [pytest.param(row, row.scene, id=row.name) for row in ROWS], indirect=["staged"], scope="module"
)
def test_only_the_right_people_get_in(world, visit, row):  # noqa: F811
    url, data = reverse(row.name, args=row.args(world)), row.data(world)
    offered = set()
    for method, allowed in [("GET", row.allowed), ("POST", row.allowed if row.may_post is None else row.may_post)]:
        for visitor in sorted(ANYONE):
            response = visit(visitor, method, url, data if method == "POST" else None, row.headers)
            attempt = f"{method} by {visitor} answered {response.status_code}"
            assert leaked(response, row.reads_as or visitor) == [], attempt
            if response.status_code != 405:
                offered.add(method)
                assert is_refusal(response) == (visitor not in allowed), attempt
    assert offered


@pytest.mark.parametrize("staged", [bare], indirect=True)
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.prefix)
def test_addresses_under_a_rule(visit, rule):
    named = {row.name for row in ROWS}
    routes = [route for route, name in addresses() if route.startswith(rule.prefix) and name not in named]
    assert routes
    for route in routes:
        url = "/" + example_of(route)
        for visitor in ("stranger", "cora" if rule.is_closed else "lou"):
            response = visit(visitor, "GET", url)
            assert leaked(response, "lou") == [], url
            assert is_refusal(response) or not rule.is_closed or url.endswith(("/login/", "/logout/")), url


def example_of(route):
    template, names = normalize(re.sub(r"(?<!\?P)<(?:\w+:)?\w+>", "1", route))[0]
    return template % dict.fromkeys(names, "1")
