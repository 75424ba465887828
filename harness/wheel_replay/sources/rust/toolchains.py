"""rustc and cargo for an ARM host, from a rustup dist server."""

import datetime
import hashlib
import os
import re
import tarfile
import tomllib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.errors import InputError, IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.members import tar_entries
lazy from wheel_replay.sources import Sources

HOST = "arm-unknown-linux-gnueabihf"  # what piwheels' builders give rustup
PREFIX = "usr/local"
_COMPONENTS = ("rustc", "cargo", "rust-std")  # rustup's minimal profile
_KNOWN_RELEASE = (60, datetime.date(2022, 4, 7))  # 1.60; a new minor version follows every six weeks
_FRESH_FOR = 86400.0  # seconds


class _Manifest(NamedTuple):
    date: datetime.date
    artifacts: list[Artifact]


def toolchain_artifacts(sources: Sources, version: str | None, date: datetime.date | None) -> tuple[Artifact, ...]:
    """Rust `version`, or else the stable one on `date`; () if no server that we may ask has it."""
    if version and not re.fullmatch(r"1\.\d{1,3}(\.\d{1,2})?|stable", version):
        raise InputError(f"{version[:40]!r} is not a Rust version such as 1.75 or 1.75.0")
    day = datetime.date(date.year, date.month, date.day) if date and not version else None

    def resolve() -> list[Artifact]:
        return (_stable_on(sources, day) if day else _manifest(sources, version or "stable")).artifacts

    settled = day or (version or "").count(".") == 2 or sources.settings.offline
    try:
        key = key_of("toolchain", 1, _server(sources), version, str(day))
        rows = sources.cache.remember(key, resolve, None if settled else _FRESH_FOR)
    except UnavailableError:
        return ()
    return tuple(Artifact(*row) for row in rows)


def toolchain_layer(sources: Sources, artifacts: Sequence[Artifact], vendor: Path | None = None) -> Layer:
    def entries() -> Iterator[Entry]:
        for artifact, path in zip(artifacts, sources.fetch_all(artifacts, vendor), strict=True):
            with tarfile.open(path) as tar:
                # Each archive holds TOP/COMPONENT/, laid out as the prefix is.
                for entry in tar_entries(tar, artifact.path, _is_program_or_library):
                    yield entry._replace(path=f"{PREFIX}/{entry.path.split('/', 2)[2]}")

    return Layer(key_of("rust", 1, sorted(each.sha256 for each in artifacts)), f"Rust {artifacts[0].version}", entries)


def component_url(sources: Sources, artifact: Artifact) -> str:
    return f"{_server(sources)}/{artifact.path}"


def _is_program_or_library(path: str) -> bool:
    return bool(re.match(r"[^/]+/[^/]+/(bin|lib|libexec)/", path))


def _server(sources: Sources) -> str:
    if server := os.environ.get("RUSTUP_DIST_SERVER") or sources.known("rust"):
        return server.rstrip("/")
    raise UnavailableError("No server for Rust toolchains is set", "Set RUSTUP_DIST_SERVER.")


def _stable_on(sources: Sources, day: datetime.date) -> _Manifest:
    """A dated manifest exists only for the day of a release, so we go by the calendar, then back by patches."""
    minor = _KNOWN_RELEASE[0] + (day - _KNOWN_RELEASE[1]).days // 42
    try:
        manifest = _manifest(sources, f"1.{minor}")
    except NotFoundError:
        manifest = _manifest(sources, f"1.{minor - 1}")  # a release came late, or the server lags
    series, _, latest = manifest.artifacts[0].version.rpartition(".")
    for patch in reversed(range(int(latest))):
        if manifest.date > day:
            manifest = _manifest(sources, f"{series}.{patch}")
    return manifest


def _manifest(sources: Sources, channel: str) -> _Manifest:
    name = f"channel-rust-{channel}.toml"
    url = f"{_server(sources)}/dist/{name}"
    text = sources.http.get(url)
    if sources.http.get(f"{url}.sha256")[:64] != hashlib.sha256(text).hexdigest().encode():
        raise IntegrityError(f"{name} does not have the sha256 that its server states")
    try:
        manifest = tomllib.loads(text.decode())
        version = ".".join(re.findall(r"^(\d+)\.(\d+)\.(\d\d?)\b", manifest["pkg"]["rustc"]["version"])[0])
        artifacts = []
        for component in _COMPONENTS:
            file = manifest["pkg"][component]["target"][HOST]
            # A mirror's manifests still name the first server, so only the path is taken.
            path = re.findall(r"/(dist/[\d-]+/\w[\w.-]+)$", file["xz_url"])[0]
            artifacts.append(Artifact("toolchain", "rust", component, version, path, file["xz_hash"]))
        return _Manifest(datetime.date.fromisoformat(manifest["date"]), artifacts)
    except ValueError, LookupError, TypeError:
        raise UnavailableError(f"{name} lists no toolchain for {HOST}") from None
