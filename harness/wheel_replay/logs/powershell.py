"""Undoes what Windows PowerShell does to a program's standard error: it wraps it, and adds an error record."""

import re
from collections.abc import Iterator, Sequence

SIGN = "+ CategoryInfo"
_POSITION = r"\S.{0,300}:\d+ \S+:\d+"  # "At line:1 char:1", in any language
_PROGRAM = r"\S+ : "
_LONGEST_RECORD = 40

type Numbered = tuple[int, str]


def unwrap(lines: Sequence[Numbered]) -> list[Numbered]:
    category = next((index for index, (_, text) in enumerate(lines) if SIGN in text), 0)
    above = range(category, max(category - _LONGEST_RECORD, -1), -1)
    start = next((index for index in above if re.match(_PROGRAM, lines[index][1])), None)
    if start is None:
        return list(lines)
    return [*lines[:start], *_without_records(list(_joined(lines[start:])))]


def _joined(lines: Sequence[Numbered]) -> Iterator[Numbered]:
    """A line goes on if it was broken after a space, or in a word that fills the window."""
    width = max((len(text) for _, text in lines if text.endswith(" ")), default=-1)
    parts: list[str] = []
    for index, (_, text) in enumerate(lines):
        parts.append(text)
        goes_on = text.strip() and (text.endswith(" ") or len(text) == width)
        if not goes_on or index == len(lines) - 1:
            yield lines[index - len(parts) + 1][0], "".join(parts)
            parts = []


def _without_records(lines: Sequence[Numbered]) -> Iterator[Numbered]:
    in_record = False
    for index, (number, text) in enumerate(lines):
        in_record = bool(re.fullmatch(_POSITION, text)) or (in_record and text.lstrip().startswith("+"))
        if index + 1 < len(lines) and re.fullmatch(_POSITION, lines[index + 1][1]):
            text = text.partition(" : ")[2]
        if not in_record:
            yield number, text
