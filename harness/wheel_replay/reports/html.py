"""One self-contained HTML page. The summary is written here; a script shows the builds, a page of them at a time."""

import base64
import hashlib
from collections.abc import Iterator
from importlib.resources import files
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined

from wheel_replay.compare.wording import counted
from wheel_replay.reports import wording
from wheel_replay.reports.baseline import Regressions
from wheel_replay.reports.grading import grade, headline
from wheel_replay.reports.page_data import build_data
from wheel_replay.reports.run import Run
from wheel_replay.reports.text import printable
from wheel_replay.result import Requirement, Verdict

_SCRIPTS = ("dom.js", "log_diff.js", "build.js", "list.js")
_LEAST_ARC = 1.2  # of 100: one bad build in thousands must still show
_MOST_CAUSES = 100


class _Arc(NamedTuple):
    verdict: Verdict
    builds: int
    start: float
    length: float


def render(run: Run, regressions: Regressions | None = None, require: Requirement | None = None) -> str:
    grades = grade(run, regressions, require)
    style = _template("report.css")
    script = "\n".join(['"use strict";', *map(_template, _SCRIPTS)])
    causes = list(wording.causes(run.results).items())
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(printable=printable, thousands="{:,}".format)
    return environment.from_string(_template("report.html")).render(
        wording=wording,
        counted=counted,
        run=run,
        regressions=regressions,
        require=require,
        headline=headline(grades),
        tone="passed" if grades.passed else "failed" if grades.number("failed") else "error",
        changes=list(dict.fromkeys(change for result in run.results for change in result.changes)),
        arcs=list(_arcs(wording.tally(run.results))),
        causes=causes[:_MOST_CAUSES],
        failures=sum(len(results) for _, results in causes),
        causes_left_out=len(causes[_MOST_CAUSES:]),
        builds=[build_data(build) for build in grades.builds],
        style=style,
        script=script,
        policy=f"default-src 'none'; style-src {_source(style)}; script-src {_source(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'",
    )


def _template(name: str) -> str:
    return (files("wheel_replay.reports") / "templates" / name).read_text("utf-8")


def _source(text: str) -> str:
    """The Content-Security-Policy source that allows this inline text and no other."""
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _arcs(counts: dict[Verdict, int]) -> Iterator[_Arc]:
    shares = {verdict: max(100 * count / sum(counts.values()), _LEAST_ARC) for verdict, count in counts.items()}
    start = 0.0
    for verdict, share in shares.items():
        length = 100 * share / sum(shares.values())
        yield _Arc(verdict, counts[verdict], round(start, 2), round(length - (0.5 if len(shares) > 1 else 0), 2))
        start += length
