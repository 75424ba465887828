import pytest

from support.piplogs import BAD, CONSOLE, GOOD, OLD
from wheel_replay.logs.messages import MESSAGES, recognise, step_phase

# Those that the sample logs lack.
RARER = """\
Defaulting to user installation because normal site-packages is not writeable
Processing ./demo
Requirement already satisfied: six in /opt/lib
File was already downloaded /tmp/demo-1.0.tar.gz
Looking up "https://files.example/demo-1.0.tar.gz" in the cache
Removing source in /tmp/pip-wheel-x/demo
WARNING: Generating metadata for package a produced metadata for project name b. Fix your #egg=a fragments.
Checking if build backend supports build_editable: started
done
Installing collected packages: demo
Saved ./demo-1.0-py3-none-any.whl
Complete output (3 lines):
full command: /usr/bin/python3 hook.py
command: /usr/bin/python3 setup.py
Command 'pip3' was terminated early by event
Unable to locate METADATA in demo.whl
ERROR: Command errored out with exit status 1:
WARNING: Discarding https://files.example/demo-1.0.tar.gz. Command errored out
ERROR: Could not find a version that satisfies the requirement demo==9 (from versions: none)
ERROR: No matching distribution found for demo==9
Command "python setup.py egg_info" failed with error code 1 in /tmp/pip-build-x/demo/
ERROR: Could not install packages due to an OSError: [Errno 28] No space left on device
ERROR: Exception:
ERROR: Package 'demo' requires a different Python: 3.7.3 not in '>=3.8'
ERROR: THESE PACKAGES DO NOT MATCH THE HASHES FROM THE REQUIREMENTS FILE.
error: metadata-generation-failed
ERROR: [present-rich] metadata generation failed
ERROR Backend subprocess exited when trying to invoke build_wheel
* Building wheel...
[notice] A new release of pip is available: 24.0 -> 25.0
Could not fetch URL https://wheels.example/simple/demo/: 404 Client Error
WARNING: Retrying (Retry(total=4)) after connection broken
"""
RECOGNISED = [recognise(line.strip()) for line in (GOOD + BAD + OLD + CONSOLE + RARER).splitlines()]


@pytest.mark.parametrize(("topic", "words", "pattern"), MESSAGES, ids=[row[0] for row in MESSAGES])
def test_each_row_is_the_first_to_match_some_line(topic, words, pattern):
    assert (topic, pattern) in {(message.topic, message.match.re.pattern) for message in RECOGNISED if message}


@pytest.mark.parametrize(
    "text",
    ["Collecting package metadata (repodata.json): done", "Processing triggers for man-db", "Building wheels is fun"],
)
def test_other_programs_lines_are_not_pips(text):
    assert recognise(text) is None


@pytest.mark.parametrize(
    ("label", "phase"),
    [
        ("pip subprocess to install build dependencies", "build-dependencies"),
        ("installing build dependencies for demo", "build-dependencies"),
        ("python -m pip install --ignore-installed --no-user --prefix /tmp/x", "build-dependencies"),
        ("Getting build dependencies for sdist...", "collect"),
        ("Getting build dependencies for wheel...", "requirements"),
        ("python _in_process.py get_requires_for_build_wheel /tmp/x", "requirements"),
        ("python setup.py egg_info", "metadata"),
        ("python _in_process.py build_wheel /tmp/x", "wheel"),
        ("Running setup.py install for demo", "install"),
        ("python setup.py clean", "finish"),
        ("git clone -q https://git.example/demo", None),
    ],
)
def test_the_phase_of_a_step(label, phase):
    assert step_phase(label) == phase
