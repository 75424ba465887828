"""Makes the likeliest Plan for a log."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta

from wheel_replay.errors import UnavailableError
from wheel_replay.options import Options, Pins
from wheel_replay.planning import piwheels, roots
from wheel_replay.planning.folders import replay_folders
from wheel_replay.planning.plan import FULL_ROOT, Plan
from wheel_replay.planning.rust import logged_rust
from wheel_replay.planning.system_modules import with_shown_modules
from wheel_replay.planning.tools import fitting_releases, guess_tools
from wheel_replay.planning.versions import python_key
from wheel_replay.result import Deviation
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec

_SOON = timedelta(days=30)


def make_plan(spec: BuildSpec, options: Options, sources: Sources, hinted: Pins) -> Plan:
    """What the user pins outranks what the log says, which outranks a hint."""
    if spec.version is None:
        raise UnavailableError(f"The log does not say which version of {spec.package} it built")
    pins = options.pins
    day = spec.date or _assumed_date(spec, sources)
    chosen = roots.recipe_named(pins.root) if pins.root and pins.root != FULL_ROOT else None
    python = pins.python or spec.python or (chosen and chosen.python) or hinted.python
    python = python or next(roots.possible_pythons(spec, sources, day), piwheels.oldest_python(day))
    if python != (hinted.python or spec.python):
        hinted = Pins()
    raspbian = piwheels.made_on_raspbian(spec)
    # Never the hinted root: a better one may have become reachable.
    recipe = chosen or roots.choose_root(sources, python, raspbian=raspbian)
    known = {**hinted.tools, **pins.tools}
    dated = hinted.debian_date and roots.has_dated_state(sources, recipe, date.fromisoformat(hinted.debian_date))
    debian_date = pins.debian_date or (hinted.debian_date if dated else None)
    plan = Plan(
        package=spec.package,
        version=spec.version,
        python=python,
        root=recipe.name,
        isolated=bool(spec.isolated),
        tools=guess_tools(spec, sources, python, day, own_python=recipe.python == python, known=known),
        requirements=spec.build_requirements,
        failed_dependency=_failed_dependency(spec),
        pip_flags=tuple(_pip_flags(spec, python)),
        index_date=day,
        piwheels=any(map(piwheels.serves, spec.index_urls)),
        folders=replay_folders(spec),
        as_root=spec.as_root,
        locale="C" if spec.failure and any("'ascii' codec" in line for line in spec.failure.lines) else "C.UTF-8",
        rust=options.rust or logged_rust(spec),
        debian_date=date.fromisoformat(debian_date) if debian_date else None,
        hash_seed=pins.hash_seed if pins.hash_seed is not None else hinted.hash_seed or 0,
        clock=pins.clock or hinted.clock,
        deviations=(*roots.root_deviations(recipe, python, raspbian=raspbian), *_deviations(spec, python)),
    )
    plan = plan.with_packages((*hinted.apt, *pins.apt, *([FULL_ROOT] if pins.root == FULL_ROOT else ())))
    return with_shown_modules(plan, spec, sources)


def todays_plan(package: str, version: str, options: Options, sources: Sources) -> Plan:
    """For a build that has no log yet: as piwheels would run it now."""
    spec = BuildSpec(
        log="",
        package=package,
        version=version,
        python=options.pins.python,
        date=datetime.now(UTC).replace(tzinfo=None),
        index_urls=("piwheels",),
    )
    return make_plan(spec, options, sources, Pins())._replace(index_date=None)


def _assumed_date(spec: BuildSpec, sources: Sources) -> datetime:
    """For a log with no clock: soon after both its sdist and the last pip that fits it had appeared."""
    files = [file for file in sources.index.files(spec.package) if file.artifact.version == spec.version]
    pips = fitting_releases(sources, "pip", spec.python or "3.9", spec.tools.get("pip", ""), None)
    known = [file.uploaded for file in (*files[:1], *pips[-1:]) if file.uploaded]
    return max(known) + _SOON if known else datetime.now()


def _failed_dependency(spec: BuildSpec) -> str | None:
    """With these kinds, pip may never have come to build it."""
    failure = spec.failure
    if failure is None or failure.kind in ("no-distribution", "network") or failure.signature == "requires-python":
        return None
    return failure.dependency


def _pip_flags(spec: BuildSpec, python: str) -> Iterator[str]:
    policy = spec.binary_policy
    yield from (f"--only-binary={name}" for name in policy.only_binary)
    # A log shows this flag only where the package has a wheel to skip.
    yield from (f"--no-binary={name}" for name in policy.no_binary or [spec.package])
    since = piwheels.SECOND_INDEX_SINCE
    if policy.prefer_binary or (spec.date and spec.date >= since and piwheels.made_on_raspbian(spec)):
        yield "--prefer-binary"
        if python_key(python) == (3, 5):
            yield "--no-python-version-warning"
    if any(
        event.kind == "phase" and ("pyproject.toml" in event.text or "PEP 517" in event.text) for event in spec.events
    ):
        yield "--use-pep517"
        if not spec.isolated:
            yield "--no-build-isolation"


def _deviations(spec: BuildSpec, python: str) -> Iterator[Deviation]:
    if spec.python is None:
        yield Deviation("assumed", f"The log does not give its Python; the replay took {python}.", "nothing")
    elif spec.python != python:
        yield Deviation("python", f"The log's Python is {spec.python}; the replay took {python}.", "hash")
    if spec.platform not in (None, "linux_armv7l"):
        message = (
            f"The log comes from {spec.platform}, and the replay runs on ARMv7: "
            "only a pure wheel, or a failure, can come out the same."
        )
        yield Deviation("platform", message, "compiled")
    if spec.is_compiled and spec.source_dir not in replay_folders(spec):
        message = "The build could not run in the original's folder, whose name goes into debug info."
        yield Deviation("path", message, "compiled")
