"""Runs one Plan once."""

import json
import re
import threading
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from wheel_replay.artifacts import Artifact
from wheel_replay.engines import frames
from wheel_replay.engines.base import BUILDER_ID, Container, Engine
from wheel_replay.engines.selection import choose_engine
from wheel_replay.engines.session import Ending, open_session
from wheel_replay.errors import EngineError, InputError
from wheel_replay.logs import read_log
from wheel_replay.options import Options
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.tools import may_leak
from wheel_replay.replay import pip_job
from wheel_replay.replay.authority import Authority
from wheel_replay.replay.furnishings import CERTIFICATE
from wheel_replay.replay.jobs import agent_container
from wheel_replay.replay.methods import Method
from wheel_replay.replay.offer import Offer
from wheel_replay.replay.provision import Provision
from wheel_replay.replay.root import Root
from wheel_replay.result import Deviation, Environment
from wheel_replay.sources.fetching import DroppedError
from wheel_replay.sources.inputs import Inputs
from wheel_replay.spec import BuildRequirement, BuildSpec
lazy from wheel_replay.replay.gateway import Gateway

_QEMU_CRASHES = (b"qemu: uncaught target signal", b"qemu-arm: ", b"QEMU internal ")
_PATIENCE = 120  # seconds
_WHEEL_NAME = re.compile(r"\w[\w.+!-]{0,240}\.whl", re.ASCII)  # it becomes a file name on the host


class BuiltWheel(NamedTuple):
    filename: str
    data: bytes


class Attempt(NamedTuple):
    plan: Plan
    method: Method
    log: bytes
    spec: BuildSpec  # as read from that log
    wheel: BuiltWheel | None
    mtimes: Mapping[str, float]
    ending: Ending
    environment: Environment
    deviations: tuple[Deviation, ...]
    blocked: tuple[str, ...]  # URLs that the build asked for in vain


class Setup(NamedTuple):
    """A container that is ready to start, and what goes with it."""

    container: Container
    provision: Provision
    offer: Offer
    ready: Mapping[BuildRequirement, Artifact]


class Builder:
    def __init__(self, inputs: Inputs, options: Options, project: str, sdist: Artifact | None) -> None:
        self.inputs, self.sources = inputs, inputs.sources
        self._options, self._project, self.sdist = options, project, sdist
        self._engine: Engine | None = None
        self._longest = 0.0
        self.builds = 0
        self.last_log = b""  # kept also where a limit ends the build

    def with_inputs(self, inputs: Inputs) -> Builder:
        other = Builder(inputs, self._options, self._project, self.sdist)
        other._engine = self._engine
        return other

    def engine(self, plan: Plan) -> Engine:
        root = Root(self.inputs, plan)
        self._engine = self._engine or choose_engine(self.inputs, root.base(), root.recipe.suite)
        return self._engine

    @cached_property
    def _authority(self) -> Authority:
        return Authority(self.sources.cache)

    @property
    def inbox(self) -> dict[str, bytes]:
        return {CERTIFICATE: self._authority.certificate}

    def gateway(self, offer: Offer, plan: Plan) -> Gateway:
        return Gateway(offer, self._options.provide, self._authority, today=plan.index_date is None)

    def set_up(self, plan: Plan, method: Method) -> Setup:
        provision = Provision(self.inputs, self.engine(plan), plan, method, self.sdist)
        offer = Offer(self.inputs, plan, self._project, self.sdist)
        all_logged = plan.tools.keys() == plan.system_tools.keys()
        all_wheels = all(file.path.endswith(".whl") for file in offer.logged.values())
        ready = offer.logged if method.shortcuts and all_logged and all_wheels else {}
        layers = provision.layers(tuple(ready.values()))
        # On Raspbian even an empty one: by it a replay of our log knows which root to take.
        raspbian = provision.root.recipe.distribution == "raspbian"
        second_index = plan.piwheels and (raspbian or self.sources.known("piwheels") is not None)
        environment = {**pip_job.build_environment(plan), **pip_job.network_environment(second_index=second_index)}
        environment |= provision.environment
        if method.shortcuts:
            environment["REPLAY_SIDE_BY_SIDE"] = "1"
        else:  # a result that no hash confirms must not rest on a damaged cache
            self.engine(plan).repair(layers)
        container = agent_container(layers, environment)._replace(user_id=0 if plan.as_root else BUILDER_ID)
        return Setup(container, provision, offer, ready)

    def repair(self, plan: Plan, method: Method) -> bool:
        """Whether a layer of this build was damaged. It is whole afterwards."""
        return self.engine(plan).repair(self.set_up(plan, method).container.layers)

    def build(self, plan: Plan, method: Method, purpose: str = "", *, trying: bool = False) -> Attempt:
        """A build that is only `trying` a variation gets little more time than those before it took."""

        def work() -> Attempt:
            try:
                return self._build(plan, method, purpose, trying)
            except DroppedError:
                self._engine = None  # its own tools are packages too
                raise

        return self.inputs.renewing(work)

    def _build(self, plan: Plan, method: Method, purpose: str, trying: bool) -> Attempt:
        settings = self.sources.settings
        if trying:
            settings = replace(settings, timeout=min(settings.timeout, _PATIENCE + 10 * self._longest))
        setup = self.set_up(plan, method)
        log, errors = bytearray(), bytearray()
        self.builds += 1
        try:
            with open_session(self.engine(plan), setup.container, settings) as session:
                session.start(pip_job.pip_job(plan, method, setup.ready), self.inbox)
                self.sources.progress(_announcement(plan, setup.provision, purpose))
                gateway = self.gateway(setup.offer, plan)  # imported while pip starts
                threading.Thread(target=_import_comparisons, daemon=True).start()
                ending = session.wait(
                    lambda stream, text: (log if stream == frames.LOG_STREAM else errors).extend(text), gateway.serve
                )
        finally:
            self.last_log = bytes(log)
        self._longest = max(self._longest, ending.finished - ending.started)
        if gateway.fault:
            raise gateway.fault
        spec = _read_replay_log(self.last_log, errors, ending)
        wheels = [BuiltWheel(*file) for file in ending.files.items() if _WHEEL_NAME.fullmatch(file[0])]
        return Attempt(
            plan,
            method,
            self.last_log,
            spec,
            wheels[0] if len(wheels) == 1 and spec.outcome == "success" else None,
            _member_times(ending),
            ending._replace(files={}),
            _environment(self.engine(plan), plan, setup.provision, spec),
            (*plan.deviations, *setup.offer.deviations(), *setup.provision.deviations()),
            tuple(gateway.blocked),
        )


def _import_comparisons() -> None:
    """While we wait for the build."""
    import wheel_replay.compare.stamps.search
    import wheel_replay.compare.verdict  # noqa: F401


def _announcement(plan: Plan, provision: Provision, purpose: str) -> str:
    how = f"stand-in {' and '.join(provision.stand_ins)}" if provision.stand_ins else "emulated"
    return f"Building {plan.package} {plan.version} on Python {plan.python} ({how}){purpose and ': '}{purpose}"


def _read_replay_log(log: bytes, errors: bytearray, ending: Ending) -> BuildSpec:
    if ending.status and any(crash in log or crash in errors for crash in _QEMU_CRASHES):
        raise EngineError("QEMU crashed during the build")
    try:
        return read_log(log, "replay.log")[0]
    except InputError:
        lines = errors.decode(errors="replace").splitlines()
        reason = next((line.strip()[:300] for line in reversed(lines) if any(map(str.isalpha, line))), None)
        raise EngineError(f"pip did not start in the container: {reason or f'status {ending.status}'}") from None


def _member_times(ending: Ending) -> dict[str, float]:
    try:
        noted: Any = json.loads(ending.files.get("mtimes.json", b"{}"))
        return {name: float(time) for name, time in noted.items()}
    except ValueError, TypeError, AttributeError, RecursionError:
        return {}  # the build has written its own file there


def _environment(engine: Engine, plan: Plan, provision: Provision, spec: BuildSpec) -> Environment:
    isolated = {each.name: each.version for each in spec.build_requirements}
    for name in may_leak(spec):
        if name in provision.tool_versions:
            del isolated[name]
    return Environment(
        engine=engine.name,
        python=plan.python,
        emulated=not provision.stand_ins,
        tools={**provision.tool_versions, **isolated},
        root=plan.root,
        compiler=provision.root.compiler_version() if provision.has_toolchain else None,
        added_packages=plan.apt,
        stand_ins=provision.stand_ins,
    )
