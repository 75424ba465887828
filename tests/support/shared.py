"""Logs from outside the project, read in place from ../shared."""

from pathlib import Path

import pytest

LOGS = Path(__file__).parents[3] / "shared" / "logs"
needs_shared = pytest.mark.skipif(not LOGS.is_dir(), reason="the outside logs in ../shared are absent")


def shared_log(pattern):
    """The one log that matches, such as "recorded/tomli-*.log"."""
    if not LOGS.is_dir():
        pytest.skip("the outside logs in ../shared are absent")
    (path,) = LOGS.glob(pattern)
    return path
