"""Listens and raises the alarm: check-ins, alerts and their escalation."""
