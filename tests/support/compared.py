"""Small logs and wheels to compare."""

import base64
import hashlib
import random
import struct
import zipfile
from datetime import datetime, timedelta

from wheel_replay.logs import read_log

INFO = "demo-1.0.dist-info"
PURE = {
    "demo/__init__.py": b"VALUE = 1\n",
    "demo/util.py": b"def util():\n    pass\n",
    f"{INFO}/METADATA": b"Name: demo\n",
    f"{INFO}/WHEEL": b"Wheel-Version: 1.0\n",
}
EXTENSION = "demo/fast.cpython-311-arm-linux-gnueabihf.so"


def record_of(members):
    def line(name, data):
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).decode().rstrip("=")
        return f"{name},sha256={digest},{len(data)}\n"

    return "".join([*(line(*member) for member in sorted(members.items())), f"{INFO}/RECORD,,\n"]).encode()


def write_wheel(folder, members=PURE, *, tag="py3-none-any", year=2020, modes=(), method=zipfile.ZIP_DEFLATED):
    """Each wheel gets a folder of its own, so that all can have one name. RECORD is right unless it is given."""
    path = folder / str(len(list(folder.iterdir()))) / f"demo-1.0-{tag}.whl"
    path.parent.mkdir()
    with zipfile.ZipFile(path, "w") as wheel:
        for name, data in {**members, f"{INFO}/RECORD": members.get(f"{INFO}/RECORD", record_of(members))}.items():
            info = zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0))
            info.external_attr = dict(modes).get(name, 0o100644) << 16
            wheel.writestr(info, data, method)
    return path


def arm_library(*, arch=7, needed="libc.so.6", version="GLIBC_2.4", compiler="GCC: 12.2.0", code=b"\0\1\2\3"):
    """An ELF file with just the sections that we read."""
    strings = f"\0{needed}\0{version}\0".encode()
    attributes = b"\x01" + struct.pack("<I", 7) + bytes([6, {6: 6, 7: 10}[arch]])
    needs = struct.pack("<HHIII", 1, 1, 1, 16, 0) + struct.pack("<IHHII", 0, 0, 2, len(needed) + 2, 0)
    sections = [  # name, type, contents, link, info
        (".dynstr", 3, strings, 0, 0),
        (".dynamic", 6, struct.pack("<4I", 1, 1, 0, 0), 1, 0),
        (".gnu.version_r", 0x6FFFFFFE, needs, 1, 1),
        (".text", 1, code, 0, 0),
        (".comment", 1, compiler.encode() + b"\0", 0, 0),
        (".ARM.attributes", 0x70000003, b"A" + struct.pack("<I", 10 + len(attributes)) + b"aeabi\0" + attributes, 0, 0),
    ]
    names = "\0".join(["", *(section[0] for section in sections), ".shstrtab", ""]).encode()
    body, headers = b"", bytes(40)
    for name, kind, contents, link, info in [*sections, (".shstrtab", 3, names, 0, 0)]:
        place = names.index(name.encode() + b"\0")
        headers += struct.pack("<10I", place, kind, 0, 0, 52 + len(body), len(contents), link, info, 1, 0)
        body += contents
    fields = struct.pack("<HHIIIIIHHHHHH", 3, 40, 1, 0, 0, 52 + len(body), 0x5000400, 52, 32, 0, 40, 8, 7)
    return b"\x7fELF\1\1\1" + bytes(9) + fields + body + headers


def log_text(members=PURE, *, wheel=None, seed=0, flags=None, platform="armv7l", extra=(), error=None, adding=True):
    """A `pip wheel --log` of `members`. The seed sets all that is noise; `wheel` is the file whose hash it gives."""
    noise = random.Random(seed)

    def temporary(kind):
        return f"{root}/pip-{kind}-" + "".join(noise.choices("abcdefghijklmnopqrstuvwxyz0123456789_", k=8))

    root = noise.choice(["/tmp", "/var/tmp", "/home/pi/scratch"])
    index = noise.choice(["https://pypi.example", f"http://127.0.0.1:{noise.randrange(2000, 60000)}"])
    site = noise.choice(["/usr/lib/python3/dist-packages", "/opt/wheel-replay/python/lib/python3.11/site-packages"])
    dot, blank = noise.choice(["", "/."]), noise.choice([" ", "  "])
    work, out, info = temporary("wheel"), temporary("wheel"), temporary("pip-egg-info")
    source = f"{work}/demo_{noise.getrandbits(128):032x}"
    lib = f"build/lib.linux-{platform}-cpython-311" if flags else "build/lib"
    bdist = f"build/bdist.linux-{platform}/wheel"
    filename = f"demo-1.0-cp311-cp311-linux_{platform}.whl" if flags else "demo-1.0-py3-none-any.whl"
    files = [name for name in members if not name.startswith(INFO)]
    noise.shuffle(files)
    objects = noise.sample(["build/a.o", "build/b.o"], 2)
    compiling = [
        "running build_ext",
        *(f"gcc {flags}{blank}-I{source}/include -I{site}/numpy -c {name[6]}.c -o {name}" for name in objects),
        f"gcc -shared {' '.join(objects)} -o {lib}/{next((name for name in files if name.endswith('.so')), 'x.so')}",
    ]
    building = [
        "running bdist_wheel",
        "running build_py",
        *(f"copying {name} -> {lib}/demo" for name in files if not name.endswith(".so")),
        *(compiling if flags else ()),
        f"{site}/setuptools/dist.py:472: UserWarning: Normalizing '1.00' to '1.0'",
        f"generated tables in {noise.randrange(1, 99)}.{noise.randrange(10)}s",
        *extra,
    ]
    packing = [
        f"installing to {bdist}",
        "running install",
        "running install_lib",
        *(f"copying {lib}/{name} -> {bdist}{dot}/demo" for name in files),
        f"creating {bdist}/{INFO}/WHEEL",
        *([f"creating '{out}/{filename}' and adding '{bdist}' to it"] if adding else ()),
        *(f"adding '{name}'" for name in [*sorted(members), f"{INFO}/RECORD"] if adding),
        "Building wheel for demo (setup.py): finished with status 'done'",
    ]
    if wheel:
        data = wheel.read_bytes()
        packing.append(
            f"Created wheel for demo: filename={filename} size={len(data)} sha256={hashlib.sha256(data).hexdigest()}"
        )
    failing = [
        error,
        "Building wheel for demo (setup.py): finished with status 'error'",
        "ERROR: Failed building wheel for demo",
    ]
    lines = [
        f"Created temporary directory: {work}",
        f"Getting page {index}/simple/demo/",
        *(
            f"  Found link {index}/packages/demo-0.{n}.tar.gz (from {index}/simple/demo/), version: 0.{n}"
            for n in range(noise.randrange(4))
        ),
        "Collecting demo==1.0",
        "  Downloading demo-1.0.tar.gz (19 kB)",
        f"  Running setup.py (path:{source}/setup.py) egg_info for package demo",
        "  Preparing metadata (setup.py): started",
        "  Running command python setup.py egg_info",
        "  running egg_info",
        f"  writing {info}/demo.egg-info/PKG-INFO",
        "  Preparing metadata (setup.py): finished with status 'done'",
        "Building wheels for collected packages: demo",
        "  Building wheel for demo (setup.py): started",
        f"  Destination directory: {out}",
        "  Running command python setup.py bdist_wheel",
        *(f"  {line}" for line in [*building, *(failing if error else packing)]),
        *(
            ["Failed to build demo", "ERROR: Failed to build one or more wheels"]
            if error
            else ["Successfully built demo"]
        ),
        f"Removed build tracker: '{temporary('build-tracker')}'",
    ]
    start = datetime(2024, 1, 1) + timedelta(seconds=noise.randrange(10**7))
    return "".join(f"{start + timedelta(seconds=n):%Y-%m-%dT%H:%M:%S},000 {line}\n" for n, line in enumerate(lines))


def spec_of(text):
    (spec,) = read_log(text.encode(), "demo.log")
    return spec


def logged(*args, **kwargs):
    return spec_of(log_text(*args, **kwargs))
