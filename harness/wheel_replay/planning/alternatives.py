"""What else the original machine may have had, where its log leaves the choice open. Likeliest first."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import groupby

from wheel_replay.options import Options, Pins
from wheel_replay.planning import roots
from wheel_replay.planning.plan import DISTRIBUTION, Plan
from wheel_replay.planning.planner import make_plan
from wheel_replay.planning.tools import fitting_releases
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
        "75.3.1 75.4 75.7 75.8 75.8.1 76.1",
    ),
    "wheel": (2, "0.32.1 0.33.2 0.33.5 0.38.1 0.41.1 0.41.3"),
}
OTHER_TOOLS_ERA = (2, "")
EVERY_RELEASE = (9, "")  # for a tool that writes its version into compiled code
MAX_OTHER_CANDIDATES = 12


class Openings:
    def __init__(self, spec: BuildSpec, options: Options, sources: Sources) -> None:
        self._spec, self._options, self._sources = spec, options, sources

    def is_open(self, plan: Plan, tool: str) -> bool:
        return tool not in self._options.pins.tools and all(tool != each.name for each in plan.requirements)

    def versions(self, plan: Plan, tool: str) -> list[str]:
        """Every release of `tool` that the original may have had."""
        if not self.is_open(plan, tool) or tool in self._spec.distribution_tools:
            return []
        if tool in ERAS or tool == "pip":
            files = fitting_releases(self._sources, tool, plan.python, self._spec.tools.get(tool, ""), plan.index_date)
        else:
            files = installable_wheels(self._sources, plan, tool, plan.index_date)
        return [file.artifact.version for file in files]

    def eras(self, plan: Plan, tool: str) -> list[str]:
        """One version for each era but the plan's own, nearest first."""
        parts, starts = ERAS.get(tool, EVERY_RELEASE if tool == "cython" else OTHER_TOOLS_ERA)

        def era(version: str) -> tuple[list[str], int]:
            return version.split(".")[:parts], sum(in_range(version, f">={start}") for start in starts.split())

        groups = [list(versions) for _, versions in groupby(self.versions(plan, tool), era)]
        own = next((n for n, group in enumerate(groups) if plan.tools.get(tool) in group), len(groups))
        nearest = [groups[n][-1] for n in sorted(range(len(groups)), key=lambda n: abs(n - own)) if n != own]
        return nearest if tool in ERAS else nearest[:MAX_OTHER_CANDIDATES]

    def other_machines(self, plan: Plan) -> Iterator[Plan]:
        """For a replay whose log disagrees: another Python if the log gives none, and the ends of each tool's range."""
        spec, pins = self._spec, self._options.pins
        if not (spec.python or pins.python or pins.root):
            for python in roots.possible_pythons(spec, self._sources, plan.index_date or datetime.now()):
                if python != plan.python:
                    options = replace(self._options, pins=replace(pins, python=python))
                    yield make_plan(spec, options, self._sources, Pins())
        for tool in reversed(list(plan.system_tools)):
            versions = self.versions(plan, tool)
            ends = dict.fromkeys(versions[-1:] + versions[:1] + versions[len(versions) // 2 :][:1])
            yield from (plan.with_tools({tool: version}) for version in ends if version != plan.tools[tool])

    def other_roots(self, plan: Plan) -> Iterator[Plan]:
        """The distribution's own tools, and for compiled code its packages as on the log's date."""
        recipe = roots.recipe_named(plan.root)
        usual = {tool: DISTRIBUTION for tool in plan.system_tools if tool in ERAS and self.is_open(plan, tool)}
        if recipe.python == plan.python and usual:
            yield plan.with_tools(usual)
        day, wheel = self._spec.date, self._spec.wheel
        compiled = wheel and not wheel.filename.endswith("-any.whl")
        dated = recipe.dated_source and self._sources.known(recipe.dated_source)
        if compiled and day and dated and plan.debian_date is None and recipe.released <= day.date():
            yield plan._replace(debian_date=day.date())
