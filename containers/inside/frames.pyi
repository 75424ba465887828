# The host's own module takes this place in the container.
from wheel_replay.engines.frames import *  # noqa: F403
