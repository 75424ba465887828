"""Lays the files of packages out as one tree with a merged /usr, as dpkg would."""

import posixpath
from collections.abc import Iterable, Iterator

from wheel_replay.artifacts import Entry
from wheel_replay.sources.debian.alternatives import alternatives

_MERGED = ("bin", "sbin", "lib", "lib64")
_DROPPED = (
    *(f"usr/share/{name}/" for name in ("doc", "doc-base", "gtk-doc/html", "info", "lintian", "locale", "man")),
    *(f"{name}/" for name in ("dev", "proc", "sys", "tmp", "var/tmp")),  # the engine's
)
_MAX_LINK_DEPTH = 40


def merged_usr() -> Iterator[Entry]:
    """Every layer starts with these, so that none can hide another's."""
    for name in _MERGED:
        yield Entry(f"usr/{name}", "dir", mode=0o755)
        yield Entry(name, "symlink", f"usr/{name}".encode(), 0o777)


def lay_out(packaged: Iterable[Entry]) -> Iterator[Entry]:
    """Each entry below its real parent, then the links that maintainer scripts would have made."""
    tree = _Tree()
    yield from filter(None, map(tree.place, packaged))
    links = [Entry(link, "symlink", f"/{target}".encode(), 0o777) for link, target in alternatives(tree.paths).items()]
    yield from filter(None, map(tree.place, links))


class _Tree:
    def __init__(self) -> None:
        self.paths: set[str] = set()  # of files and links
        self._links = {name: f"usr/{name}" for name in _MERGED}  # each to its target, from the top
        self._folders = {"", "usr", *self._links.values()}

    def place(self, entry: Entry) -> Entry | None:
        """Like dpkg, never puts a folder in place of a link, or anything else in place of a folder."""
        path = self._below_real_parent(entry.path)
        if path is None or f"{path}/".startswith(_DROPPED):
            return None
        if entry.kind == "dir":
            if path in self._links:
                return None
            self._folders.add(path)
            return entry._replace(path=path)
        if path in self._folders or path in _MERGED:
            return None
        placed = self._link(entry, path) if entry.kind == "symlink" else self._file(entry, path)
        if placed:
            self.paths.add(path)
            self._folders.add(posixpath.dirname(path))
        return placed

    def _file(self, entry: Entry, path: str) -> Entry:
        self._links.pop(path, None)
        return entry._replace(path=path)

    def _link(self, entry: Entry, path: str) -> Entry | None:
        """The link, made relative: it then also works where a layer is used from a folder of the host."""
        text = entry.data.decode()
        meant = posixpath.normpath(posixpath.join("/", posixpath.dirname(entry.path), text)).lstrip("/")
        target = self._below_real_parent(meant)
        if target is None or target == path:  # bin/x and usr/bin/x were two files before the merge
            return None
        self._links[path] = target
        if text.startswith("/") or (path != entry.path and ".." in text):
            text = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{path}"))
        return entry._replace(path=path, data=text.encode())

    def _below_real_parent(self, path: str, depth: int = 0) -> str | None:
        """None where the links above it go round in a circle."""
        parent, name = posixpath.split(path)
        while parent not in self._folders:
            real = self._below_real_parent(parent, depth) if depth < _MAX_LINK_DEPTH else None
            if real is None:
                return None
            if real not in self._links:
                return posixpath.join(real, name)
            parent, depth = self._links[real], depth + 1
        return posixpath.join(parent, name)
