"""From what the user names (a file, `-`, a URL, a scenario, a folder) to logs, and from a log to its builds."""

import hashlib
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, NamedTuple

from wheel_replay import logs
from wheel_replay.errors import InputError
from wheel_replay.logs.limits import MAX_LOG_BYTES
from wheel_replay.logs.names import canonical
from wheel_replay.logs.secrets import redact
from wheel_replay.options import Options
from wheel_replay.settings import Settings
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.logs.decoding import decode
lazy from wheel_replay.scenarios.scenario import Scenario, read_scenario
lazy from wheel_replay.sources import Sources

Target = str | os.PathLike[str]

LOG_SUFFIXES = (".log", ".txt", ".gz")
SCENARIO_FILE = "scenario.toml"
STANDARD_INPUT = "-"


class Log(NamedTuple):
    name: str  # as results show it
    content: Path | bytes  # a regular file stays on disk, to be streamed
    options: Options = Options()  # those that come with it, from its scenario or from piwheels
    scenario: Scenario | None = None

    def builds(self, package: str | None = None, *, required: bool = True) -> tuple[BuildSpec, ...]:
        """All builds, or those of `package`. Among several logs, one need not have it: that is `required`."""
        if isinstance(self.content, bytes):
            specs = logs.read_log(self.content, self.name)
        else:
            specs = logs.read_log_file(self.content)
        if self.scenario and self.scenario.package:
            specs = self._choose(specs, self.scenario.package, required=True)
        return specs if package is None else self._choose(specs, package, required)

    def _choose(self, specs: tuple[BuildSpec, ...], package: str, required: bool) -> tuple[BuildSpec, ...]:
        chosen = tuple(spec for spec in specs if canonical(spec.package) == canonical(package))
        if required and not chosen:
            raise InputError(f"{self.name} holds no build of {package}", f"It holds {package_names(specs)}.")
        return chosen

    def without_secrets(self) -> bytes:
        """The log as plain UTF-8, fit to be committed."""
        with BytesIO(self.content) if isinstance(self.content, bytes) else self.content.open("rb") as stream:
            return redact("".join(decode(stream))).encode()

    def sha256(self) -> str:
        return hashlib.sha256(self.content).hexdigest() if isinstance(self.content, bytes) else sha256_of(self.content)


class Input(NamedTuple):
    """A log that is not opened yet, so that a bad one stops no other and 10,000 of them take no memory."""

    name: str
    open: Callable[[], Log]

    @classmethod
    def of(cls, log: Log) -> Input:
        return cls(log.name, lambda: log)


def find_inputs(targets: Iterable[Target], settings: Settings) -> list[Input]:
    """Each log once, in the order given. A scenario stands for its log."""
    found: dict[str, Input] = {}
    for target in targets:
        if isinstance(target, str) and target == STANDARD_INPUT:
            found[target] = Input("<stdin>", lambda: Log("<stdin>", _drain(sys.stdin.buffer) if sys.stdin else b""))
        elif isinstance(target, str) and re.match(r"[A-Za-z]{2,}://", target):
            found[target] = Input(redact(target), partial(_download, target, settings))
        else:
            for path in _files(Path(target)):
                found.setdefault(os.path.abspath(path), Input(str(path), partial(_open, path)))  # noqa: PTH100
    return list(found.values())


def scenario_log(scenario: Scenario) -> Log:
    return Log(str(scenario.log), scenario.log, scenario.options, scenario)


def single(specs: tuple[BuildSpec, ...]) -> BuildSpec:
    if len(specs) > 1:
        several = len({spec.package for spec in specs}) > 1
        remedy = (
            f"Pick one with --package: {package_names(specs)}." if several else "Cut the log down to one run of pip."
        )
        raise InputError(f"{specs[0].log} holds {len(specs)} builds, and one is needed here", remedy)
    return specs[0]


def package_names(specs: Iterable[BuildSpec]) -> str:
    return ", ".join(dict.fromkeys(spec.package for spec in specs))


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _files(path: Path) -> list[Path]:
    """A folder with nothing in it stands for itself, and is refused when it is opened."""
    if not os.path.isdir(path):  # noqa: PTH112 - never raises
        return [path]
    scenarios = list(_scenario_files(path))
    taken = _used_by_scenario(path / SCENARIO_FILE)
    loose = sorted(file for suffix in LOG_SUFFIXES for file in path.glob(f"[!.]*{suffix}") if not file.is_dir())
    logs = (file for file in loose if file not in taken and not file.name.endswith(".tar.gz"))  # that is a log's sdist
    return [*logs, *scenarios] or [path]


def _scenario_files(top: Path) -> Iterator[Path]:
    for folder, subfolders, files in os.walk(top):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        if SCENARIO_FILE in files:
            yield Path(folder, SCENARIO_FILE)


def _used_by_scenario(path: Path) -> set[Path]:
    if not path.is_file():
        return set()
    try:
        scenario = read_scenario(path, locked=False)
    except InputError:  # reported when the scenario is opened
        return set()
    return {scenario.log, *scenario.options.provide.values()}


def _open(path: Path) -> Log:
    try:
        if path.is_dir():
            raise InputError(f"{path} holds no log and no scenario", "Logs are named *.log, *.txt or *.gz.")
        if path.suffix == ".toml":
            return scenario_log(read_scenario(path))
        with path.open("rb") as file:
            return Log(str(path), path if path.is_file() else _drain(file))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None


def _drain(stream: BinaryIO) -> bytes:
    """The reader refuses what is past its limit, so one byte more is enough."""
    return stream.read(MAX_LOG_BYTES + 1)


def _download(url: str, settings: Settings) -> Log:
    return Log(redact(url), Sources(settings).download_log(url))
