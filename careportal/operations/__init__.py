"""Keeping the service running: its vital signs, the doctor, and moving between modes."""
