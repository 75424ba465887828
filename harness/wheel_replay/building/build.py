"""Builds a package as piwheels would today, and reports what its maintainer wants to know."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from wheel_replay.build_report import BuildReport
from wheel_replay.building.extensions import extensions_of, smoke_test
from wheel_replay.building.folder import BuildFolder
from wheel_replay.building.target import sdist_of
from wheel_replay.compare.archive import describe_wheel
from wheel_replay.compare.variation import Variation
from wheel_replay.compare.verdict import hindrance, is_piwheels_policy
from wheel_replay.errors import InputError, ShortfallError
from wheel_replay.logs.secrets import redact
from wheel_replay.options import Options
from wheel_replay.planning import hints, piwheels
from wheel_replay.planning.changes import apply_changes
from wheel_replay.planning.folders import replay_folders
from wheel_replay.planning.plan import ANY_RUST, FULL_ROOT, Plan
from wheel_replay.planning.planner import todays_plan
from wheel_replay.planning.system_packages import shown_lack, supplied
from wheel_replay.replay import diagnosis
from wheel_replay.replay.builder import Attempt, Builder
from wheel_replay.replay.conclusion import blocked_download, unfit_rust, unrunnable_code
from wheel_replay.replay.explain import explain_build
from wheel_replay.replay.methods import PLAIN
from wheel_replay.replay.pursuit import MAX_MENDINGS
from wheel_replay.replay.root import Root
from wheel_replay.result import Deviation, KeptWheel
from wheel_replay.sources import Sources, rust
from wheel_replay.sources.inputs import Inputs

LOG_NAME = "build.log"


def build_package(
    target: str, options: Options, sources: Sources, out: Path, *, check_reproducible: bool = False, smoke: bool = False
) -> BuildReport:
    """`out` gets the log, the wheel, and an sdist that no index has, so that `verify` can replay the log."""
    if options.pins.python is None:
        raise InputError("build needs the Python to build for", "Give it with --python X.Y.")
    folder, inputs = BuildFolder(out), Inputs(sources)
    folder.check(LOG_NAME)
    sdist = inputs.renewing(partial(sdist_of, target, options.pins.python, options, inputs, folder.path))
    if Path(target).exists():
        folder.write(sdist.path, inputs.fetch(sdist).read_bytes())
    plan = apply_changes(todays_plan(sdist.name, sdist.version, options, sources), options, sources)
    if plan.rust is None and rust.builds_with_rust(inputs.fetch(sdist)):
        plan = plan._replace(rust=ANY_RUST)
    builder = Builder(inputs, options, sdist.name, sdist)
    try:
        *_, attempt = _attempts(builder, plan)
    finally:
        if builder.last_log:
            folder.write(LOG_NAME, redact(builder.last_log.decode(errors="replace")).encode())
    report = _report(attempt, folder, sources)
    if report.wheel is None:
        return report
    hints.keep(sources.cache, attempt.spec, attempt.plan, ())
    wheel = Path(report.wheel.path)
    report = report._replace(extensions=extensions_of(wheel, attempt.plan, sources))
    if smoke:
        report = report._replace(
            smoke=inputs.renewing(partial(smoke_test, builder, attempt.plan, wheel, report.extensions))
        )
    if check_reproducible and (variation := _variation(builder, attempt)):
        report = report._replace(reproducible=not variation.members, varies=variation.differences)
    return report


def _attempts(builder: Builder, plan: Plan) -> Iterator[Attempt]:
    """Builds, and again with each thing that it lacks and piwheels' builders have."""
    for _ in range(MAX_MENDINGS):
        yield (attempt := builder.build(plan, PLAIN))
        lack = shown_lack(attempt.spec)
        better = lack and supplied(plan._replace(isolated=bool(attempt.spec.isolated)), lack, builder.sources)
        if not better:
            return
        if added := set(better.apt) - set(plan.apt):
            root = Root(builder.inputs, plan)
            if not added <= {deb.name for deb in root.added_debs([FULL_ROOT])}:
                return
        plan = better._replace(isolated=plan.isolated)


def _report(attempt: Attempt, folder: BuildFolder, sources: Sources) -> BuildReport:
    if attempt.wheel is None:
        if shortfall := blocked_download(attempt) or unfit_rust(attempt) or unrunnable_code(attempt):
            raise shortfall
        failure = attempt.spec.failure
        if reason := hindrance(attempt.spec, like_original=bool(failure and is_piwheels_policy(failure))):
            raise ShortfallError(reason)
    kept = None
    if attempt.wheel:
        path = folder.write(*attempt.wheel)
        facts = describe_wheel(path)
        kept = KeptWheel(str(path), path.name, facts.size, facts.sha256)
    log = str(folder.path / LOG_NAME)
    return BuildReport(
        package=attempt.spec.package,
        version=attempt.plan.version,
        outcome=attempt.spec.outcome,
        log=log,
        wheel=kept,
        failure=explain_build(replace(attempt.spec, log=log), sources.settings).failure,
        environment=attempt.environment,
        deviations=(*attempt.deviations, *_index_deviations(sources)),
        peak_memory=attempt.ending.peak_memory,
        memory_limit=piwheels.MEMORY_LIMIT,
    )


def _index_deviations(sources: Sources) -> Iterator[Deviation]:
    if sources.known("piwheels") is None or sources.index.missed_piwheels:
        yield Deviation("index", "piwheels could not be asked, so the build saw none of its wheels.", "compiled")


def _variation(builder: Builder, attempt: Attempt) -> Variation | None:
    """With the first build's folders and requirements, so that only one condition changes at a time."""
    spec = attempt.spec
    plan = attempt.plan._replace(folders=replay_folders(spec), requirements=spec.build_requirements)
    if spec.isolated:
        plan = plan._replace(isolated=True, tools={"pip": plan.tools["pip"]})
    plan = diagnosis.with_stopped_clock(plan)
    return diagnosis.sample(builder, plan, diagnosis.every_condition(plan))
