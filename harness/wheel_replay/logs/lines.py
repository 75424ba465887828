"""Text to the lines that pip wrote, without what was wrapped around them."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Literal, NamedTuple

from wheel_replay.logs import collapsed, powershell
from wheel_replay.logs.limits import Allowance
from wheel_replay.logs.links import Block, without_links
from wheel_replay.logs.prefixes import PIP_STAMP, prefix_pattern, seconds
from wheel_replay.logs.remarks import without_surplus_remarks
from wheel_replay.logs.secrets import redact

Stamp = Literal["seconds", "milliseconds"]

_TERMINAL_CODES = (
    r"\x1b(?:\[[0-?]{0,40}[ -/]?[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|\(B)"
    r"|[^\n\x08]\x08|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff]"
)
_BUILDKIT_SUMMARY = r" ?> \[.*\] RUN .*:"


class Line(NamedTuple):
    number: int
    time: float | None
    indent: int
    text: str
    stamp: Stamp | None  # the form of pip's own timestamp
    stream: str | None  # BuildKit's step; steps that run side by side are interleaved


def read_lines(pieces: Iterable[str]) -> Iterator[Line]:
    """Every line that is not blank. The whole log is measured first, so that a refusal is quick."""
    allowance = Allowance()
    blocks: deque[Block] = deque()
    for block in without_surplus_remarks(without_links(pieces)):
        allowance.spend(block.line_count, len(block.text))
        blocks.append(block._replace(text=_plain(block.text)))
    stamped = bool(blocks and PIP_STAMP.match(blocks[0].text))
    prefix = prefix_pattern([] if stamped else [block.text for block in blocks])
    numbered: Iterable[tuple[int, str]] = _numbered(blocks, allowance)
    if any(powershell.SIGN in block.text for block in blocks):
        numbered = powershell.unwrap(list(numbered))
    return _without_prefixes(numbered, prefix)


def _plain(text: str) -> str:
    if "\r" in text:
        text = text.replace("\r\n", "\n")
    if text.replace("\n", "").isprintable():
        return text
    return re.sub(_TERMINAL_CODES, "", text).replace("\xa0", " ")


def _numbered(blocks: deque[Block], allowance: Allowance) -> Iterator[tuple[int, str]]:
    while blocks:
        block = blocks.popleft()
        for number, text in enumerate(block.text.split("\n"), block.first_line):
            if len(text) < collapsed.SHORTEST and "\r" not in text:
                yield number, text
            else:
                yield from zip(repeat(number), _parts(text, allowance))


def _parts(text: str, allowance: Allowance) -> list[str]:
    """The lines within one line of the file."""
    restored = text.replace("\r", "\n") if "\r" in text.rstrip("\r") else collapsed.restore_breaks(text)
    if restored is None:
        return [text]
    parts = []
    for block in without_links([restored + "\n"]):
        allowance.spend(block.line_count)
        parts += block.text.split("\n")
    return parts


def _without_prefixes(numbered: Iterable[tuple[int, str]], prefix: re.Pattern[str]) -> Iterator[Line]:
    streams_seen = in_summary = False
    for number, text in numbered:
        time = stream = None
        stamp: Stamp | None = None
        stamped = PIP_STAMP.match(text)
        if stamped is None and (found := prefix.match(text)):
            text, stream = text[found.end() :], found["stream"]
            if clock := found["time"] or found["logged"]:
                time = seconds(clock)
            # BuildKit ends a failed build with a copy of the failed step's last lines.
            if in_summary or (streams_seen and text.endswith(":") and re.fullmatch(_BUILDKIT_SUMMARY, text)):
                in_summary = text.strip() != "------"
                continue
            streams_seen = streams_seen or stream is not None
            stamped = PIP_STAMP.match(text, len(text) - len(text.lstrip()))
        if stamped:
            clock, milliseconds = stamped.groups()
            text, time, stamp = text[stamped.end() :], seconds(clock), "seconds"
            if milliseconds and time:
                time, stamp = time + int(milliseconds) / 1000, "milliseconds"
        if content := text.lstrip():
            yield Line(number, time, len(text) - len(content), redact(content.rstrip()), stamp, stream)
