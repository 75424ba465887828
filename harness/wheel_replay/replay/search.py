"""Searches what the log leaves open for the build that has the logged hash, most likely first."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count

from wheel_replay.compare import stamps
from wheel_replay.errors import LimitError, UnavailableError
from wheel_replay.planning.alternatives import WITH_INSTALLED_WHEELS_METADATA, Openings
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.versions import in_range, python_key
from wheel_replay.replay.trials import Contents, Trial, Trials
lazy from wheel_replay.compare.variation import HASH_SEED, NOTHING, Variation
lazy from wheel_replay.replay.diagnosis import variation_of

SEED_PROBES = 8  # a build with two variants shows only one of them once in 256 searches
SEEDS_PER_VARIANT = 5  # this many in a row that bring nothing new, for each variant seen, end the search


class Search:
    def __init__(self, trials: Trials, openings: Openings) -> None:
        self._trials, self._openings = trials, openings
        self._examined: set[tuple[Contents, stamps.Effort]] = set()
        self.seeded: list[Trial] = []  # one plan under several hash seeds
        self.clocked: list[Trial] = []  # one plan with the real clock, and with a stopped one

    @property
    def seed_variants(self) -> int:
        """How many different wheels `seeded` holds."""
        return len({trial.contents for trial in self.seeded})

    def examine(self, trial: Trial, efforts: tuple[stamps.Effort, ...] = ("quick", "full")) -> bool:
        """Whether this build, or one with another version of its generator, ends the search."""
        for effort in efforts:
            if trial.restore("quick"):
                return True
            if trial.attempt.wheel and (trial.contents, effort) not in self._examined:
                self._examined.add((trial.contents, effort))
                if trial.restore(effort) or self._with_predicted_generator(trial, effort):
                    return True
        return self._trials.has_original_contents(trial)

    def explore(self, first: Trial) -> bool:
        """Raises OutOfBudgetError where it would have gone on. A second call repeats no build."""
        missed = []
        for trial in self._candidates(first):
            if self.examine(trial, ("quick",)):
                return True
            missed.append(trial)
        # Unlikely stamps take longer to rule out than a quick build takes to run, so they come after every build.
        for trial in sorted(missed, key=_promise):
            self._trials.check_budget()
            if self.examine(trial):
                return True
        return False

    def _with_predicted_generator(self, trial: Trial, effort: stamps.Effort) -> bool:
        for plan, tool in self._openings.generators(trial.plan, _generator(trial)):
            # To rule a version out costs next to nothing here, so a misread trait need not lose the hash.
            version = self._predicted(
                trial, tool, self._openings.versions(plan, tool, trust_traits=tool != "wheel"), effort
            )
            if version and (plan := plan.with_tools({tool: version})) != trial.plan:
                predicted = self._trials.run(plan, trial.method, f"{tool} {version} fits the hash")
                if predicted.restore("full") or self._trials.has_original_contents(predicted):
                    return True
        return False

    def _predicted(self, trial: Trial, tool: str, versions: list[str], effort: stamps.Effort) -> str | None:
        if theirs := self._trials.original_bytes and stamps.generator(self._trials.original_bytes):
            return theirs[1] if _project(theirs[0]) == tool and theirs[1] in versions else None
        if trial.built is None:
            return None
        other = None if tool == _generator(trial) else tool
        return stamps.predict_generator(trial.original, trial.built, versions[::-1], effort=effort, tool=other)

    def _candidates(self, first: Trial) -> Iterator[Trial]:
        yield first
        # A member that holds the time would make every other change look as if it told.
        first = self._with_stopped_clock(first)
        yield from self._seconds(first)
        variants = {first.contents: first}
        # In Python 3.5 and older, the order of every dict follows the hash seed.
        restless = python_key(first.plan.python) < (3, 6) or self._seeded(first, 1).contents != first.contents
        if not restless:
            yield from self._tools(first, variants)
            first = min(variants.values(), key=_promise)
            yield from self._seconds(first)
        yield from self._seeds(first)
        if restless:
            yield from self._tools(first, variants)
        if self.seed_variants > 1 and not self._is_beyond_search():
            for variant in sorted(variants.values(), key=_promise):
                yield from self._seeds(variant)

    def _tools(self, base: Trial, variants: dict[Contents, Trial]) -> Iterator[Trial]:
        """Fills `variants` with one build for each wheel that other tools give."""

        def attempt(start: Trial, plan: Plan) -> Trial:
            changed = [f"{name} {version}" for name, version in _versions(plan) - _versions(start.plan)]
            trial = self._trials.run(plan, base.method, f"trying {', '.join(sorted(changed)) or 'older packages'}")
            if trial.built:
                variants.setdefault(trial.contents, trial)
            return trial

        yield from (attempt(base, plan) for plan in self._openings.other_roots(base.plan))
        yield from (attempt(base, plan) for plan in self._openings.other_pythons(base.plan))
        generator = _generator(base)
        named = ["setuptools" if generator == "wheel" else generator, *base.plan.tools]
        for tool in dict.fromkeys(name for name in named if name not in (None, "pip", "wheel")):
            yield from (attempt(base, plan) for plan in self._openings.eras(base.plan, str(tool)))
        # All of wheel's eras are tried once; then those that told.
        telling: dict[Contents, str] = {}
        for start in sorted((trial for trial in variants.values() if _wheel_wrote_metadata(trial)), key=_promise):
            plans = [start.plan.with_tools({"wheel": version}) for version in telling.values()]
            for plan in plans or self._openings.eras(start.plan, "wheel"):
                yield (trial := attempt(start, plan))
                if trial.built and not plans:
                    telling.setdefault(trial.contents, plan.tools["wheel"])

    def _seeded(self, base: Trial, step: int) -> Trial:
        seed = base.plan.hash_seed + step
        return self._trials.run(base.plan._replace(hash_seed=seed), base.method, f"trying hash seed {seed}")

    def _seeds(self, base: Trial) -> Iterator[Trial]:
        seen, idle = {base.contents}, 0
        self.seeded = [base]
        for step in count(1):
            trial = self._seeded(base, step)
            idle = idle + 1 if trial.contents in seen else 0
            seen.add(trial.contents)
            self.seeded.append(trial)
            yield trial
            if idle >= max(SEED_PROBES, SEEDS_PER_VARIANT * len(seen)):
                return
            if len(self.seeded) % SEED_PROBES == 0 and len(seen) == len(self.seeded) and self._is_beyond_search():
                return

    def seeded_variation(self) -> Variation | None:
        base, *others = self.seeded
        varied = {HASH_SEED: [trial.attempt for trial in others]}
        if self.seed_variants == len(self.seeded):  # perhaps not for the seed at all
            varied[NOTHING] = [self._trials.run(base.plan, base.method, "trying the same again", repeat=1).attempt]
        return variation_of(base.attempt, varied)

    def _is_beyond_search(self) -> bool:
        variation = self.seeded_variation()
        return bool(variation and variation.beyond_search)

    def _with_stopped_clock(self, base: Trial) -> Trial:
        """`base` itself, unless the build writes its time into a member."""
        seconds = _logged_seconds(base)
        if not seconds or base.plan.clock:
            return base
        with suppress(UnavailableError, LimitError):  # a suite may lack libfaketime; a build may wait for the clock
            stopped = self._stopped(base, seconds[0])
            if stopped.built and stopped.contents != base.contents:
                self.clocked = [base, stopped]
                return stopped
        return base

    def _seconds(self, base: Trial) -> Iterator[Trial]:
        """Each second at which the original may have read its clock, if a second makes a difference."""
        if not self.clocked:
            return
        yield base
        last, *earlier = _logged_seconds(base)
        if self._stopped(base, last - 1).contents != base.contents == self._stopped(base, last, repeat=1).contents:
            yield from (self._stopped(base, second) for second in earlier)

    def _stopped(self, base: Trial, second: int, repeat: int = 0) -> Trial:
        clock = datetime.fromtimestamp(second, UTC).replace(tzinfo=None).isoformat()
        plan = base.plan._replace(clock=clock)
        return self._trials.run(plan, base.method, f"trying the clock at {clock}", repeat=repeat)


def _versions(plan: Plan) -> set[tuple[str, str]]:
    return {("Python", plan.python), *plan.tools.items()}


def _logged_seconds(trial: Trial) -> range:
    """Those of the original's build steps, the last first."""
    times = [int(event.time) for event in trial.original.events if event.time and event.phase != "collect"]
    return range(max(times), min(times) - 1, -1) if times else range(0)


def _promise(trial: Trial) -> tuple[object, ...]:
    return trial.log_gaps, trial.size_gap


def _generator_release(trial: Trial) -> tuple[str, str] | None:
    return stamps.generator(trial.attempt.wheel.data) if trial.attempt.wheel else None


def _generator(trial: Trial) -> str | None:
    release = _generator_release(trial)
    return _project(release[0]) if release else None


def _wheel_wrote_metadata(trial: Trial) -> bool:
    name, version = _generator_release(trial) or ("", "")
    borrows = name == "setuptools" and "wheel" in trial.plan.tools and in_range(version, WITH_INSTALLED_WHEELS_METADATA)
    return name == "wheel" or borrows


def _project(generator: str) -> str:
    return {"flit": "flit-core", "poetry": "poetry-core", "pdm": "pdm-backend"}.get(generator, generator)
