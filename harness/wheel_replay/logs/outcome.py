"""Which of a run's packages count as builds, and how each ended."""

from collections.abc import Sequence
from typing import NamedTuple

from wheel_replay.logs.runs import Package, Run
from wheel_replay.spec import Evidence, Outcome


class Ending(NamedTuple):
    outcome: Outcome
    cut_off: bool
    evidence: Evidence | None = None


def builds(run: Run, *, is_last: bool) -> list[Package]:
    """The packages that pip built or failed on, and those that it was at where the log breaks off."""
    found = [p for p in run.packages if p.queued or p.failed_at or "wheel" in p.phases or "install" in p.phases]
    if found or run.ended:
        return found
    unfinished = [p for p in run.packages if p.phases or (p.filename and not p.is_ready_wheel)]
    return unfinished or [p for p in run.packages[-1:] if is_last and not p.is_ready_wheel and not p.present]


def requested(runs: Sequence[Run]) -> list[tuple[Run, Package]]:
    """For a log without a build: the first package that pip was asked for."""
    return [(run, package) for run in runs for package in run.packages if package.name][:1]


def find_ending(run: Run, package: Package, *, is_logfile: bool, has_wheel: bool) -> Ending:
    if package.failed_at is not None:
        # pip from 18 on ends a log file by removing its tracker, whatever went wrong.
        unclosed = is_logfile and "tracker" in run.notes and not {"tracker_removed", "stopped"} & run.notes.keys()
        cut_off = unclosed or package.headless or not package.failure_told
        return Ending("failure", cut_off, Evidence("stated", package.failed_at))
    if package.succeeded_at is not None:
        # Without this, a log whose hash is damaged would pass as one that never had a hash.
        hash_lost = "created" in package.notes and not has_wheel
        return Ending("success", package.headless or hash_lost, Evidence("stated", package.succeeded_at))
    return Ending("unknown", bool(package.phases) or package.queued or not (run.ended or package.present))
