"""What holds for every build of one run of pip."""

from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

from wheel_replay.logs import invocation, machine, tools
from wheel_replay.logs.names import is_directory
from wheel_replay.logs.runs import Run
from wheel_replay.logs.transcript import Transcript


class RunFacts:
    def __init__(self, run: Run) -> None:
        self.run = run
        first, notes = run.first, run.notes
        self.date = None if first.time is None else datetime.fromtimestamp(first.time, UTC).replace(tzinfo=None)
        paths = (note.match["path"] for note in notes.get("tempdir", ()))
        self.temporary_dirs = tuple(filter(is_directory, paths))

    @cached_property
    def form(self) -> Literal["logfile", "verbose", "console"]:
        notes = self.run.notes
        debug = "tempdir" in notes or "location" in notes
        on_terminal = any(" ..." in note.match.string for note in notes.get("step", ()))
        if debug and (self.run.first.stamp or not (self.run.invocation or on_terminal or "pip_version" in notes)):
            return "logfile"
        return "verbose" if debug or "command" in notes or "build_step" in notes else "console"

    @cached_property
    def command(self) -> Literal["wheel", "install", "build"] | None:
        run = self.run
        if "build_step" in run.notes:
            return "build"
        typed = run.invocation and invocation.pip_command(run.invocation.text)
        if typed == "install" or "installing" in run.notes or any("/pip-install-" in d for d in self.temporary_dirs):
            return "install"
        return "wheel" if typed == "wheel" or self.form == "logfile" else None

    @cached_property
    def surroundings(self) -> Transcript:
        """The lines of the whole run that can show the machine or pip's version."""
        topics = ("pip_version", "notice", "link", "download", "processing", "satisfied", "created", "trouble")
        lines = [(note.match.string, note.line) for topic in topics for note in self.run.notes.get(topic, ())]
        if self.run.invocation:
            lines.append((self.run.invocation.text, self.run.invocation.number))
        return Transcript([*lines, *((event.text, event.line) for event in self.run.opening)])

    @cached_property
    def python(self) -> machine.Found | None:
        return machine.find_python([self.surroundings])

    @cached_property
    def platform(self) -> machine.Found | None:
        return machine.find_platform([self.surroundings])

    @cached_property
    def stated_pip(self) -> tools.Found | None:
        return tools.find_stated_pip(self.surroundings)


def share_machines(runs: Iterable[RunFacts]) -> None:
    """Runs of one interpreter, called by its full path, are on one platform."""
    peers: dict[str, list[RunFacts]] = {}
    for facts in runs:
        if path := facts.run.invocation and invocation.interpreter(facts.run.invocation.text):
            peers.setdefault(path, []).append(facts)
    for group in peers.values():
        python = next(filter(None, (facts.python for facts in group)), None)
        platform = next(filter(None, (facts.platform for facts in group)), None)
        for facts in group:
            facts.python, facts.platform = facts.python or python, facts.platform or platform
