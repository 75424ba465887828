"""Narrows a build's events to what the failed step printed."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from wheel_replay.logs.failures.signature import compiled
from wheel_replay.spec import Event

_LINE_LIMIT = 700
_HEAD_LINES = 300
_TAIL_LINES = 1500
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")

_DONE = ("finished with status 'done'", "... done")
_FAILED = (
    r"finished with status 'error'|\.\.\. error$|exited with -?\d|subprocess-exited-with-error|did not run successfully"
    r"|command errored out|failed building wheel|failed with error code|complete output|^error: exception:"
)
_BULK = ("copying ", "creating ", "adding '", "byte-compiling ", "Skipping link", "Found link", "Link requires")
_COMPILER_REMARK = r"\S{1,400}:\d+:(?:\d+:)? (?:warning|note): |\d* ?\| "


class Step:
    """The lines that may hold the cause, as one text to search."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.events = _bounded(list(_worth_reading(_failed_stretch(events)))) or [events[-1]]
        self.lines = [_plain(event.text) for event in self.events]
        self.text = "\n".join(self.lines)
        self._starts = [0, *accumulate(len(line) + 1 for line in self.lines)]

    def index_at(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1


def _plain(text: str) -> str:
    return " ".join(text[:_LINE_LIMIT].translate(_PLAIN_QUOTES).split())


def _failed_stretch(events: Sequence[Event]) -> list[Event]:
    """Leaves out each of pip's steps that ended well: whatever it printed did no harm."""
    failed = compiled(_FAILED)
    kept: list[Event] = []
    stretch: list[Event] = []
    recovered = False
    for event in events:
        stretch.append(event)
        installed = event.text.startswith("Successfully installed ")
        if installed or (event.text.endswith(_DONE) and event.text.startswith(_PIP_STEPS)):
            if any(failed.search(each.text, 0, _LINE_LIMIT) for each in _ends(stretch)):
                kept = stretch if recovered else kept + stretch
                recovered = False
            recovered = recovered or installed
            stretch = []
    if recovered and any(failed.search(each.text, 0, _LINE_LIMIT) for each in _ends(stretch)):
        return stretch
    return kept + stretch or list(events)


_PIP_STEPS = (
    "Installing ",
    "Getting ",
    "Preparing ",
    "Building wheel",
    "Building editable",
    "Running setup",
    "Checking ",
)


def _ends(stretch: list[Event]) -> list[Event]:
    """pip reports a failure just before the step's output, or just after it."""
    return stretch[:_HEAD_LINES] + stretch[_HEAD_LINES:][-_HEAD_LINES:]


def _worth_reading(events: list[Event]) -> Iterator[Event]:
    remark = compiled(_COMPILER_REMARK)
    skipping = 0
    for event in events:
        text = event.text
        if text.startswith("--- Logging error ---"):
            skipping = _HEAD_LINES
        if skipping and _continues_logging_error(event):
            skipping = 0 if text.startswith("Arguments:") else skipping - 1
            continue
        skipping = 0
        if text and not text.startswith(_BULK) and not remark.match(text):
            yield event


def _continues_logging_error(event: Event) -> bool:
    return not event.text.startswith(("running ", "ERROR:", "error:"))


def _bounded(events: list[Event]) -> list[Event]:
    """Of a very long step, the first lines that speak of an error, and its end."""
    early = (event for event in events[:-_TAIL_LINES] if "error" in event.text.lower())
    return [event for event, _ in zip(early, range(_HEAD_LINES), strict=False)] + events[-_TAIL_LINES:]
