"""What piwheels' builders have installed with pip, such as Cython and numpy. A build without isolation sees it."""

import re

from wheel_replay.planning.plan import Plan
from wheel_replay.planning.roots import recipe_named
from wheel_replay.planning.wheels import newest_wheel
from wheel_replay.result import Deviation
from wheel_replay.sources import Sources
from wheel_replay.spec import BuildSpec

# A build may use one if it is there and do without if not, so that only its log tells: the project, and its trace.
TRACES = {
    "cython": r"^(?:\[ *\d+/\d+\] Cythonizing|cythoning) \S|^skipping '\S+' Cython extension",
    "numpy": r"-I/usr/local/lib/python3\.\d+/dist-packages/numpy/",
}
DEBIANS_TRACES = {"python3-numpy": "-I/usr/lib/python3/dist-packages/numpy/"}
DEBIAN_PACKAGES = {"numpy": "python3-numpy", "scipy": "python3-scipy"}  # the main index has no ARM wheels of these


def with_shown_modules(plan: Plan, spec: BuildSpec, sources: Sources) -> Plan:
    if plan.isolated:
        return plan
    text = "\n".join(event.text for event in spec.events if "ython" in event.text)  # every trace has it
    for project, trace in TRACES.items():
        # `setup_requires` fetches a copy of its own.
        if re.search(trace, text, re.MULTILINE) and f"/.eggs/{project}-" not in text.lower():
            plan = with_system_module(plan, project, sources) or plan
    if recipe_named(plan.root).python != plan.python:
        return plan
    return plan.with_packages(tuple(package for package, trace in DEBIANS_TRACES.items() if trace in text))


def with_system_module(plan: Plan, project: str, sources: Sources) -> Plan | None:
    """The plan with the project's newest wheel of the day, else Debian's package. None if that adds nothing."""
    package = DEBIAN_PACKAGES.get(project)
    if project in plan.tools or package in plan.apt:
        return None
    if file := newest_wheel(sources, plan, project, plan.index_date):
        return plan.with_tools({project: file.artifact.version})
    if package is None or recipe_named(plan.root).python != plan.python:
        return None
    plan = plan.with_packages((package,))
    message = f"No ARM wheel of {project} was to be had, so the distribution's {package} served."
    return plan._replace(deviations=(*plan.deviations, Deviation("substituted-file", message, "compiled")))
