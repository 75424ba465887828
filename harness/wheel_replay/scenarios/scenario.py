"""Reads scenario.toml."""

from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple, get_args

from wheel_replay import values
from wheel_replay.options import DISTRIBUTION, Options, Pins
from wheel_replay.result import Verdict
from wheel_replay.scenarios.lock import lock_path, read_lock
from wheel_replay.toml_tables import mapping, read_toml, schema, table

SCHEMA = 1


class Scenario(NamedTuple):
    path: Path
    log: Path
    expect: Verdict
    package: str | None
    timeout: float | None
    options: Options


def read_scenario(path: Path, *, locked: bool = True) -> Scenario:
    """The scenario at `path`, with the lock beside it if there is one and `locked` is true."""
    keys = read_toml(path, _scenario_table(path.parent))
    options = Options(
        pins=Pins(**keys.get("pins", {})),
        original_wheel=keys.get("wheel"),
        rust=keys.get("rust"),
        provide=keys.get("provide", {}),
        with_requirements=keys.get("with", ()),
        apt=keys.get("apt", ()),
        date=keys.get("date"),
    )
    if locked and lock_path(path).exists():
        lock = read_lock(lock_path(path))
        options = replace(options, lock=lock.inputs, vendor=lock.vendor)
    return Scenario(path, keys["log"], keys["expect"], keys.get("package"), keys.get("timeout"), options)


_PINS = {
    "python": values.python_version,
    "root": values.plain_name,
    "tools": mapping(
        values.package_name, lambda value: value if value == DISTRIBUTION else values.package_version(value)
    ),
    "apt": values.list_of(values.debian_package),
    "hash_seed": values.whole_number(0),
    "clock": lambda value: values.moment(value).isoformat(),
    "debian_date": lambda value: values.moment(value).date().isoformat(),
}


def _scenario_table(folder: Path) -> values.Check[dict[str, Any]]:
    own_file = _file_in(folder)
    keys: dict[str, values.Check[Any]] = {
        "schema": schema(SCHEMA),
        "log": own_file,
        "expect": values.one_of(*get_args(Verdict)),
        "package": values.package_name,
        "timeout": values.time_limit,
        "wheel": own_file,
        "rust": values.rust_version,
        "with": values.list_of(values.requirement),
        "apt": values.list_of(values.debian_package),
        "date": values.moment,
        "pins": table(_PINS),
        "provide": mapping(values.web_address, own_file),
    }
    return table(keys, required=("schema", "log", "expect"))


def _file_in(folder: Path) -> values.Check[Path]:
    """A scenario may come from a stranger, so it can name no file outside its folder, not even through a link."""

    def check(value: object) -> Path:
        name = values.text(value)
        path = folder / name
        if PureWindowsPath(name).anchor or not path.resolve().is_relative_to(folder.resolve()):
            raise ValueError(f"{name!r} is not a relative path that stays inside the scenario's folder")
        if not path.is_file():
            raise ValueError(f"there is no file {name!r} in the scenario's folder")
        return path

    return check
