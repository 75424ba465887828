"""Scenarios: a log, the verdict that it must get, and what is pinned to get it."""
