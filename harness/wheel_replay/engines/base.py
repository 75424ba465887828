"""What an engine is: something that starts a command on a stack of layers and connects us to its stdin and stdout.

Files, the index, the log and a terminal all travel over that one channel, so an engine mounts nothing of the host.
"""

from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from wheel_replay.artifacts import Layer
from wheel_replay.settings import MIB, Settings
from wheel_replay.sources.cache import key_of

BUILDER_ID = 1000
USED_DOCKER = key_of("used docker")  # the note by which `cache` knows that there are images to look for
HOST_NAME = "builder"
SHARED_MEMORY = 64 * MIB


class Container(NamedTuple):
    """A read-only root with a private /tmp, /dev and /proc, no network but loopback, and no capabilities."""

    layers: tuple[Layer, ...]  # lowest first
    command: tuple[str, ...]
    environment: Mapping[str, str]
    user_id: int = BUILDER_ID


class Channel(Protocol):
    def read(self, size: int) -> bytes:
        """Exactly `size` bytes of the command's stdout, or fewer at its end."""

    def write(self, data: bytes) -> None:
        """Sends all of `data` to the command's stdin. Raises OSError once it has ended."""

    def stop(self) -> None:
        """Kills all that runs in the container. Any thread may call it, at any time."""

    def exceeded(self) -> str | None:
        """The limit on memory or processes that the container has hit, in words. Polled while it runs, and after."""

    def errors(self) -> str:
        """The end of what the engine and the command wrote to stderr, once it has ended."""


class Engine(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def architecture(self) -> str:
        """Debian's name for what runs here without emulation: "amd64", "arm64" or "armhf"."""

    @property
    def caveats(self) -> tuple[str, ...]:
        """Which limits it cannot keep, or not exactly."""

    def repair(self, layers: Iterable[Layer]) -> bool:
        """Stores each damaged layer again, and says whether there was one. It costs a walk of the files."""

    def launch(self, container: Container, settings: Settings) -> AbstractContextManager[Channel]:
        """Stores the layers that it lacks and starts the container. Nothing is left running after the block."""
