"""The REST API: one more door, which reads through a `View` and writes through the gate."""
