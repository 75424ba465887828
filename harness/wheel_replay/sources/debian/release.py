"""A suite's signed Release, and the indexes that it vouches for."""

import posixpath
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import NamedTuple

from debian import deb822

from wheel_replay.errors import IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources.addresses import shown
from wheel_replay.sources.debian import signature
from wheel_replay.sources.debian.archives import Archives, today
from wheel_replay.sources.debian.recipes import Recipe
lazy from wheel_replay.sources import Sources

_MAX_RELEASE = 16 << 20


class Release(NamedTuple):
    source: str
    day: str  # on which it was asked for, or the day asked of the dated archive
    by_hash: bool
    indexes: dict[str, str]  # path below the suite's folder, to sha256

    def find(self, stem: str, endings: Sequence[str]) -> str | None:
        return next((path for ending in endings if (path := stem + ending) in self.indexes), None)


class Suite(NamedTuple):
    """One architecture of a recipe's suite, as it is today or was on a day."""

    sources: Sources
    archives: Archives
    recipe: Recipe
    arch: str
    day: date | None

    def __str__(self) -> str:
        return f"{self.recipe.name} ({self.arch})" + (f" of {self.day}" if self.day else "")

    def fetch_release(self) -> Release:
        """From the first source that has it. A bad signature is never passed over."""
        recipe, faults = self.recipe, []
        for source in filter(None, [recipe.dated_source]) if self.day else recipe.sources:
            if folder := self._folder(source, self.day):
                try:
                    return self._read_release(source, folder)
                except NotFoundError:
                    continue
                except UnavailableError as fault:
                    faults.append(fault)
        remedy = "Name an archive that has it, with the debian-mirror or the known-sources setting."
        raise faults[0] if faults else NotFoundError(f"No source that we may ask has {self}", remedy)

    def fetch_index(self, release: Release, path: str) -> Path:
        cache, sha256 = self.sources.cache, release.indexes[path]
        with cache.lock(sha256):
            if stored := cache.blob(sha256):
                return stored
            folder, name = self._folder(release.source, date.fromisoformat(release.day)), f"{path} of {self}"
            if folder is None:
                raise NotFoundError(f"No source that we may ask has {name}")
            self.sources.progress(f"Fetching {name}")
            if release.by_hash:  # these addresses hold still while a mirror is updated
                with suppress(NotFoundError):
                    url = posixpath.join(folder, posixpath.dirname(path), "by-hash/SHA256", sha256)
                    return cache.add_blob(self.sources.http.stream(url), sha256, name)
            return cache.add_blob(self.sources.http.stream(f"{folder}/{path}"), sha256, name)

    def _folder(self, source: str, day: date | None) -> str | None:
        top = self.archives.top(self.recipe, source, day)
        return top and f"{top}/dists/{self.recipe.suite}"

    def _read_release(self, source: str, folder: str) -> Release:
        fields = deb822.Release(self._signed_text(source, folder))
        if (codename := fields.get("Codename")) != self.recipe.suite:
            raise IntegrityError(f"The Release in {shown(folder)} is that of {codename!r}, not of {self.recipe.suite}")
        wanted = (f"binary-{self.arch}/Packages", f"Contents-{self.arch}", "Contents-all")
        files = fields.get("SHA256", [])
        indexes = {file["name"]: file["sha256"] for file in files if file["name"].partition(".")[0].endswith(wanted)}
        if not any(wanted[0] in path for path in indexes):
            raise NotFoundError(f"{shown(folder)} has no packages for {self.arch}")
        return Release(source, (self.day or today()).isoformat(), fields.get("Acquire-By-Hash") == "yes", indexes)

    def _signed_text(self, source: str, folder: str) -> bytes:
        def get(name: str) -> bytes:
            return self.sources.http.get(f"{folder}/{name}", limit=_MAX_RELEASE)

        try:
            document, detached = get("InRelease"), None
        except NotFoundError:  # jessie has none
            document, detached = get("Release"), get("Release.gpg")
        keys = signature.pinned_keys(self.recipe)
        if (keyring := self.sources.settings.debian_keyring) and self.archives.is_users_choice(source):
            keys += signature.users_keys(keyring)
        if (text := signature.signed_text(document, detached, keys)) is None:
            raise IntegrityError(
                f"The Release in {shown(folder)} has no good signature by a key that we trust for {self.recipe.name}",
                "Name another archive with the debian-mirror setting, or the key of your own with debian-keyring.",
            )
        return text
