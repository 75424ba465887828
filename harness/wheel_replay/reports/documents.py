"""The JSON documents. Their keys are a contract, and a stored run must open in every later release."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wheel_replay.errors import InputError
from wheel_replay.reports.run import Run
from wheel_replay.reports.shapes import ShapeError, plain, typed
from wheel_replay.result import Difference, DiffRow, Result
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.reports.baseline import Regressions, Shift

__all__ = [
    "SCHEMA",
    "diff_document",
    "load_result",
    "load_run",
    "parse_document",
    "plain",
    "result_document",
    "run_document",
]

SCHEMA = 1
type Document = dict[str, Any]

_WRITE_AGAIN = "Give a file that `wheel-replay verify --json` wrote."


def parse_document(specs: Iterable[BuildSpec]) -> Document:
    return {"schema": SCHEMA, "builds": plain(specs)}


def diff_document(same: bool, differences: Sequence[Difference], rows: Sequence[DiffRow]) -> Document:
    return {"schema": SCHEMA, "same": same, "differences": plain(differences), "log_diff": plain(rows)}


def result_document(result: Result) -> Document:
    document: Document = plain(result)
    return document


def run_document(run: Run, regressions: Regressions | None = None) -> Document:
    document = {"schema": SCHEMA, **plain(run)}
    if regressions is not None:
        groups = {name: [_shift_document(shift) for shift in shifts] for name, shifts in regressions.groups().items()}
        document["regressions"] = {**plain(groups), "exit_code": regressions.exit_code}
    return document


def _shift_document(shift: Shift) -> Document:
    before, after = (
        side and {"verdict": side.verdict, "outcome": side.outcome} for side in (shift.before, shift.after)
    )
    return {
        "log": shift.latest.log,
        "package": shift.latest.package,
        "version": shift.latest.version,
        "before": before,
        "after": after,
        "environment_changes": shift.environment_changes,
    }


def load_result(document: Document) -> Result:
    try:
        result: Result = typed(Result, document, "result")
    except ShapeError as error:
        raise InputError(f"a stored result is damaged: {error}", _WRITE_AGAIN) from error
    return result


def load_run(path: Path) -> Run:
    document = _read_json(path)
    schema = document.get("schema") if isinstance(document, dict) else None
    if type(schema) is not int or schema < 1:
        raise InputError(f"{path} holds no results: schema must be a version number", _WRITE_AGAIN)
    if schema > SCHEMA:
        raise InputError(
            f"{path} has schema {schema}, and this release reads up to schema {SCHEMA}", "Upgrade wheel-replay."
        )
    try:
        run: Run = typed(Run, document, "")
    except ShapeError as error:
        raise InputError(f"{path} is damaged: {error}", _WRITE_AGAIN) from error
    return run


def _read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not JSON: {error}", _WRITE_AGAIN) from error
