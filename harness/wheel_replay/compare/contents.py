"""Compares two versions of one member's contents."""

import re
from collections import Counter

from wheel_replay.compare.align import align, gaps
from wheel_replay.compare.wording import detail

MAX_TEXT = 16 << 20


def is_text(data: bytes) -> bool:
    return len(data) <= MAX_TEXT and b"\0" not in data


def text_lines(data: bytes) -> list[str]:
    return data.decode(errors="backslashreplace").split("\n")


def text_diff(old: bytes, new: bytes) -> tuple[str, ...]:
    before, after = text_lines(old), text_lines(new)
    lines = []
    for removed, added in gaps(align(before, after), len(before), len(after)):
        if removed or added:
            lines.append(f"@@ -{removed.start + 1},{len(removed)} +{added.start + 1},{len(added)} @@")
            lines += (f"-{before[index]}".replace("\r", "\\r") for index in removed)
            lines += (f"+{after[index]}".replace("\r", "\\r") for index in added)
    return detail(lines)


def changed_lines(old: bytes, new: bytes) -> frozenset[int] | None:
    """The numbers of the lines that differ, if both are texts with as many lines."""
    if not (is_text(old) and is_text(new)) or old.count(b"\n") != new.count(b"\n"):
        return None
    pairs = zip(old.split(b"\n"), new.split(b"\n"), strict=True)
    return frozenset(number for number, (before, after) in enumerate(pairs, 1) if before != after)


def reordered_items(versions: list[bytes]) -> list[list[bytes]] | None:
    """The versions cut into lines, or else into the items of lists, if they differ only in the order of those."""
    if not all(map(is_text, versions)) or len(set(map(len, versions))) > 1:
        return None
    for separator in (rb"\n", rb"[\n,\[\]{}()]"):
        items = [[item.strip() for item in re.split(separator, version)] for version in versions]
        first = Counter(items[0])
        if all(Counter(other) == first for other in items[1:]) and any(other != items[0] for other in items):
            return items
    return None
