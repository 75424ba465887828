"""Versions and ranges, as the planner needs them."""

from functools import cache


def python_key(python: str) -> tuple[int, ...]:
    return tuple(map(int, python.split(".")[:2]))


@cache
def in_range(version: str, specifier: str) -> bool:
    if specifier in ("", f"=={version}"):
        return True
    from packaging.specifiers import SpecifierSet

    return SpecifierSet(specifier).contains(version, prereleases=True)
