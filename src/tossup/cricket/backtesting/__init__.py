"""Any model on the same later matches, with intervals, leak checks and benchmarks."""
