"""Reads TOML files against a table of checks, so that every typing error is named with its file and key."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any
lazy import tomllib
lazy from difflib import get_close_matches

from wheel_replay.errors import InputError
from wheel_replay.values import Check

MAX_SIZE = 16 * 1024 * 1024


class _BadKey(ValueError):
    def __init__(self, key: str, problem: str) -> None:
        super().__init__(f"{key}: {problem}")
        self.key, self.problem = key, problem


def read_toml[T](path: Path, check: Check[T]) -> T:
    try:
        if path.stat().st_size > MAX_SIZE:
            raise ValueError(f"larger than {MAX_SIZE >> 20} MiB")
        return check(tomllib.loads(path.read_text("utf-8-sig")))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None


def under[T](key: str, check: Check[T], value: object) -> T:
    """Checks the value of `key`, and adds the key to any complaint."""
    try:
        return check(value)
    except _BadKey as error:
        raise _BadKey(f"{key}.{error.key}", error.problem) from None
    except ValueError as error:
        raise _BadKey(key, str(error)) from None


def table(checks: Mapping[str, Check[Any]], required: Collection[str] = ()) -> Check[dict[str, Any]]:
    """A table with fixed keys, checked in the order of `checks`. A dash in a key stands for an underscore."""

    def check(value: object) -> dict[str, Any]:
        given = _as_table(value)
        written = {key.replace("-", "_"): key for key in given}
        known = {name: under(written[name], checks[name], given[written[name]]) for name in checks if name in written}
        for name, key in written.items():
            if name not in checks:
                raise _BadKey(key, _unknown_key(name, checks))
        for name in required:
            if name not in known:
                raise _BadKey(name, "this key is missing")
        return known

    return check


def mapping[T](key_check: Check[str], value_check: Check[T]) -> Check[dict[str, T]]:
    """A table whose keys the user chooses."""
    return lambda value: {key_check(key): under(key, value_check, item) for key, item in _as_table(value).items()}


def schema(version: int) -> Check[int]:
    def check(value: object) -> int:
        if type(value) is not int or value != version:
            raise ValueError(f"this wheel-replay reads schema {version}, not {value!r}")
        return version

    return check


def _as_table(value: object) -> Mapping[str, object]:
    if not isinstance(value, Mapping):
        raise ValueError("must be a table")
    return value


def _unknown_key(name: str, known: Collection[str]) -> str:
    close = get_close_matches(name, known, n=1)
    return f"unknown key; did you mean {close[0]}?" if close else f"unknown key; the keys are {', '.join(known)}"
