"""Writes a scenario from a replay's result, and a lock and vendor folder from its inputs."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from pathlib import Path

import tomli_w

from wheel_replay.artifacts import Artifact
from wheel_replay.atomic import write_atomically
from wheel_replay.errors import InputError
from wheel_replay.logs.secrets import redact
from wheel_replay.options import Options
from wheel_replay.result import Result
from wheel_replay.scenarios.scenario import SCHEMA
from wheel_replay.sources import Sources

LOG_NAME = "build.log"


def scenario_files(log: bytes, options: Options) -> dict[str, bytes]:
    """All that the scenario's folder needs beside its TOML file, by name."""
    files = {LOG_NAME: log}
    if options.original_wheel:
        files[_wheel_name(options.original_wheel)] = options.original_wheel.read_bytes()
    return files | {name: options.provide[url].read_bytes() for url, name in _provided_names(options).items()}


def refuse_to_overwrite(folder: Path, files: Mapping[str, bytes | None]) -> None:
    """A file may be there only with the very contents that we would write. None is for those not known yet."""
    for name, data in files.items():
        if (path := folder / name).exists() and path.read_bytes() != data:
            raise InputError(f"{path} exists", "Name another folder, or replace it with --force.")


def scenario_text(result: Result, options: Options, package: str | None) -> str:
    pins = _given(asdict(options.pins)) | _given(asdict(result.found))
    document = {
        "schema": SCHEMA,
        "log": LOG_NAME,
        "expect": result.verdict,
        "package": package,
        "wheel": options.original_wheel and _wheel_name(options.original_wheel),
        "rust": options.rust,
        "with": options.with_requirements,
        "apt": options.apt,
        "date": options.date,
        "pins": pins,
        "provide": {redact(url): name for url, name in _provided_names(options).items()},
    }
    return tomli_w.dumps(_given(document))


def fill_vendor(folder: Path, artifacts: Iterable[Artifact], sources: Sources, earlier: Path | None) -> None:
    for blob in sources.fetch_all(dict.fromkeys(artifacts), earlier):
        write_atomically(folder / blob.name, blob.read_bytes())


def _given(keys: Mapping[str, object]) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value not in (None, (), {})}


def _wheel_name(wheel: Path) -> str:
    return f"original/{wheel.name}"


def _provided_names(options: Options) -> dict[str, str]:
    return {url: f"provided/{number}-{path.name}" for number, (url, path) in enumerate(options.provide.items(), 1)}
