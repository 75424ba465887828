import os

from hypothesis import settings

os.environ["WHEEL_REPLAY_SOURCES"] = "configured"

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")
