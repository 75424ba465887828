"""Defers compiling regular expressions to their first use. Importing pip compiles hundreds, and uses a few."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_compile = re.compile
_Pattern = type(_compile(""))


class _LazyPattern:
    __class__ = _Pattern  # type: ignore[assignment]  # for isinstance, by which `re` itself knows a pattern

    def __init__(self, pattern: "Any", flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> "Any":
        value = getattr(_compile(self.pattern, self._flags), name)
        setattr(self, name, value)
        return value


def start() -> None:
    setattr(
        re,
        "compile",
        lambda pattern, flags=0: pattern if isinstance(pattern, _Pattern) else _LazyPattern(pattern, flags),
    )


def stop() -> None:
    """Before a package's own code runs."""
    setattr(re, "compile", _compile)
