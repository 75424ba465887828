"""One build to verify, and the one function that verifies it, whichever process or machine it is in."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wheel_replay.errors import InputError, WheelReplayError
from wheel_replay.faults import describe, in_one_line
from wheel_replay.options import Options
from wheel_replay.progress import Progress
from wheel_replay.reports.run import Rejected
from wheel_replay.result import Result, Verdict
from wheel_replay.settings import Settings
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.replay.conclusion import fell_short
lazy from wheel_replay.replay.verify import verify_build

Answer = Result | Rejected
SHORTFALL_RULE = 1


class Job(NamedTuple):
    spec: BuildSpec
    options: Options
    timeout: float | None = None  # a scenario's
    expected: Verdict | None = None


class Task(NamedTuple):
    """A job, with what only the calling process needs to know of it."""

    job: Job
    folder: Path
    key: str  # for --resume; empty without --out
    place: tuple[int, int]  # which log, and which build in it


def run_job(job: Job, settings: Settings, folder: Path, progress: Progress) -> Answer:
    """Never raises for a fault in one build, since a thousand others may be waiting."""
    if job.timeout is not None:
        settings = replace(settings, timeout=min(job.timeout, settings.timeout))
    try:
        result = verify_build(
            job.spec, job.options, settings, folder, lambda message: progress(f"{job.spec.package}: {message}")
        )
    except InputError as error:
        return Rejected(job.spec.log, in_one_line(error))
    except Exception as error:
        return shortfall(job, describe(error))
    return replace(result, expected=job.expected)


def shortfall(job: Job, error: WheelReplayError) -> Result:
    return replace(fell_short(job.spec, error), expected=job.expected)
