"""Chooses the Python, and the root that it runs in."""

from collections.abc import Iterator
from datetime import date, datetime

from wheel_replay.errors import InputError, UnavailableError
from wheel_replay.planning import piwheels
from wheel_replay.planning.versions import in_range, python_key
from wheel_replay.result import Deviation
from wheel_replay.sources import Sources
from wheel_replay.sources.debian.recipes import Recipe, load_recipes
from wheel_replay.spec import BuildSpec

OLDEST_SUPPORTED = (3, 4)


def recipe_named(name: str) -> Recipe:
    recipes = load_recipes()
    if name not in recipes:
        raise InputError(f"There is no root called {name!r}", f"Choose from: {', '.join(recipes)}, full.")
    return recipes[name]


def ships_fitting(python: str, tool: str, spec: BuildSpec) -> bool:
    """Whether the suite of this Python ships a release of `tool` that fits the log's traits."""
    recipe = next(recipe for recipe in load_recipes().values() if recipe.python == python)
    return in_range(recipe.tools[tool], spec.tools.get(tool, ""))


def possible_pythons(spec: BuildSpec, sources: Sources, day: datetime) -> Iterator[str]:
    """For a log that does not give its Python: those that fit its date and its tools, likeliest first."""
    usual = python_key(piwheels.oldest_python(day))
    released = {recipe.python for recipe in load_recipes().values() if recipe.released <= day.date()}

    def doubt(python: str) -> tuple[int, bool, int]:
        other_tools = sum(not ships_fitting(python, tool, spec) for tool in spec.distribution_tools)
        return other_tools, python_key(python) < usual, abs(python_key(python)[1] - usual[1])

    for python in sorted(released, key=doubt):
        if all(
            any(in_range(file.artifact.version, wanted) for file in sources.index.releases(tool, python=python))
            for tool, wanted in {"pip": "", **spec.tools}.items()
        ):
            yield python


def choose_root(sources: Sources, python: str, *, raspbian: bool) -> Recipe:
    """The Raspbian of this Python if wanted, else Debian of that suite, else the nearest Debian that can be had."""
    if python_key(python) < OLDEST_SUPPORTED:
        raise UnavailableError(f"The build ran on Python {python}, and replays need Python 3.4 or newer")

    def distance(recipe: Recipe) -> tuple[int, bool]:
        return abs(python_key(recipe.python)[1] - python_key(python)[1]), recipe.distribution == "debian"

    fitting = [r for r in load_recipes().values() if r.distribution == "debian" or (raspbian and r.python == python)]
    for recipe in sorted(fitting, key=distance):
        if sources.debian.available(recipe):
            return recipe
    offline = "Run once without --offline, to fill the cache."
    mirror = "Check the network, or name a Debian mirror in WHEEL_REPLAY_DEBIAN_MIRROR."
    raise UnavailableError("No source of Debian packages answers", offline if sources.settings.offline else mirror)


def has_dated_state(sources: Sources, recipe: Recipe, day: date) -> bool:
    """Whether a dated archive that we may ask has this root's packages as they were on `day`."""
    return bool(recipe.dated_source and sources.known(recipe.dated_source)) and sources.debian.available(recipe, day)


def root_deviations(recipe: Recipe, python: str, *, raspbian: bool) -> Iterator[Deviation]:
    if raspbian and recipe.distribution != "raspbian":
        message = f"The replay ran on Debian {recipe.suite}, whose compiler makes ARMv7 code; Raspbian's makes ARMv6."
        yield Deviation("distribution", message, "compiled")
    if recipe.python != python:
        yield Deviation("suite", f"No root with Python {python} was to be had, so {recipe.name} served.", "compiled")
        message = f"Python {python} ran as a stand-in of the engine's own architecture, in the ARM root."
        yield Deviation("stand-in", message, "compiled")
