"""Which package and version were built, and the wheel that came of it."""

import re
from collections.abc import Iterator

from wheel_replay.errors import InputError
from wheel_replay.logs.names import canonical, is_name, is_version, release_of_file, release_of_requirement
from wheel_replay.logs.runs import Package, Run
from wheel_replay.logs.transcript import Transcript
from wheel_replay.spec import Evidence, LoggedWheel

_WHEEL_FACTS = re.compile(r"filename=(.+) size=(\d{1,12}) sha256=([0-9a-fA-F]{64})", re.ASCII)
# For a folder, or an excerpt in which pip does not name the package.
_NAME_SIGNS = (
    ("/pip-", r"/pip-(?:wheel|install)-\w+/([\w.-]{1,200})_[0-9a-f]{32}\b", "from pip's source folder"),
    (".egg-info", r"\nwriting (?:.{0,500}[/\\])?([\w.]{1,200})\.egg-info[/\\]PKG-INFO", "from the egg-info's name"),
)
_NO_VALID_PACKAGE = "Give the log as pip wrote it."


def find_name(package: Package, output: Transcript) -> tuple[str, Evidence] | None:
    if package.name is None:
        return _inferred_name(package, output)
    if not is_name(package.name):
        raise InputError(f"line {package.line}: {package.name[:80]!a} is no valid package name", _NO_VALID_PACKAGE)
    # Users type names in lower case; the sdist has the project's own spelling.
    release = release_of_file(package.filename or "")
    name = release.name if release and release.name.lower() == package.name else package.name
    return name, Evidence("stated", package.line)


def _inferred_name(package: Package, output: Transcript) -> tuple[str, Evidence] | None:
    for words, pattern, note in _NAME_SIGNS:
        if (hit := output.search(words, pattern)) and is_name(hit.match[1]):
            return hit.match[1], Evidence("inferred", hit.line, note)
    release = release_of_file(f"{package.filename}.zip")
    folder = release.name if release else package.filename
    if package.phases and folder and is_name(folder) and "." not in folder:
        return folder, Evidence("inferred", package.line, "from the folder's name")
    return None


def find_version(run: Run, package: Package, name: str, output: Transcript) -> tuple[str, Evidence] | None:
    for version, evidence in _versions(run, package, canonical(name), output):
        if not is_version(version):
            raise InputError(f"line {evidence.line}: {version[:80]!a} is no valid version", _NO_VALID_PACKAGE)
        return version, evidence
    return None


def _versions(run: Run, package: Package, name: str, output: Transcript) -> Iterator[tuple[str, Evidence]]:
    """The version that the index knows comes first: a build can give its wheel another."""
    notes = package.notes
    for note in (*notes.get("collecting", ()), *notes.get("no_version", ())):
        if (release := release_of_requirement(note.match["requirement"])) and release.version:
            yield release.version, Evidence("stated", note.line)
    for note in (*notes.get("download", ()), *notes.get("processing", ())):
        release = release_of_file(package.filename or "")
        if release and release.version and canonical(release.name) == name:
            yield release.version, Evidence("stated", note.line)
    for note in notes.get("source", ()):
        yield note.match["version"], Evidence("stated", note.line)
    if (wheel := find_wheel_filename(package, output)) and (release := release_of_file(wheel[0])) and release.version:
        yield release.version, wheel[1]
    if hit := output.search(".dist-info", r"-(\d[\w.+!]{0,100})\.dist-info"):
        yield hit.match[1], Evidence("inferred", hit.line, "from the dist-info's name")
    if name in run.installed:
        yield run.installed[name][0], Evidence("stated", run.installed[name][1])


def find_wheel(package: Package) -> tuple[LoggedWheel, Evidence] | None:
    for note in reversed(package.notes.get("created", ())):
        if facts := _WHEEL_FACTS.fullmatch(note.match["facts"]):
            if not facts[1].endswith(".whl") or release_of_file(facts[1]) is None:
                raise InputError(f"line {note.line}: {facts[1][:80]!a} is no valid wheel name", _NO_VALID_PACKAGE)
            return LoggedWheel(facts[1], int(facts[2]), facts[3].lower()), Evidence("stated", note.line)
    return None


def find_wheel_filename(package: Package, output: Transcript) -> tuple[str, Evidence] | None:
    if wheel := find_wheel(package):
        return wheel[0].filename, wheel[1]
    if package.is_ready_wheel and release_of_file(package.filename or ""):
        return package.filename or "", Evidence("stated", package.line)
    hit = output.search(
        ".whl", r"\n(?:creating '.{0,500}[/\\]|Successfully built (?:\S+ and )?)([^\s/\\']{1,250}\.whl)"
    )
    return (hit.match[1], Evidence("stated", hit.line)) if hit and release_of_file(hit.match[1]) else None
