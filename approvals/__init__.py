"""Authorizes, acts and verifies: the gate, approvals and effects."""
