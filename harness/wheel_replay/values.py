"""Checks on what a user types. Flags, variables and TOML files share them. Each gives the value or a ValueError."""

import re
from collections.abc import Callable
from datetime import UTC, date, datetime, time

lazy from packaging.requirements import InvalidRequirement, Requirement

type Check[T] = Callable[[object], T]

_LONGEST_WAIT = 10**6  # seconds; the system's timers overflow not far above


def text(value: object) -> str:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError(f"{value!r} is not a string with something in it")
    return value


def boolean(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError(f"{value!r} is not true or false")
    return value


def whole_number(least: int, most: int = 2**32 - 1) -> Check[int]:
    def check(value: object) -> int:
        if type(value) is not int or not least <= value <= most:
            raise ValueError(f"{value!r} is not a whole number from {least} to {most}")
        return value

    return check


def seconds(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= _LONGEST_WAIT:
        raise ValueError(f"{value!r} is not a number of seconds from 0 to {_LONGEST_WAIT}")
    return float(value)


def time_limit(value: object) -> float:
    if not (limit := seconds(value)):
        raise ValueError("a time limit must be above 0")
    return limit


def one_of(*choices: str) -> Check[str]:
    def check(value: object) -> str:
        if value not in choices:
            raise ValueError(f"{value!r} is not one of {', '.join(choices)}")
        return text(value)

    return check


def matching(pattern: str, meaning: str) -> Check[str]:
    def check(value: object) -> str:
        if not isinstance(value, str):
            raise ValueError(f"{value!r} is not a string: put it in quotes")
        if not re.fullmatch(pattern, value, re.ASCII):
            raise ValueError(f"{value!r} is not {meaning}")
        return value

    return check


def list_of[T](item: Check[T]) -> Check[tuple[T, ...]]:
    def check(value: object) -> tuple[T, ...]:
        if not isinstance(value, list | tuple):
            raise ValueError("must be a list")
        return tuple(map(item, value))

    return check


python_version = matching(r"[23]\.\d{1,2}", "a Python version such as 3.11")
rust_version = matching(r"\d+\.\d+(\.\d+)?", "a Rust version such as 1.75.0")
package_name = matching(r"[A-Za-z0-9]([A-Za-z0-9._-]*[A-Za-z0-9])?", "a Python package's name")
package_version = matching(r"[0-9][A-Za-z0-9.!+_-]*", "a version such as 70.1.0")
debian_package = matching(r"[a-z0-9][a-z0-9+.-]+", "a Debian package's name")
plain_name = matching(r"[a-z0-9][a-z0-9._+-]*", "a name of lower-case letters, digits and dashes")
sha256 = matching(r"[0-9a-f]{64}", "a sha256")
web_address = matching(r"https?://[^\s/]\S*", "an http or https address")


def requirement(value: object) -> str:
    try:
        parsed = Requirement(text(value))
    except InvalidRequirement:
        raise ValueError(f"{value!r} is not a requirement such as 'setuptools==70.*'") from None
    if parsed.url or parsed.marker:
        raise ValueError(f"{value!r} has a URL or a marker: give only a name and versions")
    return text(value).strip()


def release(value: object) -> tuple[str, str]:
    name, separator, version = text(value).partition("==")
    if not separator:
        raise ValueError(f"{value!r} is not NAME==VERSION")
    return package_name(name.strip()), package_version(version.strip())


def moment(value: object) -> datetime:
    """A zoneless time in UTC, like a log's. A bare day means its end, so that the day's releases count."""
    written = value.isoformat() if isinstance(value, date) else text(value)
    if not re.fullmatch(r"\d{4}-\d\d-\d\d([T ].+)?", written):
        raise ValueError(f"{value!r} is not a date such as 2024-06-30 or 2024-06-30T12:00:00")
    parsed = datetime.fromisoformat(written)
    if not 1980 <= parsed.year <= 2107:
        raise ValueError(f"{written} is outside the years that a wheel can be stamped with, 1980 to 2107")
    if len(written) == len("YYYY-MM-DD"):
        return datetime.combine(parsed, time(23, 59, 59))
    return parsed.astimezone(UTC).replace(tzinfo=None) if parsed.tzinfo else parsed
