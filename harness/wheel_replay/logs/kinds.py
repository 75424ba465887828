"""Tells what a line of a build's own output is."""

import re

from wheel_replay.spec import EventKind

COMPILER = (
    r"(?:(?:\S{0,200}/)?s?ccache )?(?:\S{0,200}[/\\])?(?:\w+-){0,4}"
    r"(?:gcc|g\+\+|cc|c\+\+|clang|clang\+\+|gfortran|f77|f95|nvcc|ld|ar|cl\.exe|link\.exe)(?:-[\d.]+)?"
)
_COMPILE = re.compile(rf"{COMPILER} +(?:-|/[a-z]+ |[rcsq]{{2,3}} |\S+\.(?:[co]|cc|cpp|cxx) )")
_RUNNING = re.compile(r"running [\w.-]+")
_WARNING = re.compile(r"arning(?::| at |\b.{0,3}$)|WARNING|DEPRECATION")


def output_kind(text: str) -> EventKind:
    if text.startswith("copying ") and " -> " in text:
        return "copy"
    if text.startswith("adding '") and text.endswith("'"):
        return "add"
    if text.startswith(("creating ", "writing ", "reading ")):
        return "output"
    if _RUNNING.fullmatch(text):
        return "running"
    if (" -" in text or ".o" in text) and _COMPILE.match(text):
        return "compile"
    return message_kind(text)


def message_kind(text: str) -> EventKind:
    """The kind of a line that cannot be a step of this build."""
    return "warning" if ("arning" in text or "ING" in text or "ION" in text) and _WARNING.search(text) else "output"
