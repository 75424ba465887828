"""Which builds one verify runs, in which order, and which of them stands as its result."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import NamedTuple

from wheel_replay.errors import EngineError, LimitError, UnavailableError
from wheel_replay.options import Options
from wheel_replay.planning.plan import Plan
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.methods import PLAIN, Method, has_other_compiler
from wheel_replay.replay.trials import OutOfBudgetError, Trial, Trials
from wheel_replay.result import Deviation
from wheel_replay.spec import MACHINE_FAULTS, BuildSpec
lazy from wheel_replay.compare.variation import Variation
lazy from wheel_replay.planning.alternatives import Openings
lazy from wheel_replay.planning.system_packages import mended
lazy from wheel_replay.replay import diagnosis
lazy from wheel_replay.replay.compilers import compiler_deviations
lazy from wheel_replay.replay.search import Search

MAX_MENDINGS = 12  # system packages added one by one
MAX_OTHER_MACHINES = 8
# A quick method may search for as long as it would take to learn whether it gives the emulated bytes at all.
FIRST_LOOK = 30  # times its own build
_NO_CLOCK = Deviation("clock", "The log has no clock of pip's, so the times in the original wheel are unknown.", "hash")


class Finding(NamedTuple):
    trial: Trial
    variation: Variation | None = None
    deviations: tuple[Deviation, ...] = ()


class Pursuit:
    def __init__(self, spec: BuildSpec, options: Options, builder: Builder) -> None:
        self._spec, self._options, self._builder = spec, options, builder
        self._sources = builder.sources
        self.trials = Trials(spec, builder, options.original_wheel)
        self._budget_left = self._sources.settings.budget
        self._cut_short: str | None = None
        self._search: Search | None = None

    def run(self, plan: Plan, methods: list[Method], *, what_if: bool) -> Finding:
        """`methods` go from the quickest to PLAIN. A quick one's build stands only if it has the logged hash."""
        scouts: dict[Method, Trial] = {}
        for method in methods[:-1]:
            # The plain run has the last word on a limit or a crash too, and needs no stand-in to be had.
            with suppress(EngineError, LimitError, UnavailableError):
                trial = self._mended(plan, method)
                if trial.built and not (trial.restored or trial.stamps_unknown or what_if):
                    self._explore(trial, 0 if scouts else min(FIRST_LOOK * trial.seconds, self._budget_left / 4))
                    scouts[method] = trial
                if hit := self.trials.hit:
                    return Finding(hit)
                plan = self.trials.closest(method).plan
        if what_if:
            trial = self._mended(plan, PLAIN)
            trial.restore("full")
            return Finding(trial)
        trial = self.settle(plan)
        if trial.restored or not (trial.built or (trial.attempt.wheel and self._options.original_wheel)):
            return Finding(trial)
        if trial.stamps_unknown and not self._options.original_wheel:
            return Finding(trial, deviations=(_NO_CLOCK,))
        if has_other_compiler(self._spec, plan, self._options.pins.root):
            with self._budget():
                self._searcher().examine(trial)
            return Finding(self.trials.hit or trial)
        return self._search_through(trial, scouts)

    def settle(self, plan: Plan) -> Trial:
        """The plain build whose log agrees best with the original's."""
        return self._on_fitting_machine(self._mended(plan, PLAIN))

    def unfaithful(self, hit: Trial) -> tuple[str, ...]:
        """The methods that missed with the plan that hit."""
        missed = (trial for trial in self.trials.all() if trial.plan == hit.plan and not trial.restored)
        return tuple(trial.method.name for trial in missed if trial.method not in (hit.method, PLAIN))

    def _mended(self, plan: Plan, method: Method) -> Trial:
        """Builds, and again with each system package that the original evidently had."""
        trial = self.trials.run(plan, method)
        for _ in range(MAX_MENDINGS):
            if trial.restore("quick") or (trial.logs.ending is None and not _lacks_parts(trial)):
                break
            if not (better := mended(trial.plan, self._spec, trial.attempt.spec, self._sources)):
                break
            added = [name for name in (*better.apt, *better.tools) if name not in (*trial.plan.apt, *trial.plan.tools)]
            trial = self.trials.run(better, method, f"with {', '.join(added) or 'Rust'}")
        return trial

    def _on_fitting_machine(self, trial: Trial) -> Trial:
        """Where the new log shows that a guess was wrong, tries others that also fit the old one."""
        failure = self._spec.failure
        left_to_search = trial.built and not has_other_compiler(self._spec, trial.plan, self._options.pins.root)
        if trial.restored or not any(trial.log_gaps) or left_to_search or (failure and failure.kind in MACHINE_FAULTS):
            return trial
        if trial.attempt.blocked and trial.attempt.wheel is None:
            return trial  # no other machine would get its download either
        with self._budget():
            for plan in islice(self._openings().other_machines(trial.plan), MAX_OTHER_MACHINES):
                with suppress(EngineError, UnavailableError):
                    other = self._mended(plan, PLAIN)
                    if other.restored or not any(other.log_gaps):
                        return other
        return trial

    def _search_through(self, plain: Trial, scouts: dict[Method, Trial]) -> Finding:
        twins = (trial for trial in self.trials.all() if trial.method in scouts and trial.plan == plain.plan)
        faithful = [twin.method for twin in twins if twin.contents == plain.contents]
        if not faithful and self._varies_by_itself():
            faithful = list(scouts)  # they cannot be told from the emulated build, nor need they be
        start = scouts[faithful[0]] if faithful else plain
        if not self._searcher().examine(plain):
            self._explore(start)
        if hit := self.trials.hit:
            return Finding(hit)
        final = self.trials.run(self.trials.closest(start.method).plan, PLAIN)
        if final.restore("full"):
            return Finding(final)
        unfinished = (Deviation("budget", f"The search stopped {self._cut_short}.", "hash"),) if self._cut_short else ()
        compilers = compiler_deviations(self._spec, final.attempt, self._builder.inputs, self._options.original_wheel)
        return Finding(final, self._diagnosis(final), (*compilers, *unfinished))

    def _varies_by_itself(self) -> bool:
        search = self._searcher()
        return search.seed_variants == len(search.seeded) > 2

    def _diagnosis(self, final: Trial) -> Variation | None:
        search = self._searcher()
        clocked = [trial.attempt for trial in search.clocked]
        if search.seed_variants > 1:
            seen = search.seeded_variation()
            if seen and seen.beyond_search:
                plan = diagnosis.with_stopped_clock(final.plan)
                return diagnosis.sample(self._builder, plan, diagnosis.conditions_beyond_search(plan))
            return seen
        return diagnosis.variation_of(clocked[0], {"clock": clocked[1:]}) if clocked else None

    def _explore(self, trial: Trial, seconds: float | None = None) -> None:
        search = self._searcher()
        with self._budget():  # the build that a prediction calls for comes first, however short the look
            if search.examine(trial, ("quick", "full") if seconds is None else ("quick",)):
                return
        with self._budget(seconds):
            search.explore(trial)

    @contextmanager
    def _budget(self, seconds: float | None = None) -> Iterator[None]:
        started = time.monotonic()
        self.trials.deadline = started + (self._budget_left if seconds is None else seconds)
        self._cut_short = None
        try:
            yield
        except OutOfBudgetError:
            self._cut_short = f"at its budget of {self._sources.settings.budget:g} s; --budget gives it more"
        except (EngineError, LimitError, UnavailableError) as error:
            self._cut_short = f"early: {error.message.rstrip('.')}"
        finally:
            self.trials.deadline = None
            self._budget_left -= time.monotonic() - started

    def _openings(self) -> Openings:
        return Openings(self._spec, self._options, self._sources)

    def _searcher(self) -> Search:
        self._search = self._search or Search(self.trials, self._openings())
        return self._search


def _lacks_parts(trial: Trial) -> bool:
    """As when an optional extension, or an optional library, was left out."""
    return trial.logs.files.gap != "none" or trial.logs.step_gap != "none"
