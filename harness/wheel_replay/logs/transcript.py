"""Searches many lines at once, and still tells on which line a hit is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple


class Hit(NamedTuple):
    match: re.Match[str]
    line: int


class Transcript:
    def __init__(self, lines: Iterable[tuple[str, int]]) -> None:
        numbered = list(lines)
        self.text = "\n" + "\n".join([text for text, _ in numbered]) + "\n"
        self._numbers = [number for _, number in numbered]

    def line_of(self, words: str) -> int | None:
        """Where these words first stand. A line break in them ties them to a line's start or end."""
        position = self.text.find(words)
        return None if position < 0 else self._number_at(position)

    def search(self, words: str, pattern: str) -> Hit | None:
        """The first match. It holds `words`, which spare most logs the pattern's compiling."""
        match = re.search(pattern, self.text, re.ASCII) if words in self.text else None
        return Hit(match, self._number_at(match.start())) if match else None

    def matches(self, words: str, pattern: str) -> Iterator[re.Match[str]]:
        return re.finditer(pattern, self.text, re.ASCII) if words in self.text else iter(())

    def _number_at(self, position: int) -> int:
        return self._numbers[self.text.count("\n", 0, position + 1) - 1]
