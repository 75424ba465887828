"""One call's work: logs become tasks, an executor answers them, and each answer is saved as it comes."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from wheel_replay.batch.folders import Output, SavedResults, new_run_folder, resume_key, save
from wheel_replay.batch.inputs import Input, Log, single
from wheel_replay.batch.job import Answer, Job, Task, run_job, shortfall
from wheel_replay.errors import InputError, ShortfallError
from wheel_replay.faults import describe, in_one_line
from wheel_replay.options import Options, Pins
from wheel_replay.progress import Progress
from wheel_replay.reports.run import Rejected, Run
from wheel_replay.result import Result
from wheel_replay.settings import Settings
from wheel_replay.sources.cache import Cache
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.batch.cluster import run_on_cluster
lazy from wheel_replay.batch.pool import run_in_pool

# Told of each answer, with how many there are so far and how many are expected. A log can hold more than one build.
type Listener = Callable[[Answer, int, int], None]

UNREAD = "(unread)"  # the package of a log that we could not get


@dataclass(frozen=True, kw_only=True)
class Request:
    options: Options
    settings: Settings
    package: str | None = None
    out: Path | None = None
    resume: bool = False
    jobs: int = 1
    scheduler: str | None = None
    one_build: bool = False  # refuse a log with more


class Batch:
    def __init__(
        self, inputs: Sequence[Input], request: Request, progress: Progress, listener: Listener | None = None
    ) -> None:
        if request.resume and request.out is None:
            raise InputError("--resume needs --out", "Name the folder of the run to carry on.")
        if request.options.original_wheel and len(inputs) > 1:
            raise InputError("--wheel is the original of one build, but there are several logs")
        self._inputs, self._request, self._progress, self._listener = inputs, request, progress, listener
        self._saved = SavedResults(request.out) if request.resume and request.out else None
        self._output = Output(request.out) if request.out else None
        self._answers: dict[tuple[int, int], Answer] = {}
        self._expected = len(inputs)

    def run(self) -> Run:
        with closing(self._execute(self._tasks())) as answers:
            for task, answer in answers:
                self._record(task.place, self._keep(task, answer))
        ordered = [answer for _, answer in sorted(self._answers.items())]
        return Run(
            tuple(answer for answer in ordered if isinstance(answer, Result)),
            tuple(answer for answer in ordered if isinstance(answer, Rejected)),
        )

    def _execute(self, tasks: Iterator[Task]) -> Generator[tuple[Task, Answer]]:
        request, progress = self._request, self._progress
        if request.scheduler:
            return run_on_cluster(tasks, request.settings, progress, request.scheduler)
        if request.jobs > 1:
            return run_in_pool(tasks, request.settings, progress, request.jobs)
        return ((task, run_job(task.job, request.settings, task.folder, progress)) for task in tasks)

    def _tasks(self) -> Iterator[Task]:
        for position, source in enumerate(self._inputs):
            try:
                jobs = self._jobs(source.open())
            except Exception as fault:
                self._record((position, 0), _unread(source.name, fault))
                continue
            self._expected += len(jobs) - 1
            for build, (job, key) in enumerate(jobs):
                if self._saved and (result := self._saved.take(key, job)):
                    self._record((position, build), result)
                    continue
                try:
                    folder = self._claim_folder(job.spec)
                except (OSError, ShortfallError) as fault:
                    self._record((position, build), shortfall(job, describe(fault)))
                else:
                    yield Task(job, folder, key, (position, build))

    def _jobs(self, log: Log) -> list[tuple[Job, str]]:
        request, scenario = self._request, log.scenario
        specs = log.builds(request.package, required=len(self._inputs) == 1)
        options = overlay(log.options, request.options)
        if specs and (request.one_build or options.original_wheel):
            single(specs)
        timeout, expected = (scenario.timeout, scenario.expect) if scenario else (None, None)
        jobs = [Job(spec, options, timeout, expected) for spec in specs]
        if request.out is None:  # nothing can resume, so nothing need be hashed
            return [(job, "") for job in jobs]
        digest = log.sha256()
        return [(job, resume_key(digest, job, build, request.settings)) for build, job in enumerate(jobs)]

    def _claim_folder(self, spec: BuildSpec) -> Path:
        self._output = self._output or Output(new_run_folder(Cache(self._request.settings.cache)))
        return self._output.claim(spec)

    def _keep(self, task: Task, answer: Answer) -> Answer:
        if isinstance(answer, Result):
            try:
                save(task, answer)
            except OSError as error:
                return shortfall(task.job, describe(error))
        return answer

    def _record(self, place: tuple[int, int], answer: Answer) -> None:
        self._answers[place] = answer
        if self._listener:
            self._listener(answer, len(self._answers), self._expected)


def verify_one(source: Input, request: Request, progress: Progress) -> Result:
    run = Batch([source], replace(request, one_build=True), progress).run()
    if run.errors:
        raise InputError(run.errors[0].message)
    return run.results[0]


def _unread(name: str, fault: Exception) -> Answer:
    error = describe(fault)
    if isinstance(error, InputError):
        return Rejected(name, in_one_line(error))
    return shortfall(Job(BuildSpec(log=name, package=UNREAD), Options()), error)


def overlay[Choices: (Options, Pins)](base: Choices, over: Choices) -> Choices:
    """What the caller says goes over what a scenario says. Lists and tables add up."""
    merged: dict[str, Any] = {}
    for field in fields(base):
        old: Any = getattr(base, field.name)
        new: Any = getattr(over, field.name)
        if isinstance(new, Pins):
            merged[field.name] = overlay(old, new)
        elif isinstance(new, tuple):
            merged[field.name] = tuple(dict.fromkeys((*old, *new)))
        elif isinstance(new, Mapping):
            merged[field.name] = {**old, **new}
        elif new is not None:
            merged[field.name] = new
    return replace(base, **merged)
