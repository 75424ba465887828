"""The roots that a build can run in, as containers/roots.toml lists them."""

import re
import tomllib
from collections.abc import Mapping
from datetime import date
from functools import cache
from typing import NamedTuple

from wheel_replay.shipped import CONTAINERS


class Recipe(NamedTuple):
    name: str  # "bookworm", "raspbian-bookworm"
    distribution: str  # "debian" or "raspbian"
    suite: str
    python: str
    gcc: str  # as in the compiler's package name: "12", "4.9"
    tools: Mapping[str, str]  # the releases of pip, setuptools and wheel that it ships
    released: date
    sources: tuple[str, ...]  # in the order of asking: "mirror" is the machine's own, the others are known sources
    dated_source: str | None
    components: tuple[str, ...]
    keys: tuple[str, ...]  # fingerprints
    groups: Mapping[str, tuple[str, ...]]  # "base", "toolchain", "pip", "full"
    skip: tuple[str, ...]


@cache
def load_recipes() -> Mapping[str, Recipe]:
    """Every recipe by name, each distribution's oldest first."""
    table = tomllib.loads((CONTAINERS / "roots.toml").read_text(encoding="utf-8"))
    recipes = (
        Recipe(
            name=archive["prefix"] + suite,
            distribution=distribution,
            suite=suite,
            python=facts["python"],
            gcc=facts["gcc"],
            tools=facts["tools"],
            released=facts["released"],
            sources=tuple(archive["sources"]),
            dated_source=archive.get("dated_source"),
            components=tuple(archive["components"]),
            keys=tuple(archive["keys"]),
            groups={group: (*names, *facts.get(group, ())) for group, names in table["groups"].items()},
            skip=tuple(table["skip"]),
        )
        for distribution, archive in table["distributions"].items()
        for suite, facts in table["suites"].items()
    )
    return {recipe.name: recipe for recipe in recipes}


def relatives(recipe: Recipe) -> list[Recipe]:
    """The recipes with nearly the same packages: Debian's of this suite and of the one before, nearest first."""
    debians = [other for other in load_recipes().values() if other.distribution == "debian"]
    nearest = [other for other in reversed(debians) if other.released <= recipe.released][:2]
    return [other for other in nearest if other.name != recipe.name]


def suite_of_compiler(comment: str) -> Recipe | None:
    """The recipe whose compiler wrote this ELF `.comment`.

    Start files that an older compiler built add their own strings, so the newest of several is the one.
    """
    compilers = re.findall(r"GCC: \((Debian|Raspbian) (\d+\.\d+)", comment)
    fitting = (
        recipe
        for recipe in load_recipes().values()
        for vendor, version in compilers
        if vendor.lower() == recipe.distribution and f"{version}.".startswith(f"{recipe.gcc}.")
    )
    return max(fitting, key=lambda recipe: (recipe.released, recipe.distribution == "raspbian"), default=None)
