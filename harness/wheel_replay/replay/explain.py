"""Adds a remedy to a failure, with the Debian package that holds what was lacking."""

from contextlib import suppress
from dataclasses import replace

from wheel_replay.errors import ShortfallError
from wheel_replay.logs.failures.needs import usual_package, wanted_paths
from wheel_replay.logs.failures.remedies import remedy
from wheel_replay.settings import Settings
from wheel_replay.spec import BuildSpec, Failure
lazy from wheel_replay.planning.roots import choose_root
lazy from wheel_replay.planning.system_packages import package_for
lazy from wheel_replay.sources import Sources

_USUAL_PYTHON = "3.11"


def explain_build(spec: BuildSpec, settings: Settings) -> BuildSpec:
    def find_package(lack: Failure) -> str | None:
        if (usual := usual_package(lack)) or not wanted_paths(lack):
            return usual
        sources = Sources(settings)
        with suppress(ShortfallError, OSError):  # the remedy then says how to look it up
            return package_for(sources, choose_root(sources, spec.python or _USUAL_PYTHON, raspbian=False), lack)
        return None

    if spec.failure is None:
        return spec
    return replace(spec, failure=spec.failure._replace(remedy=remedy(spec.failure, spec, find_package)))
