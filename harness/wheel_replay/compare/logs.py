"""Compares two logs of a build, with the noise taken out."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, get_args

from wheel_replay.compare.causes import cause_mismatch, describe_cause
from wheel_replay.compare.changes import StepGap, order_differences, output_differences, step_differences, step_gap
from wheel_replay.compare.files import FileComparison, FileList, compare_files
from wheel_replay.compare.lines import comparable_lines
from wheel_replay.compare.rows import diff_rows, match_lines, unified
from wheel_replay.result import Difference, DiffRow, PhaseTime
from wheel_replay.spec import BuildSpec, Phase

__all__ = ["LogComparison", "compare_logs", "file_list", "unified"]


class LogComparison(NamedTuple):
    differences: tuple[Difference, ...]
    rows: tuple[DiffRow, ...]
    phases: tuple[PhaseTime, ...]
    same: bool  # nothing differs but order and noise
    ending: Difference | None  # how the outcomes or the causes differ
    files: FileComparison
    step_gap: StepGap


def compare_logs(original: BuildSpec, replay: BuildSpec, *, hashes: bool = True) -> LogComparison:
    """Pass `hashes=False` for a replay whose wheel is at hand: the verdict goes by that, not by its log's hash."""
    matching = match_lines(comparable_lines(original, replay), comparable_lines(replay, original))
    ending = _ending_difference(original, replay)
    files = compare_files(file_list(original), file_list(replay))
    differences = (
        *filter(None, [ending]),
        *files.differences,
        *(_hash_differences(original, replay) if hashes else ()),
        *step_differences(matching),
        *_input_differences(original, replay),
        *output_differences(matching),
        *order_differences(matching),
    )
    same = all(found.kind == "order" for found in differences)
    rows = diff_rows(matching)
    return LogComparison(differences, rows, _phase_times(original, replay), same, ending, files, step_gap(matching))


def file_list(spec: BuildSpec) -> FileList:
    # "adding" lines that lack RECORD's are still the whole list: one from which a file was taken.
    complete = spec.files_complete or any(
        name.endswith(".dist-info/WHEEL") and name.count("/") == 1 for name in spec.files
    )
    return FileList(spec.files or None, complete, spec.wheel.filename if spec.wheel else spec.wheel_filename)


def _hash_differences(original: BuildSpec, replay: BuildSpec) -> Iterator[Difference]:
    """Member times go into the hash, so it counts only where no file list says more."""
    old, new = original.wheel, replay.wheel
    if old is None or new is None or old[1:] == new[1:] or (original.files and replay.files):
        return
    message = (
        f"The logs give other wheels: sha256 {old.sha256} ({old.size:,} bytes) and {new.sha256} ({new.size:,} bytes)."
    )
    yield Difference("hash", old.filename, message, False)


def _ending_difference(original: BuildSpec, replay: BuildSpec) -> Difference | None:
    if (original.outcome, original.cut_off) != (replay.outcome, replay.cut_off):
        return Difference("outcome", None, f"The original {_ending(original)}, but the replay {_ending(replay)}.", True)
    if original.outcome == "failure" and (mismatch := cause_mismatch(original.failure, replay.failure)):
        sides = (("-", original.failure), ("+", replay.failure))
        lines = tuple(sign + line for sign, failure in sides if failure for line in failure.lines)
        return Difference("cause", original.failure.subject if original.failure else None, mismatch, True, lines)
    return None


def _ending(spec: BuildSpec) -> str:
    if spec.cut_off or spec.outcome == "unknown":
        return "log does not show how the build ended"
    return "succeeded" if spec.outcome == "success" else f"failed with {describe_cause(spec.failure)}"


def _inputs(spec: BuildSpec) -> dict[str, str | None]:
    hashes = spec.sdist.hashes if spec.sdist else {}
    return {
        "package": spec.package.lower().replace("_", "-").replace(".", "-"),
        "version": spec.version,
        "Python version": spec.python,
        "platform": spec.platform,
        **{f"sdist's {algorithm}": digest for algorithm, digest in hashes.items()},
    }


def _input_differences(original: BuildSpec, replay: BuildSpec) -> Iterator[Difference]:
    """What both logs state about the build, where they disagree."""
    theirs = _inputs(replay)
    for what, old in _inputs(original).items():
        if old and (new := theirs.get(what)) and old != new:
            yield Difference("input", what, f"The {what} is {old} in the original and {new} in the replay.", False)
    before, after = ({each.name: each.version for each in spec.build_requirements} for spec in (original, replay))
    for name in sorted(before.keys() | after.keys()) if before and after else ():
        if before.get(name) != after.get(name):
            versions = f"{before.get(name, 'absent')} in the original and {after.get(name, 'absent')} in the replay"
            yield Difference("requirement", name, f"The build requirement {name} is {versions}.", False)


def _seconds(spec: BuildSpec) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for (phase, start), (_, end) in pairwise(
        (event.phase, event.time) for event in spec.events if event.time is not None
    ):
        seconds[phase] = seconds.get(phase, 0.0) + max(end - start, 0.0)
    return {phase: round(total, 3) for phase, total in seconds.items()}


def _phase_times(original: BuildSpec, replay: BuildSpec) -> tuple[PhaseTime, ...]:
    logged, replayed = _seconds(original), _seconds(replay)
    phases = (phase for phase in get_args(Phase) if phase in logged or phase in replayed)
    return tuple(PhaseTime(phase, logged.get(phase), replayed.get(phase)) for phase in phases)
