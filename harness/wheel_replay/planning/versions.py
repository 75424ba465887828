"""Versions and ranges, as the planner needs them."""

from functools import cache

lazy from packaging.specifiers import SpecifierSet


def python_key(python: str) -> tuple[int, ...]:
    return tuple(map(int, python.split(".")[:2]))


def upstream_version(debian_version: str) -> str:
    """ "25.1.1" for "25.1.1+dfsg-1"."""
    return debian_version.rpartition(":")[2].partition("-")[0].partition("+")[0]


@cache
def in_range(version: str, specifier: str) -> bool:
    if specifier in ("", f"=={version}"):
        return True
    return SpecifierSet(specifier).contains(version, prereleases=True)
