"""What a build says last, whether or not a signature knows it."""

from wheel_replay.logs.failures.paths import without_temporary_paths
from wheel_replay.logs.failures.signature import compiled
from wheel_replay.logs.failures.step import Step

_SHOWN = 3
_CLOSING_LINES = 6
_ERROR = (
    r"(?-i:[\w.]*(?:Error|Exception|NotFound|Exit)(?::|$))|(?:[\w .:/-]{0,120}: |\W{1,4})?(?:fatal|error)\b(?!\.)"
    r"|CMake Error"
)
# pip's account of the failure, which varies with its version and verbosity.
_PIP = (
    r"\W*(?:ERROR: |error: )?(?:\[present-rich\]|subprocess-exited|metadata.generation.failed|legacy-install-failure"
    r"|failed-wheel-build|Failed (?:building|to build|cleaning)|Could not build wheels|Command errored out|exit code: "
    r"|Command .*failed with error code|Complete output|\d+ lines of output|end of output|See above"
    r"|No available output|(?:note|hint|cwd|command|full command|notice)\b\W|bold magenta|Encountered error while"
    r"|Cleaning up|Remov(?:ed|ing) |Exception information|pip\._internal\.exceptions|DEPRECATION"
    r"|WARNING: (?:Discarding|You are using)"
    r"|You (?:are using pip|should consider)|Created temporary|Running (?:command|setup\.py)"
    r"|.*(?:did not run successfully|exited with -?\d+$|finished with status|\.\.\. error$|: started$)|$)"
)
# These only pass on the failure of a program that the build ran.
_ECHO = (
    r".*(?:returned non-zero exit|(?:command|process) .*failed|CompileError|LinkError|make.*\*\*\*|ld returned"
    r"|subcommand failed|Setup script exited)"
)
_PROGRAMMING_ERROR = r"(?:Key|Index|Type|Name|Attribute|Unicode\w+|UnboundLocal|Recursion|ZeroDivision)Error\b"
_PIP_TRACEBACK = "Exception information:"


def _build_lines(step: Step) -> list[int]:
    pip = compiled(_PIP)
    indexes = []
    in_pip_traceback = False
    for index, (event, line) in enumerate(zip(step.events, step.lines, strict=True)):
        in_pip_traceback = line == _PIP_TRACEBACK or (in_pip_traceback and not line.startswith("Removed build"))
        if event.kind != "chatter" and not in_pip_traceback and not pip.match(line):
            indexes.append(index)
    return indexes


class LastWords:
    """The errors that a build reported after it last moved on."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._printed = _build_lines(step)
        errors = [index for index in self._printed if compiled(_ERROR).match(step.lines[index])]
        # Buffered output can follow the last error, so the end of the step need not be where it failed.
        self.stage = step.stage_of(errors[-1] if errors else len(step.lines))
        self._errors = [index for index in errors if step.stage_of(index) == self.stage]
        self._own = [index for index in self._errors if not compiled(_ECHO).match(step.lines[index])]
        # The last error and the rest of its message. A setup.py that prints and exits reports no error.
        last = self._own[-1:] or self._errors[:1]
        after = [index for index in self._printed if not last or index >= last[0]]
        self.closing = after[:_CLOSING_LINES] if last else after[-_CLOSING_LINES:]

    @property
    def has_own_error(self) -> bool:
        """Whether any of them says more than a program's exit status."""
        return bool(self._own)

    @property
    def is_programming_error(self) -> bool:
        return bool(self._own and compiled(_PROGRAMMING_ERROR).match(self._step.lines[self._own[-1]]))

    def likeliest(self) -> tuple[int, tuple[str, ...]]:
        """The index of the likeliest line, and the likeliest lines in a form that a replay repeats."""
        indexes = self._own or self._errors or self._printed or [len(self._step.lines) - 1]
        first_seen: dict[str, int] = {}
        for index in indexes:
            first_seen.setdefault(without_temporary_paths(self._message(index)), index)
        lines = tuple(first_seen)[-_SHOWN:]
        return first_seen[lines[-1]], lines

    def _message(self, index: int) -> str:
        line = self._step.lines[index]
        return f"{line} {self._step.lines[index + 1]}" if line.endswith(":") and index + 1 in self._printed else line
