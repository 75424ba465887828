"""Keeps a replay's files, and draws its Result."""

import re
from dataclasses import replace
from pathlib import Path

from wheel_replay.compare.archive import describe_wheel
from wheel_replay.compare.logs import unified
from wheel_replay.compare.verdict import Facts, judge
from wheel_replay.errors import InputError, WheelReplayError
from wheel_replay.logs.secrets import redact
from wheel_replay.replay.builder import Attempt
from wheel_replay.replay.pursuit import Finding
from wheel_replay.result import KeptWheel, Result
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.compare.wheels import compare_wheels

REPLAY_LOG = "replay.log"
_ARM_CODE = (
    r"wrong ELF class|Exec format error|(?:Downloading|Using cached) \S+armv[67]l\.whl|_cffi_backend|_multiarray_umath"
)


def keep_log(log: bytes, path: Path) -> str:
    path.write_text(redact(log.decode(errors="replace")), encoding="utf-8", newline="")
    return str(path)


def fell_short(spec: BuildSpec, error: WheelReplayError | None) -> Result:
    """With no error, the log itself holds nothing to compare."""
    judgement = judge(Facts(spec, shortfall=f"{error.message.rstrip('.')}." if error else None))
    return Result(
        log=spec.log,
        package=spec.package,
        version=spec.version,
        verdict=judgement.verdict,
        rule=judgement.rule,
        reason=judgement.reason,
        remedy=error.remedy if error else None,
        logged_wheel=spec.wheel,
        logged_outcome=spec.outcome,
        logged_failure=spec.failure,
    )


def blocked_download(attempt: Attempt) -> WheelReplayError | None:
    if not attempt.blocked:
        return None
    urls = [redact(url) for url in attempt.blocked]
    return WheelReplayError(
        f"The build tried to download {', '.join(urls[:3])}, which our isolation blocks",
        "Download it yourself, and serve it to the build with --provide URL=FILE.",
    )


def unrunnable_code(attempt: Attempt) -> WheelReplayError | None:
    """For a failure that a stand-in interpreter may have caused: it cannot import an ARM extension."""
    failure = attempt.spec.failure
    if failure is None or "python" not in attempt.environment.stand_ins:
        return None
    if not any(re.search(_ARM_CODE, event.text) for event in attempt.spec.events if event.kind != "compile"):
        return None
    return WheelReplayError(
        f"The build failed on a stand-in for Python {attempt.plan.python}, which cannot import its ARM code",
        "Let wheel-replay reach an archive with that Python for ARM, or replay on another with --python.",
    )


def unfit_rust(attempt: Attempt) -> WheelReplayError | None:
    """A package is not to blame for refusing a toolchain that we took for want of the right one."""
    failure = attempt.spec.failure
    if not (failure and failure.signature == "old-rust" and any(each.kind == "rust" for each in attempt.deviations)):
        return None
    return WheelReplayError(
        f"The package needs a newer Rust than Debian's {attempt.environment.tools['rustc']}, the only one to be had",
        "Name a server of toolchains in RUSTUP_DIST_SERVER, or take a newer root.",
    )


def conclude(spec: BuildSpec, finding: Finding, original_wheel: Path | None, out: Path) -> Result:
    trial, attempt = finding.trial, finding.trial.attempt
    deviations = (*attempt.deviations, *finding.deviations)
    facts = Facts(spec, None, attempt.spec, trial.logs, variation=finding.variation, deviations=deviations)
    kept = None
    if attempt.wheel:
        path = out / attempt.wheel.filename
        path.write_bytes(trial.restored.wheel if trial.restored else attempt.wheel.data)
        facts = _with_wheels(facts, path, original_wheel)
        kept = facts.wheel and KeptWheel(str(path), path.name, facts.wheel.size, facts.wheel.sha256)
    judgement = judge(facts)
    # A build that went on without its download has passed only if nothing turned out to depend on it.
    blocked = None if judgement.verdict in ("identical", "equivalent") else blocked_download(attempt)
    blocked = blocked or (unrunnable_code(attempt) if trial.logs.ending else None)
    blocked = blocked or (unfit_rust(attempt) if judgement.verdict == "different" else None)
    if blocked:
        judgement = judge(facts._replace(shortfall=f"{blocked.message}."))
    (out / "log.diff").write_text(unified(trial.logs.rows), encoding="utf-8")
    compared = (trial.logs, facts.wheels, finding.variation)
    return replace(
        fell_short(spec, blocked),
        verdict=judgement.verdict,
        rule=judgement.rule,
        reason=judgement.reason,
        wheel=kept,
        replay_log=keep_log(attempt.log, out / REPLAY_LOG),
        environment=attempt.environment,
        deviations=deviations,
        differences=(*judgement.differences, *(found for each in compared if each for found in each.differences)),
        files_agree=judgement.files_agree,
        outcome=attempt.spec.outcome,
        failure=attempt.spec.failure,
        restored=trial.restored.restored if trial.restored else (),
        found=trial.plan.pins,
        log_diff=trial.logs.rows,
        phases=trial.logs.phases,
    )


def _with_wheels(facts: Facts, ours: Path, original: Path | None) -> Facts:
    try:
        facts = facts._replace(wheel=describe_wheel(ours))
    except InputError as error:
        return facts._replace(shortfall=f"The build made no sound wheel: {error.message}.")
    if original is None:
        return facts
    return facts._replace(wheels=compare_wheels(original, ours))
