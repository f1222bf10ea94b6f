"""The review loop: finds where the assistant fell short, and proposes a lesson for each."""
