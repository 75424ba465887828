"""What `build` and `bisect` found."""

from collections.abc import Mapping
from typing import NamedTuple

from wheel_replay.result import Deviation, Difference, Environment, KeptWheel
from wheel_replay.spec import Failure, Outcome


class Extension(NamedTuple):
    member: str
    machine: str
    cpu: Mapping[str, str]
    libraries: Mapping[str, str | None]  # each one that it needs and the wheel lacks, with its Debian package


class Smoke(NamedTuple):
    passed: bool | None  # None where it could not be tried
    modules: tuple[str, ...]
    packages: tuple[str, ...]  # added to the bare root
    error: str | None


class BuildReport(NamedTuple):
    package: str
    version: str
    outcome: Outcome
    log: str
    wheel: KeptWheel | None
    failure: Failure | None
    environment: Environment
    deviations: tuple[Deviation, ...]
    peak_memory: int  # bytes of the largest process, QEMU's own included
    memory_limit: int  # piwheels'
    extensions: tuple[Extension, ...] = ()
    smoke: Smoke | None = None
    reproducible: bool | None = None  # None where it was not checked
    varies: tuple[Difference, ...] = ()

    @property
    def exit_code(self) -> int:
        if self.wheel is None:
            return 1
        return {True: 0, False: 1, None: 3}[self.smoke.passed] if self.smoke else 0


class Culprit(NamedTuple):
    package: str
    last_good: str
    first_bad: str

    @property
    def pin(self) -> str:
        return f"{self.package}<={self.last_good}"


class Probe(NamedTuple):
    package: str
    version: str
    outcome: str  # "good", "bad" or "skipped"
    emulated: bool


class Bisection(NamedTuple):
    culprit: Culprit | None
    reason: str
    probes: tuple[Probe, ...] = ()
