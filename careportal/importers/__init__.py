"""Brings in the lists that a family already has. A reader says what a file holds, and a plan what of it is new."""
