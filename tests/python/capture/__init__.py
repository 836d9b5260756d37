"""A package, so that this name does not resolve to benchmarks/capture.py."""
