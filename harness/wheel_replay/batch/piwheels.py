"""Inputs straight from piwheels: each build of a release, with the wheel that was published from it."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NoReturn

from wheel_replay.batch.inputs import Input, Log
from wheel_replay.options import Options, Pins
from wheel_replay.progress import Progress
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.piwheels import find_build


def piwheels_inputs(
    releases: Iterable[tuple[str, str]], python: str | None, settings: Settings, progress: Progress
) -> Iterator[Input]:
    sources = Sources(settings, progress)
    for name, version in releases:
        try:
            builds = find_build(sources, name, version, python)
        except Exception as fault:  # it is reported in its turn, and stops no other
            yield Input(f"piwheels: {name}=={version}", partial(_fail, fault))
            continue
        for build in builds:
            builder_python = f"{build.abi[2]}.{build.abi[3:].rstrip('dmu')}"
            options = Options(pins=Pins(python=builder_python), original_wheel=build.wheel)
            yield Input.of(Log(build.log_url, build.log, options))


def _fail(fault: Exception) -> NoReturn:
    raise fault
