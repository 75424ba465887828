"""Debian and Raspbian packages, on any host and with no apt: which ones a root needs, and their files as a Layer."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.errors import IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.debian.archives import MIRROR, Archives
from wheel_replay.sources.debian.recipes import Recipe, load_recipes, relatives, suite_of_compiler

if TYPE_CHECKING:
    from wheel_replay.sources import Sources
    from wheel_replay.sources.debian.catalogue import Catalogue

__all__ = ["Debian", "Recipe", "load_recipes"]

_REVISION = 2  # raise it when the same question would get another answer, or the same packages another layer
_ABSENT_FOR = 3600.0  # seconds for which we believe that no source has a suite
_SILENT_FOR = 600.0  # and that a known source does not answer


class Debian:
    suite_of_compiler = staticmethod(suite_of_compiler)

    def __init__(self, sources: "Sources") -> None:
        self._sources, self._cache = sources, sources.cache
        self._archives = Archives(sources)
        self._catalogues: dict[str, Catalogue] = {}

    def available(self, recipe: Recipe) -> bool:
        """Whether a source that we may ask has this recipe's suite. A wrong signature raises IntegrityError."""
        key = self._key(recipe, "release", "armhf", None)
        absent, silent = key_of(key, "absent"), key_of(key, "silent")
        if self._cache.recall(key):
            return True
        if self._sources.settings.offline:
            return False
        if self._cache.recall(absent, _ABSENT_FOR) or self._cache.recall(silent, _SILENT_FOR):
            return False
        try:
            self._catalogue(recipe).release()
        except NotFoundError:
            self._cache.note(absent, True)
            return False
        except UnavailableError:
            # Behind a firewall, each run would wait for the known sources. The user's own get a new try each time.
            if not any(source == MIRROR or self._archives.is_users_choice(source) for source in recipe.sources):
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
        self._cache.note(key_of("debian generation", recipe.name), os.urandom(8).hex())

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
            from wheel_replay.sources.debian.tree import lay_out, merged_usr
            from wheel_replay.sources.debian.unpack import unpack_all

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

    def _key(self, recipe: Recipe, question: str, arch: str, day: date | None, *details: object) -> str:
        """What one archive said, or one key vouched for, is not carried over to another."""
        settings = self._sources.settings
        known = [self._sources.known(source) for source in recipe.sources if source != MIRROR]
        trust = [settings.debian_mirror, known, settings.debian_keyring]
        generation = self._cache.recall(key_of("debian generation", recipe.name))
        return key_of("debian", _REVISION, recipe.name, generation, trust, question, arch, str(day), details)

    def _catalogue(self, recipe: Recipe, arch: str = "armhf", day: date | None = None) -> "Catalogue":
        from wheel_replay.sources.debian.catalogue import Catalogue
        from wheel_replay.sources.debian.release import Suite

        key = self._key(recipe, "release", arch, day)
        return self._catalogues.setdefault(key, Catalogue(Suite(self._sources, self._archives, recipe, arch, day), key))
