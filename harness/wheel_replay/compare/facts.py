"""What the verdict is drawn from, and what it says."""

from typing import NamedTuple

from wheel_replay.compare.archive import WheelFacts
from wheel_replay.compare.logs import LogComparison
from wheel_replay.result import Deviation, Difference, Verdict
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.compare.variation import Variation
lazy from wheel_replay.compare.wheels import WheelComparison


class Facts(NamedTuple):
    original: BuildSpec
    shortfall: str | None = None  # how our side fell short
    replay: BuildSpec | None = None
    logs: LogComparison | None = None
    wheel: WheelFacts | None = None  # the one that we built and kept: describe_wheel(path)
    wheels: WheelComparison | None = None  # where the original wheel is at hand
    variation: Variation | None = None
    deviations: tuple[Deviation, ...] = ()


class Judgement(NamedTuple):
    verdict: Verdict
    rule: int
    reason: str
    differences: tuple[Difference, ...] = ()  # those that neither comparison knows
    files_agree: bool = False  # for Result.files_agree
