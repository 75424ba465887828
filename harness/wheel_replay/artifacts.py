"""The files that a replay is made from, and the layers that a container is made of."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple


class Artifact(NamedTuple):
    """A file pinned by its hash. It names no host, so that a lock works behind any mirror."""

    kind: Literal["deb", "index", "conda", "crate", "toolchain"]
    source: str  # "debian", "raspbian", "index", "piwheels", "conda-forge", ...
    name: str
    version: str
    path: str  # below the source's address; for an index, the file name
    sha256: str
    size: int | None = None


class Entry(NamedTuple):
    """One file of a layer. Parent folders are implied, and no parent is a symbolic link."""

    path: str  # relative and normalised: "usr/bin/python3"
    kind: Literal["file", "dir", "symlink"]
    data: bytes = b""  # a file's contents, or a link's target
    mode: int = 0o644
    mtime: int = 0


class Layer(NamedTuple):
    """A read-only slice of a container's file system. Engines store it by key, and only then ask for its entries."""

    key: str  # from `cache.key_of`; changes whenever the entries would
    label: str
    entries: Callable[[], Iterator[Entry]]  # a later entry replaces an earlier one of the same path
    debs: tuple[Artifact, ...] = ()  # set where its files are those of these packages, whole
    only_for_speed: bool = False
