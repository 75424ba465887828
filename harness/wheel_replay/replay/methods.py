"""The ways to run one Plan, from the quickest to the plain one. Only the logged hash lets a quick one count."""

from typing import NamedTuple

from wheel_replay.planning.plan import Plan
from wheel_replay.settings import Settings
from wheel_replay.spec import BuildSpec


class Method(NamedTuple):
    name: str
    host_python: bool = False
    host_compiler: bool = False
    shortcuts: bool = False  # ready build requirements, a preloaded backend, compiling side by side
    toolchain: bool = True


PLAIN = Method("plain")
EMULATED = Method("emulated", shortcuts=True)


def has_other_compiler(spec: BuildSpec, plan: Plan, known_root: str | None) -> bool:
    """Whether the logged wheel is compiled, by a compiler that is known not to be ours. No search gets past that."""
    # The original's distribution is only inferred, so the user, or a build that had the hash, may know better.
    kinds = ("platform", "suite") if known_root == plan.root else ("platform", "suite", "distribution")
    return spec.is_compiled and any(each.kind in kinds for each in plan.deviations)


def methods_for(spec: BuildSpec, plan: Plan, known_root: str | None, settings: Settings) -> list[Method]:
    if spec.wheel is None or spec.outcome != "success" or has_other_compiler(spec, plan, known_root):
        return [PLAIN]
    if settings.emulate:
        return [EMULATED, PLAIN]
    compiled = spec.is_compiled
    return [
        Method("stand-ins", host_python=True, host_compiler=compiled, shortcuts=True, toolchain=compiled),
        # For a build that imports ARM code, which the host's interpreter cannot.
        Method("stand-in compiler", host_compiler=True, shortcuts=True) if compiled else EMULATED,
        PLAIN,
    ]
