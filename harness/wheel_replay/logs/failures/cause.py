"""Chooses the root cause among the signatures that match."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from wheel_replay.logs.failures.addresses import host_on, url_near
from wheel_replay.logs.failures.dependency import failed_dependency
from wheel_replay.logs.failures.error_lines import LastWords
from wheel_replay.logs.failures.signature import Rank, Signature, compiled
from wheel_replay.logs.failures.signatures import SIGNATURES
from wheel_replay.logs.failures.step import Step
from wheel_replay.logs.failures.subjects import Cause, cause_of
from wheel_replay.spec import Event, Failure

_CONTEXT_LINES = 4
_PROBE = (
    r"conftest\.|_configtest|CMakeTmp|CMakeScratch|^/tmp/(?!pip)[^\s:]*(?:tmp|test)[^\s:/]*(?:/[^\s:/]+)?\.c(?:pp)?:"
)
_WARNING = r"\W*(?:\S+ )?\w*warn(?:ing)?\b(?!: Discarding )|-- "
_HAD_DISTUTILS = {f"3.{minor}" for minor in range(12)}


class _Match(NamedTuple):
    row: Signature
    cause: Cause
    rank: Rank
    position: int  # of its line in the step
    stage: int


def find_failure(events: Sequence[Event], package: str, python: str | None) -> Failure | None:
    """Why the build with these events failed. None only if there are no events."""
    if not events:
        return None
    step = Step(events)
    last_words = LastWords(step)
    match = _root_cause(list(_matches(step, package)), step, last_words)
    index, lines = (match.position, (step.lines[match.position],)) if match else last_words.likeliest()
    kind, subject = match.cause if match else ("unknown", None)
    if kind == "build-downloads":
        subject = url_near(step, index)
    elif kind == "network":
        subject = host_on(step.lines[index])
    elif subject == "distutils" and python in _HAD_DISTUTILS:
        kind = "missing-module"  # this Python has it, and Debian packs it apart
    event = step.events[index]
    at = next(at for at, other in enumerate(events) if other.line == event.line and event.text in other.text)
    failure = Failure(
        kind,
        subject,
        event.line,
        event.phase,
        lines,
        context=tuple((near.line, near.text) for near in events[max(0, at - _CONTEXT_LINES) : at + _CONTEXT_LINES + 1]),
        versions=_versions_on_offer(event.text) if kind == "no-distribution" else (),
        signature=match.row.name if match else None,
    )
    return failure._replace(dependency=failed_dependency(failure, events[: at + 1], step, package))


def _matches(step: Step, package: str) -> Iterator[_Match]:
    for row in SIGNATURES:
        if row.given and not step.search(row.given):
            continue
        for found in step.matches(row.pattern):
            index = step.index_at(found.end())
            if cause := cause_of(row, next(filter(None, found.groups()), None), package):
                yield _Match(row, cause, _rank(row, step, index), index, step.stage_of(index))


def _rank(row: Signature, step: Step, index: int) -> Rank:
    if row.rank == Rank.OVERRIDING:
        return row.rank
    line, *following = step.lines[index : index + 2]
    if compiled(_PROBE).search(line) or compiled(_WARNING).match(line):
        return min(row.rank, Rank.HINT)
    was_handled = any(text.startswith("During handling of") for text in following)
    return min(row.rank, Rank.SYMPTOM) if was_handled else row.rank


def _root_cause(matches: list[_Match], step: Step, last_words: LastWords) -> _Match | None:
    def is_credible(match: _Match) -> bool:
        if match.rank == Rank.GUESS:
            return match.position in last_words.closing
        if match.stage < last_words.stage:
            return match.rank > Rank.HINT and not last_words.has_own_error
        return match.rank > Rank.HINT or not last_words.is_programming_error

    def weight(match: _Match) -> tuple[int, ...]:
        if match.rank <= Rank.HINT:
            return 0, match.rank, not compiled(_WARNING).match(step.lines[match.position]), match.position
        # Of sure lines the first is the root, and the rest follow from it.
        return 1, match.stage, match.rank, -match.position

    overriding = [match for match in matches if match.rank == Rank.OVERRIDING]
    best = max(overriding or filter(is_credible, matches), key=weight, default=None)
    if best is None:
        return None
    # pip may print a step's output twice, or run the step again.
    repeats = (match for match in matches if (match.row, match.cause, match.rank) == (best.row, best.cause, best.rank))
    return next(repeats)


def _versions_on_offer(line: str) -> tuple[str, ...]:
    listed = line.partition("(from versions:")[2].partition(")")[0].replace(",", " ").split()
    return tuple(version for version in listed if version != "none")
