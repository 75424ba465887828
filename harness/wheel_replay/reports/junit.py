"""JUnit XML: a test case for each build."""

from collections import Counter
from io import BytesIO

from junitparser import Error, Failure, JUnitXml, Skipped, TestCase, TestSuite

from wheel_replay.reports import wording
from wheel_replay.reports.baseline import Regressions
from wheel_replay.reports.grading import Graded, grade
from wheel_replay.reports.run import Run
from wheel_replay.reports.text import printable
from wheel_replay.result import Requirement

_SUITE = "wheel-replay"
_ELEMENTS = {"failed": Failure, "error": Error, "excused": Skipped}


def render(run: Run, regressions: Regressions | None = None, require: Requirement | None = None) -> str:
    grades = grade(run, regressions, require)
    cases = [_build_case(build) for build in grades.builds]
    for error in run.errors:
        element = Error if error in grades.rejected else Skipped
        cases.append(_run_case(error.log, element(printable(error.message), "not-a-log")))
    if grades.nothing_replayed:
        cases.append(_run_case("run", Error(wording.NOTHING_REPLAYED, "nothing-replayed")))
    _number_namesakes(cases)
    suite = TestSuite(_SUITE)
    suite.add_testcases(cases)
    document = JUnitXml(_SUITE)
    document.add_testsuite(suite)
    document.update_statistics()  # type: ignore[no-untyped-call]
    written = BytesIO()
    document.write(written)
    return written.getvalue().decode() + "\n"


def _build_case(build: Graded) -> TestCase:
    result = build.result
    name = f"{wording.title(result)} ({result.log})"
    case = TestCase(printable(name), printable(f"{_SUITE}.{result.package}"), round(result.seconds, 3))
    if build.status == "passed":
        case.system_out = build.account()
        return case
    summary = f"{build.history[0] if build.history else result.verdict}: {result.reason}"
    if build.status == "excused":
        summary = f"no regression ({build.group}), {summary}"
    element = _ELEMENTS[build.status](printable(summary), result.verdict)
    element.text = build.account()
    case.result = [element]
    return case


def _run_case(name: str, element: Error | Skipped) -> TestCase:
    case = TestCase(printable(name), _SUITE, 0)
    case.result = [element]
    return case


def _number_namesakes(cases: list[TestCase]) -> None:
    """CI servers show only one of the cases that share a name, and one log can hold a release twice."""
    seen: Counter[str] = Counter()
    for case in cases:
        seen[case.name] += 1
        if seen[case.name] > 1:
            case.name = f"{case.name} #{seen[case.name]}"
