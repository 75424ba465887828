"""Estimates in how many orders a build can write some items, from a few samples."""

from collections import Counter
from collections.abc import Sequence
from math import factorial

Order = Sequence[int]  # for each item of the first sample, its place in another


def count_orders(samples: Sequence[Sequence[bytes]], enough: int) -> int:
    """The product of the orders of each group of blocks that moves by itself; counting stops at `enough`.

    Items that stay together in every sample are one block. Groups that always move alike count once.
    """
    counts = Counter(samples[0])
    items = [item for item in samples[0] if counts[item] == 1]  # a repeated item cannot be followed
    places = [{item: place for place, item in enumerate(i for i in sample if counts[i] == 1)} for sample in samples[1:]]
    orders = [[place[item] for item in items] for place in places]
    total = 1
    seen = set()
    spans = [range(len(items))]
    while spans and total < enough:
        for group in _groups(orders, spans.pop()):
            blocks = _blocks(orders, group, enough)
            pattern = tuple(tuple(sorted(range(len(blocks)), key=lambda i: order[blocks[i][0]])) for order in orders)
            if pattern not in seen:
                seen.add(pattern)
                total = min(total * factorial(len(blocks)), enough)
            spans += (block for block in blocks if len(block) > 1)
    return total


def _groups(orders: Sequence[Order], span: range) -> list[range]:
    """The shortest stretches of `span` that no item ever leaves, without those of a single item."""
    if not span:
        return []
    lowest = [min(order[span.start : span.stop]) for order in orders]
    highest = list(lowest)
    groups, start = [], span.start
    for index in span:
        highest = [max(high, order[index]) for high, order in zip(highest, orders, strict=True)]
        if all(high - low == index - span.start for high, low in zip(highest, lowest, strict=True)):
            if index > start:
                groups.append(range(start, index + 1))
            start = index + 1
    return groups


def _blocks(orders: Sequence[Order], group: range, enough: int) -> list[range]:
    """The group cut into its longest parts that stay together; only the first, once they give enough orders."""
    blocks: list[range] = []
    start = group.start
    while start < group.stop and factorial(len(blocks)) < enough:
        bounds = [(order[start], order[start]) for order in orders]
        end = start + 1
        for index in range(start + 1, group.stop - (start == group.start)):
            bounds = [
                (min(low, order[index]), max(high, order[index]))
                for (low, high), order in zip(bounds, orders, strict=True)
            ]
            if all(high - low == index - start for low, high in bounds):
                end = index + 1
        blocks.append(range(start, end))
        start = end
    return blocks
