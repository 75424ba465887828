"""Stops the clock that a build's processes see, with libfaketime."""

from collections.abc import Iterator

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.replay.root import Root


def clock_environment(clock: str | None) -> dict[str, str]:
    if clock is None:
        return {}
    return {
        "LD_PRELOAD": "/usr/$LIB/faketime/libfaketime.so.1",  # each architecture's loader finds its own
        "FAKETIME": clock.replace("T", " "),
        "DONT_FAKE_MONOTONIC": "1",
        "NO_FAKE_STAT": "1",
    }


def clock_layer(root: Root, arch: str) -> Layer:
    debs = root.debs("clock", ["libfaketime"], arch=arch, dependencies=False)
    library = root.layer("libfaketime", debs, variant="unshared")

    def entries() -> Iterator[Entry]:
        # Its processes share a semaphore, on which 32-bit and 64-bit ones deadlock, and not every version has a switch
        # for that. Given a name that cannot be opened, it goes without.
        for entry in library.entries():
            yield entry._replace(data=entry.data.replace(b"/faketime_sem_", b"/faketime/sem_"))

    return library._replace(entries=entries, debs=())
