"""Finds the release of a build tool that broke a build."""

from collections.abc import Callable, Iterator
from datetime import datetime

from packaging.version import Version

from wheel_replay.build_report import Bisection, Culprit, Probe
from wheel_replay.compare.causes import cause_mismatch, describe_cause
from wheel_replay.errors import EngineError, ShortfallError, UnavailableError
from wheel_replay.options import Options
from wheel_replay.planning.changes import apply_changes, with_requirement
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.tools import is_replayable
from wheel_replay.planning.wheels import installable_wheels
from wheel_replay.replay.builder import Attempt, Builder
from wheel_replay.replay.methods import PLAIN, Method
from wheel_replay.replay.preparation import prepare
from wheel_replay.replay.pursuit import Pursuit
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec

_SCOUT = Method("scout", host_python=True, host_compiler=True)
MAX_SKIPPED = 8  # in a row, beside the boundary


def bisect_build(spec: BuildSpec, options: Options, sources: Sources) -> Bisection:
    if spec.cut_off or spec.outcome == "unknown":
        raise ShortfallError("The log does not show how its build ended")
    plan, builder, _ = prepare(spec, options, sources)
    start = Pursuit(spec, options, builder).settle(apply_changes(plan, options, sources))
    if start.logs.ending:
        return Bisection(None, f"There is nothing to bisect. {start.logs.ending.message}")
    bisector = _Bisector(builder, start.attempt)
    culprits = bisector.culprits()
    if spec.outcome == "failure":
        culprit = next(culprits, None)
        nothing = f"No earlier release of one tool mends {describe_cause(spec.failure)}."
    else:
        culprit = min(culprits, key=bisector.release_date, default=None)
        nothing = "No later release that was tried breaks the build."
    reason = culprit and f"It builds with {culprit.package} {culprit.last_good}, and fails with {culprit.first_bad}."
    return Bisection(culprit, reason or nothing, tuple(bisector.probes))


class _Bisector:
    def __init__(self, builder: Builder, start: Attempt) -> None:
        self._builder, self._sources, self._start = builder, builder.sources, start
        self._failed = start.spec.outcome == "failure"
        self._attempts: dict[tuple[str, str, Method], Attempt | None] = {}
        self.probes: list[Probe] = []

    def release_date(self, culprit: Culprit) -> datetime:
        files = self._sources.index.files(culprit.package)
        dates = (file.uploaded for file in files if file.artifact.version == culprit.first_bad and file.uploaded)
        return min(dates, default=datetime.max)

    def culprits(self) -> Iterator[Culprit]:
        methods = [PLAIN] if self._sources.settings.emulate or not self._scout_agrees() else [_SCOUT, PLAIN]
        subject = self._start.spec.failure.subject if self._start.spec.failure else None
        tools = self._start.environment.tools
        for tool in sorted(
            tools.keys() - {"rustc"}, key=lambda name: (name != subject, name != "setuptools", name == "pip", name)
        ):
            for method in methods:
                culprit = self._search(tool, tools[tool], method)
                if culprit is None:
                    break
                if self._confirmed(culprit):
                    yield culprit
                    break

    def _scout_agrees(self) -> bool:
        return not self._changed(self._builder.build(self._start.plan, _SCOUT))

    def _changed(self, attempt: Attempt) -> bool:
        """Whether it ends otherwise than the log. A tool that is too old may fail in a way of its own."""
        ours, theirs = attempt.spec, self._start.spec
        return ours.outcome != theirs.outcome or bool(self._failed and cause_mismatch(theirs.failure, ours.failure))

    def _search(self, tool: str, current: str, method: Method) -> Culprit | None:
        releases = [current, *self._away_from(tool, current)]

        def changed(version: str) -> bool | None:
            attempt = self._attempt(tool, version, method)
            return attempt and self._changed(attempt)

        if (first := first_change(releases, changed)) is None:
            return None
        if not self._failed:
            return Culprit(tool, releases[first - 1], releases[first])
        for version in releases[first : first + MAX_SKIPPED]:
            if (attempt := self._attempt(tool, version, method)) and attempt.wheel:
                return Culprit(tool, version, releases[first - 1])
        return None

    def _away_from(self, tool: str, current: str) -> list[str]:
        """Final releases, nearest first: earlier ones for a failure, later ones for a success."""
        plan, own = self._start.plan, Version(current)
        versions = [file.artifact.version for file in installable_wheels(self._sources, plan, tool)]
        final = [
            each for each in versions if not Version(each).is_prerelease and is_replayable(tool, each, plan.python)
        ]
        if self._failed:
            return [each for each in reversed(final) if Version(each) < own]
        return [each for each in final if Version(each) > own]

    def _confirmed(self, culprit: Culprit) -> bool:
        good, bad = (self._attempt(culprit.package, each, PLAIN) for each in (culprit.last_good, culprit.first_bad))
        return bool(good and good.wheel and bad and bad.spec.outcome == "failure")

    def _attempt(self, tool: str, version: str, method: Method) -> Attempt | None:
        """None where that release cannot be installed."""
        if version == self._start.environment.tools[tool]:
            return self._start
        if (tool, version, method) not in self._attempts:
            attempt = self._attempts[tool, version, method] = self._build(tool, version, method)
            outcome = "skipped" if attempt is None else "good" if attempt.wheel else "bad"
            self.probes.append(Probe(tool, version, outcome, bool(attempt and attempt.environment.emulated)))
        return self._attempts[tool, version, method]

    def _build(self, tool: str, version: str, method: Method) -> Attempt | None:
        plan: Plan = with_requirement(self._start.plan, f"{tool}=={version}", self._sources)
        try:
            attempt = self._builder.build(plan, method, f"with {tool} {version}")
        except EngineError, UnavailableError:
            if tool == "pip":  # this pip does not start on this Python
                return None
            raise
        failure, ours = attempt.spec.failure, self._start.spec.failure
        refused = failure and failure.phase == "build-dependencies" and not (ours and ours.phase == failure.phase)
        return None if refused else attempt


def first_change(releases: list[str], changed: Callable[[str], bool | None]) -> int | None:
    """The first position that differs from position 0. Those that cannot be tried are removed from `releases`.

    It goes by doubling steps, so that a near boundary costs few builds, and a tool's distant past is seldom met.
    """
    same, step = 0, 1
    other: int | None = None
    while same + 1 < (len(releases) if other is None else other):
        position = min(same + step, len(releases) - 1) if other is None else (same + other) // 2
        result = changed(releases[position])
        if result is None:
            del releases[position]
            other = other and other - 1
        elif result:
            other = position
        else:
            same, step = position, step * 2
    return other
