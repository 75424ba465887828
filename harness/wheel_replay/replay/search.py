"""Searches what the log leaves open for the build that has the logged hash, most likely first."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count, product

from wheel_replay.compare import stamps
from wheel_replay.errors import UnavailableError
from wheel_replay.planning.alternatives import ERAS, Openings
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.versions import python_key
from wheel_replay.replay.trials import Contents, Trial, Trials

SEED_PROBES = 8  # a build with two variants shows only one of them once in 256 searches
SEEDS_PER_VARIANT = 5  # this many in a row that bring nothing new, for each variant seen, end the search
SMALL_SIZE_GAP = 16  # bytes by which another order, or another date, can deflate better or worse


class Search:
    def __init__(self, trials: Trials, openings: Openings) -> None:
        self._trials, self._openings = trials, openings
        self._examined: set[tuple[Contents, stamps.Effort]] = set()
        self.seeded: list[Trial] = []  # one plan under several hash seeds
        self.clocked: list[Trial] = []  # one plan with the real clock, and with a stopped one

    def examine(self, trial: Trial, efforts: tuple[stamps.Effort, ...] = ("quick", "full")) -> bool:
        """Whether this build, or one with another version of its generator, ends the search."""
        for effort in efforts:
            if trial.restore("quick"):
                return True
            if trial.built and (trial.contents, effort) not in self._examined:
                self._examined.add((trial.contents, effort))
                if trial.restore(effort) or self._with_predicted_generator(trial, effort):
                    return True
        return self._trials.has_original_contents(trial)

    def explore(self, first: Trial) -> bool:
        """Raises OutOfBudgetError where it would have gone on. A second call repeats no build."""
        return any(self.examine(trial) for trial in self._candidates(first))

    def _with_predicted_generator(self, trial: Trial, effort: stamps.Effort) -> bool:
        generator = trial.built and stamps.generator(trial.built.wheel)
        versions = generator and self._openings.versions(trial.plan, _project(generator[0]))
        if not (trial.built and generator and versions):
            return False
        theirs = self._trials.original_bytes and stamps.generator(self._trials.original_bytes)
        version = theirs[1] if theirs and theirs[0] == generator[0] else None
        version = version or stamps.predict_generator(trial.original, trial.built, versions[::-1], effort=effort)
        if version is None or version == generator[1]:
            return False
        plan = trial.plan.with_tools({_project(generator[0]): version})
        predicted = self._trials.run(plan, trial.method, f"{generator[0]} {version} fits the hash")
        return predicted.restore("full") or self._trials.has_original_contents(predicted)

    def _candidates(self, first: Trial) -> Iterator[Trial]:
        yield first
        # In Python 3.5 and older, the order of every dict follows the hash seed.
        near = first.size_gap <= SMALL_SIZE_GAP or python_key(first.plan.python) < (3, 6)
        variants = {first.contents: first}
        if not near:
            yield from self._tools(first, variants)
            first = self._trials.closest(first.method)
        if first.built is None:
            return
        base = first
        for base in self._clocks(first):
            yield base
        yield from self._seeds(base)
        if near or base is not first:
            yield from self._tools(base, variants)
        if len({trial.contents for trial in self.seeded}) > 1 and not self._is_beyond_search():
            for variant in sorted(variants.values(), key=lambda trial: trial.size_gap):
                yield from self._seeds(variant)

    def _tools(self, base: Trial, variants: dict[Contents, Trial]) -> Iterator[Trial]:
        """One tool at a time; then together, those versions that each gave another wheel."""
        generator = base.built and stamps.generator(base.built.wheel)
        tools = [*([_project(generator[0])] if generator else ()), *base.plan.tools]
        if generator and generator[0] == "setuptools":
            tools = [tool for tool in tools if tool != "wheel"]
        elif base.plan.isolated and generator and generator[0] == "wheel":
            tools.append("setuptools")
        telling: dict[str, dict[Contents, str]] = {tool: {} for tool in tools if tool != "pip"}
        for plan in self._openings.other_roots(base.plan):
            yield from self._try(plan, base, "the distribution's packages", variants)
        for tool in telling:
            for version in self._openings.eras(base.plan, tool):
                for trial in self._try(base.plan.with_tools({tool: version}), base, f"{tool} {version}", variants):
                    yield trial
                    if trial.built and trial.contents != base.contents and trial.log_gaps <= base.log_gaps:
                        telling[tool].setdefault(trial.contents, version)
        pairs = {tool: list(found.values()) for tool, found in telling.items() if tool in ERAS}
        for versions in product(*pairs.values()) if len(pairs) > 1 else ():
            chosen = dict(zip(pairs, versions, strict=True))
            purpose = ", ".join(f"{tool} {version}" for tool, version in chosen.items())
            yield from self._try(base.plan.with_tools(chosen), base, purpose, variants)

    def _try(self, plan: Plan, base: Trial, purpose: str, variants: dict[Contents, Trial]) -> Iterator[Trial]:
        trial = self._trials.run(plan, base.method, f"trying {purpose}")
        if trial.built and trial.log_gaps <= base.log_gaps:
            variants.setdefault(trial.contents, trial)
        yield trial

    def _seeds(self, base: Trial) -> Iterator[Trial]:
        seen, idle = {base.contents}, 0
        self.seeded = [base]
        for seed in count(base.plan.hash_seed + 1):
            trial = self._trials.run(base.plan._replace(hash_seed=seed), base.method, f"trying hash seed {seed}")
            idle = idle + 1 if trial.contents in seen else 0
            seen.add(trial.contents)
            self.seeded.append(trial)
            yield trial
            if idle >= max(SEED_PROBES, SEEDS_PER_VARIANT * len(seen)):
                return
            if len(self.seeded) % SEED_PROBES == 0 and len(seen) == len(self.seeded) and self._is_beyond_search():
                return

    def _is_beyond_search(self) -> bool:
        from wheel_replay.replay.diagnosis import HASH_SEED, variation_of

        variation = variation_of(self.seeded[0].attempt, {HASH_SEED: [trial.attempt for trial in self.seeded[1:]]})
        return bool(variation and variation.beyond_search)

    def _clocks(self, base: Trial) -> Iterator[Trial]:
        """Yields nothing unless the build writes its time into a member; else each second at which it may have."""
        times = [int(event.time) for event in base.original.events if event.time and event.phase != "collect"]
        if not times or base.plan.clock:
            return

        def stopped(second: int, repeat: int = 0) -> Trial:
            clock = datetime.fromtimestamp(second, UTC).replace(tzinfo=None).isoformat()
            plan = base.plan._replace(clock=clock)
            return self._trials.run(plan, base.method, f"trying the clock at {clock}", repeat=repeat)

        with suppress(UnavailableError):  # of libfaketime, in an old suite
            last = stopped(times[-1])
            if last.contents == base.contents or not last.built:
                return
            self.clocked = [base, last]
            yield last
            if stopped(times[-1] - 1).contents != last.contents == stopped(times[-1], repeat=1).contents:
                yield from map(stopped, range(times[-1] - 1, times[0] - 1, -1))


def _project(generator: str) -> str:
    return {"flit": "flit-core", "poetry": "poetry-core", "pdm": "pdm-backend"}.get(generator, generator)
