"""Whether two builds failed in the same way."""

from wheel_replay.compare.noise import plain_output, without_platform
from wheel_replay.compare.wording import named
from wheel_replay.spec import Failure


def describe_cause(failure: Failure | None) -> str:
    if failure is None:
        return "a cause that the log does not show"
    subject = f" ({failure.subject})" if failure.subject else ""
    dependency = f" of the build dependency {failure.dependency}" if failure.dependency else ""
    kind = "an unknown error" if failure.kind == "unknown" else failure.kind
    return f"{kind}{subject} in the {failure.phase} phase{dependency}"


def cause_mismatch(original: Failure | None, replay: Failure | None) -> str | None:
    """A sentence on how the causes differ; None if they are shown to be the same."""
    if original is None or replay is None or _identity(original) != _identity(replay):
        return f"The original failed with {describe_cause(original)}, the replay with {describe_cause(replay)}."
    both = f"Both builds failed with {describe_cause(original)}"
    # With no subject, the kind alone would let any two errors of that kind pass for one.
    if (original.kind == "unknown" or original.subject is None) and not _same_lines(original, replay):
        return f"{both}, but not with the same error lines."
    if original.kind == "no-distribution" and (odd := sorted(set(original.versions) ^ set(replay.versions))):
        return f"{both}, but only one was offered {named(odd)}."
    return None


def _identity(failure: Failure) -> tuple[str | None, ...]:
    # `setup.py install` runs the same build as `bdist_wheel`, and a replay never installs.
    phase = "wheel" if failure.phase == "install" else failure.phase
    subject = None if failure.kind == "unknown" else plain_output(failure.subject or "")
    return phase, failure.kind, subject, failure.dependency


def _same_lines(original: Failure, replay: Failure) -> bool:
    old, new = ({without_platform(plain_output(line)) for line in side.lines} - {""} for side in (original, replay))
    return bool(old) and old == new
