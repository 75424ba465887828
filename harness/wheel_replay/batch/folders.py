"""Where a run keeps its files: a new folder for each build, so that nothing is ever overwritten."""

import json
import os
import re
import shutil
import time
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import fields, replace
from pathlib import Path

from wheel_replay import __version__
from wheel_replay.atomic import write_atomically
from wheel_replay.batch.inputs import sha256_of
from wheel_replay.batch.job import SHORTFALL_RULE, Job, Task
from wheel_replay.errors import InputError
from wheel_replay.reports.documents import load_run, run_document
from wheel_replay.reports.run import Run
from wheel_replay.result import Result
from wheel_replay.settings import Settings
from wheel_replay.sources import upkeep
from wheel_replay.sources.cache import Cache, key_of
from wheel_replay.spec import BuildSpec

RESULT_FILE = "result.json"
KEY_FILE = ".resume-key"
RECENT_RUNS = 20
_LONGEST_RUN = 24 * 3600  # seconds without a new build, after which a run is surely over


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.absolute()
        self._claimed: Counter[str] = Counter()

    def claim(self, spec: BuildSpec) -> Path:
        """A folder that did not exist. The name is lower-case, as some file systems fold case."""
        stem = re.sub(r"[^a-z0-9.+_-]", "_", f"{spec.package}-{spec.version or 'unknown'}".lower())[:100].strip(".")
        self.folder.mkdir(parents=True, exist_ok=True)
        while True:
            self._claimed[stem] += 1
            path = self.folder / (stem if self._claimed[stem] == 1 else f"{stem}_{self._claimed[stem]}")
            with suppress(FileExistsError):
                path.mkdir()
                return path


def new_run_folder(cache: Cache) -> Path:
    """A path among the recent runs, for a call without --out. Old runs make way."""
    runs = cache.area("runs")
    ours = sorted(name for name in os.listdir(runs) if re.fullmatch(upkeep.AREAS["runs"], name))  # noqa: PTH208
    for old in map(runs.joinpath, ours[:-RECENT_RUNS]):
        with suppress(OSError):  # another process is clearing it too
            if time.time() - old.stat().st_mtime < _LONGEST_RUN:
                break
            shutil.rmtree(old)
    return runs / f"{time.strftime('%Y%m%d-%H%M%S', time.gmtime())}-{os.urandom(3).hex()}"


def save(task: Task, result: Result) -> None:
    write_atomically(task.folder / RESULT_FILE, json.dumps(run_document(Run((result,)))).encode())
    if task.key and result.rule != SHORTFALL_RULE:
        write_atomically(task.folder / KEY_FILE, task.key.encode())


def resume_key(log_sha256: str, job: Job, build: int, settings: Settings) -> str:
    """Changes with whatever could change the verdict. Limits do not count: a build that met one is not kept."""
    options = {field.name: getattr(job.options, field.name) for field in fields(job.options)} | {
        "original_wheel": job.options.original_wheel and sha256_of(job.options.original_wheel),
        "provide": {url: sha256_of(path) for url, path in job.options.provide.items()},
        "vendor": None,
    }
    machine = settings.engine, settings.emulate, settings.budget, settings.sources, settings.allow_index
    return key_of(__version__, log_sha256, job.spec.package, build, repr(options), machine, settings.offline)


class SavedResults:
    """What earlier calls left in an output folder."""

    def __init__(self, folder: Path) -> None:
        self._folders: defaultdict[bytes, list[Path]] = defaultdict(list)
        for path in sorted(folder.glob(f"*/{KEY_FILE}"), reverse=True):
            self._folders[path.read_bytes()].append(path.parent.absolute())

    def take(self, key: str, job: Job) -> Result | None:
        candidates = self._folders[key.encode()]
        while candidates:
            folder = candidates.pop()
            with suppress(InputError, OSError, ValueError):  # damaged or tampered with: build again
                (saved,) = load_run(folder / RESULT_FILE).results
                result = moved_to(folder, saved)
                if result.wheel is None or sha256_of(Path(result.wheel.path)) == result.wheel.sha256:
                    return replace(result, log=job.spec.log, expected=job.expected)
        return None


def moved_to(folder: Path, result: Result) -> Result:
    """The result of a build whose files are now in `folder`."""
    return replace(
        result,
        wheel=result.wheel and result.wheel._replace(path=str(folder / Path(result.wheel.path).name)),
        replay_log=result.replay_log and str(folder / Path(result.replay_log).name),
    )
