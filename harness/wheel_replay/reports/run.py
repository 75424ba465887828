"""The results of one call, and of several put together."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from wheel_replay.result import Result


class Rejected(NamedTuple):
    """An input that was no pip log."""

    log: str
    message: str


class Run(NamedTuple):
    results: tuple[Result, ...]
    errors: tuple[Rejected, ...] = ()


def merge(runs: Iterable[Run]) -> Run:
    """A later result of the same build, under the same what-if conditions, takes the earlier one's place."""
    results: dict[object, Result] = {}
    errors: dict[str, Rejected] = {}
    for run in runs:
        seen: Counter[object] = Counter()  # one log can hold several builds of one release
        for result in run.results:
            build = (result.log, result.package, result.version, result.changes)
            seen[build] += 1
            results[build, seen[build]] = result
            errors.pop(result.log, None)
        errors.update((error.log, error) for error in run.errors)
    return Run(tuple(results.values()), tuple(errors.values()))
