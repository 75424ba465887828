"""Follows a failure down into a build dependency."""

from collections.abc import Sequence

from wheel_replay.logs.failures.signature import compiled
from wheel_replay.logs.failures.step import Step
from wheel_replay.logs.names import canonical
from wheel_replay.spec import Event, Failure

_NESTED_PIP_FAILED = (
    r"(?:Installing (?:build|backend) dependencies|pip subprocess to install \w+ dependencies).{0,100}?(?:error"
    r"|did not run|exited with)"
)
_SETUP_REQUIRES_FAILED = r"Command '\[.*'pip',.* 'wheel',.* '<name>[^'\n]*'\]' returned non-zero"
_WORKS_ON = r"(?:Collecting|Building wheel for|Running setup\.py \w+ for) <name>"


def failed_dependency(failure: Failure, before: Sequence[Event], step: Step, package: str) -> str | None:
    """The innermost package that pip was working on, unless it is the package itself."""
    setup_requires = step.search(_SETUP_REQUIRES_FAILED)
    if not (setup_requires or failure.phase == "build-dependencies" or step.search(_NESTED_PIP_FAILED)):
        return None
    if failure.kind == "no-distribution":
        name = failure.subject
    else:
        name = setup_requires[1] if setup_requires else _last_unfinished(before)
    return canonical(name) if name and canonical(name) != canonical(package) else None


def _last_unfinished(events: Sequence[Event]) -> str | None:
    installed: set[str] = set()
    for event in reversed(events):
        if event.text.startswith("Successfully installed "):
            installed.update(canonical(word.rpartition("-")[0]) for word in event.text.split()[2:])
        elif (match := compiled(_WORKS_ON).match(event.text)) and canonical(match[1]) not in installed:
            return match[1]
    return None
