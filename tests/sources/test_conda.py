import bz2
import hashlib
import json
import platform
import subprocess
import sys
from compression import zstd

import pytest

from support.index_server import make_tar, make_zip
from wheel_replay.errors import InputError, IntegrityError, UnavailableError
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources
from wheel_replay.sources.conda_packages import relocated

BUILT_IN = "/build/placehold_placehold_placehold"
PYTHON = {
    "bin/python3.5": f"A{BUILT_IN}/lib:{BUILT_IN}/bin\0B",
    "lib/python3.5/config.py": f"prefix = '{BUILT_IN}'",
    "lib/python3.5/test/test_os.py": "",
    "lib/libpython3.5m.a": "",
}
PLACEHOLDERS = {"bin/python3.5": "binary", "lib/python3.5/config.py": "text", "lib/libpython3.5m.a": "binary"}


def old_format(files, placeholders):
    listing = "".join(f"{BUILT_IN} {mode} {path}\n" for path, mode in placeholders.items())
    return ".tar.bz2", make_tar(files | {"info/has_prefix": listing}, ("bin/python3.5",), bz2.compress)


def new_format(files, placeholders):
    paths = [{"_path": path, "file_mode": mode, "prefix_placeholder": BUILT_IN} for path, mode in placeholders.items()]
    info = make_tar({"info/paths.json": json.dumps({"paths": paths})}, compress=zstd.compress)
    contents = make_tar(files, ("bin/python3.5",), zstd.compress)
    return ".conda", make_zip({"metadata.json": "{}", "pkg-a.tar.zst": contents, "info-a.tar.zst": info})


def publish(server, pack):
    packages = [
        ("python", "3.5.5", ["zlib >=1", "tk", "pip"], pack(PYTHON, PLACEHOLDERS)),
        ("zlib", "1.2", [], pack({"lib/libz.so.1": "", "include/zlib.h": ""}, {})),
        *((name, "1", depends, pack({"a": ""}, {})) for name, depends in {"tk": ["x11"], "x11": [], "pip": []}.items()),
    ]
    repodata = {"packages": {}, "packages.conda": {}}
    for name, version, depends, (suffix, data) in packages:
        server.files[f"/conda-forge/linux-64/{name}-{version}-0{suffix}"] = data
        record = {"name": name, "version": version, "build": "0", "build_number": 0, "depends": depends}
        record |= {"subdir": "linux-64", "size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        repodata["packages.conda" if suffix == ".conda" else "packages"][f"{name}-{version}-0{suffix}"] = record
    for subdir, listed in (("linux-64", repodata), ("noarch", {"packages": {}})):
        server.files[f"/conda-forge/{subdir}/repodata.json.zst"] = zstd.compress(json.dumps(listed).encode())


@pytest.fixture
def channel(index, monkeypatch, tmp_path):
    (tmp_path / "condarc").write_text(f"channels:\n  - other\nchannel_alias: '{index.url}/'\n")
    monkeypatch.delenv("CONDA_CHANNEL_ALIAS", raising=False)
    monkeypatch.setenv("CONDARC", str(tmp_path / "condarc"))
    return index


@pytest.mark.parametrize("pack", [old_format, new_format])
def test_a_python_is_solved_once_and_moved_to_our_prefix(new_sources, channel, pack):
    publish(channel, pack)
    artifacts = new_sources().conda.python("3.5", "amd64")
    assert [artifact.name for artifact in artifacts] == ["python", "zlib"]
    assert new_sources(offline=True).conda.python("3.5", "amd64") == artifacts
    assert {entry.path: (entry.data, entry.mode) for entry in new_sources().conda.layer(artifacts, "py").entries()} == {
        "py/bin/python3.5": (b"A/py/lib:/py/bin".ljust(len(PYTHON["bin/python3.5"]) - 1, b"\0") + b"B", 0o755),
        "py/lib/python3.5/config.py": (b"prefix = '/py'", 0o644),
        "py/lib/libz.so.1": (b"", 0o644),
    }


@pytest.mark.parametrize("spoil", [lambda data: b"nonsense", lambda data: data[:-9]], ids=["nonsense", "cut"])
def test_a_damaged_list_is_not_kept(new_sources, channel, spoil):
    publish(channel, new_format)
    path = "/conda-forge/linux-64/repodata.json.zst"
    channel.files[path] = spoil(channel.files[path])
    with pytest.raises(UnavailableError, match="damaged"):
        new_sources().conda.python("3.5", "amd64")
    publish(channel, new_format)
    with pytest.raises(UnavailableError, match=r"no Python 3\.4 for amd64"):
        new_sources().conda.python("3.4", "amd64")


def test_what_cannot_be_asked_for(new_sources, channel):
    with pytest.raises(InputError):
        new_sources().conda.python("3.5 pip", "amd64")
    with pytest.raises(UnavailableError, match="armhf"):
        new_sources().conda.python("3.5", "armhf")
    with pytest.raises(IntegrityError, match="no room"):
        relocated(b"/a\0", b"/a", b"/longer", binary=True)


@pytest.mark.slow
@pytest.mark.skipif((sys.platform, platform.machine()) != ("linux", "x86_64"), reason="runs x86-64 Linux programs")
@pytest.mark.parametrize("version", ["3.4", "3.5", "3.6", "3.7", "3.8", "3.10", "3.12", "3.14"])
def test_the_real_interpreter_runs(tmp_path_factory, version):
    folder = tmp_path_factory.mktemp("p")
    conda = Sources(Settings(cache=folder.parent / "conda-cache", sources="configured")).conda
    for entry in conda.layer(conda.python(version, "amd64"), "opt/python").entries():
        (path := folder / entry.path).parent.mkdir(parents=True, exist_ok=True)
        if entry.kind == "symlink":
            path.symlink_to(entry.data.decode())
        else:
            path.write_bytes(entry.data)
            path.chmod(entry.mode)
    program = "import sys, zlib, ssl, ctypes, bz2, lzma, sqlite3, pyexpat; print('%d.%d' % sys.version_info[:2])"
    assert subprocess.check_output([folder / "opt/python/bin/python3", "-Ic", program], text=True) == f"{version}\n"
