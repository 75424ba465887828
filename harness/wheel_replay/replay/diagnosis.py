"""Builds again under varied conditions, to show which members vary and why."""

import tempfile
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from wheel_replay.compare.variation import HASH_SEED, NOTHING, Variation, diagnose
from wheel_replay.planning.plan import Plan
from wheel_replay.replay.builder import Attempt, Builder
from wheel_replay.replay.methods import EMULATED

SEEDS = 8
_LATER = timedelta(days=400, hours=5, minutes=7, seconds=11)  # every field of a date changes


def variation_of(base: Attempt, varied: Mapping[str, Sequence[Attempt]]) -> Variation | None:
    """Builds that gave no wheel are left out."""
    if base.wheel is None:
        return None
    with tempfile.TemporaryDirectory(prefix="wheel-replay-") as folder:

        def saved(attempts: Sequence[Attempt], name: str) -> list[Path]:
            wheels = {Path(folder, f"{name}-{n}.whl"): each.wheel for n, each in enumerate(attempts) if each.wheel}
            for path, wheel in wheels.items():
                path.write_bytes(wheel.data)
            return list(wheels)

        return diagnose(saved([base], "base")[0], {name: saved(attempts, name) for name, attempts in varied.items()})


def with_stopped_clock(plan: Plan) -> Plan:
    """So that a member which holds the time cannot pass for one that varies by itself."""
    return plan._replace(clock=plan.clock or (plan.index_date or datetime.now()).isoformat(timespec="seconds"))


def conditions_beyond_search(plan: Plan) -> dict[str, list[Plan]]:
    """The same path, clock, tools and root."""
    return {NOTHING: [plan], HASH_SEED: [plan._replace(hash_seed=plan.hash_seed + n) for n in range(1, SEEDS)]}


def every_condition(plan: Plan) -> dict[str, list[Plan]]:
    later = datetime.fromisoformat(plan.clock or "") + _LATER
    return {
        NOTHING: [plan],
        HASH_SEED: [plan._replace(hash_seed=plan.hash_seed + n) for n in (1, 2, 3)],
        "clock": [plan._replace(clock=later.isoformat())],
        "path": [plan._replace(folders=())],
        "time zone": [plan._replace(time_zone="Pacific/Chatham")],
        "umask": [plan._replace(umask=0o002)],
    }


def sample(builder: Builder, plan: Plan, conditions: Mapping[str, Sequence[Plan]]) -> Variation | None:
    """What is shown here can decide a verdict, so no stand-in for speed takes part."""
    base = builder.build(plan, EMULATED, "to see what varies")
    varied = {
        name: [builder.build(each, EMULATED, f"varying {name}", trying=True) for each in plans]
        for name, plans in conditions.items()
    }
    return variation_of(base, varied)
