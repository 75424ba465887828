"""The functions behind the commands. `wheel_replay` exports them."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from wheel_replay.batch.folders import new_run_folder
from wheel_replay.batch.inputs import Input, Log, Target, find_inputs, package_names
from wheel_replay.batch.runner import Batch, Listener, Request, verify_one
from wheel_replay.compare import exit_codes
from wheel_replay.configuration import load_settings
from wheel_replay.errors import InputError
from wheel_replay.options import Options
from wheel_replay.progress import Progress, silent
from wheel_replay.reports.run import Run
from wheel_replay.result import Difference, DiffRow, Requirement, Result
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.batch.piwheels import piwheels_inputs
lazy from wheel_replay.build_report import BuildReport
lazy from wheel_replay.building.build import build_package
lazy from wheel_replay.compare.logs import compare_logs
lazy from wheel_replay.compare.wheels import compare_wheels
lazy from wheel_replay.replay.explain import explain_build


class Comparison(NamedTuple):
    same: bool
    differences: tuple[Difference, ...]
    rows: tuple[DiffRow, ...] = ()  # of two logs, side by side


def parse(log: Target, *, package: str | None = None, settings: Settings | None = None) -> tuple[BuildSpec, ...]:
    """What a log says about each of its builds."""
    return open_log(log, settings or load_settings()).builds(package)


def explain(log: Target, *, package: str | None = None, settings: Settings | None = None) -> tuple[BuildSpec, ...]:
    """As `parse`, with a remedy in each failure."""
    settings = settings or load_settings()
    return tuple(explain_build(spec, settings) for spec in parse(log, package=package, settings=settings))


def diff(first: Target, second: Target, *, package: str | None = None, settings: Settings | None = None) -> Comparison:
    """Compares two logs, or two wheels, with the noise taken out."""
    wheels = [_is_wheel(first), _is_wheel(second)]
    if all(wheels):
        compared = compare_wheels(Path(first), Path(second))
        return Comparison(compared.same, compared.differences)
    if any(wheels):
        raise InputError("a log cannot be compared with a wheel", "Give two logs or two wheels, or use verify --wheel.")
    return _diff_builds(*(parse(log, package=package, settings=settings) for log in (first, second)))


def verify(
    log: Target,
    *,
    package: str | None = None,
    options: Options | None = None,
    settings: Settings | None = None,
    out: str | os.PathLike[str] | None = None,
    progress: Progress = silent,
) -> Result:
    """Replays the one build in a log or scenario. Bad input raises InputError; any other trouble is `inconclusive`."""
    settings = settings or load_settings()
    request = Request(options=options or Options(), settings=settings, package=package, out=_path(out))
    return verify_one(one_input(log, settings), request, progress)


def verify_all(
    logs: Iterable[Target],
    *,
    piwheels: Iterable[tuple[str, str]] = (),
    package: str | None = None,
    options: Options | None = None,
    settings: Settings | None = None,
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: Progress = silent,
    listener: Listener | None = None,
) -> Run:
    """Replays every build in files, URLs, scenarios and folders. A bad log ends up in `errors` and stops no other."""
    options, settings = options or Options(), settings or load_settings()
    inputs = find_inputs([logs] if isinstance(logs, str | os.PathLike) else logs, settings)
    if releases := list(piwheels):
        inputs += piwheels_inputs(releases, options.pins.python, settings, progress)
    request = Request(
        options=options,
        settings=settings,
        package=package,
        out=_path(out),
        resume=resume,
        jobs=jobs,
        scheduler=scheduler,
    )
    return Batch(inputs, request, progress, listener).run()


def build(
    spec: Target,
    *,
    options: Options,
    settings: Settings | None = None,
    out: str | os.PathLike[str] | None = None,
    check_reproducible: bool = False,
    smoke: bool = False,
    progress: Progress = silent,
) -> BuildReport:
    """Builds NAME==VERSION, an sdist or a project folder as piwheels would, on the Python of `options.pins`."""
    sources = Sources(settings or load_settings(), progress)
    folder = _path(out) or new_run_folder(sources.cache)
    return build_package(os.fspath(spec), options, sources, folder, check_reproducible=check_reproducible, smoke=smoke)


def exit_code(run: Run | Result, require: Requirement | None = None) -> int:
    """What `wheel-replay verify` would exit with."""
    results, errors = Run((run,)) if isinstance(run, Result) else run
    codes = [exit_codes.exit_code(result, require) for result in results]
    return exit_codes.combine(codes + [exit_codes.BAD_INPUT] * len(errors))


def one_input(target: Target, settings: Settings) -> Input:
    first, *others = find_inputs([target], settings)
    if others:
        raise InputError(f"{target} holds {len(others) + 1} logs, and one is needed here")
    return first


def open_log(target: Target, settings: Settings) -> Log:
    return one_input(target, settings).open()


def _path(path: str | os.PathLike[str] | None) -> Path | None:
    return None if path is None else Path(path)


def _is_wheel(target: Target) -> bool:
    path = Path(target)
    with suppress(OSError):  # whoever opens it next will say why
        if path.is_file():  # a pipe can be read only once
            with path.open("rb") as file:
                return file.read(4) == b"PK\3\4" or path.suffix == ".whl"
    return path.suffix == ".whl"


def _diff_builds(first: tuple[BuildSpec, ...], second: tuple[BuildSpec, ...]) -> Comparison:
    if len(first) > 1:  # pip may take the same packages in another order
        first, second = (tuple(sorted(specs, key=lambda spec: spec.package.lower())) for specs in (first, second))
    if len(first) != len(second):
        held = f"{len(first)} builds ({package_names(first)}), the second {len(second)} ({package_names(second)})"
        return Comparison(False, (Difference("builds", None, f"The first log holds {held}. Try --package.", True),))
    compared = [compare_logs(old, new) for old, new in zip(first, second, strict=True)]
    return Comparison(
        all(each.same for each in compared),
        tuple(difference for each in compared for difference in each.differences),
        tuple(row for each in compared for row in each.rows),
    )
