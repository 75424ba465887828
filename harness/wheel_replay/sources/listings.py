"""One project's page on one index: fetched, read into rows, and noted in the cache."""

import json
import time
from datetime import UTC, datetime
from typing import NamedTuple

lazy from packaging.utils import canonicalize_version
lazy from packaging.version import InvalidVersion, Version
lazy from pypi_simple import PYPI_SIMPLE_ENDPOINT, DistributionPackage, ProjectPage, UnsupportedRepoVersionError

from wheel_replay.errors import InputError, NotFoundError, UnavailableError
from wheel_replay.logs.names import canonical, is_filename, is_name
from wheel_replay.sources import addresses
from wheel_replay.sources.cache import is_sha256, key_of
lazy from wheel_replay.sources import Sources
lazy from wheel_replay.sources.http import Page

FRESH_FOR = 600.0  # seconds
SETTLED_AFTER = 3600.0  # seconds by which a mirror may lag behind its index
_ACCEPT = "application/vnd.pypi.simple.v1+json, application/vnd.pypi.simple.v1+html;q=0.2, text/html;q=0.1"
_OTHER_HASHES = ("sha512", "sha384", "sha224", "sha1", "md5")


class Location(NamedTuple):
    source: str  # "index", "allowed" or "piwheels"
    address: str | None  # None is pip's default, which we look up only to ask it


class Row(NamedTuple):
    filename: str
    version: str
    sha256: str  # empty if the index gives none
    size: int | None
    uploaded: str | None
    requires_python: str | None
    yanked: bool
    url: str
    url_path: str
    other_hashes: dict[str, str]


class Listing(NamedTuple):
    fetched: float
    rows: list[Row]  # in version order


class Listings:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self._held: dict[str, Listing] = {}
        self._asked: dict[str, float] = {}  # when we last tried each page, so that a dead index is waited for once

    def has(self, location: Location, project: str) -> bool:
        return self._recall(_key(location, project)) is not None

    def noted(self, location: Location, project: str) -> Listing:
        """The page at any age."""
        return self._recall(_key(location, project)) or self._refresh(location, project, since=0)

    def covering(self, location: Location, project: str, before: datetime | None) -> Listing:
        """A page that is new enough to list all that existed at `before`, or else the best that we have."""
        listing, now = self.noted(location, project), time.time()
        # "No such project" is never settled: a mirror also says so when it cannot reach its index.
        if before and listing.rows and listing.fetched > before.replace(tzinfo=UTC).timestamp() + SETTLED_AFTER:
            return listing
        if now - self._asked.get(_key(location, project), 0) < FRESH_FOR or 0 <= now - listing.fetched < FRESH_FOR:
            return listing
        try:
            return self.newest(location, project)
        except UnavailableError:
            return listing

    def newest(self, location: Location, project: str, since: float | None = None) -> Listing:
        """The page as fetched after `since`, which is now by default. Offline, the note has to do."""
        if self._sources.settings.offline:
            return self.noted(location, project)
        return self._refresh(location, project, time.time() if since is None else since)

    def address(self, location: Location) -> str:
        """The index's address, once the session knows its credentials."""
        address = location.address or PYPI_SIMPLE_ENDPOINT
        self._sources.http.log_in(address)
        return addresses.without_credentials(address)

    def _recall(self, key: str) -> Listing | None:
        if key not in self._held and (note := self._sources.cache.recall(key)):
            self._held[key] = Listing(note[0], list(map(Row._make, note[1])))
        return self._held.get(key)

    def _refresh(self, location: Location, project: str, since: float) -> Listing:
        key, cache = _key(location, project), self._sources.cache
        self._asked[key] = time.time()
        with cache.lock(key):
            self._held.pop(key, None)
            listing = self._recall(key)  # another process may have fetched it while we waited
            if listing is None or not since <= listing.fetched <= time.time():
                listing = self._held[key] = Listing(time.time(), self._download(location, project))
                cache.note(key, listing)
        return listing

    def _download(self, location: Location, project: str) -> list[Row]:
        index = addresses.split(self.address(location))
        url = index._replace(path=f"{index.path.rstrip('/')}/{project}/").geturl()
        self._sources.progress(f"Listing the files of {project}")
        try:
            page = self._sources.http.page(url, {"Accept": _ACCEPT})
        except NotFoundError:
            return []
        rows = [_row(package) for package in _packages(page, project) if _usable(package, location, url)]
        return sorted(rows, key=lambda row: (_version_order(row.version), row.filename))


def canonical_name(project: str) -> str:
    if not is_name(project):
        raise InputError(f"{project[:80]!r} is not a valid package name")
    return canonical(project)


def _key(location: Location, project: str) -> str:
    return key_of("listing", 1, location.address and addresses.without_credentials(location.address), project)


def _packages(page: Page, project: str) -> list[DistributionPackage]:
    try:
        if "json" in page.content_type:
            return ProjectPage.from_json_data(json.loads(page.body), page.url).packages
        return ProjectPage.from_html(project, page.body, page.url).packages
    except ValueError, UnsupportedRepoVersionError:
        raise UnavailableError(f"{addresses.shown(page.url)} is not a page of a package index") from None


def _usable(package: DistributionPackage, location: Location, page_url: str) -> bool:
    if package.package_type not in ("sdist", "wheel", "egg") or not is_filename(package.filename):
        return False
    if location.source == "piwheels":
        return addresses.same_site(package.url, page_url)
    schemes = ("http:", "https:", "file:") if page_url.startswith("file:") else ("http:", "https:")
    return package.url.startswith(schemes) and addresses.is_valid(package.url)


def _row(package: DistributionPackage) -> Row:
    sha256, uploaded = package.digests.get("sha256", "").lower(), package.upload_time
    if uploaded and uploaded.tzinfo:
        uploaded = uploaded.astimezone(UTC).replace(tzinfo=None)
    return Row(
        filename=package.filename,
        version=canonicalize_version(package.version or "", strip_trailing_zero=False),
        sha256=sha256 if is_sha256(sha256) else "",
        size=package.size,
        uploaded=uploaded.isoformat() if uploaded else None,
        requires_python=package.requires_python or None,
        yanked=package.is_yanked,
        url=package.url,
        url_path=addresses.split(package.url).path,
        other_hashes={name: package.digests[name].lower() for name in _OTHER_HASHES if name in package.digests},
    )


def _version_order(version: str) -> tuple[object, ...]:
    """Versions from before PEP 440 come first, as they did in pip."""
    try:
        return (1, Version(version))
    except InvalidVersion:
        return (0, version)
