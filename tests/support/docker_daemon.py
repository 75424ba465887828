"""A real Docker daemon for the length of a test run."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import docker
import pytest

from wheel_replay.configuration import load_settings
from wheel_replay.engines.launcher import ARM_MAGIC, ARM_MASK
from wheel_replay.engines.layer_store import LayerStore
from wheel_replay.engines.sandbox import Sandbox
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs

# In mount and process namespaces of its own: its mounts and children go with it, and it goes with the test run.
_ISOLATED = "setpriv --pdeathsig KILL unshare --mount --pid --fork --kill-child --mount-proc"
_SCRIPT = """
mount -t binfmt_misc binfmt_misc binfmt
printf %s "$HANDLER" > binfmt/register
dockerd --config-file daemon.json --data-root "$PWD/data" --exec-root "$PWD/run" --pidfile "$PWD/pid" \
    --host "unix://$PWD/socket" --iptables=false --ip-masq=false --ip-forward=false --bridge=none &
read -r _ || true
kill $!
wait
echo -1 > "binfmt/$NAME"
"""


class Daemon:
    def __init__(self, address, handler=None):
        self.address = address
        self.handler = handler  # our entry in binfmt_misc, if we started this daemon
        self.api = docker.APIClient(address, version="auto") if handler else docker.from_env().api

    def containers(self):
        """Ours, in any state."""
        return {each["Id"] for each in self.api.containers(all=True, filters={"label": "wheel-replay.container"})}

    def images(self):
        return {name for image in self.api.images("localhost/wheel-replay") for name in image["RepoTags"]}


@contextmanager
def running_daemon():
    """The daemon of DOCKER_HOST, or else a new one that runs ARM programs."""
    if address := os.environ.get("DOCKER_HOST"):
        yield Daemon(address)
        return
    dockerd = shutil.which("dockerd", path=f"{os.environ['PATH']}:/usr/sbin")
    if not dockerd or os.geteuid() != 0:
        pytest.skip("DOCKER_HOST names no daemon, and to start one takes root and dockerd")
    with tempfile.TemporaryDirectory(prefix="dockerd-") as text:  # a socket's path must be short
        folder, name = Path(text), f"wheel-replay-tests-{os.getpid()}"
        (folder / "binfmt").mkdir()
        (folder / "daemon.json").write_text(f'{{"deprecated-key-path": "{folder}/key.json"}}')
        variables = {"NAME": name, "HANDLER": f":{name}:M::{ARM_MAGIC}:{ARM_MASK}:{_qemu()}:FP"}
        variables["PATH"] = f"{Path(dockerd).parent}:{os.environ['PATH']}"
        command = [*_ISOLATED.split(), "sh", "-ec", _SCRIPT]
        with (
            (folder / "log").open("w") as log,
            subprocess.Popen(
                command, cwd=folder, env=variables, stdin=subprocess.PIPE, stdout=log, stderr=log, process_group=0
            ) as process,
        ):
            yield _once_ready(folder, Path(f"/proc/{process.pid}/root{folder}/binfmt/{name}"))


def _once_ready(folder, handler):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        try:
            return Daemon(f"unix://{folder}/socket", handler)
        except docker.errors.DockerException:
            time.sleep(0.1)
    pytest.fail(f"dockerd did not start:\n{(folder / 'log').read_text()[-3000:]}")


def _qemu():
    """The one that the sandbox fetches for itself, so that the machine needs none."""
    sources = Sources(load_settings())
    (layer,) = Sandbox(Inputs(sources), qemu=True)._qemu
    store = LayerStore(sources.cache, sources.progress)
    store.store([layer])
    return store.folder / layer.key / "usr/bin/qemu-arm"
