"""Guesses the versions of pip, setuptools and wheel from a log's traits and date."""

from collections.abc import Mapping
from datetime import datetime, timedelta

from wheel_replay.errors import UnavailableError
from wheel_replay.logs.tools import has_leaky_isolation
from wheel_replay.options import DISTRIBUTION
from wheel_replay.planning import piwheels
from wheel_replay.planning.roots import ships_fitting
from wheel_replay.planning.versions import in_range, python_key
from wheel_replay.sources import Sources
from wheel_replay.sources.index import IndexFile
from wheel_replay.spec import BuildSpec

# Older ones write no log that we can compare, or do not start on the Pythons that we run.
OLDEST_REPLAYED = {"pip": ">=9", "setuptools": ">=18.5", "wheel": ">=0.24"}
# Python 3.12 dropped distutils and pkgutil.ImpImporter, which older tools import without saying so.
OLDEST_ON_NEW_PYTHONS = {"pip": ">=23.1.2", "setuptools": ">=66.1", "wheel": ">=0.38"}
# A machine gets its tools together, so each is taken from about the days of the one before it.
_SAME_DAYS = timedelta(days=60)
_DISTRIBUTION_ONLY = "3.13"  # piwheels stopped upgrading the distribution's tools with this Python


def _floor(name: str, python: str) -> str:
    return (OLDEST_ON_NEW_PYTHONS if python_key(python) >= (3, 12) else OLDEST_REPLAYED).get(name, "")


def is_replayable(name: str, version: str, python: str) -> bool:
    return in_range(version, _floor(name, python))


def fitting_releases(sources: Sources, name: str, python: str, specifier: str, day: datetime | None) -> list[IndexFile]:
    """The releases inside the range that existed on `day`, in version order; else the first one after it."""
    for before in (day, None):
        releases = sources.index.releases(name, python=python, before=before)
        wanted = ",".join(filter(None, [specifier, _floor(name, python)]))
        if fitting := [file for file in releases if in_range(file.artifact.version, wanted)]:
            return fitting if before == day else fitting[:1]
    return []


def guess_tools(
    spec: BuildSpec, sources: Sources, python: str, day: datetime, *, own_python: bool, known: Mapping[str, str]
) -> dict[str, str]:
    """`own_python` says that the root has this Python, and so packages of its own for it."""
    names = ("pip", *(_leaked(spec) if spec.isolated else ("setuptools", "wheel")))
    tools = dict(known)
    for previous, name in zip((None, *names), names, strict=False):
        if name in known:
            continue
        if own_python and _is_the_distributions(spec, name, python, tools.get(previous or "")):
            tools[name] = DISTRIBUTION
            continue
        releases = fitting_releases(sources, name, python, spec.tools.get(name, ""), day)
        releases = releases or fitting_releases(sources, name, python, "", day)[:1]
        if not releases:
            raise UnavailableError(f"The index has no release of {name} for Python {python}")
        usual = piwheels.WHEEL_VERSIONS.get(python) if name == "wheel" and piwheels.made_on_raspbian(spec) else None
        companions = sources.index.releases(previous, python=python, before=day) if previous else []
        released = (file.uploaded for file in companions if file.artifact.version == tools[file.artifact.name])
        horizon = min(day, (next(released, None) or day) + _SAME_DAYS)
        tools[name] = max(releases, key=lambda file: _likelihood(file, usual, horizon)).artifact.version
    return tools


def may_leak(spec: BuildSpec) -> list[str]:
    """The isolated requirements that a system-wide tool of the same name would have outranked."""
    names = {requirement.name for requirement in spec.build_requirements}
    return [name for name in ("setuptools", "wheel") if name in names and has_leaky_isolation(spec.tools.get("pip"))]


def _leaked(spec: BuildSpec) -> list[str]:
    shown = spec.distribution_tools | {name for name, wanted in spec.tools.items() if not wanted.startswith("==")}
    return [name for name in may_leak(spec) if name in shown]


def _likelihood(file: IndexFile, usual: str | None, horizon: datetime) -> tuple[bool, bool, timedelta]:
    """The usual one; else the last before the horizon; else the first after it."""
    lead = (file.uploaded or horizon) - horizon
    return file.artifact.version == usual, lead <= timedelta(0), -abs(lead)


def _is_the_distributions(spec: BuildSpec, name: str, python: str, previous: str | None) -> bool:
    if name in spec.distribution_tools:
        return True
    if name != "pip":
        return previous == DISTRIBUTION and not spec.isolated
    hinted = bool(spec.distribution_tools) or python == _DISTRIBUTION_ONLY
    return hinted and ships_fitting(python, name, spec)
