"""The cache folder. Every entry appears by one atomic rename, so any number of processes can share it."""

import errno
import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
lazy import shutil

lazy from filelock import FileLock

from wheel_replay.errors import InputError, IntegrityError, ShortfallError

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_CLOSED = (errno.EROFS, errno.EACCES)


def key_of(*parts: object) -> str:
    """A short name for whatever follows from `parts`, which are JSON data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


def file_chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            yield chunk


def is_sha256(text: str) -> bool:
    return len(text) == 64 and not text.strip("0123456789abcdef")


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def area(self, name: str) -> Path:
        path = self.folder / name
        try:
            path.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise self._unusable(error) from None
        return path

    def _unusable(self, error: OSError) -> ShortfallError:
        remedy = "Set WHEEL_REPLAY_CACHE to another folder"
        remedy += ", or make room: `wheel-replay cache prune`." if error.errno in _FULL else "."
        return ShortfallError(f"Cannot write to the cache in {self.folder}: {error.strerror}", remedy)

    @contextmanager
    def storing(self) -> Iterator[None]:
        """Turns a full disk, or a cache that is not ours to write, into a ShortfallError."""
        try:
            yield
        except OSError as error:
            if error.errno in _FULL or (error.errno in _CLOSED and str(error.filename).startswith(str(self.folder))):
                raise self._unusable(error) from None
            raise

    @contextmanager
    def lock(self, key: str) -> Iterator[None]:
        """Keeps other processes from doing the same slow work. The system releases it when its holder dies."""
        with self.storing(), FileLock(self.area("locks") / key):
            yield

    def partial_path(self) -> Path:
        """An unused path. If a kill leaves something there, `cache prune` finds it."""
        return self.area("partial") / os.urandom(8).hex()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder, for the length of the block."""
        folder = self.partial_path()
        try:
            with self.storing():
                folder.mkdir()
                yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    @contextmanager
    def _partial(self) -> Iterator[Path]:
        partial = self.partial_path()
        try:
            with self.storing():
                yield partial
        finally:
            partial.unlink(missing_ok=True)

    @contextmanager
    def writing(self, target: Path) -> Iterator[Path]:
        """Yields a path to fill, which becomes `target` only if the block ends well."""
        with self._partial() as partial:
            yield partial
            partial.replace(target)

    def blob(self, sha256: str) -> Path | None:
        """The stored file with this hash. A damaged one is dropped, to be fetched again."""
        if not is_sha256(sha256):  # it comes from a lock file or a page, and is about to name a file
            raise InputError(f"{sha256[:80]!r} is not a sha256")
        path = self.area("blobs") / sha256
        with suppress(FileNotFoundError):
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                    return path
            path.unlink()
        return None

    def add_blob(self, chunks: Iterable[bytes], sha256: str | None, name: str) -> Path:
        """Stores a file under its sha256, which must be the given one if one is given."""
        digest = hashlib.sha256()
        with self._partial() as partial:
            with partial.open("wb") as file:
                for chunk in chunks:
                    digest.update(chunk)
                    file.write(chunk)
            if sha256 is not None and digest.hexdigest() != sha256:
                raise IntegrityError(f"{name} has sha256 {digest.hexdigest()}, not {sha256}")
            return partial.replace(self.area("blobs") / digest.hexdigest())

    def recall(self, key: str, max_age: float | None = None) -> Any:
        """The JSON data noted under `key`, or None if it is absent, damaged or older than `max_age` seconds."""
        path = self.folder / "notes" / key
        try:
            if max_age is not None and time.time() - path.stat().st_mtime > max_age:
                return None
            digest, _, text = path.read_bytes().partition(b"\n")
        except OSError:
            return None
        return json.loads(text) if hashlib.sha256(text).hexdigest().encode() == digest else None

    def note(self, key: str, data: object) -> None:
        text = json.dumps(data).encode()
        with self.writing(self.area("notes") / key) as partial:
            partial.write_bytes(hashlib.sha256(text).hexdigest().encode() + b"\n" + text)

    def remember(self, key: str, work: Callable[[], Any], max_age: float | None = None) -> Any:
        """The noted result of `work`, which one process does while the others wait."""
        if (data := self.recall(key, max_age)) is None:
            with self.lock(key):
                if (data := self.recall(key, max_age)) is None:
                    self.note(key, data := work())
        return data
