"""Where a crate is to be had, by cargo's own settings. No registry is asked only because a lock names it."""

import json
import os
import re
import shutil
import subprocess
import tomllib
from pathlib import Path
from typing import Any
from urllib.parse import quote

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import InputError, UnavailableError
from wheel_replay.sources import addresses
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.rust.lock_files import DEFAULT_REGISTRY
lazy from wheel_replay.sources import Sources

_FRESH_FOR = 86400.0  # seconds
_CARGO_TIME_LIMIT = 120.0
_NAME_A_REGISTRY = (
    'In $CARGO_HOME/config.toml, set `replace-with = "mirror"` under [source.crates-io],'
    ' and `registry = "sparse+URL"` under [source.mirror].'
)


class CargoSettings:
    """Those in cargo's home and the environment. The working folder's are not read: it may be a stranger's project."""

    def __init__(self) -> None:
        self.home = Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))  # noqa: PTH111 (never raises)
        self.file = next((file for name in ("config", "config.toml") if (file := self.home / name).is_file()), None)
        try:
            config = tomllib.loads(self.file.read_text(encoding="utf-8")) if self.file else {}
            self._sources: dict[str, Any] = {name: dict(table) for name, table in config.get("source", {}).items()}
            tables = config.get("registries", {})
            self.registries = {name: str(table["index"]) for name, table in tables.items() if "index" in table}
        except ValueError, TypeError, AttributeError:
            raise InputError(f"cargo's configuration file {self.file} cannot be read") from None
        for variable, index in os.environ.items():
            if found := re.fullmatch(r"CARGO_REGISTRIES_(\w+)_INDEX", variable):
                self.registries[found[1].lower().replace("_", "-")] = index

    def names_of(self, source: str) -> list[str]:
        """The user's names for the registry that a lock calls `source`."""
        return [name for name, index in self.registries.items() if _same_index(index, source)]

    def stand_in(self, source: str) -> dict[str, str] | None:
        """The [source] table that serves `source` after all replacements; None if the settings do not name one."""
        sources = {name: {"registry": index} for name, index in self.registries.items()} | self._sources
        named = [name for name, table in sources.items() if _same_index(table.get("registry", ""), source)]
        table = sources.get(named[-1] if named else source)
        for _ in sources:
            if table is None or "replace-with" not in table:
                break
            table = sources.get(table["replace-with"])
        return table


def crate_url(sources: Sources, crate: Artifact) -> str:
    settings = CargoSettings()
    table = settings.stand_in(crate.source)
    if table is None and crate.source != DEFAULT_REGISTRY:
        message = f"{crate.path} is from a registry that cargo's settings do not name: {addresses.shown(crate.source)}"
        raise UnavailableError(message, "If you trust it, add it under [registries] in $CARGO_HOME/config.toml.")
    if table is None:
        if sources.settings.sources == "configured":
            raise UnavailableError(f"cargo's settings name no registry to fetch {crate.path} from", _NAME_A_REGISTRY)
        return download_url(_template_from_cargo(sources, settings, crate, ["--registry", DEFAULT_REGISTRY]), crate)
    if "local-registry" in table:
        return (settings.home.parent / table["local-registry"] / crate.path).absolute().as_uri()
    if (index := table.get("registry")) is None:
        raise UnavailableError(f"cargo's settings lead to no registry for {crate.path}", _NAME_A_REGISTRY)
    if index.startswith("sparse+"):
        return download_url(_sparse_template(sources, index.removeprefix("sparse+")), crate)
    return download_url(_template_from_cargo(sources, settings, crate, ["--index", index]), crate)


def download_url(template: str, crate: Artifact) -> str:
    """Fills in a registry's `dl`."""
    name = crate.name
    prefix = {1: "1", 2: "2", 3: f"3/{name[:1]}"}.get(len(name), f"{name[:2]}/{name[2:4]}")
    markers = {
        "{crate}": name,
        "{version}": crate.version,
        "{prefix}": prefix,
        "{lowerprefix}": prefix.lower(),
        "{sha256-checksum}": crate.sha256,
    }
    if not any(marker in template for marker in markers):
        template = template.rstrip("/") + "/{crate}/{version}/download"
    for marker, value in markers.items():
        template = template.replace(marker, quote(value, safe="/+"))
    return template


def _same_index(index: str, source: str) -> bool:
    return index.rstrip("/") == source.removeprefix("registry+").rstrip("/")


def _sparse_template(sources: Sources, index: str) -> str:
    sources.http.log_in(index)
    url = f"{addresses.without_credentials(index).rstrip('/')}/config.json"
    return str(sources.cache.remember(key_of("dl", url), lambda: _template(sources.http.get(url)), _FRESH_FOR))


def _template(config: bytes) -> str:
    try:
        template = str(json.loads(config)["dl"])
    except ValueError, KeyError, TypeError:
        template = ""
    if not template.startswith(("http://", "https://")):
        raise UnavailableError("The crate registry's config.json gives no address for downloads")
    return template


def _template_from_cargo(sources: Sources, settings: CargoSettings, crate: Artifact, registry: list[str]) -> str:
    """Only cargo knows its default registry's address, or reads a git index. Asked of any crate, it stores `dl`."""

    def ask() -> str:
        if sources.settings.offline:
            raise UnavailableError(f"{crate.path} is not in the cache, and we are offline")
        if (cargo := shutil.which("cargo")) is None:
            raise UnavailableError(f"To fetch {crate.path} needs cargo 1.82 or a sparse registry", _NAME_A_REGISTRY)
        with sources.cache.scratch() as home:
            config = ["--config", str(settings.file)] if settings.file else []
            command = [cargo, "info", *config, *registry, "--", f"{crate.name}@{crate.version}"]
            environment = os.environ | {"CARGO_HOME": str(home)}
            _quietly(command, home, environment)
            for index in home.glob("registry/index/*"):
                stored = index / "config.json"
                git_show = ["git", "show", "refs/remotes/origin/HEAD:config.json"]
                if text := stored.read_bytes() if stored.exists() else _quietly(git_show, index, environment):
                    return _template(text)
        raise UnavailableError(f"cargo (1.82 or newer) could not reach the registry of {crate.path}", _NAME_A_REGISTRY)

    return str(sources.cache.remember(key_of("dl", registry), ask, _FRESH_FOR))


def _quietly(command: list[str], folder: Path, environment: dict[str, str]) -> bytes:
    """The command's output, if it has any. Its errors may quote credentials, so they are dropped."""
    try:
        return subprocess.run(
            command, cwd=folder, env=environment, input=b"", capture_output=True, timeout=_CARGO_TIME_LIMIT, check=False
        ).stdout
    except OSError, subprocess.TimeoutExpired:
        return b""
