from datetime import UTC, datetime

import pytest

from support import piplogs
from support.piplogs import BAD, BUILD, COLLECT, COMPILE, CONSOLE, GOOD, OLD, read, read_all, stamped
from wheel_replay.errors import InputError
from wheel_replay.spec import BinaryPolicy, BuildRequirement, LoggedSdist, LoggedWheel


def texts(spec, *kinds):
    return [event.text for event in spec.events if event.kind in kinds]


def test_an_isolated_build():
    spec = read(stamped(GOOD))
    assert (spec.package, spec.version, spec.python, spec.platform) == ("demo-kit", "1.0", "3.11", "linux_armv7l")
    assert (spec.form, spec.command, spec.outcome, spec.cut_off) == ("logfile", "wheel", "success", False)
    assert spec.date == datetime(2024, 9, 1, 10, 0, 0, 250_000)
    assert spec.index_urls == ("https://pypi.example/simple", "https://wheels.example/simple")
    assert spec.binary_policy == BinaryPolicy(no_binary=("demo-kit",))
    hashes = {"sha256": piplogs.SDIST_SHA256, "blake2b_256": piplogs.BLAKE}
    assert spec.sdist == LoggedSdist("Demo_Kit-1.0.tar.gz", piplogs.URL, hashes)
    assert spec.wheel == LoggedWheel(piplogs.WHEEL, 1234, piplogs.SHA256)
    assert spec.tools == {"pip": "==24.2", "setuptools": "==75.1.0", "wheel": "==0.44.0"}
    assert (spec.distribution_tools, spec.as_root, spec.isolated) == ({"pip"}, True, True)


def test_build_requirements_are_those_of_the_first_nested_pip():
    filename = "setuptools-75.1.0-py3-none-any.whl"
    assert read(GOOD).build_requirements == (
        BuildRequirement("helper", "2.0", "helper-2.0.tar.gz", None, "overlay"),
        BuildRequirement(
            "setuptools", "75.1.0", filename, f"https://wheels.example/simple/setuptools/{filename}", "overlay"
        ),
        BuildRequirement("wheel", "0.44.0", "wheel-0.44.0-py3-none-any.whl", None, "normal"),
    )


def test_the_build_of_a_build_requirement_adds_nothing_to_its_parent():
    spec = read(stamped(GOOD))
    assert (spec.files, spec.files_complete) == (("demo.py", "demo_kit-1.0.dist-info/RECORD"), True)
    assert spec.source_dir == piplogs.SOURCE
    names = ["build-tracker-one", "wheel-src", "ephem-wheel-cache-two", "build-env-three", "wheel-four"]
    assert spec.temporary_dirs == tuple(f"/tmp/pip-{name}" for name in names)
    assert {(e.kind, e.phase) for e in spec.events if "helper" in e.text} == {
        ("chatter", "build-dependencies"),
        ("output", "build-dependencies"),
    }


def test_events_have_kind_phase_line_and_time():
    lines = GOOD.splitlines()
    spec = read(stamped(GOOD))
    assert [event.text for event in spec.events] == [
        line.strip() for line in lines if " link" not in line or "Given" in line
    ]
    assert all(lines[event.line - 1].strip() == event.text for event in spec.events)
    start = datetime(2024, 9, 1, 10, tzinfo=UTC).timestamp()
    assert all(event.time == start + event.line - 0.75 for event in spec.events)
    assert [(e.kind, e.phase) for e in spec.events if e.kind in ("running", "copy", "compile", "warning")] == [
        ("running", "requirements"),
        ("running", "wheel"),
        ("copy", "wheel"),
        ("running", "wheel"),
        ("compile", "wheel"),
        ("warning", "wheel"),
    ]
    assert any(text.endswith("still running...") for text in texts(spec, "chatter"))


@pytest.mark.parametrize(
    ("field", "basis", "words"),
    [
        ("package", "stated", "Collecting demo-kit"),
        ("version", "stated", "Collecting demo-kit"),
        ("python", "stated", "(python 3.11)"),
        ("platform", "stated", "Created wheel for demo-kit"),
        ("index_urls", "stated", "Looking in indexes"),
        ("binary_policy", "inferred", "No binaries permitted"),
        ("sdist", "stated", "#sha256="),
        ("tools.pip", "stated", "Using pip"),
        ("tools.wheel", "stated", "Successfully installed helper"),
        ("outcome", "stated", "Successfully built demo-kit"),
        ("wheel", "stated", "Created wheel for demo-kit"),
        ("files", "stated", "adding 'demo.py'"),
        ("source_dir", "stated", f"Source in {piplogs.SOURCE}"),
    ],
)
def test_evidence_names_the_line(field, basis, words):
    evidence = read(stamped(GOOD)).evidence[field]
    assert evidence.basis == basis
    assert words in GOOD.splitlines()[evidence.line - 1]


def test_pip_9():
    spec = read(OLD)
    assert (spec.package, spec.version, spec.python, spec.outcome) == ("demo", "2.1", "3.4", "success")
    assert (spec.date, spec.wheel, spec.isolated, spec.as_root) == (None, None, False, False)
    assert spec.tools == {"pip": "<10.0", "wheel": "<0.30"}
    assert spec.index_urls == ("https://pypi.example/simple",)
    assert spec.binary_policy.no_binary == ("demo",)
    assert spec.sdist.hashes == {"md5": "0123456789abcdef" * 2}
    assert (spec.files, spec.files_complete) == (("demo/__init__.py",), False)


def test_pip_10_looks_for_build_requirements_itself():
    search = """\
  Created temporary directory: /tmp/pip-build-env-x
  1 location(s) to search for versions of setuptools:
    Skipping link https://files.example/setuptools-39.0.zip (from x); No sources permitted for setuptools
  Installing build dependencies: started
  Running command /usr/bin/python3 -m pip install --ignore-installed --no-user --prefix /tmp/pip-build-env-x
  Successfully installed setuptools-39.0.1
  Installing build dependencies: finished with status 'done'
"""
    spec = read(OLD.replace("  Running setup.py (path", search + "  Running setup.py (path"))
    assert (spec.package, spec.isolated, spec.tools["setuptools"]) == ("demo", True, "==39.0.1")
    assert spec.binary_policy.only_binary == ()


@pytest.mark.parametrize(
    ("target", "member"),
    [
        ("wheel", "tool.py"),
        ("wheel/.", "tool.py"),
        ("wheel/./demo/sub", "demo/sub/tool.py"),
        ("wheel/demo-2.1.data/scripts", "demo-2.1.data/scripts/tool.py"),
        ("wheel/demo-2.1.data/data/share/x/", "demo-2.1.data/data/share/x/tool.py"),
        ("wheel/demo/renamed.py", "demo/renamed.py"),
    ],
)
def test_members_follow_from_copying_lines(target, member):
    line = f"  copying build/lib/tool.py -> build/bdist.linux-armv7l/{target}\n"
    assert read(OLD.replace("  Copying", line + "  Copying")).files == ("demo/__init__.py", member)


def test_a_failure_has_neither_pips_echo_nor_its_traceback_as_output():
    spec = read(stamped(BAD))
    assert (spec.outcome, spec.cut_off, spec.failure.subject) == ("failure", False, "absent.h")
    assert "running echoed" in texts(spec, "chatter")
    assert "Traceback (most recent call last):" in texts(spec, "chatter")


def test_a_failure_before_the_metadata_still_has_its_source_folder():
    assert (
        read("".join(line for line in BAD.splitlines(True) if f"in {piplogs.SOURCE}" not in line)).source_dir
        == piplogs.SOURCE
    )


def test_a_failure_in_a_build_requirement_stays_in_view_and_is_no_step():
    head = COLLECT[: COLLECT.index("    adding 'helper.py'")]
    spec = read(
        head
        + """\
    slow.c:1:10: fatal error: other.h: No such file or directory
    Building wheel for helper (pyproject.toml): finished with status 'error'
    ERROR: Failed building wheel for helper
  Failed to build helper
  ERROR: pip subprocess to install build dependencies exited with 1
  [bold magenta]full command[/]: [blue]pip install --no-user --prefix /tmp/x --no-binary :all: --prefer-binary -- a[/]
  [bold magenta]cwd[/]: \\[inherit]
  Installing build dependencies: finished with status 'error'
Removed build tracker: '/tmp/pip-build-tracker-one'
""".replace("Removed", "Exception information:\nRemoved")
    )
    assert (spec.package, spec.outcome, spec.cut_off, spec.source_dir) == ("demo-kit", "failure", False, None)
    assert (spec.failure.subject, spec.failure.phase) == ("other.h", "build-dependencies")
    assert texts(spec, "running", "copy") == []
    assert spec.binary_policy == BinaryPolicy((":all:",), (), True)


def test_the_console_shows_a_failed_steps_output_in_its_error_block():
    spec = read(CONSOLE)
    assert (spec.package, spec.version, spec.form, spec.command) == ("demo", "3.0", "console", "install")
    assert (spec.outcome, spec.cut_off, spec.failure.phase) == ("failure", False, "wheel")
    assert texts(spec, "running", "compile") == ["running build_ext", COMPILE]
    assert spec.binary_policy == BinaryPolicy((":all:",), (), True)


@pytest.mark.parametrize(
    "repeat",
    [
        "  Complete output from command python setup.py bdist_wheel:\n  running bdist_wheel\n" + "-" * 40,
        "  Complete output (1 lines):\n  running bdist_wheel\n  " + "-" * 40,
        "  \u2570\u2500> [1 lines of output]\n      running bdist_wheel\n      [end of output]",
    ],
)
def test_a_repeat_of_the_output_does_not_double_the_steps(repeat):
    failed = "  Running setup.py bdist_wheel for demo: finished with status 'error'\n"
    spec = read(
        f"{OLD[: OLD.index('  copying')]}{failed}{repeat}\n  Failed building wheel for demo\nFailed to build demo\n"
    )
    assert (spec.outcome, texts(spec, "running")) == ("failure", ["running egg_info", "running bdist_wheel"])


def test_a_log_written_beside_a_terminal_has_no_started_lines():
    own = ("  Installing b", "  Getting ", "  Building wheel for")
    spec = read(stamped("".join(line for line in GOOD.splitlines(True) if not line.startswith(own))))
    reference = read(stamped(GOOD))
    assert {e.phase for e in spec.events if e.kind == "phase"} == {
        e.phase for e in reference.events if e.kind == "phase"
    }
    for field in ("outcome", "build_requirements", "files", "temporary_dirs"):
        assert getattr(spec, field) == getattr(reference, field)


def test_old_pip_gives_its_error_after_cleaning_up():
    ending = "Cleaning up...\nRemoved build tracker '/tmp/x'\nSomething odd\nException information:\n"
    spec = read(OLD[: OLD.index("  Source in")] + ending)
    assert (spec.outcome, texts(spec, "output")) == ("failure", ["Something odd"])


def test_a_build_cannot_speak_for_pip():
    spec = read(stamped(COLLECT + BUILD + "  Collecting other==9\n  Successfully built demo-kit\n"))
    assert (spec.package, spec.outcome, spec.cut_off) == ("demo-kit", "unknown", True)


@pytest.mark.parametrize("wrap", [str, piplogs.collapsed])
@pytest.mark.parametrize(
    "closing",
    [
        "Command '['pip3', 'wheel']' was terminated early by event",
        "Command 'pip3' was terminated early by event",
        "Unable to locate METADATA in demo.whl",
    ],
)
@pytest.mark.parametrize("text", [GOOD, COLLECT + BUILD], ids=["built", "building"])
def test_piwheels_closing_lines_make_a_failure(text, closing, wrap):
    spec = read(wrap(f"{stamped(text)}\n{closing}"))
    assert (spec.outcome, spec.cut_off) == ("failure", False)


def test_a_ready_wheel_is_no_build():
    spec = read("Collecting demo\n  Downloading demo-4.0-py3-none-any.whl (1 kB)\nSaved ./demo-4.0-py3-none-any.whl\n")
    assert (spec.package, spec.version, spec.download_only) == ("demo", "4.0", True)
    assert (spec.outcome, spec.cut_off, spec.sdist) == ("unknown", False, None)


@pytest.mark.parametrize("before", ["Collecting demo==", "Building wheels"])
def test_a_ready_wheel_beside_a_build(before):
    ready = "Collecting six\n  Downloading six-1.0-py3-none-any.whl\n  Saved ./six-1.0-py3-none-any.whl\n"
    assert piplogs.facts(read(OLD.replace(before, ready + before))) == piplogs.facts(read(OLD))


def test_an_installed_package_is_no_build():
    spec = read("Requirement already satisfied: demo in /usr/lib/python3.9/site-packages (1.0)\n")
    assert (spec.package, spec.python, spec.download_only) == ("demo", "3.9", True)


def test_a_version_that_is_not_on_offer():
    spec = read(
        "ERROR: Could not find a version that satisfies the requirement demo==7 (from versions: 1.0)\n"
        "ERROR: No matching distribution found for demo==7\n"
    )
    assert (spec.package, spec.version, spec.outcome, spec.cut_off) == ("demo", "7", "failure", False)


def test_builds_of_one_run_each_get_their_own_lines():
    first, second = read_all(f"""\
Collecting one
  Downloading one-1.tar.gz (1 kB)
Collecting ready
  Downloading ready-1-cp39-cp39-manylinux2014_aarch64.whl (1 kB)
Processing ./two
Building wheels for collected packages: one, two
  Running command python setup.py bdist_wheel
  running build_one
  Building wheel for one (setup.py) ... done
  Created wheel for one: filename=one-1-py3-none-any.whl size=5 sha256={piplogs.SHA256}
  Running command python setup.py bdist_wheel
  running build_two
  Building wheel for two (setup.py) ... error
  ERROR: Failed building wheel for two
Successfully built one
Failed to build two
ERROR: Failed to build one or more wheels
""")
    assert (first.package, first.outcome, texts(first, "running")) == ("one", "success", ["running build_one"])
    assert (second.package, second.outcome, texts(second, "running")) == ("two", "failure", ["running build_two"])
    assert (first.python, first.platform) == ("3.9", "linux_aarch64")


def test_several_runs_in_one_file():
    parts = [stamped(COLLECT + BUILD), stamped(GOOD), OLD, CONSOLE, stamped(BAD), stamped(COLLECT)]
    assert [piplogs.facts(spec) for spec in read_all("".join(parts))] == [piplogs.facts(read(part)) for part in parts]


def test_backtracking_gives_a_build_for_each_version():
    tried = """\
  Downloading demo-{0}.tar.gz (1 kB)
    ERROR: Command errored out with exit status 1:
    Complete output (1 lines):
    ModuleNotFoundError: No module named 'need{0}'
    ----------------------------------------
WARNING: Discarding https://files.example/demo-{0}.tar.gz. Command errored out with exit status 1
"""
    specs = read_all("Collecting demo\n" + tried.format(2) + tried.format(1))
    assert [(s.version, s.failure.subject, s.failure.phase) for s in specs] == [
        ("2", "need2", "metadata"),
        ("1", "need1", "metadata"),
    ]


def test_python_m_build():
    spec = read(f"""\
* Creating isolated environment: venv+pip...
* Building sdist...
running sdist
adding 'demo-1.0/setup.py'
* Building wheel from sdist
* Installed build dependency versions:
  - setuptools==80.9.0
* Building wheel...
running bdist_wheel
adding 'demo_kit-1.0.dist-info/RECORD'
Successfully built demo_kit-1.0.tar.gz and {piplogs.WHEEL}
""")
    assert (spec.package, spec.version, spec.command, spec.outcome) == ("demo_kit", "1.0", "build", "success")
    assert (spec.wheel, spec.wheel_filename, spec.tools["setuptools"]) == (None, piplogs.WHEEL, "==80.9.0")
    assert (texts(spec, "running"), spec.files) == (["running bdist_wheel"], ("demo_kit-1.0.dist-info/RECORD",))


@pytest.mark.parametrize(("start", "cut_off"), [("  error: subprocess", False), ("      running build_ext", True)])
def test_an_excerpt_of_the_error(start, cut_off):
    spec = read(CONSOLE[CONSOLE.index(start) :])
    assert (spec.package, spec.version, spec.failure.subject, spec.cut_off) == ("demo", None, "absent.h", cut_off)


def test_an_excerpt_that_names_the_package_only_in_a_path():
    text = CONSOLE[CONSOLE.index("  error: subprocess") : CONSOLE.index("  ERROR: Failed")]
    assert read(text.replace("      fast.c:1", f"      {piplogs.SOURCE}/fast.c:1")).package == "demo-kit"


def test_the_sdist_gives_the_capitals_that_the_user_left_out():
    assert read(CONSOLE.replace("demo-3.0", "DeMo-3.0")).package == "DeMo"


@pytest.mark.parametrize("bad", ["../../demo", "$(touch x)", "demo`id`", "-rf", "de/mo", "d\u00e9mo"])
def test_an_invalid_name_is_refused(bad):
    with pytest.raises(InputError, match="no valid package name"):
        read(GOOD.replace("demo-kit", bad))


@pytest.mark.parametrize("bad", ["1.0/../x", "1.0$(id)", "1.0'", "1..0"])
def test_an_invalid_version_is_refused(bad):
    with pytest.raises(InputError, match="no valid version"):
        read(GOOD.replace("==1.0", f"=={bad}"))


def test_an_invalid_wheel_name_is_refused():
    with pytest.raises(InputError, match="no valid wheel name"):
        read(GOOD.replace("filename=demo", "filename=../demo"))


@pytest.mark.parametrize("folder", ["/tmp/../etc/", "/tmp/$(id)/", "/tmp/a b/", "tmp/"])
def test_an_invalid_folder_is_dropped(folder):
    spec = read(GOOD.replace("/tmp/", folder))
    assert (spec.source_dir, spec.temporary_dirs) == (None, ())


def test_an_invalid_sdist_hash_is_dropped():
    assert read(GOOD.replace(piplogs.SDIST_SHA256, "z" * 64)).sdist.hashes == {"blake2b_256": piplogs.BLAKE}


def test_a_damaged_wheel_hash_does_not_pass_for_a_log_without_one():
    spec = read(GOOD.replace(piplogs.SHA256, piplogs.SHA256[:-1]))
    assert (spec.wheel, spec.cut_off) == (None, True)


@pytest.mark.parametrize("saved", [str, piplogs.collapsed], ids=["lines", "collapsed"])
def test_a_stamp_that_was_rounded_up_to_a_whole_second(saved):
    clean, rounded = (read(saved(stamped(GOOD).replace(",250 ", stamp))) for stamp in (",000 ", ",1000 "))
    assert piplogs.facts(rounded) == piplogs.facts(clean)
    assert [event.time - 1 for event in rounded.events] == [event.time for event in clean.events]


@pytest.mark.parametrize(
    "start", ["Running setup.py (path:/tmp/pip-build-abc/demo/setup.py) egg_info", "WARNING: Generating metadata"]
)
def test_a_package_that_its_metadata_renames_keeps_the_name_that_the_index_knows(start):
    before, _, after = OLD.partition("  Source in ")
    warning = f"  {start} for package demo produced metadata for project name other. Fix your #egg=demo fragments.\n"
    for words in ("requirement", "packages:", "for", "built"):
        after = after.replace(f"{words} demo", f"{words} other")
    spec = read(f"{before}{warning}  Source in {after}")
    assert (spec.package, spec.version, spec.outcome, spec.sdist) == ("demo", "2.1", "success", read(OLD).sdist)


@pytest.mark.parametrize(("version", "legacy"), [("0.1dev-r8", True), ("r105", True), ("2013b", False), ("1.0", False)])
def test_a_legacy_version_rules_out_the_pips_that_refuse_it(version, legacy):
    spec = read(BAD.replace("Using pip 24.2", "Using").replace("demo-kit==1.0", f"demo-kit=={version}"))
    assert (spec.version, spec.tools["pip"].endswith("<24.1")) == (version, legacy)


OLD_NESTED_FAILURE = """\
Collecting demo==1.0
  Running setup.py (path:/tmp/pip-wheel-x/demo/setup.py) egg_info for package demo
    Running command python setup.py egg_info
      ERROR: Command errored out with exit status 1:
       command: /usr/bin/python3 -u -c x bdist_wheel
           cwd: /tmp/pip-wheel-y/helper/
      Complete output (2 lines):
      running build_ext
      a.c:1:10: fatal error: dep.h: No such file or directory
      ----------------------------------------
      ERROR: Failed building wheel for helper
    ERROR: Failed to build one or more wheels
    CalledProcessError: Command '['python3', '-m', 'pip', '-q', 'wheel', '-w', 'x', 'helper']' returned non-zero
ERROR: Command errored out with exit status 1: python setup.py egg_info Check the logs for full command output.
"""
NEW_NESTED_FAILURE = """\
Collecting demo==1.0
  Preparing metadata (setup.py): started
  Running command python setup.py egg_info
    error: subprocess-exited-with-error
    x Building wheel for helper (pyproject.toml) did not run successfully.
    -> [2 lines of output]
        running build_ext
        a.c:1:10: fatal error: dep.h: No such file or directory
        [end of output]
    ERROR: Failed building wheel for helper
  ERROR: Failed to build one or more wheels
  CalledProcessError: Command '['python3', '-m', 'pip', '-q', 'wheel', '-w', 'x', 'helper']' returned non-zero
  ERROR: python setup.py egg_info exited with 1
  Preparing metadata (setup.py): finished with status 'error'
ERROR: metadata generation failed
"""


@pytest.mark.parametrize("text", [OLD_NESTED_FAILURE, NEW_NESTED_FAILURE], ids=["pip 20", "pip 23"])
def test_a_setup_requires_that_fails_belongs_to_its_parent(text):
    spec, flat = read(stamped(text)), read(piplogs.collapsed(stamped(text)))
    for each in (spec, flat):
        assert (each.package, each.failure.subject, each.failure.phase) == ("demo", "dep.h", "metadata")
    assert spec.failure.dependency == "helper"
    assert "running build_ext" not in {text for _, _, text in piplogs.steps(spec)}
