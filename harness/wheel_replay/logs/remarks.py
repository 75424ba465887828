"""Drops a flood of compiler warnings, which are no steps and hold no cause."""

import re
from collections.abc import Iterable, Iterator

from wheel_replay.logs import limits
from wheel_replay.logs.links import Block, blocks_of

_SIGN = ": warning: "
# The bounds on a line keep a collapsed log from passing as a remark.
_REMARK = r"(?:[^\n:]{0,400}+:){2,7}?(?<=\d:) (?:warning|note): .{0,1500}+\n"
_PLACE = r".{0,400}?(?:: In |: At |In file included from |  from |  required from ).{0,1500}[:,e]\n"
_QUOTED_CODE = r"[^\n|]{0,60}+(?<= )\|.{0,1500}+\n"
_REMARKS = rf"(?m)^(?:(?:{_PLACE}){{0,20}}?{_REMARK}(?:{_QUOTED_CODE})*+)++"


def without_surplus_remarks(blocks: Iterable[Block]) -> Iterator[Block]:
    seen = 0
    for block in blocks:
        if seen < limits.MAX_KEPT_WARNINGS or _SIGN not in block.text:
            seen += block.text.count(_SIGN)
            yield block
        else:
            yield from blocks_of(block.text, _kept_spans(block.text), block.first_line)


def _kept_spans(text: str) -> Iterator[tuple[int, int]]:
    kept_from = 0
    for remarks in re.finditer(_REMARKS, text):
        yield kept_from, remarks.start()
        kept_from = remarks.end()
    yield kept_from, len(text)
