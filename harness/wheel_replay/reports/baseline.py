"""A run set against an earlier one."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from wheel_replay.compare.exit_codes import BAD_INPUT, FAILED, INCONCLUSIVE, PASSED, exit_code
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.reports.wording import environment_facts
from wheel_replay.result import Requirement, Result, Verdict

# How much a verdict proves. Only a failed log can be `same-failure`, and that is the best it can be.
_PROOF: dict[Verdict, int] = {
    "identical": 4,
    "same-failure": 4,
    "equivalent": 3,
    "consistent": 2,
    "inconclusive": 1,
    "different": 0,
}
_MENDED = 5  # a failed log that builds under what-if conditions


class Change(NamedTuple):
    name: str
    before: str | None
    after: str | None


class Shift(NamedTuple):
    """One build in the baseline and in this run. A new build has no `before`, and one that is gone no `after`."""

    before: Result | None
    after: Result | None

    @property
    def latest(self) -> Result:
        result = self.after or self.before
        assert result is not None
        return result

    @property
    def environment_changes(self) -> tuple[Change, ...]:
        if self.before is None or self.after is None or self.after.environment.engine is None:
            return ()
        old, new = (
            {**environment_facts(side.environment), "what if": ", ".join(side.changes)}
            for side in (self.before, self.after)
        )
        changes = (Change(name, old.get(name) or None, new.get(name) or None) for name in {**old, **new})
        return tuple(change for change in changes if change.before != change.after)


class Regressions(NamedTuple):
    regressed: tuple[Shift, ...]
    unverified: tuple[Shift, ...]  # passed in the baseline, and are inconclusive now
    fixed: tuple[Shift, ...]
    new: tuple[Shift, ...]
    gone: tuple[Shift, ...]
    unchanged: tuple[Shift, ...]
    newly_rejected: tuple[Rejected, ...]  # inputs that are no pip log, but for those that the baseline rejected too

    def groups(self) -> dict[str, tuple[Shift, ...]]:
        return {name: getattr(self, name) for name in self._fields if name != "newly_rejected"}

    @property
    def nothing_replayed(self) -> bool:
        """Whether no build got as far as a comparison, as on a runner without an engine."""
        results = (shift.after for shifts in self.groups().values() for shift in shifts if shift.after)
        return all(result.verdict == "inconclusive" and result.rule == 1 for result in results)

    @property
    def exit_code(self) -> int:
        if self.regressed:
            return FAILED
        if self.unverified or (self.nothing_replayed and (self.new or self.unchanged)):
            return INCONCLUSIVE
        return BAD_INPUT if self.newly_rejected or self.nothing_replayed else PASSED


def compare_runs(baseline: Run, run: Run, require: Requirement | None = None) -> Regressions:
    groups: defaultdict[str, list[Shift]] = defaultdict(list)
    for shift in _match(baseline.results, run.results):
        groups[_group(shift, require)].append(shift)
    known = {_path_parts(error.log)[-1] for error in baseline.errors}
    return Regressions(
        regressed=tuple(groups["regressed"]),
        unverified=tuple(groups["unverified"]),
        fixed=tuple(groups["fixed"]),
        new=tuple(groups["new"]),
        gone=tuple(groups["gone"]),
        unchanged=tuple(groups["unchanged"]),
        newly_rejected=tuple(error for error in run.errors if _path_parts(error.log)[-1] not in known),
    )


def _group(shift: Shift, require: Requirement | None) -> str:
    before, after = shift
    if before is None or after is None:
        return "new" if before is None else "gone"
    old, new = _standing(before, require), _standing(after, require)
    if after.verdict == "inconclusive" and not new.passes:
        return "unverified" if old.passes else "unchanged"  # knowing less mends nothing
    if new == old:
        return "unchanged"
    return "regressed" if new < old else "fixed"


class _Standing(NamedTuple):
    """Of two results for one build, the better has the greater standing."""

    passes: bool
    proof: int
    ends_as_logged: bool


def _standing(result: Result, require: Requirement | None) -> _Standing:
    if result.expected is None and result.changes and result.logged_outcome == "failure":
        if result.outcome == "success" and result.verdict != "inconclusive":
            return _Standing(True, _MENDED, False)
        if result.verdict == "same-failure":  # it exits 1, as the conditions did not help, but nothing got worse
            return _Standing(require != "identical", _PROOF["same-failure"], True)
    return _Standing(
        exit_code(result, require) == PASSED, _PROOF[result.verdict], result.outcome == result.logged_outcome
    )


def _path_parts(log: str) -> tuple[str, ...]:
    return tuple(log.replace("\\", "/").split("/"))


def _path_end(parts: int, result: Result) -> tuple[str, ...]:
    return _path_parts(result.log)[-parts:]


def _likenesses(depth: int) -> Iterator[Callable[[Result], object]]:
    """Ways to tell that two results of one release are the same build, surest first. None means that it cannot tell."""
    for parts in range(depth, 0, -1):
        yield partial(_path_end, parts)
    yield lambda result: result.logged_wheel
    yield lambda result: (result.logged_outcome, result.environment.python)
    yield lambda result: result.logged_outcome


def _match(old: Sequence[Result], new: Sequence[Result]) -> list[Shift]:
    """Pair builds by release and by the longest common end of their logs' paths, since folders differ by machine."""
    partners: dict[int, Result] = {}
    unmatched = dict(enumerate(old))
    depth = max((len(_path_parts(result.log)) for result in new), default=0)
    for likeness in _likenesses(depth):
        waiting: defaultdict[object, deque[int]] = defaultdict(deque)
        for index, result in unmatched.items():
            waiting[result.package, result.version, likeness(result)].append(index)
        for index, result in enumerate(new):
            if index in partners or (mark := likeness(result)) is None:
                continue
            if candidates := waiting.get((result.package, result.version, mark)):
                partners[index] = unmatched.pop(candidates.popleft())
    present = [Shift(partners.get(index), result) for index, result in enumerate(new)]
    return present + [Shift(result, None) for result in unmatched.values()]
