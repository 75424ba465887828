"""Narrows down the releases of pip, setuptools and wheel that wrote a log."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from wheel_replay.logs import fingerprints
from wheel_replay.logs.fingerprints import Fingerprint
from wheel_replay.logs.transcript import Transcript
from wheel_replay.logs.warning_lines import warning_clues
from wheel_replay.spec import BuildRequirement, Evidence

type Found = tuple[str, Evidence]
type Clue = tuple[str, int]  # a specifier, and the line that it is from


class _Bound(NamedTuple):
    key: tuple[tuple[int, ...], int]
    clause: str


_LOWEST = _Bound(((), 0), "")
_HIGHEST = _Bound(((10**9,), 0), "")
_PRE_OR_POST = re.compile(r"\.?(a|b|rc|post)\d+$")
_DISTRIBUTION_TOOL = r"/usr/lib/python3/dist-packages/(pip|setuptools|wheel)\b"


@cache
def _bounds(releases: str) -> tuple[_Bound, _Bound]:
    low, high = _LOWEST, _HIGHEST
    for clause in releases.split(","):
        numbers = (*map(int, clause.lstrip("<>=").split(".")), 0, 0)[:3]
        if clause.startswith(">="):
            low = _Bound((numbers, 0), clause)
        else:
            high = _Bound((numbers, 0 if clause.startswith("<=") else -1), clause)
    return low, high


def intersect(clues: Iterable[Clue]) -> Found | None:
    """A clue that contradicts those before it is dropped: a wrong range is worse than a wide one."""
    low, high = _LOWEST, _HIGHEST
    lines = {}
    for releases, line in clues:
        new_low, new_high = _bounds(releases)
        if max(low.key, new_low.key) > min(high.key, new_high.key):
            continue
        if new_low.key > low.key:
            low, lines["low"] = new_low, line
        if new_high.key < high.key:
            high, lines["high"] = new_high, line
    if not lines:
        return None
    bounds = [(bound.clause, lines[end]) for end, bound in (("low", low), ("high", high)) if end in lines]
    note = "; ".join(f"{clause} by line {line}" for clause, line in bounds)
    return ",".join(clause for clause, _ in bounds), Evidence("inferred", bounds[0][1], note)


def clues(table: Iterable[Fingerprint], transcript: Transcript) -> Iterator[Clue]:
    text = transcript.text
    for releases, words, pattern, unless in table:
        if words not in text or (unless and unless in text):
            continue
        if pattern is None:
            yield releases, transcript.line_of(words) or 0
        elif hit := transcript.search(words, pattern):
            yield releases, hit.line


def find_stated_pip(transcript: Transcript) -> Found | None:
    for words, pattern in fingerprints.PIP_STATEMENTS:
        if hit := transcript.search(words, pattern):
            return f"=={hit.match[1]}", Evidence("stated", hit.line)
    return None


def has_leaky_isolation(pip: str | None) -> bool:
    """Before 22.3, pip hides only one of Debian's two site folders. Tools in the other outrank the isolated ones."""
    return pip is not None and _bounds(_PRE_OR_POST.sub("", pip))[1].key <= _bounds("<22.3")[1].key


def _admits(releases: str, version: str) -> bool:
    low, high = _bounds(releases)
    return low.key <= _bounds(f">={_PRE_OR_POST.sub('', version)}")[0].key <= high.key


def find_backend_tools(
    output: Transcript,
    python: str | None,
    pip: str | None,
    requirements: Sequence[BuildRequirement],
    stated: Evidence | None,
) -> dict[str, Found | None]:
    found = {
        "setuptools": intersect([*clues(fingerprints.SETUPTOOLS, output), *warning_clues(output, python)]),
        "wheel": intersect(clues(fingerprints.WHEEL, output)),
    }
    # Where both have a tool, the overlay comes first on the build's path.
    installed = {requirement.name: requirement.version for requirement in reversed(requirements)}
    for name, shown in found.items():
        version = installed.get(name, "")
        if stated and re.fullmatch(r"\d+(\.\d+)*", _PRE_OR_POST.sub("", version)):
            outranked = shown and has_leaky_isolation(pip) and not _admits(shown[0], version)
            found[name] = shown if outranked else (f"=={version}", stated)
    return found


def find_distribution_tools(everything: Transcript) -> frozenset[str]:
    return frozenset(match[1] for match in everything.matches("/usr/lib/python3/dist-packages/", _DISTRIBUTION_TOOL))
