"""What pip's messages between the steps say of a run's packages: which is next, and how each fared."""

from collections.abc import Callable

from wheel_replay.logs.messages import Match
from wheel_replay.logs.names import canonical, filename_of, release_of_file, release_of_requirement
from wheel_replay.logs.runs import Package, Run
from wheel_replay.spec import Phase


def turn_to_step(run: Run, line: int, name: str | None, phase: Phase) -> Package:
    """The package of a step that starts. Not every pip names it."""
    if name:
        run.current = run.claim(name, line)
    elif phase == "wheel" and run.queue:
        run.current = run.queue[0]
    package = _current(run, line)
    if phase == "wheel":
        run.collecting = False
        if run.queue and run.queue[0] is package:
            run.queue.popleft()
    return package


def failed_before_building(run: Run) -> bool:
    """A stranger that fails next is that package's `setup_requires`, in a log with no indentation to show it."""
    return run.current is not None and run.current.phase == "metadata" and run.current.failed_at is not None


def _current(run: Run, line: int) -> Package:
    run.current = run.current or run.add(None, line)
    return run.current


def _turn_to(run: Run, line: int, name: str | None) -> Package:
    run.current = (run.find(name) if name else None) or run.add(name, line)
    return run.current


def _seeks_build_requirements(run: Run) -> bool:
    """pip 10 looks for them itself, between making the environment and starting the nested pip."""
    return run.current is not None and run.current.phase == "build-dependencies" and not run.current.phases


def _on_tempdir(run: Run, line: int, match: Match) -> None:
    if run.current is not None and not run.current.phases and "pip-build-env-" in match["path"]:
        run.current.phase = "build-dependencies"


def _on_search(run: Run, line: int, match: Match) -> None:
    if not _seeks_build_requirements(run):
        _turn_to(run, line, match["name"])


def _on_collecting(run: Run, line: int, match: Match) -> None:
    release = release_of_requirement(match["requirement"])
    known = run.find(release.name) if release else None
    if release and known and known.filename is None:
        run.current = known
        run.name(known, release.name, line)  # the search has the canonical name, and this the user's
    else:
        run.current = run.add(release.name if release else None, line)


def _on_satisfied(run: Run, line: int, match: Match) -> None:
    if not run.packages and (release := release_of_requirement(match["requirement"])):
        run.add(release.name, line).present = True


def _on_processing(run: Run, line: int, match: Match) -> None:
    filename = filename_of(match["url"])
    release = release_of_file(filename)
    _turn_to(run, line, release.name if release else None).filename = filename


def _on_download(run: Run, line: int, match: Match) -> None:
    """pip fetches wheels after it has collected them all, and other versions when it backtracks."""
    filename = filename_of(match["url"])
    release = release_of_file(filename)
    if release and (run.current is None or run.find(release.name)):
        known = _turn_to(run, line, release.name)
        if known.filename not in (None, filename):
            run.current = run.add(known.name, line)
    package = _current(run, line)
    package.filename = package.filename or filename


def _on_added(run: Run, line: int, match: Match) -> None:
    if run.current is not None and run.current.filename is None:
        run.current.filename = filename_of(match["url"])


def on_source(run: Run, line: int, match: Match) -> None:
    package = _current(run, line)
    if package.name is None and not match["name"].startswith("from "):
        run.name(package, match["name"], line)


def _on_renamed(run: Run, line: int, match: Match) -> None:
    """pip's old resolver goes on under the name in the metadata. The index knows only the first."""
    run.alias(_current(run, line), match["name"])


def _on_building(run: Run, line: int, match: Match) -> None:
    run.ended = run.collecting = False
    run.queue.clear()
    run.queue.extend(run.claim(name, line) for name in match["names"].split(", "))
    for package in run.queue:
        package.queued = True
    run.current = run.queue[0]
    run.current.phase = "wheel"


def _on_built(run: Run, line: int, match: Match) -> None:
    for name in match["names"].split():
        release = release_of_file(name) if "build_step" in run.notes else None
        if package := run.claim(release.name, line) if release else run.find(name):
            package.succeeded_at = line
            run.end()


def _on_not_built(run: Run, line: int, match: Match) -> None:
    for package in filter(None, map(run.find, match["names"].split())):
        package.fail(line, told=True)
        run.current = package
        package.phase = "finish"
        run.end()


def _on_installing(run: Run, line: int, match: Match) -> None:
    run.ended = run.collecting = False
    run.current = None


def _on_installed(run: Run, line: int, match: Match) -> None:
    run.end()
    for word in match["names"].split():
        name, _, version = word.rpartition("-")
        if version[:1].isdigit():
            run.installed[canonical(name)] = version, line
        package = run.find(word) or run.find(name)
        if package is not None and "install" in package.phases:
            package.succeeded_at = line


def _on_saved(run: Run, line: int, match: Match) -> None:
    """The last word on a ready wheel, and so on the run unless another package follows."""
    run.ended = True


def _on_tracker_removed(run: Run, line: int, match: Match) -> None:
    """Up to pip 20.0 the error that ended the run is still to come."""
    run.collecting = False
    run.ended |= run.current is None or run.current.failure_told


def _on_error_explained(run: Run, line: int, match: Match) -> None:
    if run.current is not None and run.current.failed_at is not None:
        run.current.fail(line, told=True)


def _on_discarded(run: Run, line: int, match: Match) -> None:
    _current(run, line).fail(line, told=True)


def _on_no_version(run: Run, line: int, match: Match) -> None:
    release = release_of_requirement(match["requirement"])
    if release and not _seeks_build_requirements(run) and (run.find(release.name) or not failed_before_building(run)):
        _turn_to(run, line, release.name)
    _on_discarded(run, line, match)


def _on_fatal(run: Run, line: int, match: Match) -> None:
    """An error that ends the run is the current package's, unless that has its wheel."""
    run.collecting = False
    if run.current is None and run.packages and "building" not in run.notes:
        run.current = run.packages[0]
    package = run.current
    if package is not None and package.succeeded_at is None and "created" not in package.notes:
        package.fail(line, told=True)


def _on_stopped(run: Run, line: int, match: Match) -> None:
    """piwheels counts the build as failed, even after `Successfully built`."""
    _on_discarded(run, line, match)
    run.end()


TRACKERS: dict[str, Callable[[Run, int, Match], None]] = {
    "tempdir": _on_tempdir,
    "search": _on_search,
    "collecting": _on_collecting,
    "satisfied": _on_satisfied,
    "processing": _on_processing,
    "download": _on_download,
    "added": _on_added,
    "source": on_source,
    "renamed": _on_renamed,
    "building": _on_building,
    "built": _on_built,
    "not_built": _on_not_built,
    "installing": _on_installing,
    "installed": _on_installed,
    "saved": _on_saved,
    "tracker_removed": _on_tracker_removed,
    "output_ends": _on_error_explained,
    "blame": _on_error_explained,
    "discarded": _on_discarded,
    "no_version": _on_no_version,
    "fatal": _on_fatal,
    "traceback": _on_fatal,
    "stopped": _on_stopped,
}
