"""Adds what a replay lacks and the original machine evidently had."""

from collections.abc import Iterator
from typing import get_args

from wheel_replay.errors import UnavailableError
from wheel_replay.logs.failures import find_failure
from wheel_replay.logs.failures.needs import named_on_compiler_lines, usual_package, wanted_paths
from wheel_replay.planning import piwheels
from wheel_replay.planning.plan import ANY_RUST, Plan
from wheel_replay.planning.roots import recipe_named
from wheel_replay.planning.system_modules import with_system_module
from wheel_replay.sources import Sources
from wheel_replay.sources.debian.recipes import Recipe
from wheel_replay.spec import STEP_KINDS, BuildSpec, Failure, Phase

RUST_PACKAGES = ("rustc", "cargo")


def package_for(sources: Sources, recipe: Recipe, lack: Failure) -> str | None:
    """The package of this suite that holds what is lacking."""
    if usual := usual_package(lack):
        try:
            sources.debian.resolve(recipe, [usual], dependencies=False)
        except UnavailableError:
            pass  # it has another name in this suite
        else:
            return usual
    patterns = wanted_paths(lack)
    return next(iter(sources.debian.owners(recipe, patterns)), None) if patterns else None


def mended(plan: Plan, original: BuildSpec, replay: BuildSpec, sources: Sources) -> Plan | None:
    """The plan with one thing more, if the replay's log shows a lack that the original's does not."""
    if replay.failure and not _got_further(original, replay, replay.failure):
        return None
    recipe = recipe_named(plan.root)
    lacked = original.failure and package_for(sources, recipe, original.failure)
    for lack in _lacks(original, replay):
        if (better := supplied(plan, lack, sources)) and lacked not in set(better.apt) - set(plan.apt):
            return better
    return None


def supplied(plan: Plan, lack: Failure, sources: Sources) -> Plan | None:
    recipe = recipe_named(plan.root)
    if lack.kind == "missing-module":
        if plan.isolated:
            return None  # it sees nothing of the system's
        project = piwheels.SYSTEM_MODULES.get(lack.subject or "")
        if project and (better := with_system_module(plan, project, sources)):
            return better
        if recipe.python != plan.python:
            return None
    package = package_for(sources, recipe, lack)
    if package in RUST_PACKAGES:
        return None if plan.rust else plan._replace(rust=ANY_RUST)
    return plan.with_packages((package,)) if package and package not in plan.apt else None


def shown_lack(spec: BuildSpec) -> Failure | None:
    """Also in a build that succeeded: an optional extension fails without failing it."""
    return spec.failure or find_failure(spec.events, spec.package, spec.python)


def _lacks(original: BuildSpec, replay: BuildSpec) -> Iterator[Failure]:
    if failure := shown_lack(replay):
        yield failure
    ours = {(lack.kind, lack.subject) for lack in named_on_compiler_lines(replay.events)}
    yield from (lack for lack in named_on_compiler_lines(original.events) if (lack.kind, lack.subject) not in ours)


def _got_further(original: BuildSpec, replay: BuildSpec, ours: Failure) -> bool:
    theirs = original.failure
    if theirs is None:
        return True
    if (theirs.kind, theirs.subject) == (ours.kind, ours.subject):
        return False
    # On a tie it met another fault where we met a lack: a compiler reports only the first missing header of a file.
    return _progress(original, theirs) >= _progress(replay, ours, count_steps=original.form != "console")


def _progress(spec: BuildSpec, failure: Failure, *, count_steps: bool = True) -> tuple[int, int]:
    steps = sum(event.kind in STEP_KINDS - {"phase"} and event.phase == failure.phase for event in spec.events)
    return get_args(Phase).index(failure.phase), steps * count_steps
