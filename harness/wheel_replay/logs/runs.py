"""One run of pip, and what it did for each package, as the splitter gathers them."""

import re
from bisect import bisect_right
from collections import defaultdict, deque
from operator import attrgetter
from typing import NamedTuple

from wheel_replay.logs import limits
from wheel_replay.logs.lines import Line
from wheel_replay.logs.names import canonical
from wheel_replay.spec import Event, Phase

# Lines about the whole run go to each of its builds. The caps keep that linear.
_MAX_SHARED_EVENTS = 100
_MAX_SHARED_LENGTH = 2000


class Note(NamedTuple):
    """One of pip's messages."""

    match: re.Match[str]
    line: int


Notes = defaultdict[str, list[Note]]  # by topic


class Install(NamedTuple):
    """What one nested `pip install` of build requirements said."""

    label: str
    notes: Notes


class Package:
    """A requirement that pip worked on."""

    def __init__(self, name: str | None, line: int) -> None:
        self.name = name
        self.line = line  # where the name is from
        self.filename: str | None = None
        self.events: list[Event] = []
        self.notes: Notes = defaultdict(list)  # from the outer pip
        self.installs: list[Install] = []
        self.phases: dict[Phase, int] = {}  # the line on which each began
        self.phase: Phase = "collect"
        self.queued = False  # pip said that it would build it
        self.present = False  # it was installed already
        self.headless = False  # the log starts in the middle of its build
        self.succeeded_at: int | None = None
        self.failed_at: int | None = None
        self.failure_told = False  # pip has said all about the failure

    def fail(self, line: int, *, told: bool = False) -> None:
        self.failed_at = self.failed_at or line
        self.failure_told |= told

    @property
    def is_ready_wheel(self) -> bool:
        return self.filename is not None and self.filename.endswith(".whl")


class Shared(NamedTuple):
    """A line about the whole run. Its number cannot place it in a log that lost its line breaks."""

    after: Package | None
    position: int  # among that package's events
    event: Event


class Run:
    def __init__(self, first: Line, invocation: Line | None) -> None:
        self.first = first
        self.invocation = invocation  # the command line, where the log shows it
        self.packages: list[Package] = []
        self.current: Package | None = None
        self.notes: Notes = defaultdict(list)  # all of the outer pip's
        self.opening: list[Event] = []
        self.closing: list[Shared] = []
        self.queue: deque[Package] = deque()  # whose wheels are still to be built
        self.installed: dict[str, tuple[str, int]] = {}  # version and line, by canonical name
        self.collecting = True
        self.ended = False
        self._by_name: dict[str, Package] = {}
        self._unnamed: deque[Package] = deque()

    def add(self, name: str | None, line: int) -> Package:
        if len(self.packages) >= limits.MAX_PACKAGES_IN_A_RUN:
            raise limits.too_large(f"has a run of pip with over {limits.MAX_PACKAGES_IN_A_RUN:,} packages")
        package = Package(None, line)
        self.packages.append(package)
        self.ended = False
        if name is None:
            self._unnamed.append(package)
        else:
            self.name(package, name, line)
        return package

    def name(self, package: Package, name: str, line: int) -> None:
        package.name, package.line = name, line
        self.alias(package, name)

    def alias(self, package: Package, name: str) -> None:
        self._by_name[canonical(name)] = package

    def find(self, name: str) -> Package | None:
        return self._by_name.get(canonical(name))

    def claim(self, name: str, line: int) -> Package:
        """The package of this name. A folder or a URL has none until pip builds it."""
        if package := self.find(name):
            return package
        while self._unnamed:
            package = self._unnamed.popleft()
            if package.name is None:
                self.name(package, name, line)
                return package
        return self.add(name, line)

    def end(self) -> None:
        self.ended, self.collecting = True, False

    def share(self, event: Event) -> None:
        """Keeps a line about the whole run."""
        if len(event.text) > _MAX_SHARED_LENGTH:
            event = event._replace(text=event.text[:_MAX_SHARED_LENGTH])
        if not self.packages:
            if len(self.opening) < _MAX_SHARED_EVENTS:
                self.opening.append(event)
        elif len(self.closing) < _MAX_SHARED_EVENTS * (1 if event.kind == "chatter" else 2):
            self.closing.append(Shared(self.current, len(self.current.events) if self.current else 0, event))

    def events_of(self, package: Package) -> tuple[Event, ...]:
        """The package's lines, with those about the whole run in their places."""
        events, start = [*self.opening], 0
        for after, position, event in self.closing:
            end = position if after is package else bisect_right(package.events, event.line, key=attrgetter("line"))
            events += [*package.events[start:end], event]
            start = max(start, end)
        return (*events, *package.events[start:])
