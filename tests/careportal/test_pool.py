import os

import psycopg
import pytest
from django.db.utils import ConnectionHandler

from careportal.settings import environment
from tests.support.processes import fresh_database

pytestmark = pytest.mark.on_postgresql


@pytest.fixture
def connection(monkeypatch, tmp_path, django_db_blocker):
    """With a pool and a database of its own."""
    if not (server := os.environ.get("TEST_DATABASE_URL")):
        pytest.skip("needs TEST_DATABASE_URL")
    with fresh_database(server) as address, django_db_blocker.unblock():
        monkeypatch.setenv("DATABASE_URL", address)
        connection = ConnectionHandler({"default": {}, "apart": environment.database(tmp_path)})["apart"]
        yield connection
        connection.close()
        connection.close_pool()


def test_the_first_query_succeeds_after_a_full_pool_was_dropped(connection):
    pool = connection.pool
    pool.open()
    for each in [pool.getconn() for _ in range(8)]:
        pool.putconn(each)
    with psycopg.connect(os.environ["DATABASE_URL"]) as other:
        other.execute(
            "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
            "WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )
    assert connection.cursor().execute("SELECT 1").fetchone() == (1,)


def test_an_abandoned_transaction_does_not_keep_its_locks_for_good(connection):
    assert connection.cursor().execute("SHOW idle_in_transaction_session_timeout").fetchone() == ("1min",)
