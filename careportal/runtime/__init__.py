"""How the portal runs: the server, the queue and its threads, and the embedded stand-ins for Redis and PostgreSQL."""
