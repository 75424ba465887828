"""Lazy streams of guesses, the likeliest first. A guess's cost is the negative logarithm of its odds."""

import heapq
from collections.abc import Callable, Iterable, Iterator

type Guesses[A] = Iterator[tuple[float, A]]


def pairs[A, B](first: Iterable[tuple[float, A]], second: Iterable[tuple[float, B]]) -> Guesses[tuple[A, B]]:
    """Every guess of one stream with every guess of the other. Neither is read further than needed."""
    rows, columns = iter(first), iter(second)
    seen_rows: list[tuple[float, A]] = []
    seen_columns: list[tuple[float, B]] = []
    if not (_reach(rows, seen_rows, 0) and _reach(columns, seen_columns, 0)):
        return
    frontier = [(seen_rows[0][0] + seen_columns[0][0], 0, 0)]
    while frontier:
        cost, row, column = heapq.heappop(frontier)
        yield cost, (seen_rows[row][1], seen_columns[column][1])
        if _reach(columns, seen_columns, column + 1):
            heapq.heappush(frontier, (seen_rows[row][0] + seen_columns[column + 1][0], row, column + 1))
        if column == 0 and _reach(rows, seen_rows, row + 1):
            heapq.heappush(frontier, (seen_rows[row + 1][0] + seen_columns[0][0], row + 1, 0))


def merged[A](streams: Iterable[tuple[float, Callable[[], Guesses[A]]]]) -> Guesses[A]:
    """The streams as one, each with a cost of its own added. A stream is started only when that cost is reached."""

    def deferred(base: float, start: Callable[[], Guesses[A]]) -> Guesses[A | None]:
        yield base, None
        for cost, guess in start():
            yield base + cost, guess

    for cost, guess in heapq.merge(*(deferred(*stream) for stream in streams), key=lambda entry: entry[0]):
        if guess is not None:
            yield cost, guess


def _reach[A](stream: Iterator[A], seen: list[A], index: int) -> bool:
    if index < len(seen):
        return True
    for guess in stream:
        seen.append(guess)
        return True
    return False
