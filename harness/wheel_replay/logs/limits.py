"""How much the reader takes."""

from wheel_replay.errors import InputError

MB = 1_000_000
MAX_LOG_BYTES = 256 * MB  # after gzip is undone
MAX_LINE_LENGTH = 32 * MB  # a log that lost its line breaks is one line
# What is left once the index's link lines are dropped. It all stays in memory.
MAX_KEPT_LINES = 1_000_000
MAX_KEPT_LENGTH = 128 * MB
MAX_KEPT_WARNINGS = 20_000  # a compiler's. Later ones are dropped, and the log is still read
MAX_RUNS = 20_000
MAX_PACKAGES_IN_A_RUN = 20_000


def too_large(what: str) -> InputError:
    return InputError(f"the log {what}, which is past the limit", "Cut out the one build that you need.")


class Allowance:
    """Counts the text that the reader keeps, and refuses the log as soon as it is too much."""

    def __init__(self) -> None:
        self._lines = 0
        self._length = 0

    def spend(self, lines: int, length: int = 0) -> None:
        self._lines += lines
        self._length += length
        if self._lines > MAX_KEPT_LINES:
            raise too_large(f"has over {MAX_KEPT_LINES:,} lines besides the index's links")
        if self._length > MAX_KEPT_LENGTH:
            raise too_large(f"has over {MAX_KEPT_LENGTH // MB} MB of text besides the index's links")
