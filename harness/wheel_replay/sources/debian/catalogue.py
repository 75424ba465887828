"""Answers questions on a suite from its indexes. This is the slow side: `Debian` notes the answers."""

import posixpath
from collections.abc import Sequence
from pathlib import Path
from threading import Lock

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import IntegrityError, NotFoundError
from wheel_replay.sources.debian import contents
from wheel_replay.sources.debian.closure import Closure
from wheel_replay.sources.debian.packages import PackageIndex, Relation
from wheel_replay.sources.debian.release import Release, Suite
from wheel_replay.sources.debian.unpack import DECOMPRESSORS


class Catalogue:
    def __init__(self, suite: Suite, release_key: str) -> None:
        self._suite, self._release_key = suite, release_key
        self._lock = Lock()
        self._index: PackageIndex | None = None

    def release(self) -> Release:
        """Noted, so that layers which are resolved on different days still fit together."""
        return Release(*self._suite.sources.cache.remember(self._release_key, self._suite.fetch_release))

    def resolve(self, names: Sequence[str], present: Sequence[Artifact], dependencies: bool) -> list[Artifact]:
        recipe, index = self._suite.recipe, self._packages()
        if (full := set(recipe.groups["full"])) <= set(names):  # the list is for all suites, and some lack a few
            names = [name for name in names if name not in full or index.candidates(Relation(name))]
        closure = Closure(index, str(self._suite), {deb.name: deb.version for deb in present}, recipe.skip)
        closure.add(names)
        if dependencies:
            closure.add_dependencies()
        return [
            Artifact("deb", recipe.distribution, chosen.name, chosen.version, chosen.path, chosen.sha256, chosen.size)
            for chosen in closure.packages()
        ]

    def owners(self, patterns: Sequence[str]) -> list[str]:
        names = [f"Contents-{self._suite.arch}", "Contents-all"]
        by_component = [f"{component}/{name}" for component in self._suite.recipe.components for name in names]
        # Older archives have one index for all components, at the top.
        if not (indexes := self._indexes(by_component, (".gz",)) or self._indexes(names, (".gz",))):
            raise NotFoundError(f"The Release of {self._suite} vouches for no Contents index")
        return contents.owners(list(indexes.values()), patterns)

    def existing(self, names: Sequence[str]) -> list[str]:
        index = self._packages()
        return [name for name in names if index.candidates(Relation(name))]

    def _packages(self) -> PackageIndex:
        with self._lock:
            if self._index is None:
                stems = [f"{part}/binary-{self._suite.arch}/Packages" for part in self._suite.recipe.components]
                files = self._indexes(stems).items()
                texts = (DECOMPRESSORS[posixpath.splitext(path)[1]](file.read_bytes()) for path, file in files)
                self._index = PackageIndex(b"\n\n".join(texts))
            return self._index

    def _indexes(self, stems: Sequence[str], endings: Sequence[str] = tuple(DECOMPRESSORS)) -> dict[str, Path]:
        def fetch(release: Release) -> dict[str, Path]:
            paths = filter(None, (release.find(stem, endings) for stem in stems))
            return {path: self._suite.fetch_index(release, path) for path in paths}

        noted = self.release()
        try:
            return fetch(noted)
        except NotFoundError, IntegrityError:
            if (fresh := self._suite.fetch_release()) == noted:
                raise
        self._suite.sources.cache.note(self._release_key, fresh)  # the archive has moved on
        return fetch(fresh)
