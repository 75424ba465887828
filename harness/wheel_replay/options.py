"""What the user says about one replay, beyond its log."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from wheel_replay.artifacts import Artifact

DISTRIBUTION = "distribution"  # in place of a tool's version: the root's own package


@dataclass(frozen=True, kw_only=True)
class Pins:
    """Facts about the original build that its log leaves open. A search finds them; a scenario keeps them."""

    python: str | None = None
    root: str | None = None
    tools: Mapping[str, str] = field(default_factory=dict)  # system-wide packages: name to exact version
    apt: tuple[str, ...] = ()
    hash_seed: int | None = None
    clock: str | None = None  # "2022-05-19T21:42:11": the build wrote its time into a member
    debian_date: str | None = None  # "2022-05-19": take packages from Debian's dated archive


@dataclass(frozen=True, kw_only=True)
class Options:
    pins: Pins = field(default_factory=Pins)
    original_wheel: Path | None = None
    rust: str | None = None
    provide: Mapping[str, Path] = field(default_factory=dict)  # URL to the file that stands for it
    lock: Mapping[str, tuple[Artifact, ...]] = field(default_factory=dict)  # inputs by role, as in Result.inputs
    vendor: Path | None = None  # a folder that holds locked files, each named by its sha256

    # What if: conditions that differ from the original's on purpose.
    with_requirements: tuple[str, ...] = ()
    apt: tuple[str, ...] = ()
    date: datetime | None = None
