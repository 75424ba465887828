"""Reads the lines within one of pip's steps: a subprocess, which may run another pip."""

import re
from collections import defaultdict

from wheel_replay.logs.kinds import message_kind, output_kind
from wheel_replay.logs.lines import Line
from wheel_replay.logs.messages import KINDS, Message, step_phase
from wheel_replay.logs.runs import Install, Note, Package
from wheel_replay.spec import Event, EventKind, Phase

# A build can print lines like these itself, so they do not show that its step is over.
_AMBIGUOUS = frozenset({"trouble", "notice", "blame", "location", "echo_line", "output_ends", "link"})
# The outer pip's, while the step is still open.
_OUTER = frozenset({"step_failed", "exited", "echo", "cwd", "output_follows"})
_BEFORE_COMMAND = frozenset({"command", "tempdir", "stored"})
# What a nested pip without `-v` says of the package that it is at.
_NESTED_PROGRESS = frozenset({"processing", "installed"})


class Step:
    def __init__(self, package: Package, label: str, phase: Phase, line: Line, *, bounded: bool) -> None:
        self.package = package
        self.label = label
        self.phase = phase
        self.bounded = bounded  # pip will say when it ends
        self.command: Line | None = None  # once pip has logged it. Its output is indented as it is
        self.exited = False
        self.spoke = False
        self._spinning = " ..." in line.text
        self._indent = line.indent
        self._first_event = len(package.events)
        self._inner: list[str] = []  # the open steps of a nested pip
        self._inner_failed = False
        self._in_nested_report = False
        self._in_traceback = False
        self._install = Install(label, defaultdict(list))
        # The wheel of `pip install` that failed is tried again as `setup.py install`: the same steps a second time.
        self._has_steps = phase not in ("build-dependencies", "collect") and not (
            phase == "install" and "wheel" in package.phases
        )
        if phase == "build-dependencies":
            package.installs.append(self._install)
        package.phase = phase
        package.phases.setdefault(phase, line.number)

    def holds(self, line: Line, message: Message) -> bool:
        """Whether a line in pip's words is still the subprocess's."""
        topic = message.topic
        if self.exited or self._is_left_by(line, message):
            return False
        if self._in_nested_report or self._opens_nested_report(line, message):
            return True
        if topic == "step":
            return self._holds_step(line, message.match)
        if self._inner or topic in _AMBIGUOUS:
            return True
        if topic == "result":  # the end of a spinner's line, after the output that cut it in two
            return not self._spinning
        if topic == "build_step" or (topic in _BEFORE_COMMAND and not self.command):
            return False
        if self.phase == "build-dependencies":
            return self._holds_nested(line, message)
        if topic in _OUTER:
            return False
        return self.bounded or (line.indent > self._indent and topic != "tempdir")

    def is_ended_by(self, line: Line, message: Message) -> bool:
        """Whether a message of the outer pip shows the step to be over without saying so."""
        if message.topic in ("step", "result") or (message.topic in _BEFORE_COMMAND and not self.command):
            return False
        return not self.bounded or self._is_left_by(line, message)

    def _is_left_by(self, line: Line, message: Message) -> bool:
        """Whether the line is the outer pip's whatever is open, as when the subprocess was killed."""
        topic = message.topic
        if topic == "stopped":
            return line.stamp is None
        if topic == "tempdir" and "-tracker-" in line.text:
            return True
        return line.indent < self._indent and topic not in _AMBIGUOUS and topic != "result"

    def _opens_nested_report(self, line: Line, message: Message) -> bool:
        """`setup_requires` runs a quiet pip, which shows only when it fails, and then in the outer one's words."""
        if self.command is None or not self._has_steps:
            return False
        if message.topic == "step_failed":
            return self.phase != "wheel" and step_phase(message.match["label"]) == "wheel"
        return message.topic == "exited" and line.indent > self.command.indent

    def _holds_step(self, line: Line, match: re.Match[str]) -> bool:
        label = match["label"]
        if self._inner:
            return label in self._inner or label != self.label or bool(match["started"])
        if match["started"]:
            return self.bounded or (self.phase == "build-dependencies" and "installed" not in self._install.notes)
        return line.indent > self._indent and label != self.label

    def _holds_nested(self, line: Line, message: Message) -> bool:
        topic = message.topic
        if topic == "step_failed":
            return step_phase(message.match["label"]) != "build-dependencies" or line.indent > self._indent
        if topic == "output_follows" and line.indent <= self._indent:
            return False
        if self.bounded or line.indent > self._indent:
            return True
        # Nothing announces the end, so it is where the outer pip goes on after the nested one has installed.
        return "installed" not in self._install.notes or topic in ("tracker_removed", "cleanup")

    def take(self, line: Line, message: Message | None) -> None:
        self.spoke = True
        text = line.text
        if message is not None and message.topic == "link":
            self._note(line, message)
            return
        if message is not None:
            goes_on = self._in_nested_report and message.topic not in ("output_ends", "blame")
            self._in_nested_report = goes_on or self._opens_nested_report(line, message)
        kind: EventKind
        if message is not None and (message.topic == "step" or not self._has_steps):
            kind = self._nested_kind(line, message)
        elif self._in_traceback:
            kind = "chatter"
        elif self._has_steps and not (self._inner or self._in_nested_report):
            kind = output_kind(text)
            if kind == "compile":
                text = " ".join(text.split())  # as in a log that lost its line breaks
        else:
            kind = message_kind(text)
        self.package.events.append(Event(kind, self.phase, text, line.number, line.time))

    def _nested_kind(self, line: Line, message: Message) -> EventKind:
        topic, match = message
        self._in_traceback = topic == "traceback"
        self._note(line, message)
        if topic == "step":
            if match["started"]:
                self._inner.append(match["label"])
            elif match["status"] and self._inner:
                self._inner.pop()
            self._inner_failed |= match["status"] == "error"
            return "chatter" if match["waiting"] else "output"
        return message_kind(line.text) if topic in KINDS or topic in _NESTED_PROGRESS else "chatter"

    def _note(self, line: Line, message: Message) -> None:
        if not self._inner:
            self._install.notes[message.topic].append(Note(message.match, line.number))

    def close(self, *, failed: bool) -> None:
        """How build requirements arrived is transport, unless it went wrong. What arrived stays in view."""
        if self.phase != "build-dependencies" or failed or self._inner_failed or "installed" not in self._install.notes:
            return
        events = self.package.events
        events[self._first_event :] = [
            event
            if event.kind in ("chatter", "phase") or event.text.startswith("Successfully installed")
            else Event("chatter", *event[1:])
            for event in events[self._first_event :]
        ]


class Report:
    """pip's copy of a failed step's output. It is the only copy on a console, and a repeat elsewhere."""

    def __init__(self, step: Step, line: Line) -> None:
        self._step = step
        self._repeat = step.spoke
        self._indent = line.indent
        self._ruled = not line.text.endswith("]")  # pip up to 21 ends it with a rule
        self._depth = 1

    def holds(self, line: Line, message: Message | None) -> bool:
        if message is None:
            return True
        if message.topic == "output_follows":
            self._depth += 1
        elif message.topic == "output_ends" and line.text.startswith("-") == self._ruled:
            self._depth -= 1
        # People shorten what they paste, and the end can go with it.
        elif message.topic in ("wheel_failed", "not_built", "fatal", "collecting", "tempdir"):
            own = message.topic == "wheel_failed" and message.match["name"] == self._step.package.name
            return not own and line.indent >= self._indent
        return self._depth > 0

    def take(self, line: Line, message: Message | None) -> None:
        if self._repeat:
            self._step.package.events.append(Event("chatter", self._step.phase, line.text, line.number, line.time))
        else:
            self._step.take(line, message)
