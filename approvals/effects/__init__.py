"""The outbox: everything that leaves is a row, advanced under a lease through an adapter."""
