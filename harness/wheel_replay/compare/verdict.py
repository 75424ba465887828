"""The nine verdict rules. The first that fits gives the verdict."""

from collections.abc import Iterator

from wheel_replay.compare.archive import WheelFacts
from wheel_replay.compare.causes import describe_cause
from wheel_replay.compare.facts import Facts, Judgement
from wheel_replay.compare.files import FileComparison, FileList, compare_files
from wheel_replay.compare.logs import LogComparison, file_list
from wheel_replay.compare.unexplained import explaining, is_foreign, open_points
from wheel_replay.compare.wording import named
from wheel_replay.result import Difference
from wheel_replay.spec import MACHINE_FAULTS, BuildSpec, Failure

__all__ = ["Facts", "Judgement", "hindrance", "is_piwheels_policy", "judge"]


def judge(facts: Facts) -> Judgement:
    original, replay, logs, wheel = facts.original, facts.replay, facts.logs, facts.wheel
    if reason := facts.shortfall or _empty_log(original):
        return Judgement("inconclusive", 1, reason)
    if replay is None or logs is None:
        return Judgement("inconclusive", 1, "The replay left no log to compare.")
    if reason := hindrance(replay, like_original=logs.ending is None):
        return Judgement("inconclusive", 1, reason)
    if logs.ending:
        return Judgement("different", 3, _ending_reason(original, replay, logs.ending))
    if original.outcome == "failure":
        return Judgement("same-failure", 2, f"Both builds failed with {describe_cause(original.failure)}.")
    if wheel is None:
        return Judgement("inconclusive", 1, "The replay's pip reported success, but left no wheel that we could keep.")

    members = _members_against_log(original, replay, wheel)
    file_lists = [logs.files, members, *([facts.wheels.files] if facts.wheels else [])]
    judgement = _judge_wheel(facts, logs, wheel, file_lists)
    known = {found for each in (logs, facts.wheels) if each for found in each.differences}
    return judgement._replace(
        differences=(*_hash_differences(facts, wheel), *(found for found in members.differences if found not in known)),
        files_agree=bool(original.files) and logs.step_gap == "none" and all(each.gap == "none" for each in file_lists),
    )


def _judge_wheel(facts: Facts, logs: LogComparison, wheel: WheelFacts, file_lists: list[FileComparison]) -> Judgement:
    """Rules 3 to 9, for two builds that succeeded."""
    original, wheels = facts.original, facts.wheels
    for files in file_lists:
        if files.gap == "other" or (files.gap == "platform" and not explaining(facts, "platform")):
            return Judgement("different", 3, f"The file lists differ: {files.summary}.")
    if wheels and original.wheel and wheels.original.sha256 != original.wheel.sha256:
        return Judgement("different", 3, "The wheel given as the original does not have the logged sha256.")
    if _has_logged_hash(original, wheel):
        return Judgement("identical", 4, "The wheel that we built has the logged size and sha256.")
    if wheels and wheels.same and (original.wheel is None or original.wheel.size == wheels.original.size):
        rules = [found.rule for found in wheels.differences if found.rule]
        how = f"differs from the original only in {named(rules, 9)}" if rules else "has the bytes of the one given"
        return Judgement("equivalent", 5, f"The wheel that we built {how}.")
    if logs.step_gap != "none" and not explaining(facts, logs.step_gap):
        step = next(found.message for found in logs.differences if found.kind == "step")
        return Judgement("different", 6, f"The steps differ: {step[0].lower()}{step[1:]}")
    all_agree = logs.step_gap == "none" and all(files.gap == "none" for files in file_lists)
    if all_agree and not is_foreign(facts) and (reason := _consistency(facts)):
        return Judgement("consistent", 7, reason)
    return _judge_rest(facts, logs, wheel, file_lists)


def _judge_rest(facts: Facts, logs: LogComparison, wheel: WheelFacts, file_lists: list[FileComparison]) -> Judgement:
    points = list(open_points(facts, logs, wheel, file_lists))
    if unexplained := [point.what for point in points if point.deviation is None]:
        return Judgement("different", 9, f"{unexplained[0]}{_diagnosis(facts)}.")
    for what, deviation in points:
        if deviation:
            return Judgement(
                "inconclusive", 8, f"{what}, which a deviation can explain: {deviation.message.rstrip('.')}."
            )
    if not facts.original.files:
        return Judgement("inconclusive", 1, "Both builds succeeded, but the log gives no files and no hash to compare.")
    return Judgement("inconclusive", 8, "The log gives no hash, and does not show that it comes from ARMv7.")


def _empty_log(original: BuildSpec) -> str | None:
    if original.download_only:
        return "The log only downloads a ready wheel, so it holds no build to compare."
    if original.cut_off or original.outcome == "unknown":
        return "The log is cut off before the build ends, so it holds no outcome to compare."
    return None


def hindrance(replay: BuildSpec, *, like_original: bool = False) -> str | None:
    """How the log of a build of ours shows that our side fell short."""
    if replay.download_only or replay.cut_off or replay.outcome == "unknown":
        return "The replay's log shows no build that ran to its end."
    failure = replay.failure
    if failure is None:
        return None
    if failure.kind in ("network", "build-downloads") and not (like_original and is_piwheels_policy(failure)):
        return f"The build tried to download {failure.subject or 'something'}, which our isolation blocks."
    if failure.kind == "resources" and not like_original:
        return f"The replay ran out of {failure.subject or 'resources'} on our side."
    return None


def is_piwheels_policy(failure: Failure) -> bool:
    """git refuses before it tries the network, here as on piwheels."""
    return any("' not allowed" in line for line in failure.lines)


def _ending_reason(original: BuildSpec, replay: BuildSpec, ending: Difference) -> str:
    if original.failure is None or original.failure.kind not in MACHINE_FAULTS:
        return ending.message
    if replay.failure and replay.failure.kind == original.failure.kind:
        return ending.message
    ours = f"failed with {describe_cause(replay.failure)}" if replay.outcome == "failure" else "succeeded"
    fault = f"a fault of its machine, {describe_cause(original.failure)}"
    return f"The original failed by {fault}, which did not recur: the replay {ours}."


def _has_logged_hash(original: BuildSpec, wheel: WheelFacts) -> bool:
    return original.wheel is not None and (original.wheel.size, original.wheel.sha256) == (wheel.size, wheel.sha256)


def _members_against_log(original: BuildSpec, replay: BuildSpec, wheel: WheelFacts) -> FileComparison:
    logged = file_list(original)
    # Where these are the logged bytes and both logs list the same, any gap lies in what a log can tell of a wheel.
    if _has_logged_hash(original, wheel) and set(original.files) == set(replay.files):
        logged = logged._replace(names=None)
    return compare_files(logged, FileList(wheel.members, True, wheel.filename))


def _hash_differences(facts: Facts, wheel: WheelFacts) -> Iterator[Difference]:
    logged = facts.original.wheel
    given = facts.wheels.original if facts.wheels else None
    for whose, other in (("The wheel given as the original", given), ("The wheel that we built", wheel)):
        if logged and other and not _has_logged_hash(facts.original, other):
            values = (
                f"sha256 {other.sha256} ({other.size:,} bytes); the log gives {logged.sha256} ({logged.size:,} bytes)"
            )
            yield Difference("hash", logged.filename, f"{whose} has {values}.", True)


def _consistency(facts: Facts) -> str | None:
    original, wheels, variation = facts.original, facts.wheels, facts.variation
    if original.wheel is None and wheels is None:
        if original.files and original.platform is not None:
            return "The steps and the file list agree; the log gives no hash, so the contents are unproven."
        return None
    size = original.wheel.size if original.wheel else wheels.original.size if wheels else 0
    if not (variation and variation.beyond_search and variation.others_stable and variation.explains_size(size)):
        return None
    if wheels and (wheels.faults or not all(map(variation.explains_change, wheels.changed))):
        return None
    varying = named([f"{member.name} ({member.summary})" for member in variation.members if member.beyond_search])
    return f"Every build changes {varying}, beyond any search; the size fits, but the contents are unproven."


def _diagnosis(facts: Facts) -> str:
    if not (facts.variation and facts.variation.members) or facts.wheels:
        return ""
    varying = named([f"{member.name} ({member.summary})" for member in facts.variation.members])
    return f"; our own builds vary in {varying}, which is not shown to account for it"
