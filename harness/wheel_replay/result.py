"""What a replay found."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from wheel_replay.artifacts import Artifact
from wheel_replay.options import Pins
from wheel_replay.spec import Failure, LoggedWheel, Outcome

Verdict = Literal["identical", "equivalent", "consistent", "same-failure", "different", "inconclusive"]
Requirement = Literal["identical", "files"]


class Deviation(NamedTuple):
    """A way in which the replay is known not to match the original."""

    kind: str  # "stand-in", "distribution", "platform", "substituted-file", "budget", ...
    message: str
    # What it can explain: nothing, compiled members and their flags, or also a missed hash of any wheel.
    reach: Literal["nothing", "compiled", "hash"]


class Difference(NamedTuple):
    kind: str  # "outcome", "cause", "file", "step", "order", "warning", "hash", "member", "record", "varies", ...
    subject: str | None
    message: str
    decisive: bool  # False for what is shown and decides nothing
    detail: tuple[str, ...] = ()  # lines of a text diff, ELF facts, advice
    rule: str | None = None  # the named harmless rule that covers it


class DiffRow(NamedTuple):
    """One row of the side-by-side log diff."""

    op: Literal["same", "removed", "added", "changed", "moved", "folded"]
    left: str | None
    right: str | None
    left_line: int | None = None
    right_line: int | None = None
    count: int = 1  # type: ignore[assignment]  # the lines that a folded row stands for


class PhaseTime(NamedTuple):
    phase: str
    logged: float | None  # seconds
    replayed: float | None


class KeptWheel(NamedTuple):
    path: str
    filename: str
    size: int
    sha256: str


@dataclass(frozen=True, kw_only=True)
class Environment:
    engine: str | None = None
    python: str | None = None
    emulated: bool = False
    tools: Mapping[str, str] = field(default_factory=dict)
    root: str | None = None
    compiler: str | None = None
    added_packages: tuple[str, ...] = ()
    stand_ins: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Result:
    log: str
    package: str
    version: str | None
    verdict: Verdict
    rule: int  # which of the verdict rules fitted
    reason: str  # one sentence
    remedy: str | None = None
    wheel: KeptWheel | None = None
    logged_wheel: LoggedWheel | None = None
    replay_log: str | None = None
    environment: Environment = field(default_factory=Environment)
    deviations: tuple[Deviation, ...] = ()
    differences: tuple[Difference, ...] = ()
    files_agree: bool = False  # both built, the log lists files, and steps and file list agree
    logged_outcome: Outcome = "unknown"
    outcome: Outcome = "unknown"  # the replay's
    logged_failure: Failure | None = None
    failure: Failure | None = None  # the replay's
    changes: tuple[str, ...] = ()  # what-if conditions
    restored: tuple[str, ...] = ()  # zip stamps that were put back to reach the hash
    found: Pins = field(default_factory=Pins)
    log_diff: tuple[DiffRow, ...] = ()
    phases: tuple[PhaseTime, ...] = ()
    inputs: Mapping[str, tuple[Artifact, ...]] = field(default_factory=dict, repr=False)  # by role; not in the JSON
    builds: int = 0
    seconds: float = 0.0
    expected: Verdict | None = None  # a scenario's
