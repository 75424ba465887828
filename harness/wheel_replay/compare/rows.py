"""The side-by-side log diff, and its text form."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Literal, NamedTuple

from wheel_replay.compare.align import Pair, align, gaps, pair_equal
from wheel_replay.compare.lines import Line
from wheel_replay.compare.wording import counted
from wheel_replay.result import DiffRow

CONTEXT = 2  # same lines that stay unfolded beside a change


class Matching(NamedTuple):
    left: Sequence[Line]
    right: Sequence[Line]
    in_place: list[Pair]
    moved: list[Pair]
    removed: list[Line]
    added: list[Line]


def match_lines(left: Sequence[Line], right: Sequence[Line]) -> Matching:
    """What is removed and added is the difference of the two multisets, whatever the order."""
    left_keys, right_keys = [line.key for line in left], [line.key for line in right]
    in_place = align(left_keys, right_keys)
    left_rest, right_rest = _unpaired(range(len(left)), in_place, 0), _unpaired(range(len(right)), in_place, 1)
    moved = pair_equal(left_keys, left_rest, right_keys, right_rest)
    removed = [left[index] for index in _unpaired(left_rest, moved, 0)]
    added = [right[index] for index in _unpaired(right_rest, moved, 1)]
    return Matching(left, right, in_place, moved, removed, added)


def _unpaired(indexes: Sequence[int], pairs: list[Pair], side: int) -> list[int]:
    paired = {pair[side] for pair in pairs}
    return [index for index in indexes if index not in paired]


def diff_rows(matching: Matching) -> tuple[DiffRow, ...]:
    left, right = matching.left, matching.right
    moved_to = dict(matching.moved)
    arrived = set(moved_to.values())
    rows: list[DiffRow] = []
    run_start = 0
    for run_end, (left_gap, right_gap) in enumerate(gaps(matching.in_place, len(left), len(right))):
        if not left_gap and not right_gap:
            continue
        changes = [_row("moved", left[index], right[moved_to[index]]) for index in left_gap if index in moved_to]
        removed = (left[index] for index in left_gap if index not in moved_to)
        added = (right[index] for index in right_gap if index not in arrived)
        changes += (row for old, new in zip_longest(removed, added) for row in _changed(old, new))
        if changes:
            rows += _folded(matching, matching.in_place[run_start:run_end], CONTEXT if rows else 0, CONTEXT)
            rows += changes
            run_start = run_end
    rows += _folded(matching, matching.in_place[run_start:], CONTEXT if rows else 0, 0)
    return tuple(rows)


def _row(op: Literal["same", "removed", "added", "changed", "moved"], old: Line | None, new: Line | None) -> DiffRow:
    return DiffRow(
        op,
        old.text if old else None,
        new.text if new else None,
        old.number if old else None,
        new.number if new else None,
    )


def _changed(old: Line | None, new: Line | None) -> Iterator[DiffRow]:
    if old and new and old.kind == new.kind:
        yield _row("changed", old, new)
        return
    if old:
        yield _row("removed", old, None)
    if new:
        yield _row("added", None, new)


def _folded(matching: Matching, run: list[Pair], head: int, tail: int) -> list[DiffRow]:
    """A run of same lines, with all but its first `head` and last `tail` folded, the noise between them too."""

    def same(pairs: list[Pair]) -> list[DiffRow]:
        return [_row("same", matching.left[old], matching.right[new]) for old, new in pairs]

    end = len(run) - tail
    if end - head < 2:
        return same(run)
    first, last = same([run[head], run[end - 1]])
    count = max(end - head, (last.left_line or 0) - (first.left_line or 0) + 1)
    fold = DiffRow("folded", None, None, first.left_line, first.right_line, count)
    return [*same(run[:head]), fold, *same(run[end:])]


def unified(rows: Sequence[DiffRow]) -> str:
    """The rows as text: `-` only in the original, `+` only in the replay, `~` in both but in another place."""
    lines = ["--- original", "+++ replay"]
    for row in rows:
        if row.op == "folded":
            lines.append(
                f"@@ {counted(row.count, 'line')} the same or noise, from -{row.left_line} +{row.right_line} @@"
            )
        elif row.op in ("same", "moved"):
            lines.append(f"{' ' if row.op == 'same' else '~'}{row.left}")
        else:
            lines += (sign + text for sign, text in (("-", row.left), ("+", row.right)) if text is not None)
    return "\n".join(lines) + "\n"
