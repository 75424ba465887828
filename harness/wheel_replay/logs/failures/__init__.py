"""Why a build failed, and what to do about it."""

from wheel_replay.logs.failures.cause import find_failure

__all__ = ["find_failure"]
