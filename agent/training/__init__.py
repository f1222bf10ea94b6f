"""Builds and measures the local model. Measuring needs none of the `train` dependency group."""
