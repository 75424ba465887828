"""Which system package would supply what a build lacks."""

import re
from collections.abc import Iterable, Iterator

from wheel_replay.logs.failures import debian_packages as known
from wheel_replay.spec import Event, Failure, FailureKind

_ARCH = r"(?:[^/]+-linux-[^/]+/)?"
_PYTHON_PACKAGES = "usr/lib/python3/dist-packages"
_TOOLCHAIN_LIBRARIES = frozenset(
    {"anl", "atomic", "c", "crypt", "dl", "gcc", "gcc_s", "gomp", "m", "pthread", "resolv", "rt", "stdc++", "util"}
)


def usual_package(failure: Failure) -> str | None:
    """The well-known answer. It needs no Contents index, and wins over it."""
    subject = failure.subject or ""
    match failure.kind:
        case "missing-header":
            return known.header_package(subject)
        case "missing-library":
            return known.library_package(subject)
        case "missing-tool":
            return known.TOOLS.get(re.sub(r"^\w+-linux-\w+-", "", subject))
        case "missing-module":
            return known.MODULES.get(subject)
    return None


def wanted_paths(failure: Failure) -> tuple[str, ...]:
    """Regular expressions that fully match a path in Debian's Contents index, best first."""
    if not failure.subject:
        return ()
    name = re.escape(failure.subject)
    match failure.kind:
        case "missing-header":
            name += ".+" if failure.subject.endswith("/") else ""
            return f"usr/include/{_ARCH}{name}", f"usr/include/.+/{name}", f"usr/lib/.+/include/(?:.+/)?{name}"
        case "missing-library":
            return _library_paths(failure.subject)
        case "missing-tool":
            return (f"(?:usr/)?s?bin/{name}", f"usr/lib/.+/bin/{name}")
        case "missing-module":
            module = re.escape(failure.subject.replace("-", "_"))
            return (
                rf"{_PYTHON_PACKAGES}/{module}(?:/__init__\.py|\.py|\.[^/]*so)",
                rf"{_PYTHON_PACKAGES}/(?i:{module})(?:-[^/]+)?\.(?:egg|dist)-info(?:/.+)?",
            )
    return ()


def _library_paths(subject: str) -> tuple[str, ...]:
    name, stem = re.escape(subject), re.escape(known.library_stem(subject))
    folder = f"(?:usr/)?(?:lib|share)/{_ARCH}"
    exact = (f"{folder}{name}",) if ".so." in subject else ()
    return (
        *exact,
        rf"{folder}pkgconfig/{name}\.pc",
        rf"{folder}lib{stem}\.so",
        rf"{folder}(?:.+/)?(?i:{name}-?config)\.cmake",
        rf"{folder}(?i:pkgconfig/(?:lib)?{stem}\.pc|(?:[^/]+/)?lib{stem}\.(?:so|a))",
    )


def named_on_compiler_lines(events: Iterable[Event]) -> tuple[Failure, ...]:
    """What the compiler lines show that the machine had, each as the failure that its absence would cause.

    A folder of headers has a subject that ends in "/".
    """
    found: dict[tuple[FailureKind, str], Failure] = {}
    for event in events:
        if event.kind == "compile":
            for kind, subject in _named(event.text):
                found.setdefault((kind, subject), Failure(kind, subject, event.line, event.phase))
    return tuple(found.values())


def _named(command: str) -> Iterator[tuple[FailureKind, str]]:
    for library, folder in re.findall(
        r"(?<!\S)(?:-l(\w[\w.+-]*)|-(?:I|isystem) ?/usr/include/(?:\w+-linux-\w+/)?(\w[\w.+-]*)\S*)(?!\S)", command
    ):
        if library and library not in _TOOLCHAIN_LIBRARIES and not library.startswith("python"):
            yield "missing-library", library
        elif folder and not folder.startswith("python") and "-linux-" not in folder:
            yield "missing-header", f"{folder}/"
