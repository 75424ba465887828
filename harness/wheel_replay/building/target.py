"""From what the user names to an sdist."""

import io
import re
import tarfile
import zipfile
from dataclasses import replace
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import parse_sdist_filename

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import InputError, UnavailableError
from wheel_replay.options import Options, Pins
from wheel_replay.planning.changes import with_requirement
from wheel_replay.planning.planner import todays_plan
from wheel_replay.planning.versions import python_key
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.furnishings import AGENT_PACKAGE, INBOX, OUTBOX
from wheel_replay.replay.jobs import run_command
from wheel_replay.replay.methods import Method
from wheel_replay.replay.preparation import store_sdist
from wheel_replay.settings import MIB
from wheel_replay.sources.inputs import Inputs

MAX_PROJECT = 1024 * MIB
_OLDEST_FOR_BUILD = "3.9"  # an sdist is the same from any Python, and `build` needs a recent one
_LEFT_OUT = {".nox", ".tox", "__pycache__", "node_modules"}
_LEFT_OUT_AT_TOP = {"build", "dist", ".git/config", ".git/hooks"}  # git's settings can hold a token
_MARKS_OF_GENERATED = ("pyvenv.cfg", "CACHEDIR.TAG")


class SdistError(InputError):
    """The project's own build backend could not make an sdist."""

    exit_code = 1


def sdist_of(target: str, python: str, options: Options, inputs: Inputs, out: Path) -> Artifact:
    path = Path(target)
    if path.is_dir():
        return _stored(inputs, *_from_folder(path, python, options, inputs, out))
    if path.is_file():
        return _stored(inputs, path.name, path.read_bytes())
    name, version = _release(target)
    return inputs.sources.index.fetch_sdist(name, version, None)[0]


def _release(target: str) -> tuple[str, str]:
    try:
        requirement = Requirement(target)
        (exact,) = requirement.specifier
        if exact.operator == "==" and "*" not in exact.version:
            return requirement.name, exact.version
    except InvalidRequirement, ValueError:
        pass
    raise InputError(f"{target[:200]!r} is no folder, no file and no NAME==VERSION")


def _stored(inputs: Inputs, filename: str, data: bytes) -> Artifact:
    try:
        name, version = parse_sdist_filename(filename)
    except ValueError:
        name = None
    if name is None or not re.fullmatch(r"\w[\w.+!-]{0,240}", filename, re.ASCII):
        raise InputError(f"{filename[:200]!r} is not named like an sdist: NAME-VERSION.tar.gz or NAME-VERSION.zip")
    if not (zipfile.is_zipfile(io.BytesIO(data)) or tarfile.is_tarfile(io.BytesIO(data))):
        raise InputError(f"{filename} is no tar or zip archive")
    return store_sdist(inputs.sources, name, str(version), filename, data)


def _from_folder(folder: Path, python: str, options: Options, inputs: Inputs, out: Path) -> tuple[str, bytes]:
    """Even to read a project's metadata can run its code, so this too happens in the container."""
    if not any((folder / name).is_file() for name in ("pyproject.toml", "setup.py")):
        raise InputError(f"{folder} has no pyproject.toml and no setup.py")
    sources, python = inputs.sources, max(python, _OLDEST_FOR_BUILD, key=python_key)
    plan = todays_plan("project", "0", replace(options, pins=Pins(python=python)), sources)
    plan = plan._replace(tools={}).with_packages((*options.apt, *(["git"] if (folder / ".git").is_dir() else ())))
    plan = with_requirement(with_requirement(plan, "pip", sources), "build", sources)._replace(held=())
    builder = Builder(inputs, options, "", None)
    setup = builder.set_up(plan, Method("sdist", host_python=not sources.settings.emulate))
    gateway = builder.gateway(setup.offer, plan)
    enter = ["python3", "-m", f"{AGENT_PACKAGE}.enter", f"{INBOX}/project", "/tmp/project"]
    command = [*enter, "python3", "-m", "build", "--sdist", f"--outdir={OUTBOX}"]
    files = {**builder.inbox, "project": _packed(folder, out)}
    sources.progress(f"Making an sdist of {folder}")
    ending, output = run_command(builder.engine(plan), setup.container, sources.settings, command, files, gateway.serve)
    if gateway.fault:
        raise gateway.fault
    if ending.status and gateway.blocked:
        raise UnavailableError(f"To make an sdist, the project tried to download {gateway.blocked[0]}")
    sdists = [file for file in ending.files.items() if file[0].endswith(".tar.gz")]
    if ending.status or len(sdists) != 1:
        raise SdistError(f"No sdist could be made of {folder}", "\n".join(output.splitlines()[-25:]))
    return sdists[0]


def _packed(folder: Path, out: Path) -> bytes:
    """Links stay links, so nothing from outside the folder comes along."""
    buffer = io.BytesIO()

    def wanted(member: tarfile.TarInfo) -> tarfile.TarInfo | None:
        relative = member.name.partition("/")[2]
        path = folder / relative
        generated = member.isdir() and any((path / mark).exists() for mark in _MARKS_OF_GENERATED)
        if relative and (generated or path.name in _LEFT_OUT or relative in _LEFT_OUT_AT_TOP or path.resolve() == out):
            return None
        if buffer.tell() + member.size > MAX_PROJECT:
            raise InputError(f"{folder} holds more than {MAX_PROJECT // MIB} MiB", "Make an sdist, and build that.")
        return None if member.isdev() else member

    with tarfile.open(fileobj=buffer, mode="w") as archive:
        archive.add(folder.resolve(), "project", filter=wanted)
    return buffer.getvalue()
