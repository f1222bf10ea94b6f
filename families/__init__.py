"""Remembers: people, access, the schedule, medicines, messages and the audit log."""
