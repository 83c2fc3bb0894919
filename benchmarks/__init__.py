"""Benchmarks. Each reports ratios within one run: `python -m benchmarks.<name>`."""
