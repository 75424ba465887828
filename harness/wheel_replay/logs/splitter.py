"""Sorts a log's lines into runs of pip, and leaves out the text around them."""

from collections import defaultdict, deque
from collections.abc import Iterable

from wheel_replay.logs import limits
from wheel_replay.logs.follower import Follower
from wheel_replay.logs.invocation import is_invocation
from wheel_replay.logs.lines import Line
from wheel_replay.logs.messages import Message, recognise
from wheel_replay.logs.runs import Run

# pip says these before it turns to any package.
_FIRST_TOPICS = frozenset({"pip_version", "preamble", "indexes"})
_COLLECTING_TOPICS = frozenset({"search", "collecting", "processing", "satisfied"})
# An excerpt can start at these, or further on, in the output of a step that one of those closes.
_OPENING_TOPICS = frozenset({"tempdir", "tracker", "building", "egg_info", "build_step", "no_version"})
_CLOSING_TOPICS = frozenset({"step", "step_failed", "exited", "output_follows", "created", "wheel_failed"})
# Other programs say such things too.
_COMMON_TOPICS = frozenset(
    {"download", "location", "result", "tempdir", "stored", "command", "output_ends", "cwd", "trouble"}
)
_MAX_STRAY_LINES = 2000


def split_runs(lines: Iterable[Line]) -> list[Run]:
    streams: defaultdict[str | None, _Stream] = defaultdict(_Stream)
    for line in lines:
        streams[line.stream].read(line)
    return sorted((run for stream in streams.values() for run in stream.runs), key=lambda run: run.first.number)


class _Stream:
    def __init__(self) -> None:
        self.runs: list[Run] = []
        self._follower: Follower | None = None
        self._invocation: Line | None = None
        self._strays: deque[Line] = deque(maxlen=_MAX_STRAY_LINES)  # lines that belong to no run, so far

    def read(self, line: Line) -> None:
        message = recognise(line.text)
        follower = self._follower
        if follower is not None and follower.takes_as_output(line, message):
            return
        if message is not None and self._starts_run(line, message):
            follower = self._start_run(line)
        is_open = follower is not None and not follower.run.ended and self._invocation is None
        if follower is not None and message is not None and (is_open or message.topic not in _COMMON_TOPICS):
            follower.read_message(line, message)
        elif is_invocation(line.text):
            self._invocation = line
        elif follower is not None and is_open:
            follower.read_unknown(line)
        else:
            self._strays.append(line)

    def _starts_run(self, line: Line, message: Message) -> bool:
        topic, text = message.topic, line.text
        first = topic in _FIRST_TOPICS or (topic == "tempdir" and ("-tracker-" in text or "-wheel-cache-" in text))
        if not self.runs:
            # easy_install downloads too, but does not indent.
            download = topic == "download" and line.indent > 0
            return first or download or topic in _COLLECTING_TOPICS | _OPENING_TOPICS | _CLOSING_TOPICS
        run = self.runs[-1]
        if first or topic in _COLLECTING_TOPICS:
            return not run.collecting or self._invocation is not None or (first and bool(run.packages))
        if topic == "build_step":
            return run.ended or "build_step" not in run.notes or "fatal" in run.notes
        return topic == "building" and "building" in run.notes

    def _start_run(self, line: Line) -> Follower:
        if len(self.runs) >= limits.MAX_RUNS:
            raise limits.too_large(f"has over {limits.MAX_RUNS:,} runs of pip")
        self.runs.append(Run(line, self._invocation))
        self._follower = Follower(self.runs[-1], tuple(self._strays))
        self._invocation = None
        self._strays.clear()
        return self._follower
