"""Plain `pip wheel --log` in a ready ARM container, as someone without wheel-replay would run it.

It has pip's own random folder names and a random hash seed, and takes no stand-in or shortcut of ours.
"""

import io
import re
import tarfile
from dataclasses import dataclass, field
from typing import NamedTuple

from wheel_replay.logs.names import canonical
from wheel_replay.options import Options
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.roots import choose_root
from wheel_replay.replay import pip_job
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.furnishings import OUTBOX
from wheel_replay.replay.jobs import run_command
from wheel_replay.replay.methods import PLAIN
from wheel_replay.replay.preparation import store_sdist
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs

USUAL_TOOLS = {
    "3.7": {"pip": "22.1.2", "setuptools": "59.6.0", "wheel": "0.32.3"},
    "3.9": {"pip": "23.0.1", "setuptools": "65.5.1", "wheel": "distribution"},
    "3.11": {"pip": "24.0", "setuptools": "69.0.3", "wheel": "distribution"},
    "3.13": dict.fromkeys(("pip", "setuptools", "wheel"), "distribution"),
}


@dataclass(frozen=True)
class Machine:
    python: str = "3.11"
    tools: dict = field(default_factory=dict)
    time_zone: str = "UTC"
    umask: int = 0o022
    apt: tuple = ()


class Recording(NamedTuple):
    log: bytes
    wheel: bytes | None
    seconds: float  # pip's alone: the container's start is not counted


def record(release, machine, settings, sdist=None):
    """`release` is NAME==VERSION. `sdist` is the bytes of one that no index has."""
    name, version = release.split("==")
    sources = Sources(settings)
    if sdist is None:
        artifact = sources.index.fetch_sdist(name, version, None)[0]
    else:
        artifact = store_sdist(sources, name, version, f"{name}-{version}.tar.gz", sdist)
    root = choose_root(sources, machine.python, raspbian=False).name
    tools = USUAL_TOOLS[machine.python] | machine.tools
    plan = Plan(name, version, machine.python, root, False, tools, pip_flags=(f"--no-binary={name}", "--prefer-binary"))
    plan = plan._replace(apt=machine.apt, time_zone=machine.time_zone)
    builder = Builder(Inputs(sources), Options(), canonical(name), artifact)
    setup = builder.set_up(plan, PLAIN)
    pip = ["python3", "-m", "pip", *pip_job.pip_arguments(plan), f"--wheel-dir={OUTBOX}", f"--log={OUTBOX}/build.log"]
    command = ["sh", "-c", f'cd; umask {machine.umask:o}; unset PYTHONHASHSEED; exec "$@" >/dev/null', "sh", *pip]
    gateway = builder.gateway(setup.offer, plan)
    ending, _ = run_command(builder.engine(plan), setup.container, settings, command, builder.inbox, gateway.serve)
    wheel = next((data for file, data in ending.files.items() if file.endswith(".whl")), None)
    return Recording(ending.files["build.log"], wheel, ending.finished - ending.started)


def project_sdist(files, name="demo", version="1.0"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, text in files.items():
            member = tarfile.TarInfo(f"{name}-{version}/{path}")
            member.size, member.mtime = len(text.encode()), 1_700_000_001
            archive.addfile(member, io.BytesIO(text.encode()))
    return buffer.getvalue()


def with_other_hash(log):
    """One digit of the wheel's logged sha256, changed."""
    return re.sub(rb"(size=\d+ sha256=)(.)", lambda match: match[1] + (b"1" if match[2] == b"0" else b"0"), log)
