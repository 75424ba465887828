"""Debian and Raspbian packages, on any host and with no apt: which ones a root needs, and their files as a Layer."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import Path

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.errors import IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.debian.archives import MIRROR, Archives
from wheel_replay.sources.debian.recipes import Recipe, load_recipes, relatives, suite_of_compiler
lazy from wheel_replay.sources import Sources
lazy from wheel_replay.sources.debian.catalogue import Catalogue
lazy from wheel_replay.sources.debian.release import Suite
lazy from wheel_replay.sources.debian.tree import lay_out, merged_usr
lazy from wheel_replay.sources.debian.unpack import stamp_of, unpack_all

__all__ = ["Debian", "Recipe", "load_recipes"]

_REVISION = 2  # raise it when the same question would get another answer, or the same packages another layer
_ABSENT_FOR = 3600.0  # seconds for which we believe that no source has a suite
_SILENT_FOR = 600.0  # and that a known source does not answer


class Debian:
    suite_of_compiler = staticmethod(suite_of_compiler)

    def __init__(self, sources: Sources) -> None:
        self._sources, self._cache = sources, sources.cache
        self._archives = Archives(sources)
        self._catalogues: dict[str, Catalogue] = {}
        self.resolved: dict[str, Recipe] = {}  # the recipes that this client has chosen packages from

    def available(self, recipe: Recipe, day: date | None = None) -> bool:
        """Whether a source that we may ask has this recipe's suite. A wrong signature raises IntegrityError."""
        key = self._key(recipe, "release", "armhf", day)
        absent, silent = key_of(key, "absent"), key_of(key, "silent")
        if self._cache.recall(key):
            return True
        if self._sources.settings.offline:
            return False
        if self._cache.recall(absent, _ABSENT_FOR) or self._cache.recall(silent, _SILENT_FOR):
            return False
        try:
            self._catalogue(recipe, "armhf", day).release()
        except NotFoundError:
            self._cache.note(absent, True)
            return False
        except UnavailableError:
            # Behind a firewall, each run would wait for the known sources. The user's own get a new try each time.
            asked = [str(recipe.dated_source)] if day else recipe.sources
            if not any(source == MIRROR or self._archives.is_users_choice(source) for source in asked):
                self._cache.note(silent, True)
            return False
        return True

    def resolve(
        self,
        recipe: Recipe,
        packages: Sequence[str],
        *,
        arch: str = "armhf",
        present: Sequence[Artifact] = (),
        dependencies: bool = True,
        date: date | None = None,
    ) -> tuple[Artifact, ...]:
        """These packages and all that they need, less what is `present`; from the dated archive if given a `date`."""
        self.resolved[recipe.name] = recipe
        hashes = sorted(deb.sha256 for deb in present)
        key = self._key(recipe, "resolve", arch, date, sorted(packages), hashes, dependencies, recipe.skip)
        rows = self._cache.remember(
            key, lambda: self._catalogue(recipe, arch, date).resolve(sorted(packages), present, dependencies)
        )
        return tuple(Artifact(*row) for row in rows)

    def owners(self, recipe: Recipe, patterns: Sequence[str]) -> list[str]:
        """The packages with a path ("usr/include/zlib.h") that fully matches the first pattern that any does."""
        key = self._key(recipe, "owners", "armhf", None, list(patterns))
        return list(self._cache.remember(key, lambda: self._owners(recipe, patterns)))

    def forget(self, recipe: Recipe) -> None:
        """Drops all that is noted on this recipe, so that the next question goes to its source."""
        self._cache.note(key_of("debian generation", recipe.name, self._trust(recipe)), os.urandom(8).hex())

    def made_on(self, deb: Artifact, vendor: Path | None = None) -> date:
        """The day of the package's newest changelog entry, which dpkg stamps on it. It was in no archive before."""

        def read() -> int:
            return stamp_of(self._sources.fetch(deb, vendor))

        return datetime.fromtimestamp(self._cache.remember(key_of("deb stamp", deb.sha256), read), UTC).date()

    def layer(
        self,
        label: str,
        debs: Sequence[Artifact],
        *,
        vendor: Path | None = None,
        keep: Callable[[str], bool] | None = None,
        variant: str = "",
    ) -> Layer:
        """The files of these packages. `keep` picks paths ("usr/bin/gcc"), and `variant` stands for it in the key."""
        ordered = sorted(set(debs), key=lambda deb: (deb.name, deb.sha256))

        def entries() -> Iterator[Entry]:
            files = self._sources.fetch_all(ordered, vendor)
            self._sources.progress(f"Unpacking {label}")
            yield from merged_usr()
            yield from (entry for entry in lay_out(unpack_all(files)) if keep is None or keep(entry.path))

        key = key_of("debian layer", _REVISION, [deb.sha256 for deb in ordered], variant)
        return Layer(key, label, entries, debs=() if keep else tuple(ordered))

    def urls(self, artifact: Artifact) -> Iterator[str]:
        return self._archives.urls(artifact)

    def _owners(self, recipe: Recipe, patterns: Sequence[str]) -> list[str]:
        """Mirrors leave Contents out, or keep a stale one. It only suggests names, so a close relative's will do."""
        try:
            return self._catalogue(recipe).owners(patterns)
        except (NotFoundError, IntegrityError) as fault:
            for relative in relatives(recipe):
                with suppress(NotFoundError, IntegrityError):
                    names = self._catalogue(recipe).existing(self._catalogue(relative).owners(patterns))
                    self._sources.progress(f"{fault.message}: took the Contents of {relative.name} instead")
                    return names
            raise

    def _trust(self, recipe: Recipe) -> list[object]:
        """What one archive said, or one key vouched for, is not carried over to another."""
        settings = self._sources.settings
        known = [self._sources.known(source) for source in recipe.sources if source != MIRROR]
        return [settings.debian_mirror, known, settings.debian_keyring]

    def _key(self, recipe: Recipe, question: str, arch: str, day: date | None, *details: object) -> str:
        trust = self._trust(recipe)
        generation = self._cache.recall(key_of("debian generation", recipe.name, trust))
        return key_of("debian", _REVISION, recipe.name, generation, trust, question, arch, str(day), details)

    def _catalogue(self, recipe: Recipe, arch: str = "armhf", day: date | None = None) -> Catalogue:
        key = self._key(recipe, "release", arch, day)
        return self._catalogues.setdefault(key, Catalogue(Suite(self._sources, self._archives, recipe, arch, day), key))
