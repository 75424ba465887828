"""A shell, or one command, in a replay's container and unpacked source."""

from collections.abc import Sequence
from typing import Any

from wheel_replay.artifacts import Artifact
from wheel_replay.engines.session import open_session
from wheel_replay.engines.terminal import Streams
from wheel_replay.options import Options
from wheel_replay.planning.changes import apply_changes
from wheel_replay.planning.plan import Plan
from wheel_replay.replay import pip_job
from wheel_replay.replay.furnishings import AGENT_PACKAGE, HOME, INBOX
from wheel_replay.replay.jobs import PATH
from wheel_replay.replay.methods import PLAIN
from wheel_replay.replay.preparation import prepare
from wheel_replay.replay.provision import ready_wheel_folder
from wheel_replay.replay.scripts import pip_script
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec

_BIN, _WHEELS, _LOG, _UNLOGGED_SOURCE = "/tmp/.bin", "/tmp/wheels", "/tmp/build.log", "/tmp/source"
_SDIST = "sdist"  # in the inbox
GREETING = f"`replay` builds this folder with the logged pip command, into {_WHEELS} and {_LOG}. Nothing is kept."


def run_shell(spec: BuildSpec, options: Options, sources: Sources, command: Sequence[str], streams: Streams) -> int:
    """The command's exit status. It runs on `streams`, which are opened only once the container is ready."""
    plan, builder, _ = prepare(spec, options, sources)
    plan = apply_changes(plan, options, sources)
    setup = builder.set_up(plan, PLAIN)
    wheels = tuple(file for file in setup.offer.logged.values() if file.path.endswith(".whl"))
    container = setup.container._replace(layers=setup.provision.layers(wheels))
    # Where pip found no sdist, there is no source to enter, and `replay` asks the index as the log did.
    source = (spec.source_dir if spec.source_dir in plan.folders else _UNLOGGED_SOURCE) if builder.sdist else None
    files = {**builder.inbox, **({_SDIST: builder.inputs.fetch(builder.sdist).read_bytes()} if builder.sdist else {})}
    gateway = builder.gateway(setup.offer, plan)
    with open_session(builder.engine(plan), container, sources.settings) as session:
        job = _job(plan, source, wheels, command)
        job["environment"] |= streams.environment
        session.start({**job, "terminal": streams.size()}, files)
        with streams.connected(session):
            status = session.wait(streams.show, gateway.serve).status
    if gateway.fault and status:
        raise gateway.fault
    return status


def _job(plan: Plan, source: str | None, wheels: Sequence[Artifact], command: Sequence[str]) -> dict[str, Any]:
    job = pip_job.base_job(plan)
    folders = [f"/{ready_wheel_folder(wheel)}" for wheel in wheels]
    job["environment"] |= {
        "PATH": ":".join([_BIN, *(f"{folder}/bin" for folder in folders), PATH]),
        "PYTHONPATH": ":".join(f"{folder}/site-packages" for folder in folders),
        "PS1": r"replay:\W\$ ",
    }
    job["write"][f"{_BIN}/replay"] = _replay_script(plan, source)
    enter = ["python3", "-E", "-m", f"{AGENT_PACKAGE}.enter", f"{INBOX}/{_SDIST}", source] if source else []
    return {**job, "command": [*enter, *command]}


def _replay_script(plan: Plan, source: str | None) -> str:
    # pip deletes its temporary folders when it is done, so none of them may hold the user's source.
    folders = [folder for folder in plan.folders if not f"{source}/".startswith(f"{folder}/")]
    return pip_script(
        # pip installs an isolated build's requirements for itself. No module of the source may hide one of pip's.
        [["unset", "PYTHONPATH"], ["cd", HOME]],
        {"PATH": PATH},
        ["python3", "-m", f"{AGENT_PACKAGE}.logged_names", *folders],
        [*pip_job.pip_arguments(plan, source), f"--wheel-dir={_WHEELS}", f"--log={_LOG}"],
    )
