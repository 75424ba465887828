"""One log's replay, top to bottom."""

import time
from dataclasses import replace
from pathlib import Path

from wheel_replay.errors import ShortfallError
from wheel_replay.options import Options
from wheel_replay.planning import hints
from wheel_replay.planning.changes import apply_changes, describe_changes
from wheel_replay.progress import Progress
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.methods import methods_for
from wheel_replay.replay.preparation import prepare
from wheel_replay.replay.pursuit import Pursuit
from wheel_replay.result import Result
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.replay.conclusion import REPLAY_LOG, conclude, fell_short, keep_log


def verify_build(spec: BuildSpec, options: Options, settings: Settings, out: Path, progress: Progress) -> Result:
    """`out` is an empty folder, which gets the new log, the wheel and the diff."""
    started, sources, changes = time.monotonic(), Sources(settings, progress), describe_changes(options)
    builder: Builder | None = None
    try:
        if spec.cut_off or spec.download_only or spec.outcome == "unknown":
            return _shortfall(spec, None, None, out)
        plan, builder, hint = prepare(spec, options, sources)
        fitting = methods_for(spec, plan, options.pins.root or hint.pins.root, settings)
        methods = [each for each in fitting if each.name not in hint.unfaithful]
        pursuit = Pursuit(spec, options, builder)
        finding = pursuit.run(apply_changes(plan, options, sources), methods, what_if=bool(changes))
    except ShortfallError as error:
        result = _shortfall(spec, error, builder, out)
    else:
        result = replace(conclude(spec, finding, options.original_wheel, out), inputs=builder.inputs.used)
        if result.verdict in ("identical", "same-failure") and not changes:
            unfaithful = (*hint.unfaithful, *pursuit.unfaithful(finding.trial))
            hints.keep(sources.cache, spec, finding.trial.plan, unfaithful)
    return replace(result, changes=changes, builds=builder.builds if builder else 0, seconds=time.monotonic() - started)


def _shortfall(spec: BuildSpec, error: ShortfallError | None, builder: Builder | None, out: Path) -> Result:
    log = keep_log(builder.last_log, out / REPLAY_LOG) if builder and builder.last_log else None
    return replace(fell_short(spec, error), replay_log=log)
