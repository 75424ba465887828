"""A job packed for a machine that shares no file system with ours, and what that machine sends back."""

import shutil
from collections.abc import Mapping
from dataclasses import MISSING, fields, replace
from pathlib import Path
from typing import NamedTuple

from wheel_replay.batch.folders import moved_to, new_run_folder
from wheel_replay.batch.inputs import sha256_of
from wheel_replay.batch.job import Answer, Job, run_job
from wheel_replay.configuration import load_settings
from wheel_replay.options import Options
from wheel_replay.progress import silent
from wheel_replay.result import Result
from wheel_replay.settings import Settings
from wheel_replay.sources.cache import Cache

_STAY_HERE = {"cache", "debian_mirror", "debian_keyring", "known_sources"}


class Parcel(NamedTuple):
    """Holds no Path, which would not open on another operating system."""

    job: Job
    settings: Mapping[str, object]  # those that the caller chose; the rest are the worker's own
    wheel: tuple[str, bytes] | None
    provided: Mapping[str, bytes]  # by URL
    vendored: Mapping[str, bytes]  # by sha256


class Reply(NamedTuple):
    answer: Answer
    files: Mapping[str, bytes]


def pack(job: Job, settings: Settings) -> Parcel:
    options = job.options
    wheel = options.original_wheel
    locked = {artifact.sha256 for artifacts in options.lock.values() for artifact in artifacts}
    vendored = [options.vendor / sha256 for sha256 in locked] if options.vendor else []
    chosen = {
        field.name: getattr(settings, field.name)
        for field in fields(settings)
        if field.name not in _STAY_HERE and field.default not in (MISSING, getattr(settings, field.name))
    }
    return Parcel(
        job._replace(options=replace(options, original_wheel=None, provide={}, vendor=None)),
        chosen,
        (wheel.name, wheel.read_bytes()) if wheel else None,
        {url: path.read_bytes() for url, path in options.provide.items()},
        _intact(vendored),
    )


def _intact(vendored: list[Path]) -> dict[str, bytes]:
    """A stranger's vendor folder could link to any of our files. Only what has the locked hash leaves this machine."""
    return {path.name: path.read_bytes() for path in vendored if path.is_file() and sha256_of(path) == path.name}


def run_parcel(parcel: Parcel) -> Reply:
    """Runs on the worker, with its own cache."""
    settings = load_settings(**parcel.settings)
    scratch = new_run_folder(Cache(settings.cache))
    out = scratch / "out"
    out.mkdir(parents=True)
    try:
        answer = run_job(parcel.job._replace(options=unpack(parcel, scratch)), settings, out, silent)
        return Reply(answer, {path.name: path.read_bytes() for path in out.iterdir() if path.is_file()})
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def unpack(parcel: Parcel, scratch: Path) -> Options:
    for sha256, data in parcel.vendored.items():
        _write(scratch / "vendor", sha256, data)
    return replace(
        parcel.job.options,
        original_wheel=_write(scratch / "wheel", *parcel.wheel) if parcel.wheel else None,
        provide={
            url: _write(scratch / "provided", str(number), data)
            for number, (url, data) in enumerate(parcel.provided.items())
        },
        vendor=scratch / "vendor" if parcel.vendored else None,
    )


def deliver(reply: Reply, folder: Path) -> Answer:
    for name, data in reply.files.items():
        _write(folder, name, data)
    return moved_to(folder, reply.answer) if isinstance(reply.answer, Result) else reply.answer


def _write(folder: Path, name: str, data: bytes) -> Path:
    folder.mkdir(exist_ok=True)
    path = folder / Path(name).name
    path.write_bytes(data)
    return path
