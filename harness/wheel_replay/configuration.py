"""Where settings come from: flags, then WHEEL_REPLAY_* variables, then [tool.wheel-replay] in pyproject.toml."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from wheel_replay import values
from wheel_replay.errors import InputError
from wheel_replay.settings import Settings
from wheel_replay.toml_tables import mapping, read_toml, table, under
lazy from wheel_replay.sources.known import KNOWN_SOURCES

_TRUTH = {"1": True, "true": True, "yes": True, "on": True, "0": False, "false": False, "no": False, "off": False}


def _path(value: object) -> Path:
    return Path(os.path.expanduser(value if isinstance(value, Path) else values.text(value)))  # noqa: PTH111 - never raises


def _known_sources(value: object) -> dict[str, str]:
    def address(value: object) -> str:
        return "" if value == "" else values.web_address(value)  # an empty one turns the source off

    return mapping(values.one_of(*KNOWN_SOURCES), address)(value)


def _truth(text: str) -> object:
    return _TRUTH.get(text.lower(), text)


def _pairs(text: str) -> dict[str, str]:
    return {name: address for name, _, address in (pair.partition("=") for pair in text.split())}


class _Setting(NamedTuple):
    check: values.Check[Any]
    from_variable: Callable[[str], object] = str


SETTINGS = {
    "cache": _Setting(_path),
    "engine": _Setting(values.one_of("auto", "sandbox", "docker")),
    "emulate": _Setting(values.boolean, _truth),
    "budget": _Setting(values.seconds, float),
    "sources": _Setting(values.one_of("all", "configured")),
    "offline": _Setting(values.boolean, _truth),
    "allow_index": _Setting(values.list_of(values.web_address), str.split),
    "debian_mirror": _Setting(values.web_address),
    "debian_keyring": _Setting(lambda value: str(_path(value))),
    "known_sources": _Setting(_known_sources, _pairs),
    "timeout": _Setting(values.time_limit, float),
    "max_memory": _Setting(values.whole_number(1), int),
    "max_disk": _Setting(values.whole_number(1), int),
    "max_processes": _Setting(values.whole_number(1), int),
    "max_output": _Setting(values.whole_number(1), int),
}
_check_settings = table({name: setting.check for name, setting in SETTINGS.items()})


def load_settings(**flags: object) -> Settings:
    """The settings for this process. A flag that is None or () counts as not given."""
    try:
        given = _check_settings({name: value for name, value in flags.items() if value not in (None, ())})
    except ValueError as error:
        raise InputError(str(error)) from None
    return Settings(**(_from_project() | _from_variables() | given))


def _from_variables() -> dict[str, Any]:
    found = {}
    for name, setting in SETTINGS.items():
        variable = f"WHEEL_REPLAY_{name.upper()}"
        if text := os.environ.get(variable):
            try:
                found[name] = setting.check(setting.from_variable(text))
            except ValueError as error:
                raise InputError(f"{variable}: {error}") from None
    return found


def _from_project() -> dict[str, Any]:
    here = Path.cwd()
    path = next((path for folder in (here, *here.parents) if (path := folder / "pyproject.toml").is_file()), None)
    # A project that does not mention us is not parsed: its faults are not ours to report.
    if path is None or b"wheel-replay" not in path.read_bytes():
        return {}
    found = read_toml(path, _our_table)
    if "cache" in found:
        found["cache"] = path.parent / found["cache"]
    if "debian_keyring" in found:
        found["debian_keyring"] = str(path.parent / found["debian_keyring"])
    return found


def _our_table(document: Any) -> dict[str, Any]:
    tools = under("tool", mapping(str, lambda value: value), document.get("tool", {}))
    return under("tool.wheel-replay", _check_settings, tools.get("wheel-replay", {}))
