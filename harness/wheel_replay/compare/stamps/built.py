"""What goes into a search for the logged hash, and what comes out."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from wheel_replay.spec import BuildSpec

Effort = Literal["quick", "full"]


class Built(NamedTuple):
    """A replay's wheel, built with TZ=UTC and umask 022."""

    wheel: bytes
    spec: BuildSpec  # the replay's own log
    # By member name, the mtime of the file that setuptools zipped; empty for other backends. distutils' copies cut
    # it to whole seconds: the mtime of the file that was copied, where that is known, makes the search shorter.
    mtimes: Mapping[str, float]
    started: float
    finished: float
    stopped_at: float | None = None  # what the build's processes took for the time; files keep the real one


class Restored(NamedTuple):
    wheel: bytes  # has the logged size and sha256
    restored: tuple[str, ...]  # what was put back, in plain words; empty if the wheel matched as it was built
