"""The package indexes that we may ask, as one: what existed on a date, and where each file is."""

import time
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

lazy from packaging.utils import canonicalize_version

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.fetching import vendored
from wheel_replay.sources.hashes import check_hashes, sha256_for
from wheel_replay.sources.listings import Listings, Location, Row, canonical_name
from wheel_replay.sources.pip_settings import pip_settings
lazy from wheel_replay.sources import Sources
lazy from wheel_replay.sources.wheels import installable_releases
lazy from wheel_replay.spec import LoggedSdist

_OTHER_INDEX = "If it is on another index, name that with --allow-index URL."
_SILENT_FOR = 600.0  # seconds for which we believe that piwheels does not answer


class IndexFile(NamedTuple):
    artifact: Artifact  # its sha256 is empty if the index gives none: see `Index.pin`
    uploaded: datetime | None  # UTC
    requires_python: str | None
    yanked: bool  # today: no index says since when
    url_path: str
    is_wheel: bool


class Index:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._listings = Listings(sources)
        self.missed_piwheels = False  # it was wanted and allowed, and did not answer

    def files(self, project: str, *, before: datetime | None = None, piwheels: bool = False) -> list[IndexFile]:
        """The files that existed at `before`, yanked ones too, and those of unknown age. The first of a name wins."""
        project = canonical_name(project)
        found: dict[str, IndexFile] = {}
        released: dict[str, datetime] = {}
        for location in self._configured + self._piwheels(piwheels, project):
            for row in self._listings.covering(location, project, before).rows:
                file = _file(location, project, row)
                if file.uploaded:
                    released[row.version] = min(file.uploaded, released.get(row.version, file.uploaded))
                elif location.source == "piwheels":
                    file = file._replace(uploaded=released.get(row.version))
                found.setdefault(row.filename, file)
        return [file for file in found.values() if not (before and file.uploaded and file.uploaded > before)]

    def find(self, project: str, filename: str, *, piwheels: bool = False) -> IndexFile | None:
        """The file of this name, with a sha256. With `piwheels`, piwheels' own copy comes first."""
        project = canonical_name(project)
        locations = self._piwheels(piwheels, project) + self._configured
        for location, row in self._search(locations, project, lambda row: row.filename == filename):
            return _file(location, project, row._replace(sha256=self._sha256(location, row)))
        return None

    def releases(self, project: str, *, python: str, before: datetime | None = None) -> list[IndexFile]:
        """One pure wheel for each final release that installs on `python`, in version order."""
        wheels = [file for file in self.files(project, before=before) if file.is_wheel]
        facts = [(file.artifact.path, file.requires_python) for file in wheels]
        # Noted, because to import `packaging` and parse hundreds of versions takes longer than all the rest.
        key = key_of("releases", 1, python, facts)
        return [wheels[n] for n in self._sources.cache.remember(key, lambda: installable_releases(facts, python))]

    def fetch_sdist(
        self, project: str, version: str, logged: LoggedSdist | None, *, vendor: Path | None = None
    ) -> tuple[Artifact, Path]:
        """The logged sdist, or else the one that pip would choose, checked against every logged hash."""
        project = canonical_name(project)
        filename = logged.filename if logged else self._pips_choice(project, version)
        hashes = logged.hashes if logged else {}
        mismatch = None
        for artifact in self._sdists(project, version, filename, hashes, vendor):
            path = self._sources.fetch(artifact, vendor)
            try:
                check_hashes(path, hashes, filename, "the log")
            except IntegrityError as error:
                mismatch = mismatch or error  # another index may have its own file of this name
            else:
                return artifact, path
        raise mismatch or NotFoundError(f"No index that we may ask has {filename}", _OTHER_INDEX)

    def pin(self, artifact: Artifact) -> Artifact:
        """The artifact with a sha256. Where its index gives none, that takes a download, once."""
        if artifact.sha256:
            return artifact
        if file := self.find(artifact.name, artifact.path, piwheels=artifact.source == "piwheels"):
            return file.artifact
        raise NotFoundError(f"No index that we may ask has {artifact.path}", _OTHER_INDEX)

    def urls(self, artifact: Artifact) -> Iterator[str]:
        def is_it(row: Row) -> bool:
            return row.filename == artifact.path and row.sha256 in ("", artifact.sha256)

        project = canonical_name(artifact.name)
        locations = self._piwheels(artifact.source == "piwheels", project) + self._configured
        for location, row in self._search(locations, project, is_it):
            self._listings.address(location)
            yield row.url

    @cached_property
    def _configured(self) -> list[Location]:
        allowed = [Location("allowed", address) for address in self._sources.settings.allow_index]
        return [Location("index", pip_settings().get("index-url")), *allowed]

    def _piwheels(self, wanted: bool, project: str) -> list[Location]:
        """Behind a firewall that lets only the user's own index through, a replay goes on without piwheels."""
        if not (wanted and (site := self._sources.known("piwheels"))):
            return []
        location, cache = Location("piwheels", f"{site}/simple"), self._sources.cache
        silent = key_of("silent", site)
        if self._listings.has(location, project):
            return [location]
        if not (self.missed_piwheels or self._sources.settings.offline or cache.recall(silent, _SILENT_FOR)):
            try:
                self._listings.noted(location, project)
            except UnavailableError:
                if "piwheels" not in self._sources.settings.known_sources:  # the user's own gets a new try each run
                    cache.note(silent, True)
            else:
                return [location]
        self.missed_piwheels = True
        return []

    def _search(
        self, locations: list[Location], project: str, wanted: Callable[[Row], bool]
    ) -> Iterator[tuple[Location, Row]]:
        """The matches in the notes; then, if the caller still wants more, those that only today's pages have."""
        start, seen = time.time(), []
        for refresh in (False, True):
            for location in locations:
                listings = self._listings
                listing = listings.newest(location, project, start) if refresh else listings.noted(location, project)
                for row in filter(wanted, listing.rows):
                    if row not in seen:
                        seen.append(row)
                        yield location, row

    def _sdists(
        self, project: str, version: str, filename: str, hashes: Mapping[str, str], vendor: Path | None
    ) -> Iterator[Artifact]:
        """Each index's file of this name. If none lists it, the logged hashes may find a cached or vendored copy."""
        listed, fault = False, None
        try:
            for location, row in self._search(self._configured, project, lambda row: row.filename == filename):
                artifact = _file(location, project, row._replace(sha256=self._sha256(location, row, hashes))).artifact
                listed = True
                yield artifact
        except UnavailableError as error:
            fault = error
        if listed:
            return
        if (sha256 := sha256_for(hashes, vendor)) and (self._sources.cache.blob(sha256) or vendored(vendor, sha256)):
            yield Artifact("index", "index", project, version, filename, sha256)
        elif fault:
            raise fault

    def _pips_choice(self, project: str, version: str) -> str:
        def is_its_sdist(row: Row) -> bool:
            return not row.filename.endswith((".whl", ".egg")) and canonicalize_version(row.version) == wanted

        wanted = canonicalize_version(version)
        for location, _ in self._search(self._configured, project, is_its_sdist):
            rows = filter(is_its_sdist, self._listings.noted(location, project).rows)
            return max(rows, key=lambda row: (not row.yanked, row.filename)).filename
        raise NotFoundError(f"No index that we may ask has an sdist of {project} {version}", _OTHER_INDEX)

    def _sha256(self, location: Location, row: Row, logged: Mapping[str, str] | None = None) -> str:
        """The index's sha256, or else that of the first download which passes every other hash that we have."""
        if row.sha256:
            return row.sha256

        def download() -> str:
            self._listings.address(location)
            path = self._sources.cache.add_blob(self._sources.http.stream(row.url), None, row.filename)
            check_hashes(path, row.other_hashes, row.filename, "the index")
            check_hashes(path, logged or {}, row.filename, "the log")
            return path.name

        return str(self._sources.cache.remember(key_of("pin", row.url.partition("?")[0], row.other_hashes), download))


def _file(location: Location, project: str, row: Row) -> IndexFile:
    artifact = Artifact("index", location.source, project, row.version, row.filename, row.sha256, row.size)
    uploaded = datetime.fromisoformat(row.uploaded) if row.uploaded else None
    return IndexFile(artifact, uploaded, row.requires_python, row.yanked, row.url_path, row.filename.endswith(".whl"))
