"""Drops the index's link lines, which are nearly all of a log, a whole listing at a time."""

import re
from collections.abc import Generator, Iterable, Iterator
from typing import NamedTuple

# One match takes a listing. Each group is left at the last line of its sort, and those lines are kept: they tell the
# binary policy, the Python version and pip's wording. The bound on a line keeps a collapsed log from passing as one.
_LISTING = re.compile(
    r"(?:(?:[^\nSFL]{0,120}+"
    r"(?:Skipping link(?::( No binaries)|:( No sources)|:( not a file)|(:)|( .*; No binaries)|( ))"
    r"|(F)ound link |(L)ink requires a diff)"
    r"|(?:[\d:T-]{19})? *+(T)he package http).{0,1500}+\n)+"
)
_LINK = re.compile(r"ink(?:: | \w+://| requires a diff)")


class Block(NamedTuple):
    """Lines that follow each other, each with its line break."""

    first_line: int
    line_count: int
    text: str


def without_links(pieces: Iterable[str]) -> Iterator[Block]:
    number = 1
    for piece in pieces:
        number = yield from blocks_of(piece, _kept_spans(piece), number)


def blocks_of(piece: str, spans: Iterable[tuple[int, int]], number: int) -> Generator[Block, None, int]:
    """The spans of a text whose first line has that number. Returns the number of the line after the last span."""
    position = 0
    for start, end in spans:
        number += piece.count("\n", position, start)
        text = piece[start:end]
        count = text.count("\n")
        if count:
            yield Block(number, count, text)
        number += count
        position = end
    return number


def _kept_spans(piece: str) -> Iterator[tuple[int, int]]:
    kept_from = position = 0
    while hit := _LINK.search(piece, position):
        start = piece.rfind("\n", 0, hit.start()) + 1
        listing = _LISTING.match(piece, start)
        if listing is None:
            position = piece.index("\n", hit.start())
            continue
        yield kept_from, start
        for sample in sorted(map(listing.start, range(1, _LISTING.groups + 1))):
            if sample >= 0:
                yield piece.rfind("\n", 0, sample) + 1, piece.index("\n", sample) + 1
        kept_from = position = listing.end()
    yield kept_from, len(piece)
