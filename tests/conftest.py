import os

import pytest
from hypothesis import settings

from support.sdists import record
from wheel_replay import load_settings

os.environ["WHEEL_REPLAY_SOURCES"] = "configured"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def demo_log(tmp_path_factory):
    """The log of a real build that needs no tool but pip, with its sdist beside it."""
    return record(tmp_path_factory.mktemp("demo"), load_settings(engine="sandbox"))
