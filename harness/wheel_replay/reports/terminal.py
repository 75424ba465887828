"""Text for `click.echo`. It is on the warm path, so it styles with click alone."""

from collections.abc import Iterable, Iterator, Sequence

from click import style

from wheel_replay.compare.rows import unified
from wheel_replay.compare.wording import counted, named
from wheel_replay.reports import wording
from wheel_replay.reports.run import Run
from wheel_replay.reports.text import printable
from wheel_replay.result import Difference, DiffRow, Result, Verdict
from wheel_replay.spec import BuildSpec, Failure
lazy from wheel_replay.reports.baseline import Regressions

_COLOURS: dict[Verdict, str] = {
    "identical": "green",
    "equivalent": "green",
    "consistent": "cyan",
    "same-failure": "blue",
    "different": "red",
    "inconclusive": "yellow",
}
_GROUP_COLOURS = {"regressed": "red", "unverified": "yellow", "fixed": "green"}
_MOST_ITEMS = 12
_MOST_DETAIL = 10
_MOST_DIFF_LINES = 200
_QUOTED_WIDTH = 400


def show_result(result: Result) -> str:
    lines = [f"{_verdict(result.verdict)}  {_heading(result)}", f"  {printable(result.reason)}"]
    lines += (f"  {style(printable(note), bold=True)}" for note in wording.caveats(result))
    lines += field("what if", result.changes)
    if result.failure:
        lines += field("cause", [wording.failure_text(result.failure)])
    lines += field("remedy", wording.remedy_lines(result))
    lines += field("deviations", [deviation.message for deviation in result.deviations])
    brief = [each if wording.bears_on_verdict(each) else each._replace(detail=()) for each in result.differences]
    brief = [each for each in brief if each.detail or each.message != result.reason]
    lines += labelled("differences", list(difference_lines(brief, _MOST_ITEMS, _MOST_DETAIL)))
    lines += field("restored", wording.bounded(result.restored, _MOST_ITEMS))
    if found := wording.found_facts(result):
        advice = ["to spare the search, pin these: wheel-replay scenario LOG --out DIR"] if result.builds > 1 else []
        lines += field("found", [", ".join(found), *advice])
    facts = ", ".join(f"{name} {value}" for name, value in wording.environment_facts(result.environment).items())
    if facts:
        lines += field("ran with", [f"{facts}; {counted(result.builds, 'build')} in {result.seconds:.1f} s"])
    if result.wheel:
        lines += field("wheel", [result.wheel.path, f"sha256 {result.wheel.sha256}, {result.wheel.size:,} bytes"])
    if result.replay_log:
        lines += field("replay log", [result.replay_log])
    return "\n".join(lines)


def show_summary(run: Run) -> str:
    lines = [style(wording.tally_text(run.results), bold=True)]
    causes = [
        f"{counted(len(results), 'build')}: {cause} ({named([result.package for result in results])})"
        for cause, results in wording.causes(run.results).items()
    ]
    lines += field("causes", wording.bounded(causes, _MOST_ITEMS))
    lines += field("not read", wording.bounded([wording.rejection_text(error) for error in run.errors], _MOST_ITEMS))
    return "\n".join(lines)


def show_regressions(regressions: Regressions) -> str:
    groups = regressions.groups()
    lines = [style(f"Against the baseline: {wording.groups_text(regressions)}", bold=True)]
    for name, shifts in groups.items():
        if name == "unchanged":
            continue
        most = len(shifts) if name == "regressed" else _MOST_ITEMS
        label = style(f"{name:<12}", fg=_GROUP_COLOURS.get(name))
        for shift in shifts[:most]:
            lines.append(f"  {label}{_heading(shift.latest)}")
            reason = [shift.latest.reason] if shift.before and shift.after else []
            lines += field("", [wording.shift_text(shift), *reason, *wording.environment_shifts(shift)])
        if len(shifts) > most:
            lines.append(f"  {label}... and {len(shifts) - most:,} more")
    if regressions.nothing_replayed:
        lines.append(f"  {style(wording.NOTHING_REPLAYED, fg='yellow')}")
    return "\n".join(lines)


def show_spec(spec: BuildSpec) -> str:
    lines = [_heading(spec)]
    for label, key, value in _spec_fields(spec):
        evidence = spec.evidence.get(key)
        if not value:
            shown = style("not in the log", dim=True)
        elif evidence:
            line = f", line {evidence.line}" if evidence.line else ""
            note = f": {printable(evidence.note)}" if evidence.note else ""
            shown = f"{printable(value)}  {style(f'({evidence.basis}{line}{note})', dim=True)}"
        else:
            shown = printable(value)
        lines.append(f"  {style(f'{printable(label):<18}', dim=True)} {shown}")
    return "\n".join(lines)


def _spec_fields(spec: BuildSpec) -> Iterator[tuple[str, str, str | None]]:
    """Each field's label, its key in `evidence`, and its value."""
    policy = spec.binary_policy
    flags = [f"--no-binary {name}" for name in policy.no_binary]
    flags += [f"--only-binary {name}" for name in policy.only_binary] + ["--prefer-binary"] * bool(policy.prefer_binary)
    yield "package", "package", spec.package
    yield "version", "version", spec.version
    yield "Python", "python", spec.python
    yield "platform", "platform", spec.platform
    yield "date", "date", f"{spec.date:%Y-%m-%d %H:%M:%S}" if spec.date else None
    yield "indexes", "index_urls", ", ".join(spec.index_urls)
    yield "binary policy", "binary_policy", " ".join(flags)
    yield "sdist", "sdist", spec.sdist and spec.sdist.filename
    for algorithm, digest in spec.sdist.hashes.items() if spec.sdist else ():
        yield f"sdist {algorithm}", "", digest
    for tool, versions in spec.tools.items():
        yield tool, f"tools.{tool}", versions or "any version"
    if spec.build_requirements:
        pins = " ".join(f"{each.name}=={each.version}" for each in spec.build_requirements)
        yield "build requirements", "build_requirements", pins
    remarks = ", the log is cut off" * spec.cut_off + ", pip only downloaded a wheel" * spec.download_only
    yield "outcome", "outcome", spec.outcome + remarks
    if spec.failure:
        yield "failure", "failure", f"{wording.failure_text(spec.failure)}, at line {spec.failure.line}"
        return
    yield "wheel file", "wheel_filename", spec.wheel.filename if spec.wheel else spec.wheel_filename
    yield "wheel sha256", "", spec.wheel and f"{spec.wheel.sha256}, {spec.wheel.size:,} bytes"
    yield "files", "files", counted(len(spec.files), "file") if spec.files else None


def show_explanation(spec: BuildSpec) -> str:
    failure = spec.failure
    if failure is None:
        state = "The build succeeded." if spec.outcome == "success" else "The log ends before the build does."
        state = "pip took a ready wheel, and built nothing." if spec.download_only else state
        return f"{style('no failure', bold=True)}  {_heading(spec)}\n  {state}"
    lines = [f"{style(printable(wording.failure_text(failure)), fg='red', bold=True)}  {_heading(spec)}"]
    lines += [f"  At line {failure.line}, in pip's {failure.phase} phase:", "", *_context(failure), ""]
    if failure.versions:
        lines += field("on offer", [", ".join(failure.versions)])
    lines += field("remedy", failure.remedy.split("\n") if failure.remedy else [])
    return "\n".join(lines).rstrip()


def _context(failure: Failure) -> Iterator[str]:
    for number, text in failure.context:
        line = f"{number:>6} | {printable(text, _QUOTED_WIDTH)}"
        yield style(f"  >{line}", bold=True) if number == failure.line else f"   {line}"
    around = "\n".join(text for _, text in failure.context)
    elsewhere = [text for text in failure.lines if text not in around]
    yield from (f"          | {printable(text, _QUOTED_WIDTH)}" for text in wording.bounded(elsewhere, _MOST_DETAIL))


def show_diff(same: bool, differences: Sequence[Difference], rows: Sequence[DiffRow]) -> str:
    lines = [style("same", fg="green", bold=True) if same else _verdict("different")]
    lines += (f"  {line}" for line in difference_lines(differences, _MOST_DIFF_LINES, 4 * _MOST_DETAIL))
    if any(row.op not in ("same", "folded") for row in rows):
        shown = wording.bounded(unified(rows).removesuffix("\n").split("\n"), _MOST_DIFF_LINES)
        lines += ["", *(f"  | {_diff_line(line)}" for line in shown)]
    return "\n".join(lines)


def difference_lines(differences: Sequence[Difference], most: int, most_detail: int) -> Iterator[str]:
    for difference in wording.weightiest_first(differences)[:most]:
        mark = style("!", fg="red", bold=True) if difference.decisive else style("-", dim=True)
        yield f"{mark} {printable(wording.difference_text(difference), _QUOTED_WIDTH)}"
        yield from (f"  | {_diff_line(line)}" for line in wording.bounded(difference.detail, most_detail))
    if len(differences) > most:
        yield f"... and {len(differences) - most:,} more; --json has them all"


def _diff_line(line: str) -> str:
    return style(printable(line, _QUOTED_WIDTH), fg={"+": "green", "-": "red"}.get(line[:1]))


def _verdict(verdict: Verdict) -> str:
    return style(verdict, fg=_COLOURS[verdict], bold=True)


def _heading(build: Result | BuildSpec) -> str:
    return f"{style(printable(wording.title(build)), bold=True)}  {style(printable(build.log), dim=True)}"


def field(label: str, values: Iterable[str]) -> list[str]:
    return labelled(label, [printable(value) for value in values])


def labelled(label: str, lines: Sequence[str]) -> list[str]:
    return [
        f"  {style(f'{label:<12}', dim=True) if index == 0 else ' ' * 12}{line}" for index, line in enumerate(lines)
    ]
