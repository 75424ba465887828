"""Lines up two sequences in n log n time, where difflib can take n squared."""

from bisect import bisect_left
from collections import Counter, deque
from collections.abc import Hashable, Iterable, Sequence

type Pair = tuple[int, int]


def align(left: Sequence[Hashable], right: Sequence[Hashable]) -> list[Pair]:
    """Positions of equal items, rising on both sides.

    Items that stand once on each side are the anchors; repeated ones are matched only between two anchors.
    """
    if left == right:
        return [(index, index) for index in range(len(left))]
    left_counts, right_counts = Counter(left), Counter(right)
    unique = (index for index, item in enumerate(left) if left_counts[item] == 1 == right_counts[item])
    anchors = _rising(pair_equal(left, unique, right, range(len(right))))
    pairs: list[Pair] = []
    left_start = right_start = 0
    for left_end, right_end in [*anchors, (len(left), len(right))]:
        if left_start < left_end and right_start < right_end:
            pairs += _rising(pair_equal(left, range(left_start, left_end), right, range(right_start, right_end)))
        pairs.append((left_end, right_end))
        left_start, right_start = left_end + 1, right_end + 1
    return pairs[:-1]


def pair_equal(
    left: Sequence[Hashable], among_left: Iterable[int], right: Sequence[Hashable], among_right: Iterable[int]
) -> list[Pair]:
    """Pairs each item's first place on the left with its first on the right, its second with its second, and so on."""
    places: dict[Hashable, list[int]] = {}
    for index in reversed(list(among_right)):
        places.setdefault(right[index], []).append(index)
    return [(index, free.pop()) for index in among_left if (free := places.get(left[index]))]


def gaps(pairs: Sequence[Pair], left_length: int, right_length: int) -> Iterable[tuple[range, range]]:
    """What stands on each side before each pair, and after the last. Most are empty."""
    left_start = right_start = 0
    for left_end, right_end in [*pairs, (left_length, right_length)]:
        yield range(left_start, left_end), range(right_start, right_end)
        left_start, right_start = left_end + 1, right_end + 1


def _rising(pairs: Sequence[Pair]) -> list[Pair]:
    """The longest run of the pairs whose right positions rise too."""
    tails: list[int] = []
    tail_pairs: list[int] = []
    previous: list[int] = []
    for index, (_, position) in enumerate(pairs):
        length = bisect_left(tails, position)
        previous.append(tail_pairs[length - 1] if length else -1)
        tails[length : length + 1] = [position]
        tail_pairs[length : length + 1] = [index]
    run: deque[Pair] = deque()
    index = tail_pairs[-1] if tail_pairs else -1
    while index >= 0:
        run.appendleft(pairs[index])
        index = previous[index]
    return list(run)
