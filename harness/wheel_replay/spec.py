"""What a log says about one build."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

Basis = Literal["stated", "inferred", "assumed"]
Outcome = Literal["success", "failure", "unknown"]

Phase = Literal["collect", "build-dependencies", "requirements", "metadata", "wheel", "install", "finish"]
EventKind = Literal[
    "phase",  # pip starts or ends one of its phases
    "running",  # "running build_py"
    "copy",  # "copying A -> B"
    "compile",  # a compiler, linker or archiver command line
    "add",  # "adding 'MEMBER'"
    "warning",
    "output",  # anything else that the build printed
    "chatter",  # pip's own bookkeeping and transport: temporary folders, trackers, downloads, its own traceback
]
STEP_KINDS: frozenset[EventKind] = frozenset({"phase", "running", "copy", "compile"})

FailureKind = Literal[
    "missing-header",
    "missing-library",
    "missing-tool",
    "missing-module",
    "missing-file",
    "no-distribution",
    "python-incompatible",
    "build-tool-incompatible",
    "compile-error",
    "build-downloads",
    "resources",
    "network",
    "permission",
    "unknown",
]
MACHINE_FAULTS: frozenset[FailureKind] = frozenset({"network", "resources", "permission"})


class Event(NamedTuple):
    kind: EventKind
    phase: Phase
    text: str  # without prefix, timestamp, indentation, colours and secrets
    line: int  # in the file as the user has it, from 1
    time: float | None  # the log's zoneless clock, read as if it were UTC


class Evidence(NamedTuple):
    basis: Basis
    line: int | None = None
    note: str = ""


class BinaryPolicy(NamedTuple):
    no_binary: tuple[str, ...] = ()
    only_binary: tuple[str, ...] = ()
    prefer_binary: bool | None = None


class LoggedSdist(NamedTuple):
    filename: str
    url: str | None
    hashes: Mapping[str, str]  # "sha256", "md5" or "blake2b_256" to hex digits


class LoggedWheel(NamedTuple):
    filename: str
    size: int
    sha256: str


class BuildRequirement(NamedTuple):
    """A package that pip installed into the isolated build environment."""

    name: str  # canonical
    version: str
    filename: str | None
    url: str | None
    prefix: Literal["overlay", "normal"]  # pyproject.toml's requirements, or those that the backend asked for


class Failure(NamedTuple):
    kind: FailureKind
    subject: str | None
    line: int
    phase: Phase
    lines: tuple[str, ...] = ()  # the error lines themselves; for `unknown`, the likeliest ones
    context: tuple[tuple[int, str], ...] = ()  # numbered lines around `line`
    dependency: str | None = None  # the build dependency that failed, where it is not the package itself
    versions: tuple[str, ...] = ()  # for `no-distribution`, those on offer
    remedy: str | None = None
    signature: str | None = None  # the name of the row that matched; None for `unknown`


@dataclass(frozen=True, kw_only=True)
class BuildSpec:
    """None and empty values mean that the log does not say."""

    log: str
    package: str
    version: str | None = None
    python: str | None = None  # "3.7"
    platform: str | None = None  # "linux_armv7l"
    date: datetime | None = None  # the first line's time, zoneless
    form: Literal["logfile", "verbose", "console"] = "logfile"  # a console hides a successful step's output
    command: Literal["wheel", "install", "build"] | None = None
    index_urls: tuple[str, ...] = ()
    binary_policy: BinaryPolicy = field(default_factory=BinaryPolicy)
    sdist: LoggedSdist | None = None
    # PEP 440 specifiers for the pip that ran, and for the setuptools and wheel that built: ">=20.3,<=20.3.4"
    tools: Mapping[str, str] = field(default_factory=dict)
    distribution_tools: frozenset[str] = frozenset()  # those seen in /usr/lib/python3/dist-packages
    isolated: bool | None = None
    build_requirements: tuple[BuildRequirement, ...] = ()
    as_root: bool = False
    temporary_dirs: tuple[str, ...] = ()  # the outer pip's, in the order that it made them
    source_dir: str | None = None
    outcome: Outcome = "unknown"
    cut_off: bool = False
    download_only: bool = False  # pip took a ready wheel and built nothing
    wheel: LoggedWheel | None = None
    wheel_filename: str | None = None  # known also where there is no hash
    files: tuple[str, ...] = ()
    # Whether `files` comes from "adding" lines. Else it follows from "copying" lines and lacks dist-info.
    files_complete: bool = False
    failure: Failure | None = None
    evidence: Mapping[str, Evidence] = field(default_factory=dict)
    events: tuple[Event, ...] = field(default=(), repr=False)  # without the index's link lines

    @property
    def is_compiled(self) -> bool:
        """Whether the logged wheel is for one platform."""
        return self.wheel is not None and not self.wheel.filename.endswith("-any.whl")
