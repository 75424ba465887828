"""Layers as folders in the cache, for the sandbox to stack."""

import os
from collections.abc import Iterable
from pathlib import Path
lazy import shutil

from wheel_replay.artifacts import Entry, Layer
from wheel_replay.engines.trees import tree_of
from wheel_replay.progress import Progress
from wheel_replay.sources.cache import Cache, key_of


class LayerStore:
    def __init__(self, cache: Cache, progress: Progress) -> None:
        self._cache = cache
        self._progress = progress
        self._sound: set[str] = set()
        self.folder = cache.area("layers")
        self.folder.chmod(0o755)  # the sandbox of a real root runs as nobody

    def store(self, layers: Iterable[Layer]) -> None:
        for layer in layers:
            if (self.folder / layer.key).is_dir():
                os.utime(self.folder / layer.key)  # `cache prune` goes by last use
                continue
            with self._cache.lock(layer.key):
                if not (self.folder / layer.key).is_dir():
                    self._unpack(layer)

    def repair(self, layers: Iterable[Layer]) -> bool:
        found = False
        for layer in filter(self._is_damaged, layers):
            found = True
            with self._cache.lock(layer.key):
                if self._is_damaged(layer):
                    self._unpack(layer)
        return found

    def _is_damaged(self, layer: Layer) -> bool:
        tree = self.folder / layer.key
        if layer.key in self._sound or not tree.is_dir():
            return False
        if self._cache.recall(_listing_key(layer)) != _listing(tree):
            return True
        self._sound.add(layer.key)
        return False

    def _unpack(self, layer: Layer) -> None:
        self._progress(f"preparing {layer.label}")
        # Under the layer's lock, so a fixed name is safe, and what a killed process left is cleared away.
        partial, discarded = (self._cache.area("partial") / f"{layer.key}.{end}" for end in ("new", "old"))
        tree = self.folder / layer.key
        try:
            shutil.rmtree(partial, ignore_errors=True)
            _write_tree(partial, layer.entries())
            self._cache.note(_listing_key(layer), _listing(partial))
            if tree.exists():
                tree.rename(discarded)
            partial.rename(tree)
            self._sound.add(layer.key)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
            shutil.rmtree(discarded, ignore_errors=True)


def _listing_key(layer: Layer) -> str:
    return key_of("listing", layer.key)


def _listing(tree: Path) -> str:
    """A digest of each file's name, size, mode and time."""
    files = []
    pending = [""]
    while pending:
        folder = pending.pop()
        with os.scandir(f"{tree}/{folder}") as children:
            for child in children:
                if child.is_dir(follow_symlinks=False):
                    pending.append(f"{folder}{child.name}/")
                elif child.is_symlink():
                    files.append(f"{folder}{child.name}")
                else:
                    status = child.stat()
                    files.append(f"{folder}{child.name} {status.st_size} {status.st_mode} {int(status.st_mtime)}")
    return key_of(sorted(files))


def _write_tree(top: Path, entries: Iterable[Entry]) -> None:
    top.mkdir()
    top.chmod(0o755)
    for entry in tree_of(entries):
        target = top / entry.path
        if entry.kind == "dir":
            target.mkdir()
            target.chmod(entry.mode)
        elif entry.kind == "file":
            target.write_bytes(entry.data)
            target.chmod(entry.mode)
            os.utime(target, (entry.mtime, entry.mtime))
        else:
            target.unlink(missing_ok=True)
            target.symlink_to(os.fsdecode(entry.data))
