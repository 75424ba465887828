"""Replay a pip build log in an ARMv7 container and compare the result."""
