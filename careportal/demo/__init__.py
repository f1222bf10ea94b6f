"""A fictional family and a sandbox phone. Only the demo settings lead here."""
