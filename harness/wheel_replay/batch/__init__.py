"""Verifies many builds: one job each, run in this process, in worker processes or on a cluster."""
