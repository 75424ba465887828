"""From results to the process's exit code."""

from collections.abc import Iterable

from wheel_replay.result import Requirement, Result

PASSED, FAILED, BAD_INPUT, INCONCLUSIVE = 0, 1, 2, 3

_PASSING = ("identical", "equivalent", "consistent", "same-failure")


def exit_code(result: Result, require: Requirement | None) -> int:
    if result.expected is None and result.changes and result.logged_outcome == "failure":
        return _what_if(result)
    if _passes(result, require):
        return PASSED
    return INCONCLUSIVE if result.verdict == "inconclusive" else FAILED


def combine(codes: Iterable[int]) -> int:
    """The code of a run with several builds. One with none has checked nothing, and does not pass."""
    found = set(codes) or {BAD_INPUT}
    return next((code for code in (FAILED, INCONCLUSIVE, BAD_INPUT) if code in found), PASSED)


def _what_if(result: Result) -> int:
    """The question is no longer whether it fails alike, but whether it builds."""
    if result.rule == 1 or result.outcome == "unknown":
        return INCONCLUSIVE
    return PASSED if result.outcome == "success" else FAILED


def _passes(result: Result, require: Requirement | None) -> bool:
    if result.expected is not None:
        return result.verdict == result.expected
    if require == "identical":
        return result.verdict == "identical"
    # Rule 3 also holds a wrong original wheel, which agreeing files do not make right.
    return result.verdict in _PASSING or (require == "files" and result.files_agree and result.rule not in (1, 3))
