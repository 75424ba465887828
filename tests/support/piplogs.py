"""Small pip logs in the wording of several releases, for tests of the reader."""

from collections import Counter

from wheel_replay.logs import read_log
from wheel_replay.spec import STEP_KINDS

SHA256 = "ab" * 32
SDIST_SHA256 = "cd" * 32
BLAKE = "12" + "34" + "e" * 60
URL = f"https://files.example/packages/12/34/{'e' * 60}/Demo_Kit-1.0.tar.gz"
SOURCE = f"/tmp/pip-wheel-src/demo-kit_{'f' * 32}"
WHEEL = "demo_kit-1.0-cp311-cp311-linux_armv7l.whl"
COMPILE = "arm-linux-gnueabihf-gcc -O2 -fPIC -c fast.c -o build/temp.linux-armv7l-cpython-311/fast.o"

COLLECT = f"""\
Created temporary directory: /tmp/pip-build-tracker-one
Initialized build tracking at /tmp/pip-build-tracker-one
Created temporary directory: /tmp/pip-wheel-src
Created temporary directory: /tmp/pip-ephem-wheel-cache-two
Looking in indexes: https://pypi.example/simple, https://wheels.example/simple
2 location(s) to search for versions of demo-kit:
* https://pypi.example/simple/demo-kit/
  Found link https://files.example/Demo_Kit-0.9.tar.gz (from https://pypi.example/simple/demo-kit/), version: 0.9
  Skipping link: No binaries permitted for demo-kit: https://files.example/demo_kit-0.9-py3-none-any.whl
  Found link {URL} (from https://pypi.example/simple/demo-kit/), version: 1.0
Given no hashes to check 1 links for project 'demo-kit': discarding no candidates
Collecting demo-kit==1.0
  Downloading Demo_Kit-1.0.tar.gz (5 kB)
  Added demo-kit==1.0 from {URL}#sha256={SDIST_SHA256} to build tracker '/tmp/pip-build-tracker-one'
  Created temporary directory: /tmp/pip-build-env-three
  Installing build dependencies: started
  Running command pip subprocess to install build dependencies
  Using pip 24.2 from /usr/lib/python3/dist-packages/pip (python 3.11)
  Created temporary directory: /tmp/pip-install-nested
  Collecting setuptools
    Using cached https://wheels.example/simple/setuptools/setuptools-75.1.0-py3-none-any.whl (1 MB)
  Collecting helper
    Downloading helper-2.0.tar.gz (1 kB)
    Installing build dependencies: started
    Successfully installed flit_core-3.9.0
    Installing build dependencies: finished with status 'done'
    Source in /tmp/pip-install-nested/helper has version 2.0, which satisfies requirement helper
  Building wheels for collected packages: helper
    Building wheel for helper (pyproject.toml): started
    running bdist_wheel
    copying helper.py -> build/bdist.linux-armv7l/wheel
    adding 'helper.py'
    Building wheel for helper (pyproject.toml): finished with status 'done'
    Created wheel for helper: filename=helper-2.0-py3-none-any.whl size=1 sha256={"0" * 64}
  Successfully built helper
  Successfully installed helper-2.0 setuptools-75.1.0
  WARNING: Running pip as the 'root' user can result in broken permissions
  Installing build dependencies: finished with status 'done'
  Getting requirements to build wheel: started
  Running command Getting requirements to build wheel
  running egg_info
  Getting requirements to build wheel: finished with status 'done'
  Installing backend dependencies: started
  Running command pip subprocess to install backend dependencies
  Collecting wheel
    Downloading wheel-0.44.0-py3-none-any.whl (60 kB)
  Successfully installed wheel-0.44.0
  Installing backend dependencies: finished with status 'done'
"""
BUILD = f"""\
  Source in {SOURCE} has version 1.0, which satisfies requirement demo-kit==1.0 from {URL}
Building wheels for collected packages: demo-kit
  Created temporary directory: /tmp/pip-wheel-four
  Building wheel for demo-kit (pyproject.toml): started
  Running command Building wheel for demo-kit (pyproject.toml)
  running bdist_wheel
  copying demo.py -> build/lib.linux-armv7l-cpython-311
  running build_ext
  {COMPILE}
  Building wheel for demo-kit (pyproject.toml): still running...
"""
SUCCESS = f"""\
  fast.c:3:1: warning: unused variable
  creating '/tmp/pip-wheel-four/.tmp-x/{WHEEL}' and adding 'build/bdist.linux-armv7l/wheel' to it
  adding 'demo.py'
  adding 'demo_kit-1.0.dist-info/RECORD'
  Building wheel for demo-kit (pyproject.toml): finished with status 'done'
  Created wheel for demo-kit: filename={WHEEL} size=1234 sha256={SHA256}
  Stored in directory: /tmp/pip-ephem-wheel-cache-two/wheels/aa
Successfully built demo-kit
Removed build tracker: '/tmp/pip-build-tracker-one'
"""
FAILURE = f"""\
  fast.c:1:10: fatal error: absent.h: No such file or directory
  ERROR: Building wheel for demo-kit (pyproject.toml) exited with 1
  [bold magenta]full command[/]: [blue]/usr/bin/python3 -c '
  running echoed
  '[/]
  [bold magenta]cwd[/]: {SOURCE}
  Building wheel for demo-kit (pyproject.toml): finished with status 'error'
  ERROR: Failed building wheel for demo-kit
Failed to build demo-kit
ERROR: Failed to build one or more wheels
Exception information:
Traceback (most recent call last):
  File "/usr/lib/python3/dist-packages/pip/_internal/commands/wheel.py", line 1, in run
pip._internal.exceptions.CommandError: Failed to build one or more wheels
Removed build tracker: '/tmp/pip-build-tracker-one'
"""
GOOD = COLLECT + BUILD + SUCCESS
BAD = COLLECT + BUILD + FAILURE

# pip 9, with wheel 0.29, which logs no members.
OLD = """\
Collecting demo==2.1
  1 location(s) to search for versions of demo:
  * https://pypi.example/simple/demo/
    Skipping link https://files.example/demo-2.0-py3-none-any.whl (from x); No binaries permitted for demo
    Skipping link https://files.example/demo-2.0.exe (from x); unsupported archive format: .exe
  Downloading from URL https://files.example/demo-2.1.zip#md5=0123456789abcdef0123456789abcdef (from x)
  Running setup.py (path:/tmp/pip-build-abc/demo/setup.py) egg_info for package demo
    Running command python setup.py egg_info
    running egg_info
  Source in /tmp/pip-build-abc/demo has version 2.1, which satisfies requirement demo==2.1
Building wheels for collected packages: demo
  Running setup.py bdist_wheel for demo: started
  Running command /usr/bin/python3 -u -c "import setuptools, tokenize;__file__='x'" bdist_wheel -d /tmp/out
  running bdist_wheel
  copying demo/__init__.py -> build/lib/demo
  creating build/bdist.linux-armv7l/wheel/demo
  copying build/lib/demo/__init__.py -> build/bdist.linux-armv7l/wheel/demo
  Copying demo.egg-info to build/bdist.linux-armv7l/wheel/demo-2.1-py3.4.egg-info
  creating build/bdist.linux-armv7l/wheel/demo-2.1.dist-info/WHEEL
  Running setup.py bdist_wheel for demo: finished with status 'done'
  Stored in directory: /tmp/out
Successfully built demo
Cleaning up...
"""
CONSOLE = f"""\
$ pip install demo --no-binary :all: --prefer-binary
Collecting demo
  Downloading demo-3.0.tar.gz (5 kB)
  Preparing metadata (setup.py) ... done
Building wheels for collected packages: demo
  Building wheel for demo (setup.py) ... error
  error: subprocess-exited-with-error

  \u00d7 python setup.py bdist_wheel did not run successfully.
  \u2502 exit code: 1
  \u2570\u2500> [3 lines of output]
      running build_ext
      {COMPILE}
      fast.c:1:10: fatal error: absent.h: No such file or directory
      [end of output]

  note: This error originates from a subprocess, and is likely not a problem with pip.
  ERROR: Failed building wheel for demo
Failed to build demo
"""


def prefixed(text, prefix):
    """`prefix` may use {number} and {clock}, which differ from line to line."""
    lines = enumerate(text.splitlines())
    return "".join(f"{prefix.format(number=n, clock=f'10:{n // 60:02}:{n % 60:02}')}{line}\n" for n, line in lines)


def stamped(text):
    return prefixed(text, "2024-09-01T{clock},250 ")


def collapsed(text):
    return " ".join(text.split())


def read_all(text):
    return read_log(text.encode(), "demo.log")


def read(text):
    (spec,) = read_all(text)
    return spec


def steps(spec):
    return Counter((e.kind, e.phase, e.text) for e in spec.events if e.kind in STEP_KINDS)


def facts(spec):
    """All that noise must leave alone: everything but line numbers and times."""
    kept = {field: value for field, value in vars(spec).items() if field not in ("log", "date", "evidence")}
    return kept | {"events": steps(spec), "failure": spec.failure and spec.failure[:2]}
