"""Takes names, versions and paths apart, and checks them: a log is text from a stranger."""

import re
from typing import NamedTuple

lazy from packaging.version import VERSION_PATTERN

_NAME = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._-]{0,200}[A-Za-z0-9])?")
# Wider than PEP 440, which old releases do not follow, and still safe in a path or a command.
_VERSION = re.compile(r"(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._+!-]{0,100}")
_FILENAME = re.compile(r"(?!.*\.\.)[A-Za-z0-9][A-Za-z0-9._+!-]{0,250}")
_DIRECTORY = re.compile(r"(?:/(?!\.\.?(?:/|$))[A-Za-z0-9._+-]{1,255}){2,40}")
_SDIST = re.compile(r"(.+?)-(v?\d[^-]*(?:-(?!\d+\.)[^-]+)*)\.(?:tar\.gz|tgz|zip|tar\.bz2|tbz|tar\.xz|tar)")
_REQUIREMENT = re.compile(r"([^\s\[=<>~!;@]*)(?:\[[^\]]*\])?(?:===?([^\s,;*]+)(?![^\s,;]))?")


class Release(NamedTuple):
    name: str
    version: str | None


def canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def is_name(text: str) -> bool:
    return _NAME.fullmatch(text) is not None


def is_version(text: str) -> bool:
    return _VERSION.fullmatch(text) is not None


def is_legacy_version(text: str) -> bool:
    """One that PEP 440 does not allow. Most are mere numbers, which spares the import."""
    return not (re.fullmatch(r"\d+(?:\.\d+)*", text) or re.fullmatch(VERSION_PATTERN, text, re.VERBOSE | re.IGNORECASE))


def is_filename(text: str) -> bool:
    return _FILENAME.fullmatch(text) is not None


def is_directory(text: str) -> bool:
    return _DIRECTORY.fullmatch(text) is not None


def filename_of(url: str) -> str:
    path = url.partition("#")[0].partition("?")[0].replace("\\", "/").rstrip("/")
    return path.rpartition("/")[2].replace("%2B", "+").replace("%21", "!").removesuffix(".metadata")


def release_of_file(filename: str) -> Release | None:
    if not is_filename(filename):
        return None
    if filename.endswith(".whl"):
        parts = filename.split("-")
        return Release(parts[0], parts[1]) if len(parts) in (5, 6) else None
    match = _SDIST.fullmatch(filename)
    return Release(match[1], match[2]) if match else None


def release_of_requirement(requirement: str) -> Release | None:
    """The name as it stands, valid or not, and the version if it is pinned. None for a bare URL."""
    if re.match(r"[\w+]+://", requirement):
        return None
    match = _REQUIREMENT.match(requirement)
    return Release(match[1] or requirement, match[2]) if match else None
