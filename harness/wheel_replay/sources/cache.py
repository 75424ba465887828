"""The cache folder. Every entry appears by one atomic rename, so any number of processes can share it."""

import hashlib
import json
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from wheel_replay.errors import IntegrityError


def key_of(*parts: object) -> str:
    """A short name for whatever follows from `parts`, which are JSON data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:20]


class Cache:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()

    def area(self, name: str) -> Path:
        path = self.folder / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    @contextmanager
    def lock(self, key: str) -> Iterator[None]:
        """Keeps other processes from doing the same slow work. The system releases it when its holder dies."""
        from filelock import FileLock

        with FileLock(self.area("locks") / key):
            yield

    @contextmanager
    def writing(self, target: Path) -> Iterator[Path]:
        """Yields a path to fill, which becomes `target` only if the block ends well."""
        partial = self.area("partial") / os.urandom(8).hex()
        try:
            yield partial
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)

    def blob(self, sha256: str) -> Path | None:
        """The stored file with this hash. A damaged one is dropped, to be fetched again."""
        path = self.area("blobs") / sha256
        with suppress(FileNotFoundError):
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() == sha256:
                    return path
            path.unlink()
        return None

    def add_blob(self, chunks: Iterable[bytes], sha256: str, name: str) -> Path:
        target, digest = self.area("blobs") / sha256, hashlib.sha256()
        with self.writing(target) as partial:
            with partial.open("wb") as file:
                for chunk in chunks:
                    digest.update(chunk)
                    file.write(chunk)
            if digest.hexdigest() != sha256:
                raise IntegrityError(f"{name} has sha256 {digest.hexdigest()}, not {sha256}")
        return target

    def recall(self, key: str, max_age: float | None = None) -> Any:
        """The JSON data noted under `key`, or None if it is absent, damaged or older than `max_age` seconds."""
        path = self.folder / "notes" / key
        try:
            if max_age is not None and time.time() - path.stat().st_mtime > max_age:
                return None
            digest, _, text = path.read_bytes().partition(b"\n")
        except FileNotFoundError:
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
