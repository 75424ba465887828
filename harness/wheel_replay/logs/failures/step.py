"""Narrows a build's events to what the failed step printed."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from wheel_replay.logs.failures.prefilter import folded, may_match
from wheel_replay.logs.failures.signature import compiled, expanded
from wheel_replay.spec import Event

# With these limits the table costs the same on a log of any size.
_LINE_LIMIT = 600
_HEAD_LINES = 200
_TAIL_LINES = 1200

_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_PIP_STEPS = ("Installing ", "Getting ", "Preparing ", "Building ", "Running setup", "Checking ")
_DONE = ("finished with status 'done'", "... done")
_FAILED_ENDINGS = (
    "finished with status 'error'",
    "... error",
    "subprocess-exited-with-error",
    "did not run successfully.",
)
_FAILED_OPENINGS = ("ERROR: ", "Complete output ", "Failed building wheel", "WARNING: Legacy build of wheel")
_BULK = (
    "copying ",
    "creating ",
    "adding '",
    "byte-compiling ",
    "raise ",
    "Skipping link",
    "Found link",
    "Link requires",
)
# Output that never holds the cause: how it opens, and what ends it.
_ASIDES = {
    "--- Logging error ---": ("Arguments: ", "running ", "ERROR: ", "error: "),
    # pip's echo of the script that it runs setup.py with is full of messages that were never printed.
    "[bold magenta]full command": ("[bold magenta]cwd", "ERROR: "),
    "full command: ": ("cwd: ", "ERROR: "),
    "Running setup.py clean for ": ("Failed ", "ERROR: ", "Building wheel", "Installing ", "Successfully "),
}
_COMPILER_REMARK = r"\S{1,400}:\d+:(?:\d+:)? (?:warning|note): "
# Lines which show that the build got past whatever it printed before them.
_PROGRESS = (
    r"^(?:(?-i:running) (?!clean)\w+$|building '\S+' (?:extension|library)|(?-i:checking) .*\.\.\.|-- Configuring done"
    r"|Build targets in project|-- Trying .* generator - success|.{0,60}\.\.\.\s?(?:yes|no|found|not found)\.?$)"
)
# pip tries these on every backend, and older ones show that in the traceback of a later error.
_OPTIONAL_HOOK = r"has no attribute '(?:prepare_metadata|get_requires)_for_build_"


class Step:
    """The lines that may hold the cause, as one text to search."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = _bounded(list(_worth_reading(_unescaped(_failed_stretches(events))))) or [events[-1]]
        self.lines = [_plain(event.text) for event in self.events]
        self.text = "\n".join(self.lines)
        self._folded = folded(self.text)
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self._progress = [self.index_at(match.start()) for match in self.matches(_PROGRESS)]

    def matches(self, pattern: str) -> Iterator[re.Match[str]]:
        return compiled(pattern).finditer(self.text) if may_match(expanded(pattern), self._folded) else iter(())

    def search(self, pattern: str) -> re.Match[str] | None:
        return next(self.matches(pattern), None)

    def index_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def stage_of(self, index: int) -> int:
        """How often the build had moved on by that line."""
        return bisect_right(self._progress, index)


def _plain(text: str) -> str:
    if text.startswith(("Discarding ", "WARNING: Discarding ")):  # the reason comes after several long addresses
        text = re.sub(r"https?://\S+", "URL", text)
    return " ".join(text[:_LINE_LIMIT].translate(_PLAIN_QUOTES).split())


def _failed_stretches(events: Sequence[Event]) -> list[Event]:
    """Leaves out each of pip's steps that ended well: whatever it printed did no harm."""
    kept: list[Event] = []
    stretch: list[Event] = []
    failed = recovered = False
    for event in events:
        text = event.text
        stretch.append(event)
        if text.endswith(_FAILED_ENDINGS) or text.startswith(_FAILED_OPENINGS):
            kept = [] if recovered else kept
            failed, recovered = True, False
        installed = text.startswith("Successfully installed ")
        if installed or (text.endswith(_DONE) and text.startswith(_PIP_STEPS)):
            kept += stretch if failed else []
            stretch, failed, recovered = [], False, recovered or installed
    return kept + stretch or list(events)


def _unescaped(events: list[Event]) -> Iterator[Event]:
    """A setup.py that prints a program's output as bytes puts all of it on one line."""
    for event in events:
        if event.text.startswith(("b'", 'b"')):
            yield from (event._replace(text=text.strip()) for text in event.text[2:-1].split("\\n"))
        else:
            yield event


def _worth_reading(events: Iterator[Event]) -> Iterator[Event]:
    remark = compiled(_COMPILER_REMARK)
    openings = tuple(_ASIDES)
    aside_until: tuple[str, ...] = ()
    previous = ""
    for event in events:
        text = event.text
        is_source, previous = _is_traceback_source(text, previous), text
        if text.startswith(aside_until):
            aside_until = ()
        if text.startswith(openings):
            aside_until = next(until for opening, until in _ASIDES.items() if text.startswith(opening))
        if text.startswith("WARNING: Discarding ") and "Command errored out" in text:
            return  # pip 20.3 to 21.3 goes on to other releases, and ends by saying that it found none
        if event.kind == "compile" and "not found" not in text:
            continue  # a shell's complaint can end up among a compiler's options
        if text.startswith("AttributeError") and compiled(_OPTIONAL_HOOK).search(text):
            continue
        if text and not (aside_until or is_source) and not text.startswith(_BULK) and not remark.match(text):
            yield event


def _is_traceback_source(text: str, previous: str) -> bool:
    """The code that a traceback quotes holds messages that were never printed."""
    after_frame = previous.startswith('File "') and not previous.startswith('File "<') and ", in " in previous
    return after_frame and not compiled(r'File "|[\w.]+(?:: |$)').match(text)


def _bounded(events: list[Event]) -> list[Event]:
    """Of a very long step: its end, and before that the first errors, each with the line after it."""
    early = range(len(events) - _TAIL_LINES - 1)
    errors = islice((index for index in early if "error" in events[index].text.lower()), _HEAD_LINES)
    head = sorted({index + offset for index in errors for offset in (0, 1)})
    return [events[index] for index in head] + events[-_TAIL_LINES:]
