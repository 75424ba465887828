"""Picks the lines of two logs that can be compared, each with its noise taken out."""

from typing import NamedTuple, get_args

from wheel_replay.compare.noise import plain_output, plain_step
from wheel_replay.spec import STEP_KINDS, BuildSpec, Event, EventKind, Phase

# The phases in which the package's own code runs. The others are pip's business.
BUILD_PHASES: frozenset[Phase] = frozenset({"requirements", "metadata", "wheel"})

_SAYS_NOTHING = (
    "creating ",  # a folder; setuptools 75 stopped naming each level, and the copies name them all
    "WARNING: Retrying (",
    "Retrying (",
    "Created wheel for ",  # compared as the spec's fields
    # pip's frame around a failed step's output, which a console and a log file word differently
    "error: subprocess-exited-with-error",
    "ERROR: [present-rich]",
    "\N{MULTIPLICATION SIGN} ",
    "│ exit code: ",
    "╰─> ",
    "[end of output]",
    "note: This error originates from a subprocess",
)


class Line(NamedTuple):
    kind: EventKind
    key: str  # equal for lines that say the same
    text: str
    number: int


def comparable_lines(spec: BuildSpec, other: BuildSpec) -> list[Line]:
    """The lines of `spec` that `other` would show too, had the same happened there."""
    with_output = _phases_with_output(spec, other) & _phases_with_output(other, spec)
    unnamed = _phases_named(spec) & _phases_named(other) & BUILD_PHASES
    lines = []
    for event in spec.events:
        if event.kind == "phase":
            # One line for each phase, whatever this pip calls it and however often it speaks of it.
            if event.phase in unnamed:
                unnamed -= {event.phase}
                lines.append(Line("phase", f"pip's {event.phase} phase", event.text, event.line))
        elif event.phase in with_output and not _is_noise(event):
            lines.append(Line(event.kind, _key(event), event.text, event.line))
    return lines


def _is_noise(event: Event) -> bool:
    if event.kind == "chatter" or not event.text or event.text.startswith(_SAYS_NOTHING):
        return True
    is_pips_own = event.phase in ("collect", "finish")
    return is_pips_own and event.kind != "warning" and not event.text.startswith("ERROR")


def _key(event: Event) -> str:
    if event.kind == "compile":
        words = plain_step(event.text).split(" ")
        objects = iter(sorted(word for word in words if word.endswith(".o")))
        return " ".join(next(objects) if word.endswith(".o") else word for word in words)
    return plain_step(event.text) if event.kind in STEP_KINDS or event.kind == "add" else plain_output(event.text)


def _phases_named(spec: BuildSpec) -> frozenset[Phase]:
    """Where the log is the full one of `pip wheel`, a phase that it does not name did not run."""
    named = frozenset(event.phase for event in spec.events if event.kind == "phase")
    if spec.command == "build":  # it calls other hooks than pip does, and those for the sdist too
        return named & {"wheel"}
    ran_setup_py_install = spec.command == "install" and "wheel" not in named
    return BUILD_PHASES if spec.form == "logfile" and not ran_setup_py_install else named


def _phases_with_output(spec: BuildSpec, other: BuildSpec) -> set[Phase]:
    if spec.form == "console" and other.form != "console":
        return {spec.failure.phase} if spec.failure else set()
    phases: set[Phase] = set(get_args(Phase))
    if spec.command != other.command and {spec.command, other.command} != {"wheel", None}:
        phases = set(BUILD_PHASES & _phases_named(spec))
        phases |= {spec.failure.phase} if spec.failure else set()
    # A replay may take a ready build environment, so the nested pip matters only where it failed.
    if not any(side.failure and side.failure.phase == "build-dependencies" for side in (spec, other)):
        phases.discard("build-dependencies")
    return phases
