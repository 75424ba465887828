import subprocess
import sys

import pytest

from support.index_server import FileServer, Reply, make_wheel, make_zip
from wheel_replay.errors import IntegrityError, LimitError
from wheel_replay.sources import members
from wheel_replay.sources.pages import render_page
from wheel_replay.sources.wheels import fits_arm, wheel_layer

SITE = "usr/local/lib/python3.9/dist-packages"


@pytest.mark.parametrize(
    ("filename", "fits"),
    [
        ("a-1-py2.py3-none-any.whl", True),
        ("a-1-cp39-cp39-linux_armv6l.whl", True),
        ("a-1-cp39-abi3-manylinux2014_armv7l.manylinux_2_17_armv7l.whl", True),
        ("a-1-py3-none-manylinux_2_17_armv7l.musllinux_1_1_armv7l.whl", True),
        ("a-1-cp39-cp39-musllinux_1_2_armv7l.whl", False),
        ("a-1-py3-none-manylinux2014_aarch64.whl", False),
        ("armv7l-1-py3-none-win32.whl", False),
        ("a-1-any", False),
    ],
)
def test_fits_arm(filename, fits):
    assert fits_arm(filename) is fits


@pytest.fixture
def install(new_sources, index):
    def install(filename, data, bin_dir="usr/local/bin"):
        index.add(filename, data)
        sources = new_sources()
        layer = wheel_layer(sources, sources.index.find("demo", filename).artifact, SITE, bin_dir)
        return {entry.path: entry for entry in layer.entries()}

    return install


def test_a_wheel_is_spread_as_pip_would(install):
    files = {
        "demo.py": "class App:\n    def run():\n        return 7\n",
        "tool": "",
        "demo-1.data/platlib/native.so": "",
        "demo-1.data/scripts/old": "#!python\npass\n",
        "demo-1.data/headers/demo.h": "",
        "demo-1.data/data/share/demo.txt": "",
        "demo-1.dist-info/entry_points.txt": "[console_scripts]\nDemo = demo:App.run [x]\n[other]\nplugin = demo:App\n",
    }
    wheel = make_wheel("demo", "1", files, executable=("tool",))
    entries = install(*wheel)
    assert {path: entry.mode for path, entry in entries.items() if ".dist-info" not in path} == {
        f"{SITE}/demo.py": 0o644,
        f"{SITE}/tool": 0o755,
        f"{SITE}/native.so": 0o644,
        "usr/local/bin/old": 0o755,
        "usr/local/bin/Demo": 0o755,
        "usr/local/include/python3.9/demo/demo.h": 0o644,
        "usr/local/share/demo.txt": 0o644,
    }
    assert entries["usr/local/bin/old"].data == b"#!/usr/bin/python3\npass\n"
    assert entries[f"{SITE}/demo-1.dist-info/INSTALLER"].data == b"pip\n"
    assert not [path for path in install(*wheel, bin_dir=None) if "/bin/" in path]


def test_a_console_script_runs(install, tmp_path):
    files = {"demo.py": "def run():\n    return 7\n", "demo-1.dist-info/entry_points.txt": "[gui_scripts]\ngo=demo:run"}
    for path, entry in install(*make_wheel("demo", "1", files)).items():
        (tmp_path / path.rpartition("/")[2]).write_bytes(entry.data)
    assert subprocess.call([sys.executable, tmp_path / "go"]) == 7


@pytest.mark.parametrize(
    "data",
    [
        *(make_zip({name: ""}) for name in ("../x", "/etc/x", "a/../../x", "demo-1.data/data/../../x", "a\\..\\x")),
        make_zip({"demo-1.dist-info/entry_points.txt": "[console_scripts]\n../x = a:b"}),
        make_zip({"a": "text"})[:-30],
    ],
    ids=range(7),
)
def test_a_hostile_or_damaged_wheel_is_refused(install, data):
    with pytest.raises(IntegrityError):
        install("demo-1-py3-none-any.whl", data)


def test_a_bomb_is_refused(install, monkeypatch):
    monkeypatch.setattr(members, "MAX_UNPACKED", 1000)
    with pytest.raises(LimitError):
        install(*make_wheel("demo", "1", {"a": bytes(1001)}))


def test_the_key_follows_the_file_and_the_place_with_no_download(new_sources, index):
    index.add(*make_wheel("demo", "1"))
    index.add(*make_wheel("demo", "2"))
    sources = new_sources()
    places = [("a", None), ("b", None), ("a", "bin")]
    layers = [wheel_layer(sources, file.artifact, *place) for file in sources.index.files("demo") for place in places]
    assert len({layer.key for layer in layers}) == 6
    assert not index.hits("/packages/")


@pytest.mark.parametrize(("mark_yanked", "chosen"), [(False, "2"), (True, "1")])
def test_real_pip_reads_our_page(new_sources, index, tmp_path, mark_yanked, chosen):
    index.add(*make_wheel("demo", "1"))
    index.add(*make_wheel("demo", "2"), yanked=True)
    index.add(*make_wheel("demo", "3"), requires_python="<3")
    files = new_sources().index.files("demo")
    page = render_page("demo", files, lambda file: index.url + file.url_path, mark_yanked=mark_yanked)
    with FileServer() as ours:
        ours.files["/demo/"] = Reply(page, {"Content-Type": "text/html"})
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-cache-dir", "--disable-pip-version-check"]
        subprocess.run([*pip, "-i", ours.url, "-d", tmp_path / "out", "demo"], check=True)
    assert [file.name for file in tmp_path.glob("out/*")] == [f"demo-{chosen}-py3-none-any.whl"]


def test_a_page_escapes_what_it_is_given(new_sources, index):
    published = index.add("demo-1.tar.gz", requires_python='"><script>')
    page = render_page("<script>", new_sources().index.files("demo"), lambda _: '"><script>').decode()
    assert "<script>" not in page
    assert f'href="&quot;&gt;&lt;script&gt;#sha256={published.sha256}"' in page
