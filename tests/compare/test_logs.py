import re
from dataclasses import replace

import pytest

from support import large
from support.compared import EXTENSION, PURE, log_text, logged, spec_of, write_wheel
from support.shared import LOGS, needs_shared
from wheel_replay.compare.logs import compare_logs, unified
from wheel_replay.logs import read_log
from wheel_replay.spec import BuildRequirement, Event

COMPILED = {**PURE, EXTENSION: b""}
CONSOLE = """\
Collecting demo==1.0
  Downloading demo-1.0.tar.gz (19 kB)
  Preparing metadata (setup.py) ... done
Building wheels for collected packages: demo
  Building wheel for demo (setup.py) ... done
Successfully built demo
Installing collected packages: demo
Successfully installed demo-1.0
"""


def kinds(comparison):
    return [found.kind for found in comparison.differences if found.kind != "order"]


def with_events(spec, *events):
    return replace(spec, events=(*events, *spec.events))


def test_a_log_is_the_same_as_itself_and_folds_to_one_row():
    comparison = compare_logs(logged(), logged())
    assert (comparison.same, comparison.differences) == (True, ())
    assert [row.op for row in comparison.rows] == ["folded"]


def test_order_alone_is_named_and_is_the_same():
    one = log_text(extra=["copying a -> b", "copying c -> d", "gcc -shared x.o y.o -o z.so"])
    other = log_text(extra=["copying c -> d", "copying a -> b", "gcc -shared y.o x.o -o z.so"])
    comparison = compare_logs(spec_of(one), spec_of(other))
    assert (comparison.same, comparison.step_gap) == (True, "none")
    assert [found.message for found in comparison.differences] == [
        "Order only: 1 line in both logs, but in another place.",
        "Order only: the objects linked into z.so.",
    ]
    assert "\n~copying " in unified(comparison.rows)


def test_a_new_warning_is_different_but_no_step():
    comparison = compare_logs(logged(), logged(extra=["warning: no files found matching 'README'"]))
    assert (comparison.same, comparison.step_gap, kinds(comparison)) == (False, "none", ["warning"])
    assert not comparison.differences[0].decisive
    assert [row.op for row in comparison.rows] == ["folded", "same", "same", "added", "same", "same", "folded"]
    assert "\n+warning: no files found matching 'README'\n" in unified(comparison.rows)


def test_another_flag_is_named_once():
    comparison = compare_logs(logged(COMPILED, flags="-g -O2"), logged(COMPILED, flags="-g -O3"))
    (found,) = comparison.differences
    assert comparison.step_gap == "compiler"
    assert "-O3 in place of -O2 in 2 compiler lines" in found.message
    assert [row.op for row in comparison.rows].count("changed") == 2


def test_the_order_of_flags_counts():
    assert compare_logs(logged(COMPILED, flags="-O2 -O0"), logged(COMPILED, flags="-O0 -O2")).step_gap == "compiler"


def test_steps_are_counted():
    assert compare_logs(logged(), logged(extra=["running build_py"])).step_gap == "other"


@pytest.mark.parametrize("adding", [True, False])
def test_a_missing_file_is_named(adding):
    comparison = compare_logs(logged({**PURE, "demo/lost.py": b""}, adding=adding), logged(adding=adding))
    assert (comparison.files.gap, comparison.files.summary) == ("other", "only the original has demo/lost.py")


def test_a_list_of_copies_is_not_held_to_lack_dist_info():
    assert compare_logs(logged(adding=False), logged()).files.gap == "none"
    assert compare_logs(logged(), logged(adding=False)).files.gap == "none"
    assert compare_logs(logged({**PURE, "demo/lost.py": b""}, adding=False), logged()).files.gap == "other"


def test_another_platform_shows_only_in_its_names():
    there = logged({**PURE, "demo/fast.cpython-311-x86_64-linux-gnu.so": b""}, flags="-m64", platform="x86_64")
    comparison = compare_logs(there, logged(COMPILED, flags="-O2"))
    assert (comparison.step_gap, comparison.files.gap) == ("platform", "platform")
    assert compare_logs(there, logged(COMPILED, flags="-O2", extra=["running build_clib"])).step_gap == "other"


def test_a_console_is_compared_only_in_what_it_shows():
    comparison = compare_logs(spec_of(CONSOLE), logged(COMPILED, flags="-O2"))
    assert (comparison.differences, comparison.step_gap) == ((), "none")


@pytest.mark.parametrize(("command", "phase"), [("install", "install"), ("build", "requirements")])
def test_what_only_another_command_does_is_no_difference(command, phase):
    more = [Event(kind, phase, "running egg_info", 1, None) for kind in ("phase", "running")]
    assert compare_logs(replace(with_events(logged(), *more), command=command), logged()).same
    assert not compare_logs(replace(logged(extra=["running build_clib"]), command=command), logged()).same


def test_the_nested_pip_is_no_step_but_its_requirements_are_reported():
    def isolated(version, *events):
        requirement = BuildRequirement("setuptools", version, None, None, "overlay")
        return with_events(replace(logged(), build_requirements=(requirement,)), *events)

    nested = [Event(kind, "build-dependencies", "running build", 1, None) for kind in ("phase", "running", "warning")]
    assert compare_logs(isolated("70.0", *nested), isolated("70.0")).same
    (found,) = compare_logs(isolated("70.0", *nested), isolated("71.0")).differences
    assert found.message == "The build requirement setuptools is 70.0 in the original and 71.0 in the replay."


def test_a_phase_is_the_same_in_any_wording_and_missed_when_absent():
    old_pip = re.sub(r"Building wheel for demo \(setup.py\)", "Running setup.py bdist_wheel for demo", log_text())
    assert compare_logs(spec_of(old_pip), logged()).same
    asked = with_events(logged(), Event("phase", "requirements", "Getting requirements to build wheel", 1, None))
    assert [found.subject for found in compare_logs(asked, logged()).differences] == ["pip's requirements phase"]


def test_logged_hashes_count_only_without_file_lists(tmp_path):
    one, other = (logged(wheel=write_wheel(tmp_path, year=year)) for year in (2020, 2021))
    assert compare_logs(one, other).same
    one, other = replace(one, files=()), replace(other, files=())
    assert kinds(compare_logs(one, other)) == ["hash"]
    assert compare_logs(one, other, hashes=False).same


def test_another_version_is_different():
    assert kinds(compare_logs(logged(), replace(logged(), version="2.0"))) == ["input"]


def test_phase_times():
    untimed = spec_of(re.sub(r"(?m)^\S+ ", "", log_text()))
    times = {each.phase: each for each in compare_logs(logged(), untimed).phases}
    assert times["wheel"].logged > times["metadata"].logged > 0
    assert times["wheel"].replayed is None


@large.must_end
@pytest.mark.parametrize(("change", "same"), [("shuffled", True), ("changed", False)])
def test_long_logs_give_few_differences(change, same):
    lines = large.steps(100_000)
    comparison = compare_logs(*(spec_of(large.with_output(side)) for side in (lines, large.CHANGES[change](lines))))
    assert comparison.same == same
    assert 0 < len(comparison.differences) < 100


@needs_shared
@pytest.mark.parametrize(
    "path", sorted([*LOGS.glob("piwheels/*.log"), *LOGS.glob("recorded/*.log")]), ids=lambda path: path.stem
)
def test_real_logs_stay_the_same_under_other_temporary_names_and_hosts(path):
    text = path.read_text()
    other = re.sub(r"(/pip-[a-z-]+-|/tmp/tmp|/\.tmp-)(\w{8})\b", lambda found: found[1] + found[2][::-1], text)
    other = re.sub(r"_([0-9a-f]{32})\b", lambda found: "_" + found[1][::-1], other)
    other = other.replace("https://pypi.example", "http://127.0.0.1:8080").replace("dist-packages", "site-packages")
    assert other != text
    comparison = compare_logs(*(read_log(side.encode(), path.name)[0] for side in (text, other)))
    assert comparison.differences == ()
