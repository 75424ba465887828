"""How long-running work tells its caller what it is doing."""

from collections.abc import Callable

type Progress = Callable[[str], None]


def silent(message: str) -> None:
    """The Progress of a caller that does not listen."""
