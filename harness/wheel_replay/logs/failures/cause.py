"""Chooses the root cause among the signatures that match."""

from collections.abc import Sequence

from wheel_replay.logs.failures.signature import compiled
from wheel_replay.logs.failures.signatures import SIGNATURES
from wheel_replay.logs.failures.step import Step
from wheel_replay.spec import Event, Failure


def find_failure(events: Sequence[Event], package: str, python: str | None) -> Failure | None:
    if not events:
        return None
    step = Step(events)
    for row in SIGNATURES:
        if match := compiled(row.pattern).search(step.text):
            event = step.events[step.index_at(match.start())]
            subject = next(filter(None, match.groups()), row.subject)
            return Failure(row.kind, subject, event.line, event.phase, (event.text,), signature=row.name)
    return Failure("unknown", None, step.events[-1].line, step.events[-1].phase, (step.lines[-1],))
