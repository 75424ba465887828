"""Puts the lines that only one log has into words."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from wheel_replay.compare.align import pair_equal
from wheel_replay.compare.lines import Line
from wheel_replay.compare.noise import plain_step, without_platform
from wheel_replay.compare.rows import Matching
from wheel_replay.compare.wording import counted, detail, named, shortened
from wheel_replay.result import Difference
from wheel_replay.spec import STEP_KINDS

# How far the steps are apart: not at all, in compiler lines alone, also in what names the platform, or in more.
StepGap = Literal["none", "compiler", "platform", "other"]

MAX_NAMED = 20  # differences of one kind that are named one by one


def step_gap(matching: Matching) -> StepGap:
    removed, added = _steps(matching.removed), _steps(matching.added)
    if not removed and not added:
        return "none"
    old, new = (Counter(without_platform(s.key) for s in side if s.kind != "compile") for side in (removed, added))
    if not old and not new:
        return "compiler"
    return "platform" if old == new else "other"


def step_differences(matching: Matching) -> list[Difference]:
    """Those that no other compiler or platform would explain come first."""
    removed, added = _steps(matching.removed), _steps(matching.added)
    old, new = [_counterpart(line) for line in removed], [_counterpart(line) for line in added]
    pairs = pair_equal(old, range(len(old)), new, range(len(new)))
    old_paired, new_paired = {pair[0] for pair in pairs}, {pair[1] for pair in pairs}
    return [
        *_one_sided("step", "original", [line for index, line in enumerate(removed) if index not in old_paired]),
        *_one_sided("step", "replay", [line for index, line in enumerate(added) if index not in new_paired]),
        *_altered([(removed[left], added[right]) for left, right in pairs]),
    ]


def output_differences(matching: Matching) -> Iterator[Difference]:
    """Warnings and other output. The lines that add files are left to the file lists."""
    for side, lines in (("original", matching.removed), ("replay", matching.added)):
        yield from _one_sided("warning", side, [line for line in lines if line.kind == "warning"])
        if output := [line.text for line in lines if line.kind == "output"]:
            message = (
                f"Only the {side} has {counted(len(output), 'line')} of other output, from: {shortened(output[0])}"
            )
            yield Difference("output", None, message, False, detail(output))


def order_differences(matching: Matching) -> Iterator[Difference]:
    if moved := [matching.left[index].text for index, _ in matching.moved]:
        message = f"Order only: {counted(len(moved), 'line')} in both logs, but in another place."
        yield Difference("order", None, message, False, detail(moved))
    pairs = ((matching.left[old], matching.right[new]) for old, new in (*matching.in_place, *matching.moved))
    links = [
        _target(old)
        for old, new in pairs
        if old.kind == "compile" and old.text != new.text and plain_step(old.text) != plain_step(new.text)
    ]
    if links:
        yield Difference("order", links[0], f"Order only: the objects linked into {named(links)}.", False)


def _steps(lines: Sequence[Line]) -> list[Line]:
    return [line for line in lines if line.kind in STEP_KINDS]


def _target(line: Line) -> str:
    """The file that a compiler line writes, or else its last word."""
    return (line.key.partition(" -o ")[2].split() or line.key.split()[-1:])[0]


def _counterpart(line: Line) -> str:
    """Equal for a step and what stands for it in the other log."""
    return without_platform(_target(line) if line.kind == "compile" else line.key)


def _one_sided(kind: str, side: str, lines: Sequence[Line]) -> Iterator[Difference]:
    decisive = kind == "step"
    for line in lines[:MAX_NAMED]:
        text = shortened(line.key if line.kind == "phase" else line.text, 300)
        yield Difference(kind, text, f"Only the {side} has this {kind}, at line {line.number}: {text}", decisive)
    if rest := [line.text for line in lines[MAX_NAMED:]]:
        yield Difference(
            kind, None, f"Only the {side} has {counted(len(rest), 'more ' + kind)}.", decisive, detail(rest)
        )


def _altered(pairs: Sequence[tuple[Line, Line]]) -> Iterator[Difference]:
    """One difference for each change of words, however many lines have it."""
    groups: dict[str, list[tuple[Line, Line]]] = {}
    for old, new in pairs:
        change = _word_change(old, new) if old.kind == "compile" else "the names of another platform"
        groups.setdefault(change if change in groups or len(groups) < MAX_NAMED else "other changes", []).append(
            (old, new)
        )
    for change, group in groups.items():
        first = group[0][0]
        subject = _target(first) if first.kind == "compile" else shortened(first.text)
        noun = "compiler line" if first.kind == "compile" else "step"
        lines = [text for old, new in group for text in (f"-{old.text}", f"+{new.text}")]
        message = f"The replay has {change} in {counted(len(group), noun)}, from line {first.number}: {subject}"
        yield Difference("step", subject, message, True, detail(lines))


def _word_change(old: Line, new: Line) -> str:
    before, after = (Counter(without_platform(line.key).split()) for line in (old, new))
    lost, gained = named(before - after, 6), named(after - before, 6)
    if lost and gained:
        return f"{gained} in place of {lost}"
    if lost or gained:
        return f"no {lost}" if lost else f"an added {gained}"
    return "the same flags in another order or for another platform"
