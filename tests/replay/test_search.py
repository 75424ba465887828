"""Projects of our own, each with one thing that its log leaves open."""

import hashlib
import zipfile
from pathlib import Path

import pytest

import wheel_replay
from support.projects import MODULE_IN_C
from support.recording import Machine
from wheel_replay import Options
from wheel_replay.compare.elf import describe_extensions
from wheel_replay.replay.methods import PLAIN
from wheel_replay.replay.preparation import prepare
from wheel_replay.replay.pursuit import Pursuit
from wheel_replay.sources import Sources

pytestmark = pytest.mark.replay
EXTENSION = 'ext_modules=[Extension("demo", {})]'


def assert_identical(result, log):
    assert result.verdict == "identical", result.reason
    assert Path(result.wheel.path).read_bytes() == log.with_name("original.whl").read_bytes()


def test_a_stand_in_that_gives_other_bytes_leads_to_the_emulated_build(recorded, tmp_path):
    log = recorded('import ctypes; open("demo.py", "w").write("BYTES = %d" % ctypes.sizeof(ctypes.c_long))')
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert result.environment.emulated
    assert zipfile.ZipFile(result.wheel.path).read("demo.py") == b"BYTES = 4"


def test_a_build_that_imports_its_own_arm_code_keeps_the_quick_compiler(recorded, tmp_path):
    code = """if True:
        import ctypes, subprocess
        subprocess.check_call("echo 'int answer(void) { return 42; }' | cc -shared -xc - -o probe.so", shell=True)
        assert ctypes.CDLL("./probe.so").answer() == 42
    """
    files = {"demo.c": MODULE_IN_C, "more.cc": "#include <string>\nstd::string greeting() { return __FILE__; }\n"}
    log = recorded(code, EXTENSION.format(["demo.c", "more.cc"]), files)
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert result.environment.stand_ins == ("compiler",)


def test_the_hash_seed_is_found_where_a_small_set_reaches_a_member(recorded, tmp_path):
    log = recorded('open("demo.py", "w").write(repr(set("abc")))')
    assert_identical(wheel_replay.verify(log, out=tmp_path), log)


@pytest.mark.slow
def test_the_python_is_found_where_the_log_does_not_give_it(recorded, tmp_path):
    log = recorded('import sys; open("demo.py", "w").write(str(sys.version_info[:2]))', machine=Machine("3.9"))
    log.write_text(log.read_text().replace("3.9", "3"))
    assert wheel_replay.parse(log)[0].python is None
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert result.environment.python == "3.9"


@pytest.mark.parametrize("python", ["3.7", pytest.param("3.9", marks=pytest.mark.slow)])
def test_system_tools_that_an_old_pip_does_not_hide_are_found(recorded, tmp_path, python):
    machine = Machine(python, {"pip": "21.3.1", "setuptools": "58.1.0", "wheel": "0.37.0"})
    log = recorded(files={"pyproject.toml": '[build-system]\nrequires = ["setuptools", "wheel"]\n'}, machine=machine)
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert result.environment.tools["wheel"] == "0.37.0"


def test_the_clock_is_found_where_the_time_reaches_a_member(recorded, tmp_path):
    log = recorded('import time; open("demo.py", "w").write(time.strftime("BUILT = \'%F %T\'"))')
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert result.found.clock.replace("T", " ").encode() in zipfile.ZipFile(result.wheel.path).read("demo.py")


@pytest.mark.slow
def test_randomness_is_shown_and_leaves_the_contents_unproven(recorded, tmp_path):
    log = recorded('import uuid; open("demo.py", "w").write("KEY = \'%s\'" % uuid.uuid4())')
    result = wheel_replay.verify(log, out=tmp_path)
    assert (result.verdict, result.environment.emulated) == ("consistent", True), result.reason
    assert "demo.py" in result.reason


def test_setup_requires_works_through_the_dated_index(recorded, tmp_path):
    log = recorded(arguments='setup_requires=["six"]')
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert [file.name for file in result.inputs["index six"]] == ["six"]


def test_a_library_that_the_original_had_is_added_even_for_an_optional_extension(recorded, tmp_path):
    arguments = 'ext_modules=[Extension("demo", ["demo.c"], libraries=["bz2"], optional=True)]'
    log = recorded("", arguments, {"demo.c": f"#include <bzlib.h>\n{MODULE_IN_C}"}, Machine(apt=("libbz2-dev",)))
    result = wheel_replay.verify(log, out=tmp_path)
    assert_identical(result, log)
    assert result.environment.added_packages == ("libbz2-dev",)


def test_an_old_python_stands_in_and_still_makes_arm_code(recorded, tmp_path):
    source = f'{MODULE_IN_C}\n_Static_assert(SIZEOF_VOID_P == sizeof(void *), "pyconfig.h is the target\'s");\n'
    log = recorded("", EXTENSION.format(["demo.c"]), {"demo.c": source}, Machine("3.7"))
    result = wheel_replay.verify(log, out=tmp_path)
    assert result.wheel.filename == "demo-1.0-cp37-cp37m-linux_armv7l.whl"
    (extension,) = describe_extensions(Path(result.wheel.path))
    assert (extension.member, extension.machine) == ("demo.cpython-37m-arm-linux-gnueabihf.so", "ARM")
    assert "stand-in" in {deviation.kind for deviation in result.deviations}


@pytest.mark.slow
def test_a_wrong_guess_at_the_tools_is_mended_also_where_no_hash_is_searched(recorded, tmp_path):
    log = recorded("", EXTENSION.format(["demo.c"]), {"demo.c": MODULE_IN_C}, Machine("3.7"))
    (spec,), settings = wheel_replay.parse(log), wheel_replay.load_settings()
    plan, builder, _ = prepare(spec, Options(), Sources(settings))
    # This setuptools does not log what it copies.
    finding = Pursuit(spec, Options(), builder).run(plan.with_tools({"setuptools": "60.0.3"}), [PLAIN], what_if=False)
    assert builder.builds > 1
    assert not any(finding.trial.log_gaps)


@pytest.mark.slow
def test_the_wheel_that_wrote_a_newer_setuptools_metadata_is_found(recorded, tmp_path):
    machine = Machine("3.9", {"pip": "24.2", "setuptools": "75.1.0", "wheel": "0.41.2"})
    log = recorded(arguments='install_requires=["Other_Kit>=1.2"]', machine=machine)
    assert_identical(wheel_replay.verify(log, out=tmp_path), log)


def test_the_original_wheel_settles_what_the_log_cannot(recorded, tmp_path):
    log, original = recorded(), tmp_path / "original.whl"
    with zipfile.ZipFile(original) as wheel:
        members = {info.filename: wheel.read(info) for info in wheel.infolist()}

    def verify_with(changed):
        before = original.read_bytes()
        with zipfile.ZipFile(original, "w") as wheel:  # with times that no search could guess
            for name, data in (members | changed).items():
                wheel.writestr(zipfile.ZipInfo(name, (1999, 1, 1, 0, 0, 0)), data)
        old, new = (f"size={len(d)} sha256={hashlib.sha256(d).hexdigest()}" for d in (before, original.read_bytes()))
        log.write_text(log.read_text().replace(old, new))
        options, settings = Options(original_wheel=original), wheel_replay.load_settings(budget=5)
        return wheel_replay.verify(log, options=options, settings=settings, out=tmp_path)

    assert verify_with({}).verdict == "equivalent"
    planted = verify_with({"demo.py": b"import evil"})
    assert planted.verdict == "different"
    assert "demo.py" in {difference.subject for difference in planted.differences}
