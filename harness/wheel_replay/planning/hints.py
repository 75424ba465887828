"""What earlier searches found, to be tried first. A hint only orders guesses: it is never a result."""

from typing import NamedTuple

from wheel_replay.options import Pins
from wheel_replay.planning.plan import Plan
from wheel_replay.sources.cache import Cache, key_of
from wheel_replay.spec import BuildSpec


class Hint(NamedTuple):
    pins: Pins
    unfaithful: tuple[str, ...] = ()  # quick methods that missed the hash with the very plan that reached it


def _builder_key(spec: BuildSpec) -> str:
    """Logs with the same traits most likely come from machines with the same tools."""
    traits = sorted(spec.tools.items()), sorted(spec.distribution_tools), spec.isolated
    return key_of("builder hint", spec.python, traits, spec.date and spec.date.year)


def _build_key(spec: BuildSpec) -> str:
    return key_of("build hint", _builder_key(spec), spec.package, spec.version, spec.wheel)


def recall(cache: Cache, spec: BuildSpec) -> Hint:
    if noted := cache.recall(_build_key(spec)):
        pins = noted["pins"]
        return Hint(Pins(**{**pins, "apt": tuple(pins["apt"])}), tuple(noted["unfaithful"]))
    return Hint(Pins(tools=cache.recall(_builder_key(spec)) or {}))


def keep(cache: Cache, spec: BuildSpec, plan: Plan, unfaithful: tuple[str, ...]) -> None:
    cache.note(_build_key(spec), {"pins": vars(plan.pins), "unfaithful": unfaithful})
    cache.note(_builder_key(spec), {n: v for n, v in plan.system_tools.items() if n in ("pip", "setuptools", "wheel")})
