"""The phrases that all reports share. They return a log's text as it is: each report makes it harmless."""

from collections import Counter
from collections.abc import Iterable, Sequence

from wheel_replay.compare.wording import counted
from wheel_replay.reports.run import Rejected
from wheel_replay.result import Difference, Environment, Result, Verdict
from wheel_replay.spec import BuildSpec, Failure
lazy from wheel_replay.reports.baseline import Regressions, Shift

MEANINGS: dict[Verdict, str] = {
    "identical": "The rebuilt wheel has the logged size and sha256.",
    "equivalent": "Every difference from the original wheel falls under a named, harmless rule.",
    "consistent": "Nothing contradicts the log, but the contents are unproven.",
    "same-failure": "Both builds failed at the same step, for the same cause.",
    "different": "The replay contradicts the log.",
    "inconclusive": "The replay fell short, so nothing is proven either way.",
}
_DIFFERING = {
    "file": "the file lists differ",
    "hash": "the logged sha256 is missed",
    "member": "a member's contents differ",
    "step": "the steps differ",
}
NOTHING_REPLAYED = "No build was replayed, so this run cannot pass."


def bounded(lines: Sequence[str], most: int) -> list[str]:
    return list(lines) if len(lines) <= most else [*lines[:most], f"... and {len(lines) - most:,} more"]


def title(build: Result | BuildSpec) -> str:
    return f"{build.package} {build.version}" if build.version else build.package


def tally(results: Iterable[Result]) -> dict[Verdict, int]:
    """How many builds have each verdict that occurs, best verdict first."""
    counts = Counter(result.verdict for result in results)
    return {verdict: counts[verdict] for verdict in MEANINGS if counts[verdict]}


def tally_text(results: Iterable[Result]) -> str:
    counts = tally(results)
    verdicts = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
    return f"{counted(sum(counts.values()), 'build')}: {verdicts}" if counts else "No builds"


def failure_text(failure: Failure) -> str:
    text = f"{failure.kind}: {failure.subject}" if failure.subject else failure.kind
    return f"{text} (in the build dependency {failure.dependency})" if failure.dependency else text


def difference_text(difference: Difference) -> str:
    return f"{difference.message} (harmless: {difference.rule})" if difference.rule else difference.message


def bears_on_verdict(difference: Difference) -> bool:
    return difference.decisive or difference.kind == "varies"


def weightiest_first(differences: Iterable[Difference]) -> list[Difference]:
    return sorted(differences, key=lambda each: (not each.decisive, not bears_on_verdict(each), not each.rule))


def cause(result: Result) -> str | None:
    """What a build that failed, differs or fell short has in common with others like it."""
    if result.verdict == "inconclusive":
        kinds = dict.fromkeys(each.kind for each in result.deviations if each.reach != "nothing")
        return f"open because of a deviation: {', '.join(kinds)}" if result.rule != 1 and kinds else result.reason
    if result.failure:
        return failure_text(result.failure._replace(dependency=None))
    if result.verdict != "different":
        return None
    if result.logged_failure and result.outcome == "success":
        return f"now builds; the log failed with {failure_text(result.logged_failure)}"
    kind = next((each.kind for each in result.differences if each.decisive), None)
    return _DIFFERING.get(kind, f"other {kind}") if kind else result.reason


def causes(results: Iterable[Result]) -> dict[str, list[Result]]:
    """Builds by cause, the commonest first. Among equals, a failure that the log had too comes last."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        if name := cause(result):
            groups.setdefault(name, []).append(result)
    return dict(sorted(groups.items(), key=lambda group: (-len(group[1]), group[1][0].verdict == "same-failure")))


def environment_facts(environment: Environment) -> dict[str, str]:
    facts = {
        "engine": environment.engine,
        "root": environment.root,
        "Python": environment.python,
        **environment.tools,
        "compiler": environment.compiler,
        "stand-ins": ", ".join(environment.stand_ins),
        "added packages": ", ".join(environment.added_packages),
    }
    return {name: value for name, value in facts.items() if value}


def found_facts(result: Result) -> list[str]:
    pins = result.found
    facts = {
        "Python": pins.python,
        "root": pins.root,
        **pins.tools,
        "apt": " ".join(pins.apt) or None,
        "hash seed": pins.hash_seed,
        "clock": pins.clock,
        "Debian of": pins.debian_date,
    }
    return [f"{name} {value}" for name, value in facts.items() if value is not None]


def caveats(result: Result) -> list[str]:
    """What a reader must know to weigh the verdict."""
    notes = []
    if result.verdict == "consistent" and "unproven" not in result.reason:
        notes.append("The wheel's contents are unproven: no sha256 confirms them.")
    rules = dict.fromkeys(each.rule for each in result.differences if each.rule)
    if result.verdict == "equivalent" and not all(rule in result.reason for rule in rules):
        notes.append(f"The bytes differ, under these harmless rules: {', '.join(rules)}.")
    if result.changes and "unknown" != result.logged_outcome != result.outcome != "unknown":
        before, after = ("failed", "builds") if result.outcome == "success" else ("succeeded", "fails")
        notes.append(f"The outcome changed: the logged build {before}, and now it {after}.")
    if result.expected and result.expected != result.verdict:
        notes.append(f"The scenario expects {result.expected}.")
    return notes


def remedy_lines(result: Result) -> list[str]:
    failure = result.failure or (result.logged_failure if result.verdict == "same-failure" else None)
    remedy = result.remedy or (failure.remedy if failure else None)
    return remedy.split("\n") if remedy else []


def shift_text(shift: Shift) -> str:
    before, after = shift
    if before is None or after is None:
        return shift.latest.verdict
    text = after.verdict if before.verdict == after.verdict else f"{before.verdict} -> {after.verdict}"
    if "unknown" != before.outcome != after.outcome != "unknown":
        text += f"; outcome changed: {before.outcome} -> {after.outcome}"
    return text


def environment_shifts(shift: Shift) -> list[str]:
    return [f"{name}: {before or 'none'} -> {after or 'none'}" for name, before, after in shift.environment_changes]


def groups_text(regressions: Regressions) -> str:
    shown = {name: len(shifts) for name, shifts in regressions.groups().items() if shifts or name == "regressed"}
    return ", ".join(f"{count:,} {name}" for name, count in shown.items())


def rejection_text(error: Rejected) -> str:
    return error.message if error.log in error.message else f"{error.log}: {error.message}"
