"""What the HTML page's script shows of each build."""

from typing import Any

from wheel_replay.reports import wording
from wheel_replay.reports.grading import Graded
from wheel_replay.reports.text import printable
from wheel_replay.result import Difference, Result

_FILE_KINDS = frozenset({"file", "member", "mode", "record", "varies", "wheel-name", "zip"})
_MOST_DIFFERENCES = 500
_MOST_DETAIL = 200
_MOST_ROWS = 2000


def build_data(build: Graded) -> dict[str, Any]:
    result = build.result
    failure = result.failure or result.logged_failure
    differences = wording.weightiest_first(result.differences)
    shown = differences[:_MOST_DIFFERENCES]
    data: dict[str, Any] = {
        "title": wording.title(result),
        "log": result.log,
        "verdict": result.verdict,
        "status": build.status,
        "group": build.group,
        "history": build.history,
        "reason": result.reason,
        "cause": wording.cause(result),
        "seconds": result.seconds,
        "caveats": wording.caveats(result),
        "changes": result.changes,
        "remedy": wording.remedy_lines(result),
        "failure": failure
        and {
            "title": wording.failure_text(failure),
            "side": "replay" if result.failure else "log",
            "line": failure.line,
            "context": failure.context or [(None, text) for text in failure.lines],
        },
        "deviations": [(each.kind, each.message) for each in result.deviations],
        "files": [_difference(each) for each in shown if each.kind in _FILE_KINDS],
        "filesAgree": result.files_agree,
        "differences": [_difference(each) for each in shown if each.kind not in _FILE_KINDS],
        "differencesLeftOut": len(differences) - len(shown),
        "rows": result.log_diff[:_MOST_ROWS],
        "rowsLeftOut": len(result.log_diff[_MOST_ROWS:]),
        "phases": result.phases,
        "facts": _facts(result),
    }
    return {key: _harmless(value) for key, value in data.items()}


def _difference(difference: Difference) -> dict[str, Any]:
    return {
        "kind": difference.kind,
        "text": wording.difference_text(difference),
        "decisive": difference.decisive,
        # The log diff repeats the lines of all but a file's differences.
        "unfolded": difference.kind in _FILE_KINDS and wording.bears_on_verdict(difference),
        "detail": wording.bounded(difference.detail, _MOST_DETAIL),
    }


def _facts(result: Result) -> list[tuple[str, str]]:
    logged, wheel = result.logged_wheel, result.wheel
    facts = {
        **wording.environment_facts(result.environment),
        "found": ", ".join(wording.found_facts(result)),
        "restored": "; ".join(result.restored),
        "logged sha256": logged and f"{logged.sha256} ({logged.size:,} bytes)",
        "rebuilt sha256": wheel and f"{wheel.sha256} ({wheel.size:,} bytes)",
        "wheel": wheel and wheel.path,
        "log": result.log,
        "replay log": result.replay_log,
    }
    return [(name, value) for name, value in facts.items() if value]


def _harmless(value: Any) -> Any:
    if isinstance(value, str):
        return printable(value)
    if isinstance(value, dict):
        return {key: _harmless(item) for key, item in value.items()}
    return [_harmless(item) for item in value] if isinstance(value, list | tuple) else value
