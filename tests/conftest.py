import os
import signal

import pytest
from hypothesis import settings

from support.sdists import record
from wheel_replay import load_settings

os.environ["WHEEL_REPLAY_SOURCES"] = "configured"

# A run started in the background inherits these as ignored, and would hand that on to the commands that it signals.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP"):
    signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def demo_log(tmp_path_factory):
    """The log of a real build that needs no tool but pip, with its sdist beside it."""
    return record(tmp_path_factory.mktemp("demo"), load_settings(engine="sandbox"))
