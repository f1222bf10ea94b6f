"""Alerts that someone owns: raising them, the ladder, the notifiers and the digest."""
