"""From a log to a Plan and a Builder that has the sdist: the start of `verify`, `bisect`, `shell` and `export`."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import UnavailableError
from wheel_replay.logs.names import canonical
from wheel_replay.options import Options
from wheel_replay.planning import hints
from wheel_replay.planning.plan import ANY_RUST, FULL_ROOT, Plan
from wheel_replay.planning.planner import make_plan
from wheel_replay.planning.rust import stated_rust
from wheel_replay.replay.builder import Builder
from wheel_replay.sources import Sources
from wheel_replay.sources.hashes import check_hashes
from wheel_replay.sources.inputs import Inputs
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.replay.compilers import compilers_of
lazy from wheel_replay.sources.rust import builds_with_rust


class Prepared(NamedTuple):
    plan: Plan  # without what-if changes
    builder: Builder
    hint: hints.Hint


def prepare(spec: BuildSpec, options: Options, sources: Sources) -> Prepared:
    inputs = Inputs(sources, options.lock, options.vendor)
    hint = hints.recall(sources.cache, spec)
    sdist = _sdist(spec, inputs)
    if options.original_wheel:
        options = _with_compilers_of(options.original_wheel, options, sources)
    plan = make_plan(spec, options, sources, hint.pins)
    if sdist and spec.form == "console" and spec.outcome == "success" and not plan.rust:  # it hides cargo's lines
        plan = plan._replace(rust=ANY_RUST) if builds_with_rust(inputs.fetch(sdist)) else plan
    return Prepared(plan, Builder(inputs, options, canonical(spec.package), sdist), hint)


def _sdist(spec: BuildSpec, inputs: Inputs) -> Artifact | None:
    """Checked against every logged hash, before anything is built. None where pip itself found none."""
    failure, logged, version = spec.failure, spec.sdist, spec.version
    if (
        failure
        and failure.phase == "collect"
        and failure.kind in ("no-distribution", "python-incompatible")
        and not logged
    ):
        return None
    if version is None:
        raise UnavailableError(f"The log does not say which version of {spec.package} it built")

    own = None
    if logged and (beside := sdist_beside(spec)):
        check_hashes(beside, logged.hashes, beside.name, "the log")
        own = store_sdist(inputs.sources, spec.package, version, beside.name, beside.read_bytes())
    (sdist,) = inputs.choose(
        "sdist",
        lambda: [own or inputs.sources.index.fetch_sdist(spec.package, version, logged, vendor=inputs.vendor)[0]],
    )
    if "sdist" in inputs.lock and logged:
        check_hashes(inputs.fetch(sdist), logged.hashes, sdist.path, "the log")
    return sdist


def sdist_beside(spec: BuildSpec) -> Path | None:
    """An sdist that no index has lies beside its log, as `build` leaves it."""
    if not (spec.sdist and "sha256" in spec.sdist.hashes and Path(spec.log).is_file()):
        return None
    beside = Path(spec.log).with_name(spec.sdist.filename)
    return beside if beside.is_file() else None


def store_sdist(sources: Sources, package: str, version: str, filename: str, data: bytes) -> Artifact:
    blob = sources.cache.add_blob([data], None, filename)
    return Artifact("index", "index", canonical(package), version, filename, blob.name, len(data))


def _with_compilers_of(wheel: Path, options: Options, sources: Sources) -> Options:
    comments, pins = compilers_of(wheel), options.pins
    options = replace(options, rust=options.rust or stated_rust(comments))
    recipe = sources.debian.suite_of_compiler(" ".join(comments))
    if pins.root not in (None, FULL_ROOT) or recipe is None or not sources.debian.available(recipe):
        return options
    apt = (*pins.apt, FULL_ROOT) if pins.root == FULL_ROOT else pins.apt
    return replace(options, pins=replace(pins, root=recipe.name, apt=apt))
