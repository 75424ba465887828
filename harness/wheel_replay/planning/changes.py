"""What if: conditions that differ from the original's on purpose."""

from datetime import datetime

from wheel_replay.errors import UnavailableError
from wheel_replay.options import Options
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.wheels import newest_wheel
from wheel_replay.sources import Sources


def describe_changes(options: Options) -> tuple[str, ...]:
    return (
        *(f"with {requirement}" for requirement in options.with_requirements),
        *(f"with the system package {package}" for package in options.apt),
        *([f"with the index as on {options.date:%Y-%m-%d}"] if options.date else ()),
    )


def apply_changes(plan: Plan, options: Options, sources: Sources) -> Plan:
    plan = plan.with_packages(options.apt)
    if options.date:
        # Build requirements are chosen anew; a machine that was set up on that day gets that day's tools.
        plan = plan._replace(index_date=options.date, requirements=(), failed_dependency=None, tools=plan.system_tools)
        for name in plan.tools:
            plan = with_requirement(plan, name, sources, before=options.date)
    for requirement in options.with_requirements:
        plan = with_requirement(plan, requirement, sources)
    return plan


def with_requirement(plan: Plan, requirement: str, sources: Sources, before: datetime | None = None) -> Plan:
    file = newest_wheel(sources, plan, requirement, before)
    if file is None:
        raise UnavailableError(f"No wheel of {requirement} that we can get installs on Python {plan.python} for ARM")
    # A later release may need packages that did not exist on the log's date.
    day = plan.index_date and max(plan.index_date, file.uploaded or plan.index_date)
    name = file.artifact.name
    others = tuple(each for each in plan.requirements if each.name != name)
    return plan.with_tools({name: file.artifact.version})._replace(
        index_date=day, held=(*plan.held, name), requirements=others
    )
