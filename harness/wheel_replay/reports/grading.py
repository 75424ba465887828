"""Which builds count against a run, so that every report agrees with the exit code."""

from typing import Literal, NamedTuple

from click import unstyle

from wheel_replay.compare.exit_codes import FAILED, PASSED, exit_code
from wheel_replay.compare.wording import counted
from wheel_replay.reports import wording
from wheel_replay.reports.baseline import Regressions, Shift
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.reports.terminal import show_result
from wheel_replay.reports.text import printable
from wheel_replay.result import Requirement, Result

# "excused" does not pass, but is no regression.
Status = Literal["failed", "error", "excused", "passed"]
_URGENCY: tuple[Status, ...] = ("failed", "error", "excused", "passed")


class Graded(NamedTuple):
    result: Result
    status: Status
    group: str | None = None  # against the baseline
    history: tuple[str, ...] = ()  # what changed since the baseline

    def account(self) -> str:
        """The whole result as harmless, unstyled text."""
        against = [f"  {self.group} against the baseline"] if self.group else []
        history = (f"    | {printable(line)}" for line in self.history)
        return "\n".join([unstyle(show_result(self.result)), *against, *history])


class Grades(NamedTuple):
    builds: tuple[Graded, ...]  # the most urgent first
    rejected: tuple[Rejected, ...]  # those that count against the run
    nothing_replayed: bool
    against_baseline: bool

    @property
    def passed(self) -> bool:
        clean = all(build.status in ("passed", "excused") for build in self.builds)
        return clean and not self.rejected and not self.nothing_replayed

    def number(self, status: Status) -> int:
        return sum(build.status == status for build in self.builds)


def grade(run: Run, regressions: Regressions | None, require: Requirement | None) -> Grades:
    if regressions is None:
        builds = [Graded(result, _status(result, require)) for result in run.results]
        rejected, nothing_replayed = run.errors, not run.results
    else:
        groups = regressions.groups().items()
        builds = [_against_baseline(shift, name, require) for name, shifts in groups for shift in shifts if shift.after]
        rejected, nothing_replayed = regressions.newly_rejected, regressions.nothing_replayed
    builds.sort(key=lambda build: _URGENCY.index(build.status))
    return Grades(tuple(builds), rejected, nothing_replayed, regressions is not None)


def _status(result: Result, require: Requirement | None) -> Status:
    code = exit_code(result, require)
    return "passed" if code == PASSED else "failed" if code == FAILED else "error"


def _against_baseline(shift: Shift, group: str, require: Requirement | None) -> Graded:
    status: Status
    if group == "regressed":
        status = "failed"
    elif group == "unverified":
        status = "error"
    else:
        status = "passed" if _status(shift.latest, require) == "passed" else "excused"
    history = (wording.shift_text(shift), *wording.environment_shifts(shift)) if shift.before else ()
    return Graded(shift.latest, status, group, history)


def headline(grades: Grades) -> str:
    total, failed, errors = len(grades.builds), grades.number("failed"), grades.number("error")
    builds = counted(total, "build")
    if failed:
        text = f"{failed:,} of {builds} {'regressed' if grades.against_baseline else 'did not pass'}"
        return f"{text}, and {errors:,} fell short" if errors else text
    if errors:
        return f"{errors:,} of {builds} fell short"
    if grades.nothing_replayed:
        return "No build was replayed"
    if grades.rejected:
        return f"{counted(len(grades.rejected), 'input')} could not be read"
    if grades.against_baseline:
        return f"No regressions in {builds}"
    return f"All {builds} passed" if total > 1 else "The build passed"
