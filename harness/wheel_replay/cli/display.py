"""Shows a run of `verify` while it goes on."""

from collections import Counter
from typing import Self

import click
lazy from rich.console import Console
lazy from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn
lazy from rich.table import Column

from wheel_replay.batch.job import Answer
from wheel_replay.cli.output import ProgressLine, complain, on_terminal
from wheel_replay.errors import InputError
from wheel_replay.reports import wording
from wheel_replay.reports.run import Rejected
from wheel_replay.reports.terminal import show_result
from wheel_replay.reports.text import printable


class Display:
    """A line of progress, which on a terminal becomes a bar once there proves to be more than one build."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._line = ProgressLine()
        self._bar: Progress | None = None
        self._tally: Counter[str] = Counter()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._hide()

    def progress(self, message: str) -> None:
        if self._bar:
            self._bar.update(self._bar.task_ids[0], description=printable(message))
        else:
            self._line(message)

    def answered(self, answer: Answer, done: int, expected: int) -> None:
        self._hide()
        if isinstance(answer, Rejected):
            complain(InputError(wording.rejection_text(answer)))
        else:
            if not self._as_json:
                click.echo("\n" * bool(self._tally) + show_result(answer))
            self._tally[answer.verdict] += 1
            if expected > 1 and not on_terminal():
                self._line(f"[{done}/{expected}] {wording.title(answer)}: {answer.verdict}")
        if done < expected and on_terminal():
            self._bar = self._bar or _new_bar()
            tally = ", ".join(f"{count} {verdict}" for verdict, count in self._tally.most_common())
            self._bar.update(self._bar.task_ids[0], completed=done, total=expected, tally=tally)
            self._bar.start()

    def _hide(self) -> None:
        self._line.clear()
        if self._bar:
            self._bar.stop()


def _new_bar() -> Progress:
    bar = Progress(
        BarColumn(20),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        TextColumn("{task.fields[tally]}"),
        TextColumn("{task.description}", style="dim", markup=False, table_column=Column(ratio=1, no_wrap=True)),
        console=Console(stderr=True),
        expand=True,
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,
        speed_estimate_period=3600,
    )
    bar.add_task("", tally="")
    return bar
