import re
import shlex

import pytest

from support.failure_examples import EXAMPLES, events
from wheel_replay.logs.failures import find_failure
from wheel_replay.logs.failures.needs import named_on_compiler_lines, usual_package, wanted_paths
from wheel_replay.logs.failures.remedies import remedy
from wheel_replay.spec import BuildSpec, Event, Failure

SPEC = BuildSpec(log="build.log", package="demo", version="1.0", python="3.11")


def lacking(kind, subject):
    return Failure(f"missing-{kind}", subject, 1, "wheel")


def advice_for(name):
    return remedy(find_failure(events(EXAMPLES[name][2]), "demo", None), SPEC, lambda failure: None)


def test_every_row_has_a_remedy():
    assert [name for name in EXAMPLES if len(advice_for(name)) < 15 or "None" in advice_for(name)] == []


@pytest.mark.parametrize(
    ("name", "part"),
    [
        ("use-2to3", "pip install 'setuptools<58' wheel && pip wheel --no-deps --no-build-isolation demo==1.0"),
        ("setuptools-api", "wheel-replay bisect build.log"),
        ("module", "pip install helper setuptools wheel &&"),
        ("git-policy", "Put that code in the sdist"),
        ("no-version", "pip install demo==2.0"),
        ("linker-library", "apt-file search dep"),
        ("rust", "sudo apt install rustc"),
    ],
)
def test_remedy(name, part):
    assert part in advice_for(name)


@pytest.mark.parametrize(("name", "needs_older"), [("use-2to3", True), ("pip-private", True), ("extern", False)])
def test_a_pin_that_cannot_run_on_this_python_says_so(name, needs_older):
    failure = find_failure(events(EXAMPLES[name][2]), "demo", None)
    advice = remedy(failure, BuildSpec(log="build.log", package="demo", python="3.13"), lambda failure: None)
    assert ("on Python 3.11 or older" in advice) == needs_older


@pytest.mark.parametrize("module", ["src", "_version", "ez_setup", "Demo"])
def test_nobody_is_told_to_install_a_packages_own_module(module):
    advice = remedy(lacking("module", module), SPEC, lambda failure: None)
    assert f"lacks its own module {module}" in advice and "pip install" not in advice


def test_a_namespace_is_installed_by_its_whole_name():
    failure = find_failure(events("ModuleNotFoundError: No module named 'kit.helper'"), "kit.demo", None)
    assert "pip install kit.helper " in remedy(
        failure, BuildSpec(log="build.log", package="kit.demo"), lambda failure: None
    )


def test_a_file_of_another_machine_is_not_blamed_on_the_sdist():
    assert "another machine" in remedy(lacking("file", "/etc/other-release"), SPEC, lambda failure: None)


def test_the_table_wins_over_contents():
    assert remedy(lacking("header", "portaudio.h"), SPEC, lambda failure: "x") == "sudo apt install portaudio19-dev"
    assert remedy(lacking("header", "dep.h"), SPEC, lambda failure: "libdep-dev") == "sudo apt install libdep-dev"


def test_log_text_stays_one_shell_word():
    advice = remedy(lacking("header", "a'; echo $(b)\x1b.h"), SPEC, lambda failure: None)
    assert shlex.split(advice.partition("Debian: ")[2]) == ["apt-file", "search", "a'; echo $(b)?.h"]


@pytest.mark.parametrize(
    ("kind", "subject", "package"),
    [
        ("tool", "pg_config", "libpq-dev"),
        ("tool", "x86_64-linux-gnu-gcc", "gcc"),
        ("header", "cups/cups.h", "libcups2-dev"),
        ("header", "postgresql/", "libpq-dev"),
        ("header", "ssl", None),
        ("library", "libssl.so.3", "libssl-dev"),
        ("library", "ZLIB", "zlib1g-dev"),
        ("module", "Cython", "cython3"),
        ("file", "portaudio.h", None),
    ],
)
def test_usual_package(kind, subject, package):
    assert usual_package(lacking(kind, subject)) == package


@pytest.mark.parametrize(
    ("kind", "subject", "better", "worse", "wrong"),
    [
        ("header", "a.h", "usr/include/arm-linux-gnueabihf/a.h", "usr/include/x/a.h", "usr/include/axh"),
        ("header", "dep/", "usr/include/dep/a.h", "usr/include/x/dep/a.h", "usr/include/deputy/a.h"),
        ("library", "c++", "usr/lib/arm-linux-gnueabihf/libc++.so", "usr/lib/libc++.a", "usr/lib/libcc.so"),
        ("library", "Dep", "usr/share/pkgconfig/Dep.pc", "usr/lib/cmake/x/dep-config.cmake", "usr/lib/libdep.so.1"),
        ("tool", "maker", "usr/bin/maker", "usr/lib/x/bin/maker", "usr/share/doc/maker"),
        (
            "module",
            "dep",
            "usr/lib/python3/dist-packages/dep/__init__.py",
            "usr/lib/python3/dist-packages/Dep-1.egg-info/PKG-INFO",
            "usr/lib/python3/dist-packages/x/dep.py",
        ),
    ],
)
def test_wanted_paths_come_best_first(kind, subject, better, worse, wrong):
    patterns = wanted_paths(lacking(kind, subject))
    places = [[at for at, each in enumerate(patterns) if re.fullmatch(each, path)] for path in (better, worse, wrong)]
    assert places[0][0] < places[1][0]
    assert places[2] == []


def test_named_on_compiler_lines():
    command = "gcc -I/usr/include/python3.11 -I/usr/include/postgresql/15/server -Isrc a.o -lpq -lm -lpq -lpython3.11"
    found = named_on_compiler_lines([Event("compile", "wheel", command, 7, None), *events("try ls -la")])
    assert [each[:3] for each in found] == [("missing-header", "postgresql/", 7), ("missing-library", "pq", 7)]
