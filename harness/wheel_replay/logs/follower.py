"""Follows one run of pip: which package and which step each line is about."""

from collections.abc import Callable, Sequence

from wheel_replay.logs import packages
from wheel_replay.logs.invocation import is_invocation
from wheel_replay.logs.kinds import message_kind
from wheel_replay.logs.lines import Line
from wheel_replay.logs.messages import KINDS, Match, Message, step_package, step_phase
from wheel_replay.logs.runs import Note, Run
from wheel_replay.logs.steps import Report, Step
from wheel_replay.spec import Event, EventKind, Phase

_RUN_TOPICS = frozenset({"building", "built", "not_built", "installing", "installed", "cleanup", "tracker_removed"})
# pip's copy of the failed command, and its own traceback.
_MANY_LINES = frozenset({"echo", "traceback"})


class Follower:
    def __init__(self, run: Run, lines_above: Sequence[Line]) -> None:
        self.run = run
        self._lines_above = lines_above
        self._step: Step | None = None
        self._last_step: Step | None = None
        self._report: Report | None = None
        self._last_topic = ""

    def takes_as_output(self, line: Line, message: Message | None) -> bool:
        """Takes the line if it is within a step, a report or a message of many lines."""
        if self._report is not None:
            if self._report.holds(line, message):
                self._report.take(line, message)
                return True
            self._report = None
        if self._last_topic in _MANY_LINES:
            if (message is not None and message.topic != "trouble") or is_invocation(line.text):
                return False
            self._record("chatter", line)
            return True
        if self._step is not None and (message is None or self._step.holds(line, message)):
            self._step.take(line, message)
            return True
        return False

    def read_unknown(self, line: Line) -> None:
        """Between steps pip writes debug lines, until it has an error to explain."""
        package = self.run.current
        explaining = "cleanup" in self.run.notes or (package is not None and package.failed_at is not None)
        self._record(message_kind(line.text) if explaining else "chatter", line)

    def read_message(self, line: Line, message: Message) -> None:
        topic, match = message
        run, step = self.run, self._step
        self._last_topic = topic
        if step is not None and step.is_ended_by(line, message):
            self._end_step()
        if handler := _HANDLERS.get(topic):
            handler(self, line, match)
        elif tracker := packages.TRACKERS.get(topic):
            tracker(run, line.number, match)
        note = Note(match, line.number)
        run.notes[topic].append(note)
        if run.current is not None:
            run.current.notes[topic].append(note)
        kind = KINDS.get(topic, "chatter")
        if kind == "output":
            kind = message_kind(line.text)
        elif topic == "step" and match["waiting"]:
            kind = "chatter"
        elif topic == "command" and self._step is not step and self._step is not None:
            kind = "phase"  # pip on a terminal shows a spinner, and logs no "started" line
        if topic in _RUN_TOPICS:
            run.share(Event(kind, "wheel" if topic == "building" else "finish", line.text, line.number, line.time))
        elif topic != "link":
            self._record(kind, line)

    def _record(self, kind: EventKind, line: Line) -> None:
        package = self.run.current
        if package is not None:
            package.events.append(Event(kind, package.phase, line.text, line.number, line.time))
        else:
            self.run.share(Event(kind, "finish" if self.run.packages else "collect", line.text, line.number, line.time))

    def _start_step(self, line: Line, label: str, phase: Phase, *, bounded: bool = False) -> Step:
        self._end_step()
        package = packages.turn_to_step(self.run, line.number, step_package(label), phase)
        self._step = self._last_step = Step(package, label, phase, line, bounded=bounded)
        return self._step

    def _end_step(self, *, failed: bool = False) -> None:
        if self._step is not None:
            self._step.close(failed=failed)
            self._step = None

    def _step_closed_by(self, line: Line, label: str, phase: Phase) -> Step:
        """The step that a closing line is about. In an excerpt that lacks its start, the lines above are its output."""
        run, step, name = self.run, self._last_step, step_package(label)
        if step is not None and step.phase == phase:
            package = run.claim(name, line.number) if name else run.current
            if package is step.package:
                run.current = package
                return step
        # An excerpt that starts with pip's error has the output below, unless that is pip's second telling.
        output_above = "exited" not in run.notes or any(above.text == "[end of output]" for above in self._lines_above)
        is_first = not run.packages and output_above and " ... " not in line.text
        step = self._start_step(line, label, phase)
        if is_first:
            step.package.headless = True
            for above in self._lines_above:
                step.take(above, None)
        self._step = None
        return step

    def _on_egg_info(self, line: Line, match: Match) -> None:
        packages.on_source(self.run, line.number, match)
        self._start_step(line, "egg_info", "metadata")

    def _on_step(self, line: Line, match: Match) -> None:
        label = match["label"]
        phase = step_phase(label) or "wheel"
        if match["status"] or match["result"]:
            self._finish(self._step_closed_by(line, label, phase), line, match["status"] or match["result"])
        elif not match["waiting"]:
            self._start_step(line, label, phase, bounded=match.string != label)

    def _on_result(self, line: Line, match: Match) -> None:
        if self._step is not None:
            self._finish(self._step, line, match["result"])

    def _finish(self, step: Step, line: Line, result: str) -> None:
        self._end_step(failed=result != "done")
        if result == "error":
            step.package.fail(line.number)
        elif result == "done" and step.phase == "install":
            step.package.succeeded_at = line.number

    def _on_command(self, line: Line, match: Match) -> None:
        if self._step is None and (phase := step_phase(match["command"])):
            self._start_step(line, match["command"], phase)
        if self._step is not None:
            self._step.command = self._step.command or line

    def _on_build_step(self, line: Line, match: Match) -> None:
        step = self._start_step(line, match["label"], step_phase(match["label"]) or "collect")
        step.command, step.package.queued = line, True

    def _on_step_failed(self, line: Line, match: Match) -> None:
        step = self._step_closed_by(line, match["label"], step_phase(match["label"]) or "collect")
        step.exited = True
        step.package.fail(line.number)

    def _on_output_follows(self, line: Line, match: Match) -> None:
        step = self._last_step
        if step is None or step.package is not self.run.current or not (step.spoke or step.package.failed_at):
            # Up to pip 21.2, a console does not announce `setup.py egg_info`.
            step = self._step_closed_by(line, "", step_phase(line.text) or "metadata")
        step.package.fail(line.number)
        self._report = Report(step, line)

    def _on_created(self, line: Line, match: Match) -> None:
        self._step_closed_by(line, f"Building wheel for {match['name']}", "wheel").package.phase = "finish"

    def _on_wheel_failed(self, line: Line, match: Match) -> None:
        package = self.run.find(match["name"])
        if package is None and packages.failed_before_building(self.run):
            return
        if package is None or package.failed_at is None:
            package = self._step_closed_by(line, f"Building wheel for {match['name']}", "wheel").package
        self.run.current = package
        package.fail(line.number, told=True)


_HANDLERS: dict[str, Callable[[Follower, Line, Match], None]] = {
    "egg_info": Follower._on_egg_info,
    "step": Follower._on_step,
    "result": Follower._on_result,
    "command": Follower._on_command,
    "build_step": Follower._on_build_step,
    "step_failed": Follower._on_step_failed,
    "output_follows": Follower._on_output_follows,
    "created": Follower._on_created,
    "wheel_failed": Follower._on_wheel_failed,
}
