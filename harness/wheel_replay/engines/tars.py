"""Trees as tar streams. Nothing is unpacked on the client, whose disk may fold case or lack links."""

import tarfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from wheel_replay.artifacts import Entry
from wheel_replay.engines.trees import tree_of
from wheel_replay.sources.cache import Cache, file_chunks

END = bytes(2 * tarfile.BLOCKSIZE)
_TYPES = {"file": tarfile.REGTYPE, "dir": tarfile.DIRTYPE, "symlink": tarfile.SYMTYPE}


def member(entry: Entry) -> bytes:
    contents = entry.data if entry.kind == "file" else b""
    return _header(entry, len(contents)) + contents + _padding(len(contents))


def file_member(name: str, file: Path) -> Iterator[bytes]:
    size = file.stat().st_size
    yield _header(Entry(name, "file"), size)
    yield from file_chunks(file)
    yield _padding(size)


def tar_of(entries: Iterable[Entry], cache: Cache, open_to_all: Collection[str] = ("tmp",)) -> Iterator[bytes]:
    """Docker refuses a tar that has a path twice, so the members wait on disk until the last of each is known.

    Any user may write to the folders `open_to_all`. A tmpfs gets the mode of the folder that it covers.
    """
    places: dict[str, tuple[int, int]] = {}
    with cache.scratch() as folder, (folder / "members").open("w+b") as waiting:
        for entry in tree_of(entries):
            start = waiting.tell()
            mode = 0o1777 if entry.path in open_to_all else entry.mode
            places[entry.path] = start, waiting.write(member(entry._replace(mode=mode)))
        for start, size in places.values():
            waiting.seek(start)
            yield waiting.read(size)
    yield END


def _header(entry: Entry, size: int) -> bytes:
    info = tarfile.TarInfo(entry.path)
    info.type, info.mode, info.mtime, info.size = _TYPES[entry.kind], entry.mode, entry.mtime, size
    if entry.kind == "symlink":
        info.linkname = entry.data.decode(errors="surrogateescape")
    return info.tobuf(tarfile.GNU_FORMAT, "utf-8")


def _padding(size: int) -> bytes:
    return bytes(-size % tarfile.BLOCKSIZE)
