"""Interpreters from conda-forge, for the Pythons that Debian does not have."""

import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
lazy import shutil
lazy import subprocess
lazy from compression import zstd

lazy from rattler import Channel

from wheel_replay.artifacts import Artifact, Entry, Layer
from wheel_replay.errors import InputError, UnavailableError
from wheel_replay.sources.cache import key_of
lazy from wheel_replay.sources import Sources
lazy from wheel_replay.sources.conda_packages import installed_entries

CHANNEL = "conda-forge"
_SUBDIRS = {"amd64": "linux-64", "arm64": "linux-aarch64"}
_REPODATA_FRESH_FOR = 86400.0  # seconds


class Conda:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources

    def python(self, version: str, arch: str) -> tuple[Artifact, ...]:
        """CPython `version` ("3.5") for `arch`, first, and the libraries that it needs. Solved once, then kept."""
        if not re.fullmatch(r"\d\.\d{1,2}", version):
            raise InputError(f"{version[:40]!r} is not a Python version such as 3.7")
        if arch not in _SUBDIRS:
            raise UnavailableError(f"{CHANNEL} has no Python that we can use on {arch}")
        rows = self._sources.cache.remember(key_of("conda", 2, version, arch), lambda: self._solve(version, arch))
        return tuple(Artifact("conda", CHANNEL, *row) for row in rows)

    def layer(self, artifacts: Sequence[Artifact], prefix: str, vendor: Path | None = None) -> Layer:
        """The packages, installed at `prefix` (a relative path), less what no build needs."""

        def entries() -> Iterator[Entry]:
            for artifact, path in zip(artifacts, self._sources.fetch_all(artifacts, vendor), strict=True):
                yield from installed_entries(path, artifact, prefix)

        label = " ".join(f"Python {artifact.version}" for artifact in artifacts if artifact.name == "python")
        return Layer(key_of("conda-layer", 1, sorted(each.sha256 for each in artifacts), prefix), label, entries)

    def urls(self, artifact: Artifact) -> list[str]:
        return [f"{_channel_address()}/{artifact.path}"]

    def _solve(self, version: str, arch: str) -> object:
        self._sources.progress(f"Finding Python {version} on {CHANNEL}")
        with self._sources.cache.scratch() as folder:
            files = [self._repodata(subdir, folder) for subdir in (_SUBDIRS[arch], "noarch")]
            command = [sys.executable, "-P", str(Path(__file__).with_name("conda_solver.py")), CHANNEL, version, *files]
            solver = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
        if solver.returncode:
            reason = solver.stderr.strip().rpartition("\n")[2]
            raise UnavailableError(f"{CHANNEL} has no Python {version} for {arch}: {reason}")
        return json.loads(solver.stdout)

    def _repodata(self, subdir: str, folder: Path) -> str:
        """We fetch it, not rattler, so that the user's certificates and proxies and our retries apply."""
        cache, url = self._sources.cache, f"{_channel_address()}/{subdir}/repodata.json.zst"
        key = key_of("repodata", url)
        with cache.lock(key):
            sha256 = cache.recall(key, None if self._sources.settings.offline else _REPODATA_FRESH_FOR)
            packed = (sha256 and cache.blob(sha256)) or cache.add_blob(self._sources.http.stream(url), None, subdir)
            target = folder / f"{subdir}.json"
            try:
                with zstd.open(packed) as unpacked, target.open("wb") as file:
                    shutil.copyfileobj(unpacked, file)
            except zstd.ZstdError, EOFError:
                raise UnavailableError(f"{CHANNEL}'s list of packages for {subdir} is damaged") from None
            if packed.name != sha256:
                cache.note(key, packed.name)
        return str(target)


def _channel_address() -> str:
    """conda's `channel_alias` if the user has set one, else rattler's constant."""
    if alias := os.environ.get("CONDA_CHANNEL_ALIAS") or _alias_in_condarc():
        return f"{alias.rstrip('/')}/{CHANNEL}"
    return Channel(CHANNEL).base_url.rstrip("/")


def _alias_in_condarc() -> str | None:
    for name in (os.environ.get("CONDARC"), "~/.condarc", "~/.config/conda/.condarc", "/etc/conda/.condarc"):
        if name and (file := Path(os.path.expanduser(name))).is_file():  # noqa: PTH111 (never raises)
            text = file.read_text(encoding="utf-8", errors="replace")
            if found := re.search(r"""^channel_alias:[ \t]*["']?([^\s"']+)""", text, re.MULTILINE):
                return found[1]
    return None
