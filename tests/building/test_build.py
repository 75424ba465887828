import zipfile

import pytest

from support.command import call
from support.projects import ARM_TAG, COMPILE, EXTENSION, build, deviations, quick_sdist, verify
from wheel_replay.settings import MIB

SETUP = """\
from setuptools import Extension, setup
setup(name="demo", version="1.0", ext_modules=[Extension("demo", ["demo.c"], libraries=["z"])])
"""
WITH_ZLIB = """\
#include <Python.h>
#include <zlib.h>
static struct PyModuleDef module = {PyModuleDef_HEAD_INIT, "demo"};
PyMODINIT_FUNC PyInit_demo(void) { return zlibVersion() ? PyModule_Create(&module) : NULL; }
"""


@pytest.mark.replay
def test_a_c_project_folder_gives_an_arm_wheel_whose_log_verifies(tmp_path):
    (project := tmp_path / "project").mkdir()
    (project / "setup.py").write_text(SETUP)
    (project / "demo.c").write_text(WITH_ZLIB)
    ended = build(project, tmp_path / "out", "--smoke", "--json")
    report = ended.json
    assert ended.code == 0
    assert report["wheel"]["path"] == str(tmp_path / f"out/demo-1.0-{ARM_TAG}.whl")
    (extension,) = report["extensions"]
    assert (extension["member"], extension["machine"], extension["cpu"]["CPU_arch"]) == (EXTENSION, "ARM", "v7")
    assert extension["libraries"]["libz.so.1"] == "zlib1g"
    assert report["smoke"] == {"passed": True, "modules": ["demo"], "packages": ["zlib1g"], "error": None}
    assert MIB < report["peak_memory"] < report["memory_limit"] == 1024 * MIB
    assert deviations(report).keys() == {"distribution", "index"}
    assert sorted(path.name for path in project.iterdir()) == ["demo.c", "setup.py"]

    code, result = verify(tmp_path / "out")
    assert (code, result["verdict"]) == (0, "identical")
    assert result["environment"]["stand_ins"] == ["python", "compiler"]


@pytest.mark.replay
def test_a_wheel_that_does_not_import_fails_and_too_much_memory_is_shown(tmp_path):
    code = """
    assert (os.environ["PIWHEELS_BUILD"], os.uname().machine) == ("1", "armv7l")
    held = b"x" * (1100 << 20)
    members["demo.py"] = "import setuptools"
    """
    ended = build(quick_sdist(tmp_path, code), tmp_path / "out", "--smoke")
    assert ended.code == 1
    assert "OVER piwheels' limit of 1,024 MiB" in ended.out
    assert "FAILED in a bare root: ModuleNotFoundError: No module named 'setuptools'" in ended.out


@pytest.mark.replay
@pytest.mark.slow
def test_the_smoke_test_installs_dependencies_and_falls_short_of_one_with_no_arm_wheel(tmp_path):
    sdist = quick_sdist(tmp_path, 'members["demo.py"] = "import tomli, numpy"', depends=["tomli==2.0.1", "numpy<2"])
    ended = build(sdist, tmp_path / "out", "--smoke")
    assert ended.code == 3
    assert "No ARM wheel of numpy<2 was to be had (ModuleNotFoundError: No module named 'numpy')" in ended.out


@pytest.mark.replay
def test_what_the_builders_have_is_added_and_what_they_lack_stays_missing(tmp_path):
    files = {"demo.c": "#include <bzlib.h>\n#include <cups/cups.h>\n"}
    ended = build(quick_sdist(tmp_path, COMPILE, tag=ARM_TAG, files=files), tmp_path / "out", "--json")
    report = ended.json
    assert (ended.code, report["wheel"]) == (1, None)
    assert report["environment"]["added_packages"] == ["libbz2-dev"]
    assert (report["failure"]["kind"], report["failure"]["subject"]) == ("missing-header", "cups/cups.h")
    assert "libcups2-dev" in report["failure"]["remedy"]
    assert "cups/cups.h" in (tmp_path / "out/build.log").read_text().splitlines()[report["failure"]["line"] - 1]


@pytest.mark.replay
@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "varying"),
    [
        ('members["demo.py"] = "ANSWER = 42"', {}),
        (
            """
            import time
            members["order.py"] = repr(set("abcdefgh"))
            members["when.py"] = time.strftime("%Y", time.gmtime())
            members["where.py"] = os.getcwd()
            members["same.py"] = ""
            """,
            {"order.py": "hash seed", "when.py": "clock", "where.py": "path"},
        ),
    ],
    ids=["steady", "varying"],
)
def test_check_reproducible_names_each_member_and_its_cause(code, varying, tmp_path):
    ended = build(quick_sdist(tmp_path, code), tmp_path / "out", "--check-reproducible", "--json")
    found = {each["subject"]: each["message"] for each in ended.json["varies"]}
    assert (ended.code, ended.json["reproducible"]) == (0, not varying)
    assert found.keys() == varying.keys()
    assert all(cause in found[member] for member, cause in varying.items())


@pytest.mark.replay
@pytest.mark.slow
def test_a_release_comes_from_the_index(tmp_path):
    report = build("tomli==2.0.1", tmp_path, "--smoke", "--json").json
    assert report["smoke"]["passed"]
    with zipfile.ZipFile(report["wheel"]["path"]) as wheel:
        assert "tomli/_parser.py" in wheel.namelist()
    assert verify(report["log"])[1]["verdict"] == "identical"


@pytest.mark.replay
def test_a_project_that_gives_no_sdist_fails_with_its_own_words(tmp_path):
    (tmp_path / "backend.py").write_text("def build_sdist(*_):\n    raise SystemExit('VERSION is absent')\n")
    project = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
    (tmp_path / "pyproject.toml").write_text(project)
    ended = build(tmp_path, tmp_path / "out")
    assert ended.code == 1
    assert "No sdist could be made" in ended.err
    assert "VERSION is absent" in ended.err


@pytest.mark.parametrize(
    ("target", "said"),
    [
        ("demo>=1", "no NAME==VERSION"),
        ("empty", "has no pyproject.toml and no setup.py"),
        ("notes.txt", "not named like an sdist"),
        ("damaged-1.0.tar.gz", "is no tar or zip archive"),
    ],
)
def test_a_wrong_target_is_a_wrong_call(target, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty").mkdir()
    for name in ("notes.txt", "damaged-1.0.tar.gz"):
        (tmp_path / name).write_text("words")
    ended = build(target, "out")
    assert ended.code == 2
    assert said in ended.err


def test_the_python_must_be_given():
    ended = call("build", "demo==1.0")
    assert ended.code == 2
    assert "--python X.Y" in ended.err


def test_a_file_of_the_users_is_never_replaced(tmp_path):
    (tmp_path / "build.log").write_text("mine")
    ended = build("demo==1.0", tmp_path)
    assert (ended.code, (tmp_path / "build.log").read_text()) == (2, "mine")
    assert "is in the way" in ended.err
