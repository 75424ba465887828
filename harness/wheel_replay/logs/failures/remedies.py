"""What to do about a failure, in a form that can be pasted."""

import re
import shlex
from collections.abc import Callable

from wheel_replay.logs.failures.needs import usual_package
from wheel_replay.logs.failures.signatures import BY_NAME
from wheel_replay.logs.names import canonical
from wheel_replay.spec import BuildSpec, Failure, FailureKind

_VERSIONS_SHOWN = 8
_DISTRIBUTIONS = {
    "PIL": "pillow",
    "cv2": "opencv-python",
    "mesonpy": "meson-python",
    "poetry": "poetry-core",
    "skbuild": "scikit-build",
    "sklearn": "scikit-learn",
    "yaml": "PyYAML",
}
_OWN_MODULES = {
    *("about", "build_tools", "common", "config", "distribute_setup", "docs", "ez_setup", "lib", "scripts", "setup"),
    *("setup_utils", "src", "tests", "tools", "util", "utils", "version"),
}
_RESOURCES = {
    "memory": "Add swap, and compile one file at a time: export MAKEFLAGS=-j1 CMAKE_BUILD_PARALLEL_LEVEL=1 "
    "CARGO_BUILD_JOBS=1 MAX_JOBS=1",
    "disk": "Free some space, or build on a larger disk: export TMPDIR=/var/tmp",
    "time": "Allow the build more time, or use a faster machine.",
    "open files": "Raise the limit: ulimit -n 4096",
}
_GENERAL: dict[FailureKind, str] = {
    "missing-file": "The sdist lacks {subject}. Its maintainer should add it (with setuptools, in MANIFEST.in) and "
    "release again. Until then, use another release.",
    "python-incompatible": "This release does not work on {python}. Use another release, or a Python that it supports.",
    "compile-error": "The build stops at {subject}. Try a newer release, or report that line to the maintainer.",
    "build-downloads": "The build fetches {subject} itself. Put that in the sdist, or build where it can be reached.",
    "network": "pip could not reach the index. Check the connection, proxy and certificates, then try again.",
    "permission": "The build may not use {subject}. If that is a system folder, install into a virtual environment: "
    "python3 -m venv .venv && . .venv/bin/activate",
    "unknown": "No known cause fits these lines. To look around inside the build: wheel-replay shell {log}",
}


def remedy(failure: Failure, spec: BuildSpec, find_package: Callable[[Failure], str | None]) -> str:
    """`find_package` is asked only for a header, library or tool that is not in the table of well-known ones."""
    advice = _advice(failure, spec, find_package)
    if failure.dependency:
        return f"The build dependency {_quoted(failure.dependency)} failed. {advice}"
    return advice


def _advice(failure: Failure, spec: BuildSpec, find_package: Callable[[Failure], str | None]) -> str:
    row = BY_NAME.get(failure.signature or "")
    if row and row.advice:
        return row.advice
    subject = failure.subject or ""
    match failure.kind:
        case "missing-header" | "missing-library" | "missing-tool":
            if package := usual_package(failure) or find_package(failure):
                return f"sudo apt install {_quoted(package)}"
            return f"Install what provides {_quoted(subject)}. To find it on Debian: apt-file search {_quoted(subject)}"
        case "missing-module":
            return _add_module(failure, spec)
        case "missing-file" if subject.startswith("/"):
            return (
                f"The build reads {_quoted(subject)}, outside its sdist. It was written for another machine or system."
            )
        case "build-tool-incompatible":
            return _pin(subject, row.pin if row else None, failure, spec)
        case "no-distribution":
            return _choose_version(subject, failure.versions)
        case "resources":
            return _RESOURCES.get(subject, "Build on a larger machine.")
    return _GENERAL[failure.kind].format(
        subject=_quoted(subject) if subject else "something that the log does not name",
        python=f"Python {_quoted(spec.python)}" if spec.python else "this Python",
        log=_quoted(spec.log),
    )


def _add_module(failure: Failure, spec: BuildSpec) -> str:
    module = failure.subject or ""
    if module == "distutils":
        return f"sudo apt install {usual_package(failure)}"
    # A stranger may own these names on the index, so they must never end up after `pip install`.
    if (
        module.startswith("_")
        or module in _OWN_MODULES
        or canonical(module) == canonical(failure.dependency or spec.package)
    ):
        return _GENERAL["missing-file"].format(subject=f"its own module {_quoted(module)}")
    shares_namespace = canonical(spec.package).startswith(f"{canonical(module)}-")
    sibling = shares_namespace and re.search(rf"named '({re.escape(module)}\.\w+)", " ".join(failure.lines))
    name = _quoted(sibling[1] if sibling else _DISTRIBUTIONS.get(module, module))
    return (
        f"The build needs {name} and does not declare it in build-system.requires (if it is the package's own module, "
        f"the sdist lacks it). Install it first: {_build_beside(name, failure, spec)}"
    )


def _pin(tool: str, pin: str | None, failure: Failure, spec: BuildSpec) -> str:
    if pin is None:
        return f"Find the release of {_quoted(tool)} to pin: wheel-replay bisect {_quoted(spec.log)}"
    where = " on Python 3.11 or older" if _needs_older_python(pin, spec.python) else ""
    return f"Build with {_quoted(pin)}{where}: {_build_beside(_quoted(pin), failure, spec)}"


def _needs_older_python(pin: str, python: str | None) -> bool:
    """setuptools before 66.1 and pip before 23.1 cannot start on Python 3.12."""
    bound = re.fullmatch(r"(setuptools|pip)<(\d+)", pin)
    is_new_python = bool(python and re.fullmatch(r"3\.(?:1[2-9]|[2-9]\d)", python))
    return bool(bound and is_new_python and int(bound[2]) <= {"setuptools": 66, "pip": 23}[bound[1]])


def _build_beside(requirement: str, failure: Failure, spec: BuildSpec) -> str:
    """Commands that build with the requirement in place. An isolated build would not see it."""
    if failure.dependency:
        target, others = failure.dependency, []
    else:
        target = f"{spec.package}=={spec.version}" if spec.version else spec.package
        others = [each.name for each in spec.build_requirements]
    tools = [_quoted(name) for name in dict.fromkeys(["setuptools", "wheel", *others])]
    named = re.match(r"'?([\w.-]*)", requirement.lower())
    beside = [tool for tool in tools if not named or tool != named[1]]
    return (
        f"pip install {' '.join([requirement, *beside])} && pip wheel --no-deps --no-build-isolation {_quoted(target)}"
    )


def _choose_version(name: str, versions: tuple[str, ...]) -> str:
    if not versions:
        return f"The index has no sdist of {_quoted(name)}, and no wheel for this Python and platform. Check the name."
    offered = ", ".join(map(_quoted, versions[-_VERSIONS_SHOWN:]))
    return (
        f"That version has no sdist or wheel for this Python and platform. The latest on offer are {offered}: "
        f"pip install {_quoted(f'{name}=={versions[-1]}')}"
    )


def _quoted(text: str) -> str:
    """A log's text as one shell word, which is no option and cannot drive a terminal."""
    printable = "".join(character if character.isprintable() else "?" for character in text)
    return shlex.quote(f"./{printable}" if printable.startswith("-") else printable)
