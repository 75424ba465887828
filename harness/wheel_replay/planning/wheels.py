"""Picks the wheels of tools that are installed beside pip, and of what they depend on."""

from datetime import datetime
lazy import zipfile

lazy from packaging.metadata import parse_email
lazy from packaging.requirements import Requirement
lazy from packaging.tags import compatible_tags, cpython_tags
lazy from packaging.utils import canonicalize_name, parse_wheel_filename
lazy from packaging.version import Version

from wheel_replay.artifacts import Artifact
from wheel_replay.errors import UnavailableError
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.versions import python_key
from wheel_replay.sources import Sources
from wheel_replay.sources.cache import key_of
from wheel_replay.sources.index import IndexFile
from wheel_replay.sources.inputs import Inputs
from wheel_replay.sources.wheels import admits, fits_arm


def installable_wheels(sources: Sources, plan: Plan, name: str, before: datetime | None = None) -> list[IndexFile]:
    """One wheel for each version that this plan's Python can install on ARM, in version order."""
    python = python_key(plan.python)
    digits = "".join(map(str, python))
    abi = f"cp{digits}{'m' if python < (3, 8) else ''}"
    known = {(tag.interpreter, tag.abi) for tag in (*cpython_tags(python, [abi], ["any"]), *compatible_tags(python))}
    wheels: dict[Version, IndexFile] = {}
    for file in sources.index.files(name, before=before, piwheels=plan.piwheels):
        if fits_arm(file.artifact.path) and admits(file.requires_python, plan.python):
            try:
                _, version, _, tags = parse_wheel_filename(file.artifact.path)
            except ValueError:
                continue
            if any((tag.interpreter, tag.abi) in known for tag in tags):
                wheels.setdefault(version, file)
    return [wheels[version] for version in sorted(wheels)]


def newest_wheel(sources: Sources, plan: Plan, requirement: str, before: datetime | None = None) -> IndexFile | None:
    wanted = Requirement(requirement)
    files = {file.artifact.version: file for file in installable_wheels(sources, plan, wanted.name, before)}
    fitting = list(wanted.specifier.filter(files))
    return files[fitting[-1]] if fitting else None


def wheel_of(sources: Sources, plan: Plan, name: str, version: str) -> Artifact:
    pure = sources.index.releases(name, python=plan.python, before=plan.index_date)
    file = next((file for file in pure if file.artifact.version == version), None)
    file = file or newest_wheel(sources, plan, f"{name}=={version}")
    if file is None:
        raise UnavailableError(f"No wheel of {name} {version} that we can get installs on Python {plan.python} for ARM")
    return sources.index.pin(file.artifact)


def with_dependencies(inputs: Inputs, plan: Plan, wheel: Artifact) -> list[Artifact]:
    """Each dependency at the newest release that its first dependant allows. Those that the plan names are left out."""
    wheels, seen = [wheel], set(plan.tools)
    for dependant in wheels:
        for name, requirement in _dependencies(inputs, dependant, plan.python):
            if name not in seen:
                seen.add(name)
                file = newest_wheel(inputs.sources, plan, requirement, plan.index_date)
                wheels += [inputs.sources.index.pin(file.artifact)] if file else []
    return wheels


def lacking_dependencies(inputs: Inputs, plan: Plan, wheels: list[Artifact]) -> list[str]:
    """Those that `with_dependencies` found no wheel of."""
    present = {*plan.tools, *(wheel.name for wheel in wheels)}
    needed = (each for wheel in wheels for each in _dependencies(inputs, wheel, plan.python))
    return sorted({requirement for name, requirement in needed if name not in present})


def _dependencies(inputs: Inputs, wheel: Artifact, python: str) -> list[tuple[str, str]]:
    def read() -> list[tuple[str, str]]:
        with zipfile.ZipFile(inputs.fetch(wheel)) as archive:
            (metadata,) = (n for n in archive.namelist() if n.endswith(".dist-info/METADATA") and n.count("/") == 1)
            requirements = map(Requirement, parse_email(archive.read(metadata))[0].get("requires_dist", []))
        machine = {
            "os_name": "posix",
            "sys_platform": "linux",
            "platform_system": "Linux",
            "platform_machine": "armv7l",
        }
        environment = {**machine, "python_version": python, "python_full_version": f"{python}.99", "extra": ""}
        needed = [each for each in requirements if each.marker is None or each.marker.evaluate(environment)]
        return [(canonicalize_name(each.name), f"{each.name}{each.specifier}") for each in needed]

    return list(inputs.sources.cache.remember(key_of("dependencies", wheel.sha256, python), read))
