"""Puts together the BuildSpec of each build from what the splitter gathered."""

from collections.abc import Iterator, Sequence

from wheel_replay.errors import InputError
from wheel_replay.logs import fingerprints, identity, inputs, machine, outcome, tools
from wheel_replay.logs.files import list_files
from wheel_replay.logs.names import is_directory, is_legacy_version, release_of_requirement
from wheel_replay.logs.run_facts import RunFacts, share_machines
from wheel_replay.logs.runs import Package, Run
from wheel_replay.logs.transcript import Transcript
from wheel_replay.spec import BinaryPolicy, BuildSpec, Event, Evidence
lazy from wheel_replay.logs.failures import find_failure

_LINES_AT_EACH_END = 10_000


def build_specs(runs: Sequence[Run], log: str) -> tuple[BuildSpec, ...]:
    facts = {run: RunFacts(run) for run in runs}
    share_machines(facts.values())
    built = [(run, package) for run in runs for package in outcome.builds(run, is_last=run is runs[-1])]
    for candidates in (built, outcome.requested(runs)):
        if specs := tuple(filter(None, (_spec(facts[run], package, log) for run, package in candidates))):
            return specs
    if runs:
        raise InputError("the log names no package", "Give the whole log, from pip's `Collecting` line on.")
    raise InputError("this is no pip log", "Give the file that `pip wheel --log FILE` wrote, or pip's console output.")


class _Evidence(dict[str, Evidence]):
    def take[T](self, field: str, found: tuple[T, Evidence] | None) -> T | None:
        if found is None:
            return None
        self[field] = found[1]
        return found[0]


def _spec(facts: RunFacts, package: Package, log: str) -> BuildSpec | None:
    run, evidence = facts.run, _Evidence()
    events = run.events_of(package)
    telling = _telling(events)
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
    pip = tools.find_stated_pip(everything) or facts.stated_pip or _pip_range(facts, package, telling)
    stated = evidence.get("build_requirements")
    found_tools = {"pip": pip, **tools.find_backend_tools(output, python, pip and pip[0], requirements, stated)}
    dated = None if facts.date is None else Evidence("stated", run.first.number)
    for field, basis in (("outcome", ending.evidence), ("files", files.evidence), ("date", dated)):
        if basis is not None:
            evidence[field] = basis
    failure = None
    if ending.outcome == "failure" and (failure := find_failure(events, name, python)):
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
        tools={
            tool: releases for tool, found in found_tools.items() if (releases := evidence.take(f"tools.{tool}", found))
        },
        distribution_tools=tools.find_distribution_tools(everything),
        isolated=evidence.take("isolated", _isolated(package)),
        build_requirements=requirements,
        as_root=any(
            sign in everything.text for sign in ("Running pip as the 'root'", "Running pip as root", " /root/.cache/")
        ),
        temporary_dirs=facts.temporary_dirs,
        source_dir=evidence.take("source_dir", next(_source_dirs(package, output, facts.temporary_dirs), None)),
        outcome=ending.outcome,
        cut_off=ending.cut_off,
        download_only=(package.is_ready_wheel or package.present)
        and not package.phases
        and ending.outcome == "unknown",
        wheel=wheel,
        wheel_filename=evidence.take("wheel_filename", identity.find_wheel_filename(package, output)),
        files=files.names,
        files_complete=files.complete,
        failure=failure,
        evidence=dict(evidence),
        events=events,
    )


def _telling(events: Sequence[Event]) -> list[Event]:
    """The lines to search for facts. Copies say nothing new, nor does the middle of a long compilation."""
    kept = [event for event in events if event.kind != "copy" or "bdist." not in event.text]
    kept[_LINES_AT_EACH_END:-_LINES_AT_EACH_END] = []
    return kept


def _pip_range(facts: RunFacts, package: Package, events: Sequence[Event]) -> tools.Found | None:
    own = [(e.text, e.line) for e in events if e.kind in ("chatter", "phase") and e.phase != "build-dependencies"]
    topics = ("link", "created", "trouble", "exited", "fatal", "command", "step")
    own += [(note.match.string, note.line) for topic in topics for note in package.notes.get(topic, ())]
    first = facts.run.first
    stamp = [(fingerprints.PIP_BY_STAMP[first.stamp], first.number)] if facts.form == "logfile" else []
    return tools.intersect([*tools.clues(fingerprints.PIP, Transcript(own)), *_legacy_pins(package), *stamp])


def _legacy_pins(package: Package) -> Iterator[tools.Clue]:
    for note in package.notes.get("collecting", ()):
        release = release_of_requirement(note.match["requirement"])
        if release and release.version and is_legacy_version(release.version):
            yield fingerprints.PIP_WITH_LEGACY_VERSIONS, note.line


def _isolated(package: Package) -> tuple[bool, Evidence] | None:
    if "build-dependencies" in package.phases:
        return True, Evidence("stated", package.phases["build-dependencies"])
    if asked := next((event for event in package.events if event.text.startswith("Getting requirements to b")), None):
        return True, Evidence("inferred", asked.line, "pip asks a backend for its requirements only in isolation")
    line = package.phases.get("metadata") or package.phases.get("wheel")
    if line and package.filename:
        return False, Evidence("inferred", line, "pip installed no build requirements before this")
    return None


def _source_dirs(package: Package, output: Transcript, temporary: Sequence[str]) -> Iterator[tuple[str, Evidence]]:
    for topic in ("source", "egg_info", "cwd", "source_removed", "fatal"):
        for note in package.notes.get(topic, ()):
            path = (note.match.groupdict().get("path") or "").rstrip("/")
            if path.startswith("./"):  # pip shortens a path below its own working folder
                parent, _, name = path[1:].rpartition("/")
                path = next((f"{folder}/{name}" for folder in temporary if parent and folder.endswith(parent)), "")
            if is_directory(path):
                yield path, Evidence("stated", note.line)
    hit = output.search("/pip-", r"(?<![\w/.-])(?:/[\w.-]+){1,20}/pip-(?:wheel|install)-\w+/[\w.-]+_[0-9a-f]{32}\b")
    if hit and is_directory(hit.match[0]):
        yield hit.match[0], Evidence("inferred", hit.line, "a path in the build's output")
