"""Each row of the tables, against lines as one release in its range writes them."""

import pytest
from packaging.specifiers import SpecifierSet

from support.piplogs import OLD, prefixed, read
from wheel_replay.logs import fingerprints
from wheel_replay.logs.tools import clues, find_stated_pip, intersect
from wheel_replay.logs.transcript import Transcript
from wheel_replay.logs.warning_lines import WARNING_LINES, warning_clues

TEMP = "Created temporary directory: /tmp/pip-"
EXAMPLES = {
    fingerprints.PIP: {
        "9.0.3": """\
Collecting a==1
1 location(s) to search for versions of a:
Analyzing links from page https://pypi.example/simple/a/
Skipping link https://files.example/a.exe; unsupported archive format
The package https://files.example/a-2.zip is incompatible with the pythonversion in use.
Using version 1 (newest of versions: 1)
Downloading from URL https://files.example/a-1.zip
Source in /tmp/pip-build-x1/a has version 1
Running setup.py bdist_wheel for a: started
Running command python -u -c "import setuptools, tokenize;"
Complete output from command python:
Command "python" failed with error code 1 in /tmp/x
Cleaning up...
Removing source in /tmp/x""",
        "19.1.1": f"""\
{TEMP}ephem-wheel-cache-x
{TEMP}req-tracker-x
Created requirements tracker '/tmp/x'
Looking in indexes: https://pypi.example/simple
The package https://files.example/a-2.zip is incompatible with the python version in use.
Installing build dependencies: started
Getting requirements to build wheel: started
Preparing wheel metadata: started
Building wheel for a (PEP 517): started
Building wheel for b (setup.py): started
Running command python -u -c 'import setuptools, tokenize;'""",
        "20.3.4": f"""\
Initialized build tracking at /tmp/x
Fetching project page and analyzing links: https://pypi.example/simple/a/
1 location(s) to search for versions of a:
Found index url https://pypi.example/simple
Link requires a different Python (3.5.3 not in: '>=3.6')
Skipping link: unsupported archive format: .exe
Given no hashes to check 1 links for project 'a': discarding no candidates
Collecting a==1
{TEMP}pip-egg-info-x
Source in /tmp/pip-wheel-x/a_{"0" * 32} has version 1
Removed a==1 from build tracker '/tmp/x'
{TEMP}unpack-x
Building wheels for collected packages: a
Running command python -u -c 'import sys, setuptools, tokenize;'
ERROR: Command errored out with exit status 1:
Created wheel for a: filename=a""",
        "21.3.1": f"""\
Skipping link: not a file: https://pypi.example/simple/a/
{TEMP}standalone-pip-x
Preparing metadata (pyproject.toml): started
Preparing metadata (setup.py): started
Running command python -u -c 'import io, os, sys, setuptools, tokenize;'""",
        "22.3.1": f"""\
{TEMP}ephem-wheel-cache-x
{TEMP}build-tracker-x
DEPRECATION: --no-binary currently disables reading from the cache
{TEMP}ephem-wheel-cache-y
Fetched page https://pypi.example/simple/a/ as text/html
Running command pip subprocess to install build dependencies
Running command python setup.py bdist_wheel
Running command Building wheel for a (pyproject.toml)
error: subprocess-exited-with-error
error: metadata-generation-failed""",
        "25.1.1": f"""\
{TEMP}build-tracker-x
{TEMP}wheel-x
{TEMP}ephem-wheel-cache-x
{TEMP}unpack-x
{TEMP}unpack-y
Building wheels for collected packages: a
DEPRECATION: Building 'a' using the legacy setup.py bdist_wheel mechanism""",
        "25.3": "Running command installing build dependencies for a\nDestination directory: /tmp/c/wheels/a7/6e/f",
    },
    fingerprints.WHEEL: {
        "0.29.0": "creating build/bdist.x/wheel/a-1.dist-info/WHEEL\nBuilding wheel for a: finished with status 'done'",
        "0.30.0": "creating 'a.whl' and adding '.' to it\nadding 'a-1.dist-info/DESCRIPTION.rst'",
        "0.37.1": """\
adding license file 'LICENSE'
adding license file "LICENSE" (matched pattern "LICEN[CS]E*")
creating 'a.whl' and adding 'build/bdist.linux-armv7l/wheel' to it
removing build/bdist.linux-armv7l/wheel""",
    },
    fingerprints.SETUPTOOLS: {
        "56.0.0": """\
Running setup.py (path:/tmp/a/setup.py) egg_info for package a
DEPRECATION: Python 3.6 reached the end of its life
UserWarning: Usage of dash-separated 'a-b' will not be supported
adding license file 'LICENSE' (matched pattern 'LICEN[CS]E*')
creating build
creating build/lib.linux-armv7l-3.6
adding license file "LICENSE" (matched pattern "LICEN[CS]E*")
creating '/tmp/pip-wheel-x/tmpabc/a-1-py3-none-any.whl' and adding""",
        "65.7.0": """\
SetuptoolsDeprecationWarning: setuptools.installer is deprecated. Requirements should be
error in a setup command: use_2to3 is invalid.
adding license file 'LICENSE'
Installing 'a.b' as data is deprecated, please list it in `packages`.
creating build/lib.linux-armv7l-cpython-39
SetuptoolsDeprecationWarning: setup.py install is deprecated.
creating '/tmp/pip-wheel-x/.tmp-abc/a-1-py3-none-any.whl' and adding""",
        "80.9.0": """\
SetuptoolsDeprecationWarning: License classifiers are deprecated.
SetuptoolsDeprecationWarning: `project.license` as a TOML table is deprecated
UserWarning: pkg_resources is deprecated as an API.
_DeprecatedInstaller: setuptools.installer and fetch_build_eggs are deprecated.
_Warning: Package 'a.b' is absent from the `packages` configuration.
running build_py
creating build/lib/a
copying build/lib/a/b.py -> build/bdist.linux-armv7l/wheel/./a
adding 'a-1.dist-info/licenses/LICENSE'""",
    },
}


def transcript(text):
    return Transcript((line, number) for number, line in enumerate(text.splitlines(), 1))


@pytest.mark.parametrize(
    ("row", "examples"),
    [pytest.param(row, examples, id=row.words.strip()) for table, examples in EXAMPLES.items() for row in table],
)
def test_a_row_matches_only_releases_in_its_range(row, examples):
    matched = [version for version, text in examples.items() if list(clues([row], transcript(text)))]
    assert matched
    assert list(SpecifierSet(row.releases).filter(matched)) == matched


@pytest.mark.parametrize(
    "text",
    [
        "Using pip 21.2.4 from /opt/pip (python 3.9)",
        "WARNING: You are using pip version 21.2.4; however, version 22 is available.",
        "[notice] A new release of pip is available: 21.2.4 -> 24.0",
        'File "/usr/lib/pip-21.2.4-py3.9.egg/pip/req.py", line 1',
    ],
)
def test_lines_that_state_pips_version(text):
    assert find_stated_pip(transcript(text))[0] == "==21.2.4"


@pytest.mark.parametrize(
    ("stamp", "releases"),
    [("", ">=10.0,<19.0"), ("2019-07-07T{clock} ", ">=19.0,<19.2"), ("2019-08-07T{clock},123 ", ">=19.2")],
)
def test_the_form_of_the_timestamps(stamp, releases):
    assert read(prefixed(f"{TEMP}wheel-x\nCollecting a==1\n", stamp)).tools == {"pip": releases}


def test_a_clue_that_contradicts_earlier_ones_is_dropped():
    releases, evidence = intersect([(">=20.3", 5), ("<19.0", 6), (">=19.2,<21.1", 7), (">=21.1", 8)])
    assert (releases, evidence.note) == (">=20.3,<21.1", ">=20.3 by line 5; <21.1 by line 7")


def test_a_quiet_build_says_nothing_of_wheel():
    quiet = "".join(line for line in OLD.splitlines(True) if "build/" not in line)
    assert "wheel" not in read(quiet).tools


# Model-labelled from setuptools' source at these releases.
WARNINGS = [
    ("command/install.py:34: SetuptoolsDeprecationWarning: setup.py install is deprecated.", "3.9", "65.5.0", "67.7.0"),
    ("_distutils/cmd.py:79: SetuptoolsDeprecationWarning: setup.py install is deprecated.", None, "75.8.0", "76.0.0"),
    ("dist.py:472: UserWarning: Normalizing '1-a' to '1a0'", "3.5", "41.0.1", "41.1.0"),
    ("dist.py:723: UserWarning: Usage of dash-separated 'a-b'", "3.9", "59.6.0", "59.5.0"),
    ("dist.py:472: SetuptoolsDeprecationWarning: Invalid dash-separated options", "3.11", "69.0.3", "69.2.0"),
    ("dist.py:765: SetuptoolsDeprecationWarning: License classifiers are deprecated.", "3.11", "84.2.1", "80.9.0"),
    ("_distutils/dist.py:265: UserWarning: Unknown distribution option: 'x'", "3.11", "68.0.0", "65.5.0"),
    ("installer.py:30: SetuptoolsDeprecationWarning: setuptools.installer is deprecated.", "3.7", "59.6.0", "67.3.0"),
]


@pytest.mark.parametrize(("key", "example"), list(zip(WARNING_LINES, WARNINGS, strict=True)))
def test_the_line_of_a_warning_narrows_setuptools(key, example):
    text, python, inside, outside = example
    assert text.startswith(key[0])
    ((releases, _),) = warning_clues(transcript(f"/opt/lib/setuptools/{text}"), python)
    assert list(SpecifierSet(releases).filter([inside, outside])) == [inside]


def test_debians_patched_setuptools_has_other_lines():
    assert not list(warning_clues(transcript(f"/usr/lib/python3/dist-packages/setuptools/{WARNINGS[0][0]}"), "3.9"))
