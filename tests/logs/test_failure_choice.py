import pytest

from support.failure_examples import events
from support.large import must_end
from wheel_replay.logs.failures import find_failure

HEADER = "a.c:1:10: fatal error: dep.h: No such file or directory"
GCC_FAILED = "error: command 'gcc' failed with exit status 1"
NO_HELPER = "ModuleNotFoundError: No module named 'helper'"
NO_VERSION = "ERROR: Could not find a version that satisfies the requirement demo==3 (from versions: {})"
BAD_CODE = "b.c:2:1: error: expected ';'"


def failure_of(*lines, python=None):
    return find_failure(events("\n".join(lines)), "demo", python)


def cause(*lines, python=None):
    failure = failure_of(*lines, python=python)
    return failure.kind, failure.subject


def test_no_events_no_failure():
    assert find_failure([], "demo", None) is None


@pytest.mark.parametrize(
    "harmless",
    [
        [HEADER, "building 'demo' extension"],
        ["checking for dep...", HEADER, "checking for other... yes"],
        ["conftest.c:1:10: fatal error: dep.h: No such file or directory"],
        ["--- Logging error ---", NO_HELPER, "Arguments: ()"],
        [NO_HELPER, "Preparing metadata (setup.py): finished with status 'done'"],
        [HEADER, "ERROR: Failed building wheel for helper", "Successfully installed helper-1.0", "ERROR: it broke"],
        ["/bin/sh: 1: git: not found"],
        ["-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)"],
        ['File "/src/setup.py", line 3, in <module>', "check(\"'%s' doesn't match any files\" % name)"],
    ],
)
def test_a_harmless_error_is_passed_over(harmless):
    assert cause(*harmless, BAD_CODE, GCC_FAILED) == ("compile-error", "b.c")


@pytest.mark.parametrize("harmless", [[HEADER, "running install"], ["/bin/sh: 1: git: not found"]])
def test_unknown_beats_a_harmless_match(harmless):
    failure = failure_of(*harmless, "KeyError: 'version'", "ERROR: Failed building wheel for demo")
    assert (failure.kind, failure.subject, failure.lines) == ("unknown", None, ("KeyError: 'version'",))
    assert failure.line == len(harmless) + 1


def test_everyday_words_name_nothing():
    assert cause("Error: could not find the shared library", "Error: a patch is required") == ("unknown", None)


@pytest.mark.parametrize(
    "output",
    [
        ["Unable to open docs/intro.rst", "ValueError: bad option"],
        ["Unable to open docs/intro.rst", *(f"step {number}" for number in range(9))],
        ["RuntimeError: Unable to find version string."],
        ["RuntimeError: This package requires Windows"],
        ['File "/usr/lib/python3.11/runpy.py", line 9, in run', "KeyError: '__version__'"],
        ['File "/x/site-packages/setuptools/a.py", line 9, in run', 'File "setup.py", line 2, in f', "TypeError: no"],
    ],
)
def test_a_guess_needs_the_last_words_to_fit(output):
    assert cause(*output) == ("unknown", None)


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["gcc: error: /std:c++20: No such file or directory"], ("compile-error", "/std:c++20")),
        (["gcc: error: src/gone.c: No such file or directory"], ("missing-file", "src/gone.c")),
        (["gcc: error: unrecognized -march target: native"], ("compile-error", "-march")),
        (["ValueError: DEPDIR environment variable must be set"], ("missing-library", "DEP")),
        (["/bin/sh: 1: libdepConfig: not found", "libdepConfig not found."], ("missing-tool", "libdepConfig")),
        (["RuntimeError: Get it from our index: pip install demo"], ("unknown", None)),
        (["https://tool.example/en/guide.html", "error: HTTP Error 403: Forbidden"], ("build-downloads", None)),
        (
            [
                "AttributeError: module 'hatchling.build' has no attribute 'prepare_metadata_for_build_wheel'",
                "During handling of the above exception, another exception occurred:",
                "ValueError: no files to ship",
            ],
            ("unknown", None),
        ),
    ],
)
def test_lines_that_look_like_another_cause(lines, expected):
    assert cause(*lines) == expected


@pytest.mark.parametrize("level", ["", "WARNING: "])
def test_the_reason_for_discarding_an_sdist_is_read_past_its_addresses(level):
    url = f"https://files.example/{'a' * 300}"
    line = f"{level}Discarding {url}. Requested unknown from {url} has different name in metadata: 'UNKNOWN'"
    assert cause(line, NO_VERSION.format("3")) == ("build-tool-incompatible", "setuptools")


def test_a_crash_of_a_nested_pip_is_known_by_its_exception():
    crash = "pip._vendor.helper.HelperError: one"
    assert crash in failure_of("ERROR: Exception:", "Traceback (most recent call last):", crash).lines


def test_a_guess_gives_way_to_any_other_match():
    assert cause("/bin/sh: 1: swig: not found", "Exception: please set DEP_HOME") == ("missing-tool", "swig")


def test_the_first_error_is_the_root_even_if_printed_twice():
    once = ["running build_ext", BAD_CODE, "c.c:2:1: error: expected ')'", GCC_FAILED]
    failure = failure_of(*once, *once)
    assert (failure.subject, failure.line) == ("b.c", 2)
    assert failure.context[:2] == ((1, "running build_ext"), (2, BAD_CODE))


def test_output_printed_as_bytes():
    assert cause("Output was:", f'b"make: Entering directory\\n{HEADER}\\n"') == ("missing-header", "dep.h")


def test_lack_of_memory_explains_other_errors():
    assert cause(HEADER, "virtual memory exhausted: Cannot allocate memory") == ("resources", "memory")


def test_a_handled_exception_gives_way_to_the_next():
    handling = "During handling of the above exception, another exception occurred:"
    assert cause(NO_HELPER, handling, "urllib.error.HTTPError: HTTP Error 404: Not Found")[0] == "build-downloads"
    assert cause(NO_HELPER, handling, "RuntimeError: giving up") == ("missing-module", "helper")


def test_a_discarded_sdist_is_no_missing_distribution():
    discarded = "WARNING: Discarding https://files.example/demo-3.tar.gz. Command errored out with exit status 1"
    assert cause("KeyError: 'version'", discarded, NO_VERSION.format("3")) == ("unknown", None)


def test_an_index_that_answers_is_no_network_fault():
    absent = "Could not fetch URL https://pypi.example/simple/demo/: 404 Client Error: Not Found - skipping"
    failure = failure_of(absent, NO_VERSION.format("none"))
    assert (failure.kind, failure.versions) == ("no-distribution", ())
    failure = failure_of("WARNING: Retrying after connection broken by 'Timeout'", NO_VERSION.format("1.0, 2.0b1"))
    assert (failure.kind, failure.versions) == ("no-distribution", ("1.0", "2.0b1"))


def test_a_legacy_build_that_ends_well_without_a_wheel():
    no_files = "WARNING: Legacy build of wheel for 'demo' created no files."
    done = "Building wheel for demo (setup.py): finished with status 'done'"
    assert cause(HEADER, no_files, done, "ERROR: Failed to build one or more wheels") == ("missing-header", "dep.h")


@pytest.mark.parametrize(
    ("module", "python", "kind"),
    [
        ("imp", None, "python-incompatible"),
        ("urllib2", "3.9", "python-incompatible"),
        ("tomllib", "3.9", "python-incompatible"),
        ("distutils", "3.13", "python-incompatible"),
        ("distutils", "3.9", "missing-module"),
    ],
)
def test_standard_modules(module, python, kind):
    assert cause(f"ModuleNotFoundError: No module named '{module}'", python=python) == (kind, module)


@pytest.mark.parametrize(
    "tree",
    [
        "/tmp/pip-wheel-abcd1234/demo_0123456789abcdef/",
        "/tmp/pip-build-zz_91xyz/demo/",
        "/var/tmp/pip-req-build-abcd1234/",
        "C:\\Temp\\pip-install-abcd1234\\demo_01\\",
        "/home/me/demo-1.0/",
        "../../",
    ],
)
def test_subjects_hold_no_temporary_path(tree):
    assert cause(f"{tree}src/b.c:2:1: error: expected ';'") == ("compile-error", "src/b.c")


def test_unknown_lines_are_the_same_in_every_run():
    first, second = (
        failure_of(f"ValueError: bad /tmp/pip-wheel-{name}/demo_{name}/a.cfg in /tmp/tmp{name}").lines
        for name in ("abcd1234", "x_9zk2qq")
    )
    assert first == second == ("ValueError: bad ./a.cfg in /tmp/tmpX",)


def test_a_failure_is_followed_into_a_build_dependency():
    start = ["Collecting demo", "Collecting Some_Helper", "Collecting wheel", "Successfully installed wheel-0.40"]
    assert failure_of(*start, HEADER).dependency is None
    nested = failure_of(*start, HEADER, "Installing build dependencies: finished with status 'error'")
    assert (nested.subject, nested.dependency) == ("dep.h", "some-helper")
    child = (
        "CalledProcessError: Command '['python', '-m', 'pip', '-q', 'wheel', '-w', 'x', 'cffi>=1']' returned non-zero"
    )
    assert failure_of(HEADER, child).dependency == "cffi"


@must_end
@pytest.mark.parametrize("filler", ["b.c:9:1: warning: unused", "failed to download x failed to download y"])
def test_an_early_cause_is_found_in_a_huge_step(filler):
    huge = events("\n".join([HEADER, *[filler] * 100_000, GCC_FAILED]))
    assert find_failure(huge, "demo", None).subject == "dep.h"
