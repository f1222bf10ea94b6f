import socket
from unittest.mock import Mock

import pytest
from kombu.exceptions import OperationalError

from careportal.runtime.queue import app


def test_the_wait_to_reconnect_does_not_grow_with_the_outage(monkeypatch):
    monkeypatch.setattr("kombu.utils.functional.sleep", Mock())
    on_error = Mock()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        connection = app.connection_for_read(f"redis://127.0.0.1:{closed.getsockname()[1]}", transport="redis")
        with connection, pytest.raises(OperationalError):
            connection.ensure_connection(on_error, 4)
    assert [call.args[1] for call in on_error.call_args_list] == [1, 1, 1, 1]
