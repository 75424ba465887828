"""Turns a Plan and a Method into the layers of a container."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from wheel_replay.artifacts import Artifact, Layer
from wheel_replay.engines.base import Engine
from wheel_replay.options import DISTRIBUTION
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.versions import upstream_version
from wheel_replay.planning.wheels import wheel_of, with_dependencies
from wheel_replay.replay import interpreters
from wheel_replay.replay.bytecode import bytecode_layer
from wheel_replay.replay.cross_compiler import compiler_environment, cross_compiler_layer
from wheel_replay.replay.furnishings import AGENT_PACKAGE, agent_layer
from wheel_replay.replay.interpreters import DEBIAN_SITE, Interpreter
from wheel_replay.replay.jobs import agent_container
from wheel_replay.replay.methods import Method
from wheel_replay.replay.root import Root
from wheel_replay.replay.stopped_clock import clock_layer
from wheel_replay.result import Deviation
from wheel_replay.sources.inputs import Inputs
from wheel_replay.sources.wheels import wheel_layer
lazy from wheel_replay.replay.rust import Rust


def ready_wheel_folder(wheel: Artifact) -> str:
    """Where a build requirement lies unpacked, with site-packages and bin below."""
    return f"opt/wheel-replay/wheels/{wheel.name}"


class Provision:
    def __init__(self, inputs: Inputs, engine: Engine, plan: Plan, method: Method, sdist: Artifact | None) -> None:
        self._inputs, self._engine, self._plan, self._method = inputs, engine, plan, method
        self._sdist = sdist
        self.root = Root(inputs, plan)
        self._foreign = self.root.recipe.python != plan.python
        self._host_programs = interpreters.has_host_programs(self.root, engine.architecture)

    @property
    def stand_ins(self) -> tuple[str, ...]:
        python = self._foreign or (self._method.host_python and self._host_programs)
        # Raspbian's compiler has other defaults than Debian's cross compiler.
        compiler = self._method.host_compiler and self._host_programs and self.root.recipe.distribution == "debian"
        return ("python",) * python + ("compiler",) * compiler

    @property
    def has_toolchain(self) -> bool:
        return self._method.toolchain or bool(self._plan.apt or self._plan.rust)

    @cached_property
    def tool_versions(self) -> Mapping[str, str]:
        debs = {deb.name: upstream_version(deb.version) for deb in self._distribution_tools}
        tools = {name: debs.get(f"python3-{name}", version) for name, version in self._plan.system_tools.items()}
        return {**tools, "rustc": self._rust.version} if self._rust else tools

    def deviations(self) -> Iterator[Deviation]:
        if self._rust:
            yield from self._rust.deviations()

    @cached_property
    def _rust(self) -> Rust | None:
        if not (self._plan.rust and self._sdist):
            return None
        return Rust(self.root, self._plan, self._sdist)

    def layers(self, ready: tuple[Artifact, ...] = (), installed: tuple[Artifact, ...] = ()) -> tuple[Layer, ...]:
        """Beside the plan's tools: wheels to have `ready` in folders of their own, and `installed` system-wide."""
        layers = [*self.root.base(), *self._system_packages(), *self._runtime(self._interpreter)]
        if self._distribution_tools:
            tools = self.root.layer("the distribution's pip", self._distribution_tools)
            layers += self._with_bytecode(tools, DEBIAN_SITE)
        for wheel in (*self._system_wheels(), *installed):
            layers += self._installed(wheel, self._interpreter.site, "usr/local/bin")
        for wheel in ready:
            folder = ready_wheel_folder(wheel)
            layers += self._installed(wheel, f"{folder}/site-packages", f"{folder}/bin")
        return tuple(layers)

    def _system_packages(self) -> Iterator[Layer]:
        plan, root, architecture = self._plan, self.root, self._engine.architecture
        if self.has_toolchain:
            yield root.toolchain()
        if plan.apt:
            yield root.layer(", ".join(plan.apt), root.added_debs(plan.apt))
        if self._rust:
            yield from self._rust.layers()
        if plan.clock:
            yield from (clock_layer(root, arch) for arch in ("armhf", *([architecture] if self.stand_ins else ())))
        if "compiler" in self.stand_ins:
            yield cross_compiler_layer(root, architecture)

    @property
    def environment(self) -> Mapping[str, str]:
        return compiler_environment(self.root) if "compiler" in self.stand_ins else {}

    @cached_property
    def _interpreter(self) -> Interpreter:
        return self._quickest_interpreter if "python" in self.stand_ins else interpreters.own_python(self.root)

    @cached_property
    def _quickest_interpreter(self) -> Interpreter:
        """Bytecode is the same on every architecture, so this one compiles it even for an emulated build."""
        if self._foreign:
            return interpreters.foreign_python(self.root, self._plan.python, self._engine.architecture)
        if self._host_programs:
            return interpreters.host_python(self.root, self._engine.architecture)
        return interpreters.own_python(self.root)

    def _runtime(self, interpreter: Interpreter) -> tuple[Layer, ...]:
        """The interpreter and the agent, with their bytecode."""
        agent = agent_layer(interpreter.pth_site)
        compiled = self._bytecode(agent, f"{interpreter.pth_site}/{AGENT_PACKAGE}", (self._stdlib_bytecode,))
        return *interpreter.layers, self._stdlib_bytecode, agent, compiled

    @cached_property
    def _stdlib_bytecode(self) -> Layer:
        source = self._interpreter.layers[-1] if self._foreign else self.root.base()[0]
        return self._bytecode(source, self._interpreter.stdlib, ())

    def _with_bytecode(self, source: Layer, folder: str) -> tuple[Layer, Layer]:
        return source, self._bytecode(source, folder, (self._stdlib_bytecode, source))

    def _bytecode(self, source: Layer, folder: str, more: tuple[Layer, ...]) -> Layer:
        def layers() -> tuple[Layer, ...]:
            quickest = self._quickest_interpreter
            return *self.root.base(), *quickest.layers, agent_layer(quickest.pth_site), *more

        return bytecode_layer(self._engine, self._plan.python, source, folder, lambda: agent_container(layers()))

    def _installed(self, wheel: Artifact, site: str, scripts: str) -> tuple[Layer, Layer]:
        return self._with_bytecode(wheel_layer(self._inputs.sources, wheel, site, scripts, self._inputs.vendor), site)

    @cached_property
    def _distribution_tools(self) -> tuple[Artifact, ...]:
        names = sorted(
            f"python3-{name}" for name, version in self._plan.system_tools.items() if version == DISTRIBUTION
        )
        return self.root.debs(" ".join(names), names, present=self.root.base_debs) if names else ()

    def _system_wheels(self) -> list[Artifact]:
        plan, inputs = self._plan, self._inputs

        def resolve(name: str, version: str) -> tuple[Artifact, ...]:
            return inputs.choose(
                f"tool {name} {version} python {plan.python}",
                lambda: with_dependencies(inputs, plan, wheel_of(inputs.sources, plan, name, version)),
            )

        wheels = (resolve(name, version) for name, version in plan.system_tools.items() if version != DISTRIBUTION)
        return list({wheel.name: wheel for group in wheels for wheel in group}.values())
