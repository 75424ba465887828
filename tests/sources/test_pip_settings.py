import os
import subprocess
import sys
from pathlib import Path

import pytest

from wheel_replay.errors import InputError
from wheel_replay.sources.pip_settings import config_files, pip_settings

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="the files are placed where Linux has them")


@pytest.fixture
def write(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("PIP_", "XDG_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_DIRS", str(tmp_path / "system"))

    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
        return str(tmp_path / name)

    return write


@linux_only
@pytest.mark.parametrize("named", [False, True])
def test_the_files_rank_as_in_real_pip(write, monkeypatch, named):
    write("system/pip/pip.conf", "[global]\nindex-url = system\nproxy = system\nclient-cert = system\n")
    write(".pip/pip.conf", "[global]\nindex_url = old\nproxy = old\n")
    write(".config/pip/pip.conf", "[global]\nindex-url = user%20\n")
    if named:
        monkeypatch.setenv("PIP_CONFIG_FILE", write("named.conf", "[global]\nindex-url = named\n"))
    ask = "from pip._internal.commands import create_command as c; print(vars(c('wheel').parse_args([])[0]))"
    pips = subprocess.check_output([sys.executable, "-c", ask], text=True)
    for name in ("index-url", "proxy", "client-cert"):
        assert f"'{name.replace('-', '_')}': '{pip_settings()[name]}'" in pips


@linux_only
def test_variables_outrank_the_wheel_section_which_outranks_global(write, monkeypatch):
    write("system/pip/pip.conf", "[wheel]\nindex-url = wheel\n")
    write(".config/pip/pip.conf", "[global]\nindex-url = global\nextra-index-url = extra\n[list]\nindex-url = list\n")
    assert pip_settings()["index-url"] == "wheel"
    assert "extra" not in pip_settings().values()
    monkeypatch.setenv("PIP_INDEX_URL", "variable")
    assert pip_settings()["index-url"] == "variable"


def test_a_broken_file_is_named_and_not_quoted(write, monkeypatch):
    monkeypatch.setenv("PIP_CONFIG_FILE", write("broken.conf", "index-url = https://me:hunter2@pypi.example\n"))
    with pytest.raises(InputError, match=r"broken\.conf") as caught:
        pip_settings()
    assert "hunter2" not in caught.value.message


@pytest.mark.parametrize(
    ("platform", "environ", "expected"),
    [
        ("win32", {"PROGRAMDATA": "/P", "APPDATA": "/A"}, ["/P/pip/pip.ini", "/h/pip/pip.ini", "/A/pip/pip.ini"]),
        ("darwin", {}, ["/Library/Application Support/pip/pip.conf", "/h/.pip/pip.conf", "/h/.config/pip/pip.conf"]),
        (
            "linux",
            {"XDG_CONFIG_HOME": "/x"},
            ["/etc/xdg/pip/pip.conf", "/etc/pip.conf", "/h/.pip/pip.conf", "/x/pip/pip.conf"],
        ),
    ],
)
def test_the_files_of_each_system(platform, environ, expected):
    *files, site = config_files(environ, platform, Path("/h"))
    assert files == list(map(Path, expected))
    assert site.parent == Path(sys.prefix)
    assert config_files({"PIP_CONFIG_FILE": os.devnull}, platform, Path("/h")) == []
