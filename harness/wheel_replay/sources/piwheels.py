"""Finding a build on piwheels: its log, and the wheel that was published from it."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from packaging.utils import canonicalize_version
lazy from bs4 import BeautifulSoup, Tag

from wheel_replay.errors import InputError, IntegrityError, NotFoundError, UnavailableError
from wheel_replay.logs import read_log
from wheel_replay.logs.limits import MAX_LOG_BYTES
from wheel_replay.logs.names import is_filename
from wheel_replay.sources import addresses
from wheel_replay.sources.cache import file_chunks, is_sha256
from wheel_replay.sources.listings import canonical_name
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.sources import Sources

_LOG_PATH = re.compile(r"/logs/\d{4}/\d{4}/\d{4}\.txt\.gz")


class PublishedBuild(NamedTuple):
    log_url: str  # without credentials
    log: bytes  # as served, so perhaps gzip, which the reader undoes
    wheel: Path | None  # under its own name; None if the build failed
    abi: str  # of the builder: "cp37m"


class _Cell(NamedTuple):
    """A cell of the project page's table. One build of a pure wheel fills the cells of all later Pythons too."""

    python: str
    succeeded: bool
    log_path: str


class _Wheel(NamedTuple):
    filename: str
    sha256: str
    url: str
    builder_abi: str


def find_build(sources: Sources, name: str, version: str, python: str | None) -> list[PublishedBuild]:
    """Each build of this release, oldest Python first, or only the one that serves `python`."""
    site, project = sources.known("piwheels"), canonical_name(name)
    if site is None:
        raise UnavailableError("piwheels is not among the sources that we may ask", "Set WHEEL_REPLAY_SOURCES=all.")
    sources.http.log_in(site)
    site = addresses.without_credentials(site)
    try:
        cells = _cells(sources.http.get(f"{site}/project/{project}/"), version)
    except NotFoundError:
        raise InputError(f"piwheels has no package {project}") from None
    chosen: dict[str, _Cell] = {}
    for cell in cells:
        if python in (None, cell.python):
            chosen.setdefault(cell.log_path, cell)
    if not chosen:
        others = f"It has one for Python {', '.join(cell.python for cell in cells)}." if cells else None
        raise InputError(
            f"piwheels has no log of {project} {version}{f' for Python {python}' if python else ''}", others
        )
    return [_published(sources, site, project, version, cell) for cell in chosen.values()]


def _published(sources: Sources, site: str, project: str, version: str, cell: _Cell) -> PublishedBuild:
    log_url = site + cell.log_path
    sources.progress(f"Fetching piwheels' log of {project} {version} for Python {cell.python}")
    log = sources.http.get(log_url, limit=MAX_LOG_BYTES)
    spec = _build_in(log, log_url, project, version)
    abi = _abi((spec and spec.python) or cell.python)
    if not (cell.succeeded and spec):
        return PublishedBuild(log_url, log, None, abi)
    wheel = _wheel_of(spec, abi, _wheels(sources, site, project, version))
    return PublishedBuild(log_url, log, _download(sources, wheel), wheel.builder_abi)


def _cells(page: bytes, version: str) -> list[_Cell]:
    table = BeautifulSoup(page, "html.parser", from_encoding="utf-8")
    pythons = [_python(heading) for heading in table.select("#releases-table thead th")]
    for row in table.select("#releases-table tr.release-info"):
        cells = row.select("td")
        if cells and _same_version(next(cells[0].stripped_strings, ""), version):
            return [
                _Cell(python, "success" in cell.get_attribute_list("class"), str(link["href"]))
                for python, cell in zip(pythons, cells, strict=False)
                if python and (link := cell.select_one("a[href]")) and _LOG_PATH.fullmatch(str(link["href"]))
            ]
    return []


def _python(heading: Tag) -> str | None:
    """A column is headed "Python 3.7", or with its ABI if the site has no name for that yet."""
    found = re.search(r"(?:Python |\bcp)(\d)\.?(\d+)", heading.get_text(" "))
    return f"{found[1]}.{found[2]}" if found else None


def _abi(python: str) -> str:
    major, minor = map(int, python.split(".")[:2])
    return f"cp{major}{minor}{'m' if (major, minor) < (3, 8) else ''}"


def _same_version(one: str, other: str) -> bool:
    return canonicalize_version(one) == canonicalize_version(other)


def _build_in(log: bytes, log_url: str, project: str, version: str) -> BuildSpec | None:
    """None if it is not pip's log, as for an imported wheel. Our caller says so when it reads the log itself."""
    try:
        specs = read_log(log, log_url)
    except InputError:
        return None
    for spec in specs:
        if canonical_name(spec.package) == project and _same_version(spec.version or version, version):
            return spec
    raise IntegrityError(f"piwheels' log {addresses.shown(log_url)} is not of {project} {version}")


def _wheels(sources: Sources, site: str, project: str, version: str) -> list[_Wheel]:
    def wheel(filename: str, facts: Any) -> _Wheel:
        if not (is_filename(filename) and is_sha256(facts["filehash"])):
            raise ValueError(filename)
        usual = f"{site}/simple/{project}/{quote(filename)}"
        url = urljoin(site, facts.get("file_url") or usual)
        return _Wheel(
            filename, facts["filehash"], url if addresses.same_site(url, site) else usual, facts["builder_abi"]
        )

    try:
        releases = json.loads(sources.http.get(f"{site}/project/{project}/json"))["releases"]
        files: Any = next((facts["files"] for number, facts in releases.items() if _same_version(number, version)), {})
        return [wheel(filename, facts) for filename, facts in files.items()]
    except ValueError, KeyError, TypeError, AttributeError:
        raise UnavailableError(f"piwheels' JSON for {project} cannot be read") from None


def _wheel_of(spec: BuildSpec, abi: str, wheels: list[_Wheel]) -> _Wheel:
    named = spec.wheel.filename if spec.wheel else spec.wheel_filename
    fitting = [wheel for wheel in wheels if (wheel.filename == named if named else wheel.builder_abi == abi)]
    if not fitting:
        raise IntegrityError(f"piwheels does not list the wheel of its log: {named or f'none was built on {abi}'}")
    wheel = min(fitting, key=lambda wheel: "armv6l" in wheel.filename)  # that one is a link to the wheel as built
    if spec.wheel and spec.wheel.sha256 != wheel.sha256:
        message = (
            f"piwheels publishes {wheel.filename} with sha256 {wheel.sha256}, but its log says {spec.wheel.sha256}"
        )
        raise IntegrityError(message)
    return wheel


def _download(sources: Sources, wheel: _Wheel) -> Path:
    cache = sources.cache
    blob = cache.blob(wheel.sha256) or cache.add_blob(sources.http.stream(wheel.url), wheel.sha256, wheel.filename)
    named = cache.area(f"blobs/{wheel.sha256}.named") / wheel.filename
    with cache.writing(named) as partial, partial.open("wb") as file:
        file.writelines(file_chunks(blob))
    return named
