import pytest

from wheel_replay.logs.kinds import output_kind
from wheel_replay.logs.machine import PLATFORM_SIGNS, PYTHON_SIGNS, find_platform, find_python
from wheel_replay.logs.transcript import Transcript


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("running build_ext", "running"),
        ("running the tests now", "output"),
        ("copying a b.py -> build/lib", "copy"),
        ("copying and adjusting tool -> build/scripts-3.9", "copy"),
        ("adding 'demo/warning.py'", "add"),
        ("adding license file 'LICENSE'", "output"),
        ("gcc -pthread -c a.c", "compile"),
        ("/usr/bin/arm-linux-gnueabihf-g++-12 -shared a.o", "compile"),
        ("ccache cc -c a.c", "compile"),
        ("arm-linux-gnueabihf-gcc-ar rcs build/liba.a a.o", "compile"),
        ("gcc: error: unrecognized option -m64", "output"),
        ("a.c:1:2: warning: unused [-Wall]", "warning"),
        ("dist.py:1: UserWarning: odd", "warning"),
        ("CMake Warning at CMakeLists.txt:1", "warning"),
        ("DEPRECATION: old", "warning"),
        ("creating build/warning: x", "output"),
    ],
)
def test_output_kind(text, kind):
    assert output_kind(text) == kind


PYTHONS = [
    ("Using pip 24.0 from /opt/pip (python 3.12)", "3.12"),
    ("Link requires a different Python (3.7.16 not in: '>=3.8')", "3.7"),
    ("demo requires Python '>=3.6' but the running Python is 3.5.3", "3.5"),
    ("DEPRECATION: Python 2.7 reached the end of its life", "2.7"),
    ("Created wheel for a: filename=a-1-cp310-cp310-linux_armv7l.whl", "3.10"),
    ("Copying a.egg-info to a-1-py3.5.egg-info", "3.5"),
    ("creating build/lib.linux-armv7l-cpython-313", "3.13"),
    ("creating build/lib.macosx-10.9-x86_64-3.8/a", "3.8"),
    ('File "/usr/local/lib/python3.9/dist-packages/a.py"', "3.9"),
    ("Downloading b-1-cp311-cp311-manylinux2014_x86_64.whl (1 kB)", "3.11"),
    ("gcc -I/usr/include/python3.7m -c a.c", "3.7"),
    ('File "C:\\Python312\\Lib\\a.py"', "3.12"),
    ("Found CPython 3.11 at /opt/python", "3.11"),
]
PLATFORMS = [
    ("Created wheel for a: filename=a-1-cp39-cp39-linux_armv6l.whl", "linux_armv6l"),
    ("creating build/lib.macosx-10.9-x86_64-3.8", "macosx_10_9_x86_64"),
    ("Using cached b-1-cp39-cp39-manylinux_2_17_aarch64.manylinux2014_aarch64.whl", "linux_aarch64"),
    ("Downloading b-1-cp39-cp39-win_amd64.whl", "win_amd64"),
]


@pytest.mark.parametrize(("sign", "example"), list(zip(PYTHON_SIGNS, PYTHONS, strict=True)))
def test_each_sign_of_the_python(sign, example):
    python, evidence = find_python([Transcript([("other", 3), (example[0], 7)])])
    assert (python, evidence.line, evidence.note) == (example[1], 7, sign[3])


@pytest.mark.parametrize(("sign", "example"), list(zip(PLATFORM_SIGNS, PLATFORMS, strict=True)))
def test_each_sign_of_the_platform(sign, example):
    platform, evidence = find_platform([Transcript([(example[0], 7)])])
    assert (platform, evidence.note) == (example[1], sign[3])


@pytest.mark.parametrize(
    "text",
    [
        "Created wheel for a: filename=a-1-cp37-abi3-any.whl",
        "Skipping link: none of the wheel's tags match: b-1-cp36-cp36m-manylinux1_x86_64.whl",
    ],
)
def test_a_tag_that_need_not_be_this_machines_says_nothing(text):
    transcripts = [Transcript([(text, 1)])]
    assert (find_python(transcripts), find_platform(transcripts)) == (None, None)
