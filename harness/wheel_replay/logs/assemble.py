"""Puts together the BuildSpec of each build from what the splitter gathered."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from operator import attrgetter
from typing import Literal, TypeVar

from wheel_replay.errors import InputError
from wheel_replay.logs import fingerprints, identity, inputs, invocation, machine, outcome, tools
from wheel_replay.logs.files import list_files
from wheel_replay.logs.names import canonical, is_directory
from wheel_replay.logs.runs import Package, Run
from wheel_replay.logs.transcript import Transcript
from wheel_replay.spec import BinaryPolicy, BuildSpec, Event, Evidence

T = TypeVar("T")


def build_specs(runs: Sequence[Run], log: str) -> tuple[BuildSpec, ...]:
    facts = {run: _RunFacts(run) for run in runs}
    _share_machines(list(facts.values()))
    built = [(run, package) for run in runs for package in outcome.builds(run, is_last=run is runs[-1])]
    for candidates in (built, outcome.requested(runs)):
        if specs := tuple(filter(None, (_spec(facts[run], package, log) for run, package in candidates))):
            return specs
    if runs:
        raise InputError("the log names no package", "Give the whole log, from pip's `Collecting` line on.")
    raise InputError("this is no pip log", "Give the file that `pip wheel --log FILE` wrote, or pip's console output.")


class _RunFacts:
    """What holds for every build of a run, worked out once."""

    def __init__(self, run: Run) -> None:
        self.run = run
        first, notes = run.first, run.notes
        self.date = None if first.time is None else datetime.fromtimestamp(first.time, UTC).replace(tzinfo=None)
        paths = (note.match["path"] for note in notes.get("tempdir", ()))
        self.temporary_dirs = tuple(filter(is_directory, paths))

    @cached_property
    def form(self) -> Literal["logfile", "verbose", "console"]:
        notes = self.run.notes
        debug = "tempdir" in notes or "location" in notes
        on_terminal = any(" ..." in note.match.string for note in notes.get("step", ()))
        if debug and (self.run.first.stamp or not (self.run.invocation or on_terminal or "pip_version" in notes)):
            return "logfile"
        return "verbose" if debug or "command" in notes or "build_step" in notes else "console"

    @cached_property
    def command(self) -> Literal["wheel", "install", "build"] | None:
        run = self.run
        if "build_step" in run.notes:
            return "build"
        typed = run.invocation and invocation.pip_command(run.invocation.text)
        if typed == "install" or "installing" in run.notes or any("/pip-install-" in d for d in self.temporary_dirs):
            return "install"
        return "wheel" if typed == "wheel" or self.form == "logfile" else None

    @cached_property
    def surroundings(self) -> Transcript:
        """The lines of the whole run that can show the machine or pip's version."""
        topics = ("pip_version", "notice", "link", "download", "processing", "satisfied", "created", "trouble")
        lines = [(note.match.string, note.line) for topic in topics for note in self.run.notes.get(topic, ())]
        if self.run.invocation:
            lines.append((self.run.invocation.text, self.run.invocation.number))
        return Transcript([*lines, *((event.text, event.line) for event in self.run.opening)])

    @cached_property
    def python(self) -> machine.Found | None:
        return machine.find_python([self.surroundings])

    @cached_property
    def platform(self) -> machine.Found | None:
        return machine.find_platform([self.surroundings])

    @cached_property
    def stated_pip(self) -> tools.Found | None:
        return tools.find_stated_pip(self.surroundings)


def _share_machines(runs: Sequence[_RunFacts]) -> None:
    """Runs of one interpreter, called by its full path, are on one platform."""
    peers: dict[str, list[_RunFacts]] = {}
    for facts in runs:
        if path := facts.run.invocation and invocation.interpreter(facts.run.invocation.text):
            peers.setdefault(path, []).append(facts)
    for group in peers.values():
        python = next(filter(None, (facts.python for facts in group)), None)
        platform = next(filter(None, (facts.platform for facts in group)), None)
        for facts in group:
            facts.python, facts.platform = facts.python or python, facts.platform or platform


class _Evidence(dict[str, Evidence]):
    def take(self, field: str, found: tuple[T, Evidence] | None) -> T | None:
        if found is None:
            return None
        self[field] = found[1]
        return found[0]


def _spec(facts: _RunFacts, package: Package, log: str) -> BuildSpec | None:
    run, evidence = facts.run, _Evidence()
    events = _events(run, package)
    # `copying` and `adding` lines are most of a build, and the lines around them say all that they do.
    telling = [event for event in events if event.kind != "copy" or "bdist." not in event.text]
    output = Transcript((e.text, e.line) for e in telling if e.kind != "chatter" and e.phase != "build-dependencies")
    name = evidence.take("package", identity.find_name(package, output))
    if name is None:
        return None
    links = [note for notes in (package.notes, *(i.notes for i in package.installs)) for note in notes.get("link", ())]
    everything = Transcript([*((e.text, e.line) for e in telling), *((n.match.string, n.line) for n in links)])
    python = evidence.take("python", machine.find_python([everything]) or facts.python)
    wheel = evidence.take("wheel", identity.find_wheel(package))
    requirements = evidence.take("build_requirements", inputs.find_build_requirements(package)) or ()
    ending = outcome.find_ending(run, package, is_logfile=facts.form == "logfile", has_wheel=wheel is not None)
    files = list_files(events)
    found_tools = {
        "pip": tools.find_stated_pip(everything) or facts.stated_pip or _pip_range(facts, package, events),
        **tools.find_backend_tools(output, requirements, evidence.get("build_requirements")),
    }
    dated = None if facts.date is None else Evidence("stated", run.first.number)
    for field, basis in (("outcome", ending.evidence), ("files", files.evidence), ("date", dated)):
        if basis is not None:
            evidence[field] = basis
    failure = None
    if ending.outcome == "failure":
        from wheel_replay.logs.failures import find_failure  # its tables are large, and most builds succeed

        if failure := find_failure(events, name, python):
            evidence["failure"] = Evidence("inferred", failure.line)
    return BuildSpec(
        log=log,
        package=name,
        version=evidence.take("version", identity.find_version(run, package, name, output)),
        python=python,
        platform=evidence.take("platform", machine.find_platform([everything]) or facts.platform),
        date=facts.date,
        form=facts.form,
        command=facts.command,
        index_urls=evidence.take("index_urls", inputs.find_indexes(run, package)) or (),
        binary_policy=evidence.take("binary_policy", inputs.find_binary_policy(run, package)) or BinaryPolicy(),
        sdist=evidence.take("sdist", inputs.find_sdist(package)),
        tools={tool: releases for tool, found in found_tools.items() if (releases := evidence.take(tool, found))},
        distribution_tools=tools.find_distribution_tools(everything),
        isolated=evidence.take("isolated", _isolated(package)),
        build_requirements=requirements,
        as_root=any(
            sign in everything.text for sign in ("Running pip as the 'root'", "Running pip as root", " /root/.cache/")
        ),
        temporary_dirs=facts.temporary_dirs,
        source_dir=evidence.take("source_dir", next(_source_dirs(package, output), None)),
        outcome=ending.outcome,
        cut_off=ending.cut_off,
        download_only=package.is_ready_wheel and not package.phases and ending.outcome == "unknown",
        wheel=wheel,
        wheel_filename=evidence.take("wheel_filename", identity.find_wheel_filename(package, output)),
        files=files.names,
        files_complete=files.complete,
        failure=failure,
        evidence=dict(evidence),
        events=events,
    )


def _events(run: Run, package: Package) -> tuple[Event, ...]:
    """The package's lines, with those about the whole run in their places."""
    events, position = [*run.opening], 0
    for owner, count, event in run.closing:
        if owner is package:
            end = count
        else:
            end = bisect_right(package.events, event.line, position, key=attrgetter("line"))
        events += package.events[position:end]
        events.append(_narrowed(event, package) if event.kind == "phase" else event)
        position = max(position, end)
    return (*events, *package.events[position:])


def _narrowed(event: Event, package: Package) -> Event:
    """A list of packages is cut down to this one, so that its steps are those of a run that builds it alone."""
    head, names = re.split(r"(?:(?<=packages:)|(?<=built)|(?<=to build)) ", event.text, maxsplit=1)
    own = [name for name in names.replace(",", "").split() if canonical(name) == canonical(package.name or "")]
    return (
        event._replace(text=f"{head} {own[0]}")
        if own
        else event._replace(kind="output" if ".whl" in names else "chatter")
    )


def _pip_range(facts: _RunFacts, package: Package, events: Sequence[Event]) -> tools.Found | None:
    own = [(e.text, e.line) for e in events if e.kind in ("chatter", "phase") and e.phase != "build-dependencies"]
    topics = ("link", "created", "trouble", "exited", "fatal", "command", "step")
    own += [(note.match.string, note.line) for topic in topics for note in package.notes.get(topic, ())]
    first = facts.run.first
    stamp = [(fingerprints.PIP_BY_STAMP[first.stamp], first.number)] if facts.form == "logfile" else []
    return tools.intersect([*tools.clues(fingerprints.PIP, Transcript(own)), *stamp])


def _isolated(package: Package) -> tuple[bool, Evidence] | None:
    if "build-dependencies" in package.phases:
        return True, Evidence("stated", package.phases["build-dependencies"])
    line = package.phases.get("metadata") or package.phases.get("wheel")
    if line and package.filename:
        return False, Evidence("inferred", line, "pip installed no build requirements before this")
    return None


def _source_dirs(package: Package, output: Transcript) -> Iterator[tuple[str, Evidence]]:
    for topic in ("source", "egg_info", "cwd", "source_removed", "fatal"):
        for note in package.notes.get(topic, ()):
            path = (note.match.groupdict().get("path") or "").rstrip("/")
            if is_directory(path):
                yield path, Evidence("stated", note.line)
    hit = output.search("/pip-", r"(?<![\w/.-])(?:/[\w.-]+){1,20}/pip-(?:wheel|install)-\w+/[\w.-]+_[0-9a-f]{32}\b")
    if hit and is_directory(hit.match[0]):
        yield hit.match[0], Evidence("inferred", hit.line, "a path in the build's output")
