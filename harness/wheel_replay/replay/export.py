"""Replays a log to learn its plan and inputs, and writes a folder that repeats the build with Docker alone."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from wheel_replay.errors import InputError, UnavailableError
from wheel_replay.options import Options
from wheel_replay.planning.changes import apply_changes, describe_changes
from wheel_replay.replay.conclusion import conclude
from wheel_replay.replay.export_files import ExportFiles
from wheel_replay.replay.methods import methods_for
from wheel_replay.replay.preparation import prepare
from wheel_replay.replay.pursuit import Pursuit
from wheel_replay.result import Verdict
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec


class Exported(NamedTuple):
    verdict: Verdict  # of the replay that the folder repeats
    self_contained: bool
    size: int  # bytes
    notes: tuple[str, ...]


def export_build(
    spec: BuildSpec, options: Options, sources: Sources, out: Path, self_contained: bool | None
) -> Exported:
    """By default the folder is self-contained only where we may not ask a registry, and so its reader may not."""
    _check_empty(out)
    if spec.download_only:
        raise UnavailableError(f"The log only downloads a wheel of {spec.package}, so there is no build to export")
    if self_contained is None:
        self_contained = sources.known("base-images") is None
    plan, builder, _ = prepare(spec, options, sources)
    changes, methods = describe_changes(options), methods_for(spec, plan, options.pins.root, sources.settings)
    finding = Pursuit(spec, options, builder).run(apply_changes(plan, options, sources), methods, what_if=bool(changes))
    with sources.cache.scratch() as scratch:
        result = conclude(spec, finding, options.original_wheel, scratch)
    notes = (
        *(f"It ran {change}." for change in changes),
        *(deviation.message for deviation in result.deviations),
        *(["The files given with --provide are not part of it."] if options.provide else ()),
    )
    sources.progress(f"Writing {out}")
    out.mkdir(parents=True, exist_ok=True)
    _check_empty(out)
    with tempfile.TemporaryDirectory(dir=out) as name:  # so that a failure leaves `out` empty
        ExportFiles(builder, finding.trial.plan, Path(name), self_contained).write(result, notes)
        for child in Path(name).iterdir():
            child.rename(out / child.name)
    size = sum(file.stat().st_size for file in out.rglob("*") if file.is_file())
    return Exported(result.verdict, self_contained, size, notes)


def _check_empty(out: Path) -> None:
    if out.exists() and any(out.iterdir()):
        raise InputError(f"{out} is not empty", "Name a new folder with --out: an export overwrites nothing.")
