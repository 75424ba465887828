"""The tree that a layer's entries make. Every engine stores this, so that a build sees the same files in each."""

from collections.abc import Iterable, Iterator

from wheel_replay.artifacts import Entry
from wheel_replay.errors import IntegrityError

_FOLDER_TIME = 1_700_000_000  # some pips zip their own folders, and a zip cannot hold a time before 1980


def tree_of(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Each folder once and before its contents, with plain modes. A file or link replaces an earlier file."""
    folders = {""}
    links: dict[str, Entry] = {}

    def new_folders(path: str) -> Iterator[Entry]:
        if path not in folders:
            yield from new_folders(path.rpartition("/")[0])
            folders.add(path)
            yield Entry(path, "dir", mode=0o755, mtime=_FOLDER_TIME)

    for entry in entries:
        if {"", ".", ".."} & set(entry.path.split("/")):
            raise IntegrityError(f"a package holds the unsafe path {entry.path!r}")
        yield from new_folders(entry.path if entry.kind == "dir" else entry.path.rpartition("/")[0])
        links.pop(entry.path, None)
        if entry.kind == "symlink":
            links[entry.path] = entry
        elif entry.kind == "file":
            yield entry._replace(mode=0o755 if entry.mode & 0o100 else 0o644)
    # Links come last, so that nothing is ever written through one.
    yield from (link for path, link in links.items() if path not in folders)
