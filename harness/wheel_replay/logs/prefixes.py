"""What CI services, Docker, Markdown and other programs put before each of pip's lines."""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import lru_cache

_TIME = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d"
_KNOWN = (
    r"(?:> ?(?!\[))*",  # Markdown quoting
    r"(?:[^\t]{1,200}\t[^\t]{1,200}\t(?=\d{4}-))?",  # job and step, from `gh run view --log`
    rf"(?:\[?(?P<time>{_TIME})(?:\.\d+Z?|Z|[+-]\d\d:?\d\d)\]?(?: |$)(?:\d\d[OE][ +])?)?",  # GitHub, GitLab, Jenkins
    r"(?:(?P<logged>\d{4}-\d\d-\d\d \d\d:\d\d:\d\d),\d{3}(?: [>! ](?: |$)| |$))?",  # Python's logging, as in OctoPrint
    r"(?:#(?P<stream>\d+) (?:\d+\.\d+(?: |$))?)?",  # BuildKit
    r"(?:##\[\w+\])?",  # GitHub's markers
)
# A prefix that is not in the table is learnt from the first of these lines that has one.
_LANDMARK = (
    r"(?:Collecting [\w.-]+(?:[=<>~!\[]\S+)?(?: \(from .*)?$|Building wheels for collected packages: "
    r"|Created temporary directory: |error: subprocess-exited-with-error|Looking in indexes: )"
)
PIP_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:,(\d{3}))?(?: |$)")
KNOWN_PREFIX = "".join(_KNOWN)


def prefix_pattern(texts: Iterable[str]) -> re.Pattern[str]:
    """Matches the prefix of any line of this log, be it empty."""
    known = re.compile(KNOWN_PREFIX)
    for text in texts:
        if landmark := re.search(_LANDMARK, text, re.MULTILINE):
            before = text[text.rfind("\n", 0, landmark.start()) + 1 : landmark.start()]
            unknown = PIP_STAMP.split(known.sub("", before, count=1))[0].rstrip()
            if unknown and len(before) < 200:
                return re.compile(f"{KNOWN_PREFIX}(?:{_generalised(unknown)}(?: |$))?")
            break
    return known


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
