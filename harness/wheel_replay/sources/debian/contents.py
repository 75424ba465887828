"""Finds the packages that hold a path, in Contents indexes of up to 600 MB."""

import gzip
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from re import _parser  # type: ignore[attr-defined]  # re has no public way to look into a pattern
from typing import Any

_BLOCK = 4 << 20
# Packages that hold another system's files, or their own copy of someone else's.
_FOREIGN = re.compile(r"-cross$|mingw|^lib(32|64|n32|x32)|^(android|avr|dietlibc|emscripten|musl|wasi|wine)|libwine")
_INCIDENTAL = re.compile(r"-(dbg|docs?|examples?|source|src|tests?)$|^(golang|librust|linux-headers|node|r-cran)-")


def owners(indexes: Sequence[Path], patterns: Sequence[str]) -> list[str]:
    """The packages with a path that fully matches the first pattern that any path does, best first."""
    searches = [_Search(pattern) for pattern in patterns]
    for block in (block for index in indexes for block in _blocks(index)):
        for search in searches:
            search.read(block)
            if search.found:  # the later patterns no longer matter
                break
    found = next((search.found for search in searches if search.found), {})
    return sorted(found, key=lambda package: _rank(package, found[package]))


class _Search:
    """Matches only the lines that hold a text which a match must have: there are millions of others."""

    def __init__(self, pattern: str) -> None:
        self.found: dict[str, str] = {}  # each package's shortest matching path
        self._pattern = re.compile(pattern)
        self._ignores_case = "(?i" in pattern
        self._needles = [text.lower() if self._ignores_case else text for text in _needles(_parser.parse(pattern))]

    def read(self, block: bytes) -> None:
        """A line is a path, which may hold spaces, and then `section/package` for each of its owners."""
        for line in self._lines(block):
            path, _, locations = line.expandtabs(1).rstrip().rpartition(" ")
            if locations and self._pattern.fullmatch(path := path.rstrip()):
                for package in (location.rpartition("/")[2] for location in locations.split(",")):
                    self.found[package] = min(path, self.found.get(package, path), key=len)

    def _lines(self, block: bytes) -> Iterator[str]:
        haystack = block.lower() if self._ignores_case else block
        for needle in self._needles:
            end = 0
            while end < len(block) and (hit := haystack.find(needle, end)) >= 0:
                start, end = block.rfind(b"\n", 0, hit) + 1, block.index(b"\n", hit) + 1
                yield block[start:end].decode(errors="replace")


def _needles(parsed: Iterable[tuple[object, Any]]) -> list[bytes]:
    """Texts of which each match of a parsed pattern holds at least one, chosen to be rare."""
    options, run = [], b""
    for kind, value in parsed:
        run = run + chr(value).encode() if kind is _parser.LITERAL else b""
        options.append([run])
        if kind is _parser.SUBPATTERN:
            options.append(_needles(value[-1]))
        elif kind is _parser.BRANCH:
            options.append([needle for branch in value[1] for needle in _needles(branch)])
    return max(options, key=lambda needles: min(map(_rarity, needles)), default=[b""])


def _rarity(text: bytes) -> tuple[int, int]:
    return len(re.sub(rb"usr|lib|include|share|python3|dist-packages|/", b"", text)), len(text)


def _rank(package: str, path: str) -> tuple[object, ...]:
    stem = path.rpartition("/")[2].partition(".")[0].removeprefix("lib").lower()
    is_for_building = path.endswith((".h", ".hpp", ".hh", ".hxx", ".pc", ".so", ".a", ".cmake"))
    return (
        bool(_FOREIGN.search(package)),
        bool(_INCIDENTAL.search(package)),
        is_for_building and not package.endswith("-dev"),
        re.sub(r"/[\w-]+-linux-\w+/", "/", path).count("/"),
        stem not in package,
        len(package),
        package,
    )


def _blocks(index: Path) -> Iterator[bytes]:
    """Whole lines only."""
    with gzip.open(index) as file:
        while block := file.read(_BLOCK):
            yield block + file.readline().rstrip(b"\n") + b"\n"
