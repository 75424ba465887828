"""The builds of one verify: each is run once, and measured against the log."""

import io
import time
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
lazy import re
lazy import zipfile
lazy import zlib

from wheel_replay.compare import stamps
from wheel_replay.errors import EngineError
from wheel_replay.planning.plan import Plan
from wheel_replay.replay.builder import Attempt, Builder
from wheel_replay.replay.methods import Method
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.compare.logs import LogComparison, compare_logs

Contents = frozenset[tuple[str, int]]
_VERSION_OR_SUM = rb'(?i)(generator"?: \S+) [^\n,]*|sha256=[\w-]+,\d+'


class OutOfBudgetError(Exception):
    """Ends a search; never reaches the user."""


def contents_of(wheel: bytes) -> Contents:
    """Member names and checksums, less the generator's version and the RECORD that follows from the rest."""
    try:
        with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
            sums = {info.filename: info.CRC for info in archive.infolist()}
            for name in (name for name in sums if re.search(r"\.dist-info/(WHEEL|RECORD|metadata\.json)$", name)):
                with archive.open(name) as member:
                    text = member.read(1 << 20)
                sums[name] = zlib.crc32(re.sub(_VERSION_OR_SUM, rb"\1", text))
    except zipfile.BadZipFile, zlib.error, RuntimeError:
        return frozenset()  # the verdict names the damage
    return frozenset(sums.items())


class Trial:
    def __init__(self, original: BuildSpec, attempt: Attempt) -> None:
        self.original, self.attempt = original, attempt
        self.plan, self.method = attempt.plan, attempt.method
        self.restored: stamps.Restored | None = None
        self._tried: set[stamps.Effort] = set()

    @cached_property
    def logs(self) -> LogComparison:
        return compare_logs(self.original, self.attempt.spec, hashes=False)

    @cached_property
    def contents(self) -> Contents:
        return contents_of(self.attempt.wheel.data) if self.attempt.wheel else frozenset()

    @cached_property
    def built(self) -> stamps.Built | None:
        attempt, ending = self.attempt, self.attempt.ending
        if attempt.wheel is None or self.original.wheel is None:
            return None
        clock = datetime.fromisoformat(self.plan.clock).replace(tzinfo=UTC).timestamp() if self.plan.clock else None
        return stamps.Built(attempt.wheel.data, attempt.spec, attempt.mtimes, ending.started, ending.finished, clock)

    @property
    def seconds(self) -> float:
        return self.attempt.ending.finished - self.attempt.ending.started

    @property
    def size_gap(self) -> int:
        return abs(len(self.built.wheel) - self.original.wheel.size) if self.built and self.original.wheel else 0

    @property
    def stamps_unknown(self) -> bool:
        """Whether the wheel holds the time of its build, and the log gives none."""
        return bool(self.attempt.mtimes) and not any(event.time for event in self.original.events)

    @property
    def log_gaps(self) -> tuple[bool, bool, bool]:
        """Whether outcome or cause, files, and steps differ by more than a platform explains."""
        return self.logs.ending is not None, self.logs.files.gap == "other", self.logs.step_gap == "other"

    def restore(self, effort: stamps.Effort) -> bool:
        if self.built and not self.restored and effort not in self._tried:
            self._tried.add(effort)
            self.restored = stamps.restore(self.original, self.built, effort=effort)
        return self.restored is not None


class Trials:
    def __init__(self, original: BuildSpec, builder: Builder, original_wheel: Path | None) -> None:
        self.original, self._builder = original, builder
        self._original_wheel = original_wheel
        self._done: dict[str, Trial] = {}
        self.deadline: float | None = None  # past it, no new build starts

    def run(self, plan: Plan, method: Method, purpose: str = "", *, repeat: int = 0) -> Trial:
        key = repr((plan._replace(tools=dict(sorted(plan.tools.items()))), method, repeat))
        if key not in self._done:
            self.check_budget()
            self._done[key] = self._on_sound_layers(plan, method, purpose)
        return self._done[key]

    def _on_sound_layers(self, plan: Plan, method: Method, purpose: str) -> Trial:
        """A quick build's layers are checked only when it has missed the hash."""

        def build() -> Trial:
            return Trial(self.original, self._builder.build(plan, method, purpose, trying=self.deadline is not None))

        try:
            trial = build()
        except EngineError:
            if not self._builder.repair(plan, method):
                raise
            return build()
        return (
            build() if method.shortcuts and not trial.restore("quick") and self._builder.repair(plan, method) else trial
        )

    def check_budget(self) -> None:
        if self.deadline is not None and time.monotonic() >= self.deadline:
            raise OutOfBudgetError

    def all(self) -> list[Trial]:
        return list(self._done.values())

    @property
    def hit(self) -> Trial | None:
        return next((trial for trial in self._done.values() if trial.restored), None)

    @cached_property
    def original_bytes(self) -> bytes | None:
        return self._original_wheel.read_bytes() if self._original_wheel else None

    @cached_property
    def _original_contents(self) -> Contents:
        return contents_of(self.original_bytes) if self.original_bytes else frozenset()

    def has_original_contents(self, trial: Trial) -> bool:
        theirs, ours = self.original_bytes, trial.attempt.wheel
        if not (theirs and ours and trial.contents == self._original_contents):
            return False
        return stamps.generator(theirs) == stamps.generator(ours.data)

    def closest(self, method: Method) -> Trial:
        """Of equals, the earliest: it is the likeliest."""

        def distance(trial: Trial) -> tuple[object, ...]:
            other_members = len(self._original_contents - trial.contents), not self.has_original_contents(trial)
            return not trial.restored, trial.log_gaps, other_members, trial.size_gap

        return min((trial for trial in self._done.values() if trial.method == method), key=distance)
