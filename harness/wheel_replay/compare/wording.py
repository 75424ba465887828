"""Small pieces of the sentences that name a difference."""

from collections.abc import Collection, Sequence
from itertools import islice

MAX_DETAIL_LINES = 60


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def named(names: Collection[str], limit: int = 3) -> str:
    """Such as "a, b, c and 4 more"."""
    shown = [shortened(name) for name in islice(names, limit)]
    if len(names) > limit:
        shown.append(f"{len(names) - limit:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def shortened(text: str, limit: int = 160) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def detail(lines: Sequence[str]) -> tuple[str, ...]:
    """The first of the lines, and how many are left out."""
    shown = tuple(shortened(line, 1000) for line in lines[:MAX_DETAIL_LINES])
    rest = len(lines) - len(shown)
    return (*shown, f"... and {counted(rest, 'more line')}") if rest else shown
