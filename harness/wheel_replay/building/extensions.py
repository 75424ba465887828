"""What a maintainer cannot see from x86: each extension's CPU and libraries, and whether the wheel imports."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from wheel_replay.build_report import Extension, Smoke
from wheel_replay.compare.archive import describe_wheel
from wheel_replay.compare.elf import describe_extensions
from wheel_replay.errors import ShortfallError
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.roots import recipe_named
from wheel_replay.planning.wheels import lacking_dependencies, with_dependencies
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.jobs import agent_container, run_command
from wheel_replay.replay.methods import Method
from wheel_replay.replay.preparation import store_sdist
from wheel_replay.replay.provision import Provision
from wheel_replay.sources import Sources

# Nearly every extension needs these, and they are not worth a download of the Contents index.
_RUNTIME = {
    r"lib(c|m|dl|rt|util|pthread)\.so\.\d|ld-linux-armhf\.so\.3": "libc6",
    r"libgcc_s\.so\.1": "libgcc-s1",
    r"libstdc\+\+\.so\.6": "libstdc++6",
}
_IMPORT_EACH = "import importlib, sys\nfor name in sys.argv[1:]: importlib.import_module(name)"


def extensions_of(wheel: Path, plan: Plan, sources: Sources) -> tuple[Extension, ...]:
    found = describe_extensions(wheel)
    carried = {posixpath.basename(each.member) for each in found}

    def libraries(needed: Sequence[str]) -> Mapping[str, str | None]:
        return {name: _package_of(name, plan, sources) for name in needed if name not in carried}

    return tuple(Extension(each.member, each.machine, each.cpu, libraries(each.needed)) for each in found)


def _package_of(library: str, plan: Plan, sources: Sources) -> str | None:
    for pattern, package in _RUNTIME.items():
        if re.fullmatch(pattern, library):
            return package
    with suppress(ShortfallError):
        paths = [f"(?:usr/)?lib/arm-linux-gnueabihf/(?:[^/]+/)?{re.escape(library)}"]
        return next(iter(sources.debian.owners(recipe_named(plan.root), paths)), None)
    return None


def smoke_test(builder: Builder, plan: Plan, wheel: Path, extensions: Sequence[Extension]) -> Smoke:
    """In the root's base, with only what piwheels tells a user to install: the wheel's dependencies and libraries."""
    inputs, sources = builder.inputs, builder.sources
    modules = tuple(dict.fromkeys(_modules(describe_wheel(wheel).members)))
    if extensions and recipe_named(plan.root).python != plan.python:
        return Smoke(None, modules, (), f"No ARM build of Python {plan.python} was to be had, to import ARM code with.")
    bare = plan._replace(isolated=False, tools={}, apt=(), rust=None, clock=None)
    provision = Provision(inputs, builder.engine(plan), bare, Method("smoke", toolchain=False), None)
    wheels = with_dependencies(
        inputs, bare, store_sdist(sources, plan.package, plan.version, wheel.name, wheel.read_bytes())
    )
    theirs = (each for other in wheels[1:] for each in extensions_of(inputs.fetch(other), plan, sources))
    libraries = {package for each in (*extensions, *theirs) for package in each.libraries.values() if package}
    packages = tuple(sorted(libraries - {"libc6", "libgcc-s1"}))
    root, layers = provision.root, provision.layers(installed=tuple(wheels))
    if packages:
        layers += (root.layer("libraries", root.debs(f"bare {' '.join(packages)}", packages, present=root.base_debs)),)
    sources.progress(f"Importing {', '.join(modules[:5])}")
    command = ["python3", "-c", _IMPORT_EACH, *modules]
    ending, output = run_command(builder.engine(plan), agent_container(layers), sources.settings, command)
    error = "".join(output.strip().splitlines()[-1:])[:500] or f"Python ended with status {ending.status}"
    if ending.status and "No module named" in error and (lacking := lacking_dependencies(inputs, bare, wheels)):
        return Smoke(None, modules, packages, f"No ARM wheel of {', '.join(lacking)} was to be had ({error}).")
    return Smoke(ending.status == 0, modules, packages, error if ending.status else None)


def _modules(members: Sequence[str]) -> Iterator[str]:
    """The top-level modules and packages, and every extension module."""
    for member in members:
        if match := re.fullmatch(r"(\w+)(?:/__init__)?\.py|([\w/]+)\.(?:cpython-[\w-]+|abi3)\.so", member, re.ASCII):
            name = (match[1] or match[2]).replace("/", ".")
            if name not in ("test", "tests", "setup"):
                yield name
