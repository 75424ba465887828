"""What else the original machine may have had, where its log leaves the choice open. Likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby, islice

from wheel_replay.options import DISTRIBUTION, Options, Pins
from wheel_replay.planning import roots
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.planner import make_plan
from wheel_replay.planning.tools import fitting_releases, guess_tools, may_leak
from wheel_replay.planning.versions import in_range
from wheel_replay.planning.wheels import installable_wheels
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec

# Releases of one era write the same wheel, but for their own version in WHEEL, so one build speaks for them all.
# An era begins where the first N parts of the version change, and at each release listed.
ERAS = {
    "setuptools": (
        1,
        "38.6 39.1 40.7 40.8 50.1 56.1 58.0.2 59.2 61.1 62.1 62.2 62.3 65.6 68.1 68.2 69.1 69.3 70.1 72.2 "
        "75.3.1 75.4 75.6 75.7 75.8 75.8.1 76.1",
    ),
    "wheel": (2, "0.32.1 0.33.2 0.33.5 0.38.1 0.41.1 0.41.3"),
}
OTHER_TOOLS_ERA = (2, "")
EVERY_RELEASE = (9, "")  # for a tool that writes its version into compiled code
MAX_OTHERS = 12
MAX_OTHER_PYTHONS = 3
WITHOUT_OWN_BDIST_WHEEL = "<70.1"
WITH_INSTALLED_WHEELS_METADATA = ">=71,<75.6"  # has its own bdist_wheel, which still calls wheel to write METADATA


class Openings:
    def __init__(self, spec: BuildSpec, options: Options, sources: Sources) -> None:
        self._spec, self._options, self._sources = spec, options, sources

    def is_open(self, plan: Plan, tool: str) -> bool:
        is_logged = any(tool == each.name for each in plan.requirements) and tool not in may_leak(self._spec)
        return tool not in self._options.pins.tools and not is_logged

    def versions(self, plan: Plan, tool: str, *, trust_traits: bool = True) -> list[str]:
        """Every release of `tool` that the original may have had."""
        if not self.is_open(plan, tool) or tool in self._spec.distribution_tools:
            return []
        if tool in ERAS or tool == "pip":
            traits = self._spec.tools.get(tool, "") if trust_traits else ""
            if tool in may_leak(self._spec) and traits.startswith("=="):
                traits = ""  # that is the version which pip installed, not the one which ran
            files = fitting_releases(self._sources, tool, plan.python, traits, plan.index_date)
        else:
            files = installable_wheels(self._sources, plan, tool, plan.index_date)
        return [file.artifact.version for file in files]

    def eras(self, plan: Plan, tool: str) -> list[Plan]:
        """The plan with one version of `tool` for each era but its own, nearest first."""
        parts, starts = ERAS.get(tool, EVERY_RELEASE if tool == "cython" else OTHER_TOOLS_ERA)

        def era(version: str) -> tuple[list[str], int]:
            return version.split(".")[:parts], sum(in_range(version, f">={start}") for start in starts.split())

        groups = [list(versions) for _, versions in groupby(self.versions(plan, tool), era)]
        own = next((n for n, group in enumerate(groups) if plan.tools.get(tool) in group), len(groups))
        nearest = [groups[n][-1] for n in sorted(range(len(groups)), key=lambda n: abs(n - own)) if n != own]
        return [self.with_version(plan, tool, version) for version in nearest[: None if tool in ERAS else MAX_OTHERS]]

    def with_version(self, plan: Plan, tool: str, version: str) -> Plan:
        """Another setuptools comes with the wheel of its own days."""
        plan = plan.with_tools({tool: version})
        spec = self._spec
        if tool != "setuptools" or plan.isolated or "wheel" in self._options.pins.tools:
            return plan
        known = {name: version for name, version in plan.tools.items() if name != "wheel"}
        own_python = roots.recipe_named(plan.root).python == plan.python
        day = plan.index_date or datetime.now()
        return plan.with_tools(guess_tools(spec, self._sources, plan.python, day, own_python=own_python, known=known))

    def generators(self, plan: Plan, generator: str | None) -> Iterator[tuple[Plan, str]]:
        """The tools that may have named themselves in the original's WHEEL, each with a plan in which it would."""
        if generator is None or not re.fullmatch(r"[a-z][a-z-]*[a-z]", generator):
            return
        yield plan, generator
        if generator == "setuptools":
            older = [each for each in self.versions(plan, generator) if in_range(each, WITHOUT_OWN_BDIST_WHEEL)]
            yield from ((plan.with_tools({generator: version}), "wheel") for version in older[-1:])

    def other_pythons(self, plan: Plan) -> Iterator[Plan]:
        """Where the log does not give its Python."""
        spec, pins = self._spec, self._options.pins
        if spec.python or pins.python or pins.root:
            return
        pythons = roots.possible_pythons(spec, self._sources, plan.index_date or datetime.now())
        for python in islice((python for python in pythons if python != plan.python), MAX_OTHER_PYTHONS):
            options = replace(self._options, pins=replace(pins, python=python))
            yield make_plan(spec, options, self._sources, Pins())

    def other_machines(self, plan: Plan) -> Iterator[Plan]:
        """For a replay whose log disagrees: another Python, and the ends of each tool's range."""
        yield from self.other_pythons(plan)
        for tool in reversed(list(dict.fromkeys((*plan.system_tools, *may_leak(self._spec))))):
            versions = self.versions(plan, tool)
            before_change = [
                each for each in versions if tool == "setuptools" and in_range(each, WITHOUT_OWN_BDIST_WHEEL)
            ]
            ends = dict.fromkeys(before_change[-1:] + versions[-1:] + versions[:1])
            yield from (self.with_version(plan, tool, version) for version in ends if version != plan.tools.get(tool))

    def other_roots(self, plan: Plan) -> Iterator[Plan]:
        """The distribution's own tools, and for compiled code its packages as on the log's date."""
        recipe = roots.recipe_named(plan.root)
        tools = [tool for tool in plan.system_tools if tool in ERAS and self.is_open(plan, tool)]
        if recipe.python == plan.python and tools:
            fitting = [tool for tool in tools if roots.ships_fitting(plan.python, tool, self._spec)]
            yield plan.with_tools(dict.fromkeys(fitting, DISTRIBUTION))
        day, wheel = self._spec.date, self._spec.wheel_filename
        compiled = wheel and not wheel.endswith("-any.whl")
        if compiled and day and plan.debian_date is None and roots.has_dated_state(self._sources, recipe, day.date()):
            yield plan._replace(debian_date=day.date())
