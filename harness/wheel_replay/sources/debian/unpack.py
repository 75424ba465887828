"""Reads the files out of .deb packages, in memory."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import tarfile
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from compression import zstd
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from debian.arfile import ArError, ArFile

from wheel_replay.artifacts import Entry
from wheel_replay.errors import IntegrityError

_READ_AHEAD = 24 << 20  # bytes of packages that are unpacked before they are asked for; they grow about fivefold

DECOMPRESSORS: dict[str, Callable[[bytes], bytes]] = {
    ".xz": lzma.decompress,
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".zst": zstd.decompress,
    "": bytes,
}


def unpack_all(debs: Sequence[Path]) -> Iterator[Entry]:
    """The entries of each package in turn. Decompression releases the GIL, so threads work ahead."""
    ahead: deque[tuple[int, Future[list[Entry]]]] = deque()
    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        for deb in debs:
            size = deb.stat().st_size
            while ahead and size + sum(waiting for waiting, _ in ahead) > _READ_AHEAD:
                yield from ahead.popleft()[1].result()
            ahead.append((size, pool.submit(_unpack, deb)))
        while ahead:
            yield from ahead.popleft()[1].result()


def stamp_of(deb: Path) -> int:
    with deb.open("rb") as file:
        return int(next(iter(ArFile(fileobj=file))).mtime)


def _unpack(deb: Path) -> list[Entry]:
    try:
        with deb.open("rb") as file:
            (member,) = (member for member in ArFile(fileobj=file) if member.name.startswith("data.tar"))
            data = DECOMPRESSORS[member.name.removeprefix("data.tar")](member.read())
        return _entries(data)
    except (ArError, tarfile.TarError, lzma.LZMAError, zstd.ZstdError, OSError, KeyError, ValueError) as error:
        raise IntegrityError(f"{deb} is no Debian package that can be read: {error}") from error


def _entries(data: bytes) -> list[Entry]:
    entries: dict[str, Entry] = {}
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:", encoding="utf-8") as tar:
        for member in tar:
            path, mode, mtime = _inside(member.name), member.mode & 0o777, int(member.mtime)
            if member.isreg():
                contents = data[member.offset_data : member.offset_data + member.size]
                entries[path] = Entry(path, "file", contents, mode, mtime)
            elif member.islnk():
                entries[path] = entries[_inside(member.linkname)]._replace(path=path)
            elif member.issym():
                entries[path] = Entry(path, "symlink", member.linkname.encode(), 0o777, mtime)
            elif member.isdir() and path:
                entries[path] = Entry(path, "dir", b"", 0o755, mtime)
    return list(entries.values())


def _inside(name: str) -> str:
    return posixpath.normpath("/" + name).lstrip("/")
