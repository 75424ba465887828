"""Runs plans, searches for the one that reaches the logged hash, and concludes."""
