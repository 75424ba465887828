"""Sorts a log's lines into runs of pip and the packages in them, and types each line."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable

from wheel_replay.logs.invocation import is_invocation
from wheel_replay.logs.kinds import message_kind
from wheel_replay.logs.lines import Line
from wheel_replay.logs.messages import KINDS, Message, recognise, step_package, step_phase
from wheel_replay.logs.names import canonical, filename_of, release_of_file, release_of_requirement
from wheel_replay.logs.runs import Note, Package, Run
from wheel_replay.logs.steps import Report, Step
from wheel_replay.spec import Event, EventKind, Phase

Match = re.Match[str]

# pip says these before it turns to any package, and these only while it collects.
_FIRST_TOPICS = frozenset({"pip_version", "preamble", "indexes"})
_COLLECTING_TOPICS = frozenset({"search", "collecting", "processing", "satisfied"})
# An excerpt can start with these.
_MIDDLE_TOPICS = frozenset(
    {"tempdir", "tracker", "building", "step", "egg_info", "build_step", "step_failed", "exited", "output_follows"}
    | {"created", "wheel_failed", "no_version", "download"}
)
_RUN_TOPICS = frozenset({"building", "built", "not_built", "installing", "installed", "cleanup", "tracker_removed"})
_MAX_STRAY_LINES = 2000


def split_runs(lines: Iterable[Line]) -> list[Run]:
    splitters: defaultdict[str | None, _Splitter] = defaultdict(_Splitter)
    for line in lines:
        splitters[line.stream].read(line)
    return sorted((run for splitter in splitters.values() for run in splitter.runs), key=lambda run: run.first.number)


class _Splitter:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self._package: Package | None = None
        self._step: Step | None = None
        self._last_step: Step | None = None
        self._report: Report | None = None
        self._echo: str | None = None  # the topic of a message of many lines that is all chatter
        self._invocation: Line | None = None
        self._strays: deque[Line] = deque(maxlen=_MAX_STRAY_LINES)  # lines that belong to no run, so far

    def read(self, line: Line) -> None:
        message = recognise(line.text)
        if self._report is not None:
            if self._report.holds(line, message):
                self._report.take(line, message)
                return
            self._report = None
        if self._echo is not None:
            if message is None or message.topic == "trouble":
                self._read_echo(line)
                return
            self._echo = None
        if self._step is not None and (message is None or self._step.holds(line, message)):
            self._step.take(line, message)
        elif message is not None and self._joins_run(line, message):
            self._read_message(line, message)
        else:
            self._read_other(line)

    def _read_echo(self, line: Line) -> None:
        if self._echo == "traceback" and is_invocation(line.text):
            self._echo, self._invocation = None, line
        else:
            self._record("chatter", line)

    def _read_other(self, line: Line) -> None:
        if is_invocation(line.text):
            self._invocation = line
        elif not self.runs or self.runs[-1].ended or self._invocation:
            self._strays.append(line)
        elif self._package is not None and self._package.failed_at is not None:
            self._record(message_kind(line.text), line)
        else:
            self._record("chatter", line)

    def _joins_run(self, line: Line, message: Message) -> bool:
        """Starts a new run where the message calls for one. False if the message is not pip's after all."""
        topic = message.topic
        run = self.runs[-1] if self.runs else None
        first = topic in _FIRST_TOPICS or (topic == "tempdir" and re.search("-tracker-|-wheel-cache-", line.text))
        if run is None:
            starts = first or topic in _COLLECTING_TOPICS or topic in _MIDDLE_TOPICS
        elif first or topic in _COLLECTING_TOPICS:
            starts = not run.collecting or self._invocation is not None or (first and run.packages)
        else:
            starts = run.ended and topic in ("building", "build_step")
        if starts:
            self._end_step()
            self.runs.append(Run(line, self._invocation))
            self._package = self._last_step = self._invocation = None
            if topic not in _MIDDLE_TOPICS or first or topic in ("building", "build_step"):
                self._strays.clear()
            return True
        return run is not None and not (run.ended and topic in ("download", "location", "result", "tempdir"))

    def _read_message(self, line: Line, message: Message) -> None:
        topic, match = message
        run = self.runs[-1]
        if self._step is not None and self._ends_step(line, message):
            self._end_step()
        if handler := _HANDLERS.get(topic):
            handler(self, run, line, match)
        note = Note(match, line.number)
        run.notes[topic].append(note)
        if self._package is not None:
            self._package.notes[topic].append(note)
        kind = KINDS.get(topic, "chatter")
        if kind == "output":
            kind = message_kind(line.text)
        elif topic == "step" and match["waiting"]:
            kind = "chatter"
        if topic in _RUN_TOPICS:
            phase: Phase = "wheel" if topic == "building" else "finish"
            run.share(Event(kind, phase, line.text, line.number, line.time), self._package)
        elif topic != "link":
            self._record(kind, line)

    def _ends_step(self, line: Line, message: Message) -> bool:
        assert self._step is not None
        if message.topic == "step":
            return False
        if message.topic in ("command", "tempdir", "stored") and not self._step.launched:
            return False
        return not self._step.bounded or self._step.is_left_by(line, message)

    def _record(self, kind: EventKind, line: Line) -> None:
        package = self._package
        event = Event(kind, package.phase if package else "collect", line.text, line.number, line.time)
        if package is None:
            self.runs[-1].share(event, None)
        else:
            package.events.append(event)

    def _current(self, run: Run, line: Line) -> Package:
        if self._package is None:
            self._package = run.add(None, line.number)
        return self._package

    def _start_step(self, run: Run, line: Line, label: str, phase: Phase, *, bounded: bool) -> Step:
        self._end_step()
        if name := step_package(label):
            self._package = run.claim(name, line.number)
        elif phase == "wheel" and run.queue:
            self._package = run.queue[0]
        package = self._current(run, line)
        if phase == "wheel":
            run.collecting = False
            if run.queue and run.queue[0] is package:
                run.queue.popleft()
        self._step = self._last_step = Step(package, label, phase, line, bounded=bounded)
        return self._step

    def _end_step(self, *, failed: bool = False) -> None:
        if self._step is not None:
            self._step.close(failed=failed)
            self._step = None

    def _step_for(self, run: Run, line: Line, label: str, phase: Phase) -> Step:
        """The step that a closing line is about. If its start was not seen, the lines above are its output."""
        step, name = self._last_step, step_package(label)
        if step is not None and step.phase == phase and (name is None or run.claim(name, line.number) is step.package):
            self._package = step.package
            return step
        step = self._start_step(run, line, label, phase, bounded=False)
        if line is run.first and self._strays:
            step.package.headless = True
            for stray in self._strays:
                step.take(stray, None)
        self._strays.clear()
        self._end_step(failed=True)
        return step

    def _fail(self, run: Run, line: Line, *, told: bool = False) -> None:
        package = self._current(run, line)
        if package.failed_at is None:
            package.failed_at = line.number
        package.failure_told |= told

    def _on_search(self, run: Run, line: Line, match: Match) -> None:
        self._package = run.find(match["name"]) or run.add(match["name"], line.number)

    def _on_collecting(self, run: Run, line: Line, match: Match) -> None:
        release = release_of_requirement(match["requirement"])
        known = release and run.find(release.name)
        if release and known and known.filename is None:
            self._package = known
            run.name(known, release.name, line.number)
        else:
            self._package = run.add(release and release.name, line.number)

    def _on_processing(self, run: Run, line: Line, match: Match) -> None:
        filename = filename_of(match["url"])
        release = release_of_file(filename)
        self._package = (release and run.find(release.name)) or run.add(release and release.name, line.number)
        self._package.filename = filename

    def _on_download(self, run: Run, line: Line, match: Match) -> None:
        """pip fetches wheels after it has collected them all, and other versions when it backtracks."""
        filename = filename_of(match["url"])
        release = release_of_file(filename)
        package = release and run.find(release.name)
        if release and (package or self._package is None):
            if not package or package.filename not in (None, filename):
                package = run.add(package.name if package else release.name, line.number)
            self._package = package
        package = self._current(run, line)
        package.filename = package.filename or filename

    def _on_source(self, run: Run, line: Line, match: Match) -> None:
        package = self._current(run, line)
        if package.name is None and not match["name"].startswith("from "):
            run.name(package, match["name"], line.number)

    def _on_egg_info(self, run: Run, line: Line, match: Match) -> None:
        self._on_source(run, line, match)
        self._start_step(run, line, line.text, "metadata", bounded=False)

    def _on_building(self, run: Run, line: Line, match: Match) -> None:
        run.collecting = False
        run.queue.extend(run.claim(name, line.number) for name in match["names"].split(", "))
        for package in run.queue:
            package.queued = True
        self._package = run.queue[0]
        self._package.phase = "wheel"

    def _on_step(self, run: Run, line: Line, match: Match) -> None:
        label, result = match["label"], match["status"] or match["result"]
        phase = step_phase(label) or "wheel"
        if result:
            self._step_for(run, line, label, phase)
            self._on_result(run, line, result)
        elif not match["waiting"]:
            self._start_step(run, line, label, phase, bounded=line.text != label)

    def _on_bare_result(self, run: Run, line: Line, match: Match) -> None:
        if self._step is not None:
            self._on_result(run, line, match["result"])

    def _on_result(self, run: Run, line: Line, result: str) -> None:
        self._end_step(failed=result != "done")
        if result == "error":
            self._fail(run, line)

    def _on_command(self, run: Run, line: Line, match: Match) -> None:
        step = self._step
        if step is None and (phase := step_phase(match["command"])):
            step = self._start_step(run, line, match["command"], phase, bounded=False)
        if step is not None:
            step.launched = True

    def _on_build_step(self, run: Run, line: Line, match: Match) -> None:
        label = match["label"]
        self._start_step(run, line, label, step_phase(label) or "collect", bounded=False).launched = True
        self._current(run, line).queued = True

    def _on_step_failed(self, run: Run, line: Line, match: Match) -> None:
        if phase := step_phase(match["label"]):
            self._step_for(run, line, match["label"], phase)
        self._fail(run, line)

    def _on_exited(self, run: Run, line: Line, match: Match) -> None:
        if self._package is not None:
            self._fail(run, line)

    def _on_output_follows(self, run: Run, line: Line, match: Match) -> None:
        step = self._last_step
        if (
            step is None
            or step.package is not self._package
            or (step.phase == "build-dependencies" and step.package.failed_at is None)
        ):
            # A console of pip up to 21.2 does not announce `setup.py egg_info`.
            step = self._step_for(run, line, "", step_phase(line.text) or "metadata")
        self._fail(run, line)
        self._report = Report(step, line)

    def _on_output_ends(self, run: Run, line: Line, match: Match) -> None:
        if self._package is not None and self._package.failed_at is not None:
            self._package.failure_told = True

    def _on_echo(self, run: Run, line: Line, match: Match) -> None:
        self._echo = "echo"

    def _on_created(self, run: Run, line: Line, match: Match) -> None:
        self._step_for(run, line, f"Building wheel for {match['name']}", "wheel")

    def _on_wheel_failed(self, run: Run, line: Line, match: Match) -> None:
        package = run.claim(match["name"], line.number)
        if package.failed_at is None:
            self._on_created(run, line, match)
        self._package = package
        self._fail(run, line, told=True)

    def _on_built(self, run: Run, line: Line, match: Match) -> None:
        for name in match["names"].split():
            package = run.find(name)
            release = release_of_file(name)
            if release and "build_step" in run.notes:
                package = run.claim(release.name, line.number)
            if package is not None:
                package.succeeded_at = line.number
                run.ended, run.collecting = True, False

    def _on_not_built(self, run: Run, line: Line, match: Match) -> None:
        for package in filter(None, map(run.find, match["names"].split())):
            self._package = package
            self._fail(run, line, told=True)
            run.ended, run.collecting = True, False

    def _on_installing(self, run: Run, line: Line, match: Match) -> None:
        run.ended = run.collecting = False
        self._package = None

    def _on_installed(self, run: Run, line: Line, match: Match) -> None:
        run.ended, run.collecting = True, False
        for word in match["names"].split():
            name, _, version = word.rpartition("-")
            if version[:1].isdigit():
                run.installed[canonical(name)] = version, line.number
            package = run.find(word) or run.find(name)
            if package is not None and "install" in package.phases:
                package.succeeded_at = line.number

    def _on_end(self, run: Run, line: Line, match: Match) -> None:
        run.ended, run.collecting = True, False

    def _on_discarded(self, run: Run, line: Line, match: Match) -> None:
        self._fail(run, line, told=True)

    def _on_no_version(self, run: Run, line: Line, match: Match) -> None:
        if release := release_of_requirement(match["requirement"]):
            self._package = run.find(release.name) or run.add(release.name, line.number)
        self._fail(run, line, told=True)

    def _on_fatal(self, run: Run, line: Line, match: Match) -> None:
        """An error that ends the run is the current package's, unless that has its wheel."""
        run.collecting = False
        package = self._package
        if package is None and not any(other.phases for other in run.packages[-1:]) and "building" not in run.notes:
            package = self._package = run.packages[0] if run.packages else None
        if package is not None and package.succeeded_at is None and "created" not in package.notes:
            self._fail(run, line, told=True)

    def _on_traceback(self, run: Run, line: Line, match: Match) -> None:
        self._on_fatal(run, line, match)
        self._echo = "traceback"

    def _on_stopped(self, run: Run, line: Line, match: Match) -> None:
        self._fail(run, line, told=True)
        self._on_end(run, line, match)


_HANDLERS: dict[str, Callable[[_Splitter, Run, Line, Match], None]] = {
    "search": _Splitter._on_search,
    "collecting": _Splitter._on_collecting,
    "processing": _Splitter._on_processing,
    "download": _Splitter._on_download,
    "source": _Splitter._on_source,
    "egg_info": _Splitter._on_egg_info,
    "building": _Splitter._on_building,
    "step": _Splitter._on_step,
    "result": _Splitter._on_bare_result,
    "command": _Splitter._on_command,
    "build_step": _Splitter._on_build_step,
    "step_failed": _Splitter._on_step_failed,
    "exited": _Splitter._on_exited,
    "output_follows": _Splitter._on_output_follows,
    "output_ends": _Splitter._on_output_ends,
    "echo": _Splitter._on_echo,
    "created": _Splitter._on_created,
    "wheel_failed": _Splitter._on_wheel_failed,
    "built": _Splitter._on_built,
    "not_built": _Splitter._on_not_built,
    "installing": _Splitter._on_installing,
    "installed": _Splitter._on_installed,
    "saved": _Splitter._on_end,
    "tracker_removed": _Splitter._on_end,
    "discarded": _Splitter._on_discarded,
    "no_version": _Splitter._on_no_version,
    "fatal": _Splitter._on_fatal,
    "traceback": _Splitter._on_traceback,
    "stopped": _Splitter._on_stopped,
}
