"""Times tossup beside its peers and writes docs/speed.md: `python run.py benchmarks --help`."""
