"""What CI services, Docker, Markdown and other programs put before each of pip's lines."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import islice

_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d"
_KNOWN = (
    r"(?:> ?(?!\[))*",  # Markdown quoting
    r"(?:[^\t]{1,200}\t[^\t]{1,200}\t(?=\d{4}-))?",  # job and step, from `gh run view --log`
    rf"(?:\[?(?P<time>{_TIME})(?:\.\d+Z?|Z|[+-]\d\d:?\d\d)\]?(?: |$)(?:\d\d[OE][ +])?)?",  # GitHub, GitLab, Jenkins
    r"(?:(?P<logged>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d),\d{3}(?: [>! ](?: |$)| |$))?",  # Python's logging, as in OctoPrint
    r"(?:#(?P<stream>\d+) (?:\d+\.\d+(?: |$))?)?",  # BuildKit
    r"(?:##\[\w+\])?",  # GitHub's markers
)
# A prefix that is not in the table is learnt from what stands before these, which pip puts at a line's start.
_LANDMARKS = (
    "Collecting ",
    "Created temporary directory: ",
    "Looking in ",
    "Installing build dependencies",
    "Installing collected packages",
    "Building wheels for collected",
    "Successfully built ",
    "running bdist_wheel",
    "running build",
    "running egg_info",
    "error: subprocess-exited-with-error",
    "ERROR: ",
    "Processing ",
)
_LONGEST_PREFIX = 120
# Some pips round the milliseconds, up to 1000.
PIP_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:,(\d{3}|1000))?(?: |$)")
KNOWN_PREFIX = "".join(_KNOWN)


def prefix_pattern(texts: Sequence[str]) -> re.Pattern[str]:
    """Matches the prefix of any line of this log, be it empty."""
    known = re.compile(KNOWN_PREFIX)
    before = [text for landmark in _LANDMARKS for text in islice(_texts_before(landmark, texts), 2)]
    votes = Counter(_generalised(PIP_STAMP.split(known.sub("", text, count=1))[0].rstrip()) for text in before)
    for unknown, count in votes.most_common(1):
        if unknown and count >= max(2, len(before) / 2):
            return re.compile(f"{KNOWN_PREFIX}(?:{unknown}(?: |$))?")
    return known


def _texts_before(landmark: str, texts: Iterable[str]) -> Iterator[str]:
    for text in texts:
        for position in {text.find(landmark), text.rfind(landmark)} - {-1}:
            start = text.rfind("\n", 0, position) + 1
            if position - start < _LONGEST_PREFIX:
                yield text[start:position]


def _generalised(prefix: str) -> str:
    """A pattern for the prefix in which numbers and padding may vary."""
    parts = re.findall(r"\d+|\s+|[^\d\s]+", prefix)
    return "".join(
        r"\s*+\d++" if part.isdecimal() else r"\s*+" if part.isspace() else re.escape(part) for part in parts
    )


@lru_cache(maxsize=64)
def seconds(stamp: str) -> float | None:
    try:
        time = datetime.fromisoformat(stamp).replace(tzinfo=UTC)
    except ValueError:
        return None
    return time.timestamp() if 1970 <= time.year < 3000 else None
