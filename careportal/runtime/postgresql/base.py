"""PostgreSQL, with a pool that is usable at once after the server has dropped its connections.

The pool's own health check sleeps after each dead connection, twice as long each time, so five of them time it out.
"""

from typing import Any

from django.db.backends.postgresql import base
from psycopg import OperationalError
from psycopg_pool import ConnectionPool


class DatabaseWrapper(base.DatabaseWrapper):
    pool: ConnectionPool | None

    def get_new_connection(self, conn_params: Any) -> Any:
        if pool := self.pool:
            for _ in range(pool.max_size):
                connection = super().get_new_connection(conn_params)
                try:
                    pool.check_connection(connection)
                except OperationalError:
                    pool.putconn(connection)  # It is thrown away, and another is opened.
                else:
                    return connection
        return super().get_new_connection(conn_params)
