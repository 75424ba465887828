"""All that decides what a build does. Plain data: both engines, `shell` and `export` run the same Plan."""

from collections.abc import Mapping
from datetime import date, datetime
from typing import NamedTuple

from wheel_replay.options import Pins
from wheel_replay.result import Deviation
from wheel_replay.spec import BuildRequirement

FULL_ROOT = "full"  # in place of a system package: all that piwheels' builders have
ANY_RUST = "any"


class Plan(NamedTuple):
    package: str
    version: str
    python: str
    root: str  # a recipe's name
    isolated: bool
    # Versions of pip and of what is installed beside it. In an isolated build, one that is not among the requirements
    # is the index's only offer instead; one that is among them outranks that requirement, if pip lets it.
    tools: Mapping[str, str]
    held: tuple[str, ...] = ()  # system-wide tools of which the index, too, offers that version only
    requirements: tuple[BuildRequirement, ...] = ()  # as logged
    failed_dependency: str | None = None  # the build requirement that the original built, and failed on
    pip_flags: tuple[str, ...] = ()
    index_date: datetime | None = None  # None is today
    piwheels: bool = False  # as a second index
    folders: tuple[str, ...] = ()  # pip's temporary folders, and the source folder
    as_root: bool = False
    apt: tuple[str, ...] = ()
    rust: str | None = None
    debian_date: date | None = None
    hash_seed: int = 0
    clock: str | None = None  # what the build's clock stands at; None is the real one
    umask: int = 0o022
    time_zone: str = "UTC"
    locale: str = "C.UTF-8"
    deviations: tuple[Deviation, ...] = ()

    def with_tools(self, tools: Mapping[str, str]) -> Plan:
        return self._replace(tools={**self.tools, **tools})

    def with_packages(self, packages: tuple[str, ...]) -> Plan:
        return self._replace(apt=tuple(dict.fromkeys((*self.apt, *packages))))

    @property
    def system_tools(self) -> Mapping[str, str]:
        installed = {"pip", *(requirement.name for requirement in self.requirements)}
        return {name: version for name, version in self.tools.items() if name in installed or not self.isolated}

    @property
    def pins(self) -> Pins:
        return Pins(
            python=self.python,
            root=self.root,
            tools=dict(self.tools),
            apt=self.apt,
            hash_seed=self.hash_seed or None,
            clock=self.clock,
            debian_date=self.debian_date.isoformat() if self.debian_date else None,
        )
