"""Finds the packages that hold a path, in Contents indexes of up to 600 MB."""

import gzip
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from re import _parser  # type: ignore[attr-defined]

_BLOCK = 4 << 20
# Packages that hold another system's files, or their own copy of someone else's.
_FOREIGN = re.compile(r"-cross$|mingw|^lib(32|64|n32|x32)|^(android|avr|dietlibc|emscripten|musl|wasi|wine)|libwine")
_INCIDENTAL = re.compile(r"-(dbg|docs?|examples?|source|src|tests?)$|^(golang|librust|linux-headers|node|r-cran)-")


def owners(indexes: Sequence[Path], patterns: Sequence[str]) -> list[str]:
    """The packages with a path that fully matches the first pattern that any path does, best first."""
    searches: list[tuple[bytes, re.Pattern[str], dict[str, str]]] = [
        (_literal(pattern), re.compile(pattern), {}) for pattern in patterns
    ]
    for block in (block for index in indexes for block in _blocks(index)):
        for literal, pattern, found in searches:
            for path, package in _rows(block, literal):
                if pattern.fullmatch(path):
                    found[package] = min(path, found.get(package, path), key=len)
            if found:  # the later patterns no longer matter
                break
    found = next((found for _, _, found in searches if found), {})
    return sorted(found, key=lambda package: _rank(package, found[package]))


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


def _literal(pattern: str) -> bytes:
    """The rarest-looking text that every match holds. Looking for it is far quicker than matching each line."""
    parsed = _parser.parse(pattern)
    if parsed.state.flags & re.IGNORECASE:
        return b""
    text = "".join(chr(value) if kind is _parser.LITERAL else "\n" for kind, value in parsed)
    runs = text.split("\n")
    return max(runs, key=lambda run: (len(re.sub(r"usr|lib|include|share|/", "", run)), len(run))).encode()


def _blocks(index: Path) -> Iterator[bytes]:
    """Whole lines only."""
    with gzip.open(index) as file:
        while block := file.read(_BLOCK):
            yield block + file.readline().rstrip(b"\n") + b"\n"


def _rows(block: bytes, literal: bytes) -> Iterator[tuple[str, str]]:
    """A line is a path, which may hold spaces, and then `section/package` for each of its owners."""
    end = 0
    while end < len(block) and (hit := block.find(literal, end)) >= 0:
        start, end = block.rfind(b"\n", 0, hit) + 1, block.index(b"\n", hit) + 1
        fields = block[start:end].decode(errors="replace").rsplit(None, 1)
        for location in fields[1].split(",") if len(fields) == 2 else ():
            yield fields[0], location.rpartition("/")[2]
