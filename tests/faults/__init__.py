"""The fault run: real processes under load while everything around them breaks. Run `python -m tests.faults`."""
