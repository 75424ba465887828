"""One row of the table of failures, and the shorthand that its patterns use."""

import re
from enum import IntEnum
from functools import cache
from typing import NamedTuple

from wheel_replay.spec import FailureKind


class Rank(IntEnum):
    """How much a match says. The highest rank in the failed step wins."""

    GUESS = 0  # counts only in the build's last words
    HINT = 1  # builds also print this and carry on, or the wording is loose
    SYMPTOM = 2  # fatal, but often the result of something that a better line names
    CAUSE = 3
    OVERRIDING = 4  # makes other errors follow, before or after it


class Signature(NamedTuple):
    name: str
    kind: FailureKind  # `unknown`: the row counts only where the subject is a name that we know, which gives the kind
    # Case is ignored, and a space also matches a line break. The first group that takes part is the subject.
    pattern: str
    subject: str | None = None  # where no group takes part
    rank: Rank = Rank.CAUSE
    given: str | None = None  # a pattern that the failed step must also hold
    pin: str | None = None  # the build requirement that mends it
    advice: str | None = None  # in place of the kind's own remedy


_SHORTHAND = {
    # A name starts only where a word does, which keeps a search linear.
    "<name>": r"(?<![\w.+-])(\w[\w.+-]{0,80})",
    "<rest>": r"(\w[\w.+-]{0,80})",  # a name that follows a prefix, such as -l
    "<path>": r"(?<![^\s'\"`(=])((?:[a-z]:)?[^\s'\"`:(),=]{1,400})",
    "<no-file>": r"(?:No such file or directory|The system cannot find the (?:file|path) specified)",
    "<q>": r"['\"`]?",
    "<any>": r".{0,300}?",
}


@cache
def expanded(pattern: str) -> str:
    for short, long in _SHORTHAND.items():
        pattern = pattern.replace(short, long)
    return pattern


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(expanded(pattern).replace(" ", r"\s"), re.IGNORECASE | re.MULTILINE)
