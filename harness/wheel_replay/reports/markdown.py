"""Markdown for a job summary or a comment.

A log's text stands only in code spans and fenced blocks: there, sites make no link, mention or formula of it.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from wheel_replay.reports import wording
from wheel_replay.reports.baseline import Regressions
from wheel_replay.reports.grading import Graded, grade, headline
from wheel_replay.reports.run import Run
from wheel_replay.reports.text import printable
from wheel_replay.result import Requirement

# Bytes for each part. Together they stay below the 65,536 characters of a GitHub comment.
_ROOM_FOR_LIST = 4_000
_ROOM_FOR_TABLE = 12_000
_ROOM_FOR_DETAILS = 24_000
_MARKS = {"failed": "**fail**", "error": "**error**", "excused": "excused", "passed": "pass"}


def render(run: Run, regressions: Regressions | None = None, require: Requirement | None = None) -> str:
    grades = grade(run, regressions, require)
    verdicts = [f"| {name} | {n:,} | {wording.MEANINGS[name]} |" for name, n in wording.tally(run.results).items()]
    causes = [
        f"| {len(results):,} | {_code(cause)} | {', '.join(_code(result.package, 40) for result in results[:3])} |"
        for cause, results in wording.causes(run.results).items()
    ]
    rejected = [f"- {_code(wording.rejection_text(error))}" for error in run.errors]
    rows = [_build_row(build) for build in grades.builds]
    details = [build for build in grades.builds if build.status != "passed"]
    parts = [
        f"## wheel-replay: {headline(grades)}",
        _table("verdict | builds | meaning", verdicts, _ROOM_FOR_LIST),
        _section("Against the baseline", _baseline(regressions) if regressions else ""),
        _section("Causes", _table("builds | cause | such as", causes, _ROOM_FOR_LIST)),
        _section("Not read", _fitted(rejected, len(rejected), _ROOM_FOR_LIST)),
        _section("Builds", _table("status | build | verdict | reason", rows, _ROOM_FOR_TABLE)),
        _section("Details", _fitted(map(_details, details), len(details), _ROOM_FOR_DETAILS)),
    ]
    return "\n\n".join(part for part in parts if part) + "\n"


def _baseline(regressions: Regressions) -> str:
    rows = [
        f"| {name} | {_code(wording.title(shift.latest))} | {wording.shift_text(shift)} | "
        f"{', '.join(map(_code, wording.environment_shifts(shift)[:8]))} |"
        for name, shifts in regressions.groups().items()
        if name != "unchanged"
        for shift in shifts
    ]
    table = _table("group | build | verdict | changed in the environment", rows, _ROOM_FOR_TABLE)
    return f"{wording.groups_text(regressions)}.\n\n{table}".rstrip()


def _build_row(build: Graded) -> str:
    result = build.result
    what_if = f" with {_code(', '.join(result.changes))}" if result.changes else ""
    name = _code(wording.title(result)) + what_if
    return f"| {_MARKS[build.status]} | {name} | {result.verdict} | {_code(result.reason)} |"


def _details(build: Graded) -> str:
    account = "\n".join(printable(line, 300) for line in build.account().split("\n")[:50])
    fence = _ticks(account, least=3)
    # No log text goes into the summary element, since HTML has no code spans.
    return (
        f"{_code(wording.title(build.result))}\n\n"
        f"<details><summary>{build.result.verdict}</summary>\n\n{fence}text\n{account}\n{fence}\n\n</details>\n"
    )


def _section(heading: str, body: str) -> str:
    return body and f"### {heading}\n\n{body}"


def _table(heads: str, rows: Sequence[str], room: int) -> str:
    rule = " | ".join("---" for _ in heads.split("|"))
    return f"| {heads} |\n| {rule} |\n{_fitted(rows, len(rows), room)}" if rows else ""


def _fitted(pieces: Iterable[str], total: int, room: int) -> str:
    kept = list(_while_room(pieces, room))
    if len(kept) < total:
        kept.append(f"\nAnd {total - len(kept):,} more, which the HTML and JSON reports hold.")
    return "\n".join(kept)


def _while_room(pieces: Iterable[str], room: int) -> Iterator[str]:
    for piece in pieces:
        room -= len(piece.encode()) + 1
        if room < 0:
            return
        yield piece


def _code(text: str, limit: int = 200) -> str:
    shown = printable(text, limit).replace("|", r"\x7c")  # renderers disagree on how to escape a bar in a table's code
    ticks = _ticks(shown, least=1)
    return f"{ticks} {shown} {ticks}" if "`" in shown or not shown else f"`{shown}`"


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
