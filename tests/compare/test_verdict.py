import random
import uuid
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.compared import EXTENSION, INFO, PURE, arm_library, log_text, logged, spec_of, write_wheel
from wheel_replay.compare.logs import compare_logs
from wheel_replay.compare.variation import diagnose
from wheel_replay.compare.verdict import Facts, judge
from wheel_replay.compare.wheels import compare_wheels, describe_wheel
from wheel_replay.result import Deviation
from wheel_replay.spec import Failure

COMPILER = Deviation("distribution", "Debian in place of Raspbian", "compiled")
PLATFORM = Deviation("platform", "The log comes from x86_64", "compiled")
BUDGET = Deviation("budget", "The search ran out of budget", "hash")
HARMLESS = Deviation("stand-in", "Python ran as a stand-in", "nothing")
EVERY_DEVIATION = (HARMLESS, COMPILER, PLATFORM, BUDGET)

METADATA = f"{INFO}/METADATA"
ARM_TAG = "cp311-cp311-linux_armv7l"
COMPILED = {**PURE, EXTENSION: arm_library()}
EDITED = {**PURE, "demo/__init__.py": b"VALUE = 2\n"}
NO_HEADER = "a.c:1:10: fatal error: zlib.h: No such file or directory"


def judged(original, replay, kept=None, *, at_hand=None, **facts):
    wheels = compare_wheels(at_hand, kept) if at_hand else None
    logs = compare_logs(original, replay, hashes=False)
    return judge(Facts(original, None, replay, logs, describe_wheel(kept) if kept else None, wheels, **facts))


def failed(kind, subject, phase="wheel", **fields):
    return replace(logged(error=NO_HEADER), failure=Failure(kind, subject, 1, phase, **fields))


@pytest.fixture
def wheel(tmp_path):
    return write_wheel(tmp_path)


def test_rule_1_a_shortfall_outranks_a_matching_hash(wheel):
    spec = logged(wheel=wheel)
    facts = Facts(spec, "No engine works here.", spec, compare_logs(spec, spec), describe_wheel(wheel))
    assert judge(facts) == ("inconclusive", 1, "No engine works here.", (), False)


@pytest.mark.parametrize("change", [{"cut_off": True}, {"download_only": True}, {"outcome": "unknown"}])
def test_rule_1_a_log_without_a_whole_build(wheel, change):
    whole = logged(wheel=wheel)
    partial = replace(whole, **change)
    for pair in ((partial, whole), (whole, partial), (partial, partial)):
        assert judged(*pair, wheel)[:2] == ("inconclusive", 1)


def test_rule_1_no_replay_or_no_wheel():
    assert judge(Facts(logged()))[:2] == judged(logged(), logged())[:2] == ("inconclusive", 1)


def test_rule_1_neither_files_nor_hash(wheel):
    judgement = judged(replace(logged(), files=()), logged(), wheel)
    assert (*judgement[:2], judgement.files_agree) == ("inconclusive", 1, False)


@pytest.mark.parametrize("kind", ["network", "build-downloads"])
def test_rule_1_a_download_that_we_blocked(kind):
    blocked = failed(kind, "https://code.example/x.zip")
    for original in (logged(), blocked):
        judgement = judged(original, blocked)
        assert judgement[:2] == ("inconclusive", 1)
        assert "https://code.example/x.zip" in judgement.reason


def test_rule_1_our_own_limit():
    assert judged(logged(), failed("resources", "memory"))[:2] == ("inconclusive", 1)


def test_rule_2_the_same_cause_whatever_the_steps():
    judgement = judged(logged(error=NO_HEADER), logged(error=NO_HEADER, seed=1, extra=["running build_clib"]))
    assert judgement[:3] == ("same-failure", 2, "Both builds failed with missing-header (zlib.h) in the wheel phase.")


@pytest.mark.parametrize(
    ("original", "replay", "rule"),
    [
        (("missing-header", "a.h", {}), ("missing-header", "b.h", {}), 3),
        (("missing-header", "a", {}), ("missing-tool", "a", {}), 3),
        (("missing-tool", "a", {"phase": "metadata"}), ("missing-tool", "a", {}), 3),
        (("missing-tool", "a", {"phase": "install"}), ("missing-tool", "a", {}), 2),
        (("missing-tool", "a", {"dependency": "cffi"}), ("missing-tool", "a", {}), 3),
        (
            ("unknown", None, {"lines": ("Oops /tmp/tmpaaaaaaaa",)}),
            ("unknown", None, {"lines": ("Oops /tmp/tmpbbbbbbbb",)}),
            2,
        ),
        (("unknown", None, {"lines": ("Oops",)}), ("unknown", None, {"lines": ("Ouch",)}), 3),
        (("unknown", None, {}), ("unknown", None, {}), 3),
        (("compile-error", None, {"lines": ("Oops",)}), ("compile-error", None, {"lines": ("Ouch",)}), 3),
        (("no-distribution", "a", {"versions": ("1", "2")}), ("no-distribution", "a", {"versions": ("2", "1")}), 2),
        (("no-distribution", "a", {"versions": ("1", "2")}), ("no-distribution", "a", {}), 3),
        (*[("build-downloads", "git", {"lines": ("fatal: transport 'https' not allowed",)})] * 2, 2),
        (*[("resources", "memory", {})] * 2, 2),
    ],
)
def test_rules_2_and_3_causes(original, replay, rule):
    assert judged(*(failed(kind, subject, **more) for kind, subject, more in (original, replay))).rule == rule


def test_rule_3_outcomes(wheel):
    assert judged(logged(error=NO_HEADER), logged(), wheel)[:2] == ("different", 3)
    judgement = judged(logged(), logged(error=NO_HEADER), deviations=EVERY_DEVIATION)
    assert judgement[:2] == ("different", 3)
    assert "zlib.h" in judgement.reason


@pytest.mark.parametrize("kind", ["network", "resources", "permission"])
def test_rule_3_a_fault_of_the_original_machine(wheel, kind):
    judgement = judged(failed(kind, None), logged(), wheel)
    assert judgement[:2] == ("different", 3)
    assert f"a fault of its machine, {kind}" in judgement.reason


@pytest.mark.parametrize("adding", [True, False])
@pytest.mark.parametrize(
    ("name", "members"),
    [("demo/more.py", {**PURE, "demo/more.py": b""}), ("demo/__init__.py", dict(list(PURE.items())[1:]))],
)
def test_rule_3_a_file_list_outranks_a_matching_hash(wheel, name, members, adding):
    judgement = judged(
        logged(members, wheel=wheel, adding=adding), logged(adding=adding), wheel, deviations=EVERY_DEVIATION
    )
    assert (*judgement[:2], judgement.files_agree) == ("different", 3, False)
    assert name in judgement.reason


def test_rule_3_a_list_without_record_is_no_list_of_copies(wheel):
    original = spec_of(log_text(wheel=wheel).replace(f"adding '{INFO}/RECORD'", ""))
    assert judged(original, logged(), wheel).reason == f"The file lists differ: only the replay has {INFO}/RECORD."


def test_rule_3_the_kept_wheel_counts_though_both_logs_agree(tmp_path):
    judgement = judged(logged(), logged(), write_wheel(tmp_path, {**PURE, "evil.pth": b""}))
    assert judgement[:2] == ("different", 3)
    assert [found.subject for found in judgement.differences] == ["evil.pth"]


def test_rule_3_another_wheel_name(tmp_path):
    assert judged(logged(), logged(), write_wheel(tmp_path, tag="py2-none-any"))[:2] == ("different", 3)


def test_rule_3_an_original_without_the_logged_hash(tmp_path, wheel):
    judgement = judged(logged(wheel=wheel), logged(), wheel, at_hand=write_wheel(tmp_path, year=2021))
    assert judgement[:2] == ("different", 3)
    assert [found.kind for found in judgement.differences] == ["hash"]


def test_rule_4_whatever_the_steps_and_deviations(wheel):
    judgement = judged(logged(wheel=wheel), logged(extra=["running build_clib"]), wheel, deviations=EVERY_DEVIATION)
    assert (*judgement[:2], judgement.differences) == ("identical", 4, ())


def test_rule_4_goes_by_the_kept_wheel_and_needs_the_size_too(tmp_path, wheel):
    spec = logged(wheel=wheel)
    assert judged(spec, spec, write_wheel(tmp_path, EDITED))[:2] == ("different", 9)
    wrong_size = replace(spec, wheel=spec.wheel._replace(size=spec.wheel.size + 1))
    assert (
        judged(wrong_size, spec, wheel).verdict == judged(wrong_size, spec, wheel, at_hand=wheel).verdict == "different"
    )


def test_rule_5(tmp_path, wheel):
    judgement = judged(logged(wheel=wheel), logged(), write_wheel(tmp_path, year=2021), at_hand=wheel)
    assert judgement[:2] == ("equivalent", 5)
    assert "member-times" in judgement.reason


def test_rule_6_whatever_the_deviations(wheel):
    judgement = judged(logged(), logged(extra=["running build_clib"]), wheel, deviations=EVERY_DEVIATION)
    assert (*judgement[:2], judgement.files_agree) == ("different", 6, False)
    assert "running build_clib" in judgement.reason


@pytest.mark.parametrize(("deviations", "rule"), [((), 6), ((HARMLESS,), 6), ((COMPILER,), 8)])
def test_rule_6_flags_need_a_deviation_that_reaches_them(tmp_path, deviations, rule):
    kept = write_wheel(tmp_path, COMPILED, tag=ARM_TAG)
    assert (
        judged(logged(COMPILED, flags="-O2"), logged(COMPILED, flags="-O3"), kept, deviations=deviations).rule == rule
    )


@pytest.mark.parametrize("adding", [True, False])
def test_rule_7_no_hash_and_neither_warnings_nor_order_decide(wheel, adding):
    judgement = judged(logged(adding=adding), logged(adding=adding, seed=1, extra=["warning: something new"]), wheel)
    assert (*judgement[:2], judgement.files_agree) == ("consistent", 7, True)
    assert "unproven" in judgement.reason


def test_rule_7_needs_a_log_that_shows_armv7(wheel):
    assert judged(replace(logged(), platform=None), logged(), wheel).verdict == "inconclusive"
    assert judged(replace(logged(), platform="linux_armv6l"), logged(), wheel).verdict == "inconclusive"


def set_order(seed, members=PURE, count=23):
    lines = [f"Requires-Dist: lib{n}\n" for n in random.Random(seed).sample(range(count), count)]
    return {**members, METADATA: "".join(lines).encode()}


def judged_varying(folder, make, original=None, *, at_hand=False, more_bytes=0, condition="hash seed", **facts):
    kept, *samples = (write_wheel(folder, make(seed)) for seed in range(6))
    original = write_wheel(folder, original or make(99))
    spec = logged(wheel=original)
    spec = replace(spec, wheel=spec.wheel._replace(size=spec.wheel.size + more_bytes))
    variation = diagnose(kept, {condition: samples})
    return judged(spec, logged(), kept, at_hand=original if at_hand else None, variation=variation, **facts)


@pytest.mark.parametrize("at_hand", [False, True])
def test_rule_7_a_member_beyond_search(tmp_path, at_hand):
    judgement = judged_varying(tmp_path, set_order, at_hand=at_hand)
    assert judgement[:2] == ("consistent", 7)
    assert all(words in judgement.reason for words in (METADATA, "order of Requires-Dist", "unproven"))


@pytest.mark.parametrize(
    ("make", "how"),
    [
        (set_order, {"more_bytes": 5000}),
        (set_order, {"condition": "path"}),
        (set_order, {"condition": "clock"}),
        (set_order, {"deviations": (PLATFORM,)}),
        (set_order, {"original": set_order(99, EDITED), "at_hand": True}),
        (set_order, {"original": set_order(99, count=24), "at_hand": True}),
        (lambda seed: set_order(seed, count=5), {}),
        (lambda seed: set_order(seed, EDITED if seed % 2 else PURE), {}),
    ],
    ids=["size", "path", "clock", "platform", "edited", "one more requirement", "searchable", "another varies"],
)
def test_rule_7_is_not_earned(tmp_path, make, how):
    assert judged_varying(tmp_path, make, **how)[:2] == ("different", 9)


def test_rule_7_set_order_covers_only_its_own_lines(tmp_path):
    def make(seed, calls=b"check()\nrun()\n"):
        return {**PURE, "demo/util.py": set_order(seed)[METADATA] + calls}

    assert judged_varying(tmp_path, make, at_hand=True).rule == 7
    assert judged_varying(tmp_path, make, make(99, b"run()\ncheck()\n"), at_hand=True).rule == 9


def test_rule_7_randomness_covers_only_its_own_lines(tmp_path):
    def make(seed, value=1):
        token = uuid.UUID(int=random.Random(seed).getrandbits(128))
        return {**PURE, "demo/util.py": f"ID = '{token}'\nVALUE = {value}\n".encode()}

    assert judged_varying(tmp_path, make, at_hand=True, condition="nothing").rule == 7
    assert judged_varying(tmp_path, make, make(99, value=2), at_hand=True, condition="nothing").rule == 9


@pytest.mark.parametrize(
    ("members", "deviation", "rule"),
    [(PURE, BUDGET, 8), (PURE, COMPILER, 9), (PURE, PLATFORM, 9), (COMPILED, COMPILER, 8), (COMPILED, HARMLESS, 9)],
)
def test_rules_8_and_9_a_missed_hash(tmp_path, members, deviation, rule):
    original, kept = write_wheel(tmp_path, members), write_wheel(tmp_path, members, year=2021)
    judgement = judged(logged(members, wheel=original), logged(members), kept, deviations=(deviation,))
    assert (*judgement[:2], judgement.files_agree) == ({8: "inconclusive", 9: "different"}[rule], rule, True)
    (found,) = judgement.differences
    assert found.kind == "hash"
    assert all(describe_wheel(path).sha256 in found.message for path in (original, kept))


@pytest.mark.parametrize("with_hash", [True, False])
@pytest.mark.parametrize(
    ("changes", "deviations", "rule"),
    [
        ({EXTENSION: arm_library(arch=6)}, (COMPILER,), 8),
        ({EXTENSION: arm_library(arch=6)}, (), 9),
        ({METADATA: b"Name: Demo\n"}, (BUDGET,), 8),
        ({METADATA: b"Name: Demo\n"}, (COMPILER, PLATFORM), 9),
        ({EXTENSION: arm_library(arch=6), **EDITED}, EVERY_DEVIATION, 9),
    ],
)
def test_rules_8_and_9_each_member_by_itself(tmp_path, changes, deviations, rule, with_hash):
    original, kept = write_wheel(tmp_path, {**COMPILED, **changes}), write_wheel(tmp_path, COMPILED)
    spec = logged(COMPILED, wheel=original if with_hash else None)
    judgement = judged(spec, logged(COMPILED), kept, at_hand=original, deviations=deviations)
    assert judgement.rule == rule
    assert ("demo/__init__.py" if len(changes) > 1 else next(iter(changes))) in judgement.reason


@pytest.mark.parametrize(("deviations", "verdict"), [((PLATFORM,), "inconclusive"), ((COMPILER, BUDGET), "different")])
def test_only_the_platform_explains_its_names(tmp_path, deviations, verdict):
    there = logged({**PURE, "demo/fast.cpython-311-x86_64-linux-gnu.so": b""}, flags="-m64", platform="x86_64")
    kept = write_wheel(tmp_path, COMPILED, tag=ARM_TAG)
    judgement = judged(there, logged(COMPILED, flags="-O2"), kept, deviations=deviations)
    assert (judgement.verdict, judgement.files_agree) == (verdict, False)


def test_a_pure_wheel_from_another_platform_can_be_identical_but_not_consistent(wheel):
    assert judged(logged(platform="x86_64", wheel=wheel), logged(), wheel, deviations=(PLATFORM,)).rule == 4
    assert judged(logged(platform="x86_64"), logged(), wheel, deviations=(PLATFORM,)).rule == 8


@pytest.fixture(scope="module")
def compiled_wheel(tmp_path_factory):
    return write_wheel(tmp_path_factory.mktemp("kept"), COMPILED, tag=ARM_TAG)


seeds = st.integers(0, 10**6)


@given(seeds, seeds, st.sampled_from(["identical", "consistent", "same-failure"]), st.booleans())
def test_noise_never_changes_a_verdict(compiled_wheel, one, other, verdict, adding):
    how = {"identical": {"wheel": compiled_wheel}, "same-failure": {"error": NO_HEADER}}.get(verdict, {})
    original, replay = (logged(COMPILED, flags="-O2", seed=seed, adding=adding, **how) for seed in (one, other))
    assert judged(original, replay, compiled_wheel).verdict == verdict
    assert compare_logs(original, replay).same


@given(seeds, st.data())
def test_a_real_change_always_does(compiled_wheel, seed, data):
    lines = log_text(COMPILED, flags="-O2", seed=seed).splitlines(keepends=True)
    steps = [n for n, line in enumerate(lines) if line.split()[1] in ("running", "copying", "gcc", "adding")]
    index = data.draw(st.sampled_from(steps))
    step = lines[index]
    words = step.split()
    altered = step.replace(f" {words[2]}", f" {words[2][:2]}x{words[2][2:]}", 1)
    lines[index] = data.draw(st.sampled_from(["", altered, step + altered]))
    original, replay = spec_of("".join(lines)), logged(COMPILED, flags="-O2")
    assert judged(original, replay, compiled_wheel).verdict == "different"
    assert not compare_logs(original, replay).same


def test_a_log_cut_before_pip_ends_never_passes(wheel):
    text, replay = log_text(wheel=wheel), logged()
    cuts = range(text.index("Collecting") + 30, text.index("Successfully built"), 17)
    assert {judged(spec_of(text[:cut]), replay, wheel)[:2] for cut in cuts} == {("inconclusive", 1)}
