import hashlib
import subprocess
import sys
import time
from datetime import datetime

import pytest

from support.index_server import IndexServer, PiwheelsServer, Reply
from wheel_replay.errors import InputError, IntegrityError, NotFoundError, UnavailableError
from wheel_replay.sources import listings
from wheel_replay.spec import LoggedSdist

SDIST = "demo-1.0.tar.gz"
DATA = b"the sdist"
HASHES = {
    "sha256": hashlib.sha256(DATA).hexdigest(),
    "md5": hashlib.md5(DATA).hexdigest(),
    "blake2b_256": hashlib.blake2b(DATA, digest_size=32).hexdigest(),
}


def names(files):
    return [file.artifact.path for file in files]


def year(number):
    return datetime(number, 1, 1)


def logged(**hashes):
    return LoggedSdist(SDIST, "https://files.example/demo-1.0.tar.gz", hashes)


@pytest.fixture
def stale(monkeypatch):
    monkeypatch.setattr(listings, "FRESH_FOR", 0)


@pytest.mark.parametrize("speaks_json", [True, False])
def test_a_page_is_read(new_sources, index, speaks_json):
    index.speaks_json = speaks_json
    wheel = index.add("My_Demo-1.0RC1-py3-none-any.whl", uploaded=year(2020), requires_python=">=3.6,<4", yanked=True)
    (file,) = new_sources().index.files("My.Demo")
    assert file.artifact[:6] == ("index", "index", "my-demo", "1.0rc1", wheel.filename, wheel.sha256)
    assert file[1:] == (year(2020) if speaks_json else None, ">=3.6,<4", True, wheel.url, True)


def test_files_are_those_that_existed_then(new_sources, index):
    index.add("demo-10.0.tar.gz", uploaded=year(2019), yanked=True)
    index.add("demo-2.0.tar.gz")
    index.add("demo-11.0.tar.gz", uploaded=year(2021))
    assert names(new_sources().index.files("demo", before=year(2020))) == ["demo-2.0.tar.gz", "demo-10.0.tar.gz"]
    assert new_sources().index.files("unknown") == []


@pytest.mark.parametrize("name", ["../admin", "a b", "", "demo?x=", "demo\n"])
def test_a_bad_name_reaches_no_server(new_sources, index, name):
    with pytest.raises(InputError):
        new_sources().index.files(name)
    assert not index.requests


def test_hostile_links_are_dropped(new_sources, index, tmp_path):
    index.add(SDIST)
    index.add("demo-2.0.tar.gz", url=tmp_path.as_uri())
    index.add("demo-3.0/../x.tar.gz")
    index.add("demo-4.0.tar.gz", url=f"{index.url}:port/x")
    assert names(new_sources().index.files("demo")) == [SDIST]


@pytest.mark.parametrize("body", [b"{", b"[]", b'{"meta": {"api-version": "2.0"}, "name": "demo", "files": []}'])
def test_a_senseless_page_is_a_shortfall(new_sources, index, body):
    index.files["/simple/demo/"] = Reply(body, {"Content-Type": "application/vnd.pypi.simple.v1+json"})
    with pytest.raises(UnavailableError, match="not a page"):
        new_sources().index.files("demo")


def test_a_note_newer_than_the_date_is_never_refreshed(new_sources, index, stale):
    index.add(SDIST)
    new_sources().index.files("demo", before=year(2020))
    index.add("demo-2.0.tar.gz")
    assert len(new_sources().index.files("demo", before=year(2020))) == 1
    assert index.hits() == 1
    assert len(new_sources().index.files("demo", before=year(2200))) == 2


def test_a_young_note_serves_for_today(new_sources, index):
    index.add(SDIST)
    assert new_sources().index.files("demo") == new_sources().index.files("demo")
    assert index.hits() == 1


def test_a_note_from_the_future_is_refreshed(new_sources, index, monkeypatch):
    index.add(SDIST)
    with monkeypatch.context() as patch:
        patch.setattr(time, "time", lambda: 4e9)
        new_sources().index.files("demo")
    index.add("demo-2.0.tar.gz")
    assert len(new_sources().index.files("demo")) == 2


def test_an_unknown_project_is_asked_for_again(new_sources, index, stale):
    assert new_sources().index.files("demo", before=year(2020)) == []
    index.add(SDIST)
    assert names(new_sources().index.files("demo", before=year(2020))) == [SDIST]


def test_an_old_note_serves_offline_and_in_a_fault(new_sources, index, stale):
    index.add(SDIST)
    new_sources().index.files("demo")
    index.fail("503")
    assert names(new_sources(offline=True).index.files("demo")) == names(new_sources().index.files("demo")) == [SDIST]
    with pytest.raises(UnavailableError, match="503"):
        new_sources().index.files("other")
    with pytest.raises(UnavailableError, match="503"):  # not "there is no such file"
        new_sources().index.find("demo", "demo-2.0.tar.gz")


def test_find_refreshes_only_on_a_miss(new_sources, index, stale):
    index.add(SDIST)
    assert new_sources().index.find("demo", "demo-2.0.tar.gz") is None
    assert new_sources().index.find("demo", SDIST).artifact.path == SDIST
    assert index.hits() == 1
    index.add("demo-2.0.tar.gz")
    assert new_sources(offline=True).index.find("demo", "demo-2.0.tar.gz") is None
    assert new_sources().index.find("demo", "demo-2.0.tar.gz").artifact.version == "2.0"


def test_releases(new_sources, index):
    for tail in ("1.0-py2-none-any", "1.10-py3-none-any", "1.9-py2.py3-none-any", "1.9-py35-none-any"):
        index.add(f"demo-{tail}.whl")
    for tail in ("2.0b1-py3-none-any", "2.1-cp35-cp35m-linux_armv7l", "2.2-py36-none-any", "2.x-py3-none-any"):
        index.add(f"demo-{tail}.whl")
    for version, requires in {"3": ">=3.5.2", "4": ">=3.6", "5": "!=3.5.*", "6": "nonsense"}.items():
        index.add(f"demo-{version}-py3-none-any.whl", requires_python=requires)
    index.add("demo-7.tar.gz")
    index.add("demo-8-py3-none-any.whl", uploaded=year(2021))
    releases = new_sources().index.releases("demo", python="3.5", before=year(2020))
    assert [file.artifact.version for file in releases] == ["1.9", "1.10", "3", "6"]
    assert releases[0].artifact.path == "demo-1.9-py35-none-any.whl"


def test_the_warm_path_imports_nothing_heavy(new_sources, index, tmp_path):
    index.add(SDIST, DATA)
    index.add("demo-1.0-py3-none-any.whl")
    program = f"""
import sys, pathlib
from wheel_replay.settings import Settings
from wheel_replay.sources import Sources, pages, wheels
from wheel_replay.spec import LoggedSdist
sources = Sources(Settings(cache=pathlib.Path(sys.argv[1]), sources="configured"))
(release,) = sources.index.releases("demo", python="3.9")
wheels.wheel_layer(sources, release.artifact, "site", None)
sources.index.fetch_sdist("demo", "1.0", {logged(**HASHES)!r})
print(sorted({{"requests", "pypi_simple", "packaging", "filelock", "zipfile"}} & set(sys.modules)))
"""
    cold, warm = (subprocess.check_output([sys.executable, "-c", program, tmp_path], text=True) for _ in range(2))
    assert "requests" in cold
    assert warm == "[]\n"


@pytest.mark.parametrize("index_hashes", [("sha256",), ("md5",), ()])
def test_fetch_sdist(new_sources, index, index_hashes):
    index.hashes = index_hashes
    index.add(SDIST, DATA)
    artifact, path = new_sources().index.fetch_sdist("demo", "1.0", logged(**HASHES))
    assert (artifact.sha256, path.read_bytes()) == (HASHES["sha256"], DATA)
    assert new_sources(offline=True).index.fetch_sdist("demo", "1.0", logged()) == (artifact, path)
    assert index.hits("/packages/") == 1


@pytest.mark.parametrize("index_hashes", [("sha256",), ()])
@pytest.mark.parametrize("wrong", HASHES)
def test_every_logged_hash_counts(new_sources, index, wrong, index_hashes):
    index.hashes = index_hashes
    index.add(SDIST, DATA)
    for _ in ("cold", "warm"):
        with pytest.raises(IntegrityError, match=f"{wrong}.*the log says"):
            new_sources().index.fetch_sdist("demo", "1.0", logged(**HASHES | {wrong: HASHES[wrong][::-1]}))
        new_sources().index.fetch_sdist("demo", "1.0", logged())


def test_an_md5_of_the_index_is_checked(new_sources, index):
    index.hashes = ("md5",)
    index.add(SDIST, DATA)
    (file,) = new_sources().index.files("demo")
    index.fail("wrong", times=1, path=SDIST)
    with pytest.raises(IntegrityError, match=r"md5.*the index says"):
        new_sources().fetch(file.artifact)
    assert new_sources().fetch(file.artifact).read_bytes() == DATA


@pytest.mark.parametrize("sdist", [None, logged(), logged(**HASHES)])
def test_an_sdist_that_is_gone(new_sources, index, sdist):
    index.add("demo-1.0-py3-none-any.whl")
    with pytest.raises(NotFoundError):
        new_sources().index.fetch_sdist("demo", "1.0", sdist)


def test_with_no_logged_file_the_version_decides(new_sources, index):
    for filename in (SDIST, "demo-1.0.1.tar.gz", "demo-1.0-py2.7.egg"):
        index.add(filename)
    index.add("demo-1.0.zip", yanked=True)
    assert new_sources().index.fetch_sdist("demo", "1.0.0", None)[0].path == SDIST


@pytest.mark.parametrize("kind", HASHES)
def test_a_vendored_sdist_needs_no_index(new_sources, index, tmp_path, kind):
    (vendor := tmp_path / "vendor").mkdir()
    for data in (b"another file", DATA, b"a third"):
        (vendor / hashlib.sha256(data).hexdigest()).write_bytes(data)
    sdist = logged(**{kind: HASHES[kind]})
    assert new_sources(offline=True).index.fetch_sdist("demo", "1.0", sdist, vendor=vendor)[1].read_bytes() == DATA


def test_an_allowed_index_supplies_the_logged_file(new_sources, index):
    index.add(SDIST, b"a namesake")
    with IndexServer(login=("me", "hunter2")) as private:
        private.add(SDIST, DATA)
        sources = new_sources(allow_index=(private.with_login(private.index_url),))
        artifact, path = sources.index.fetch_sdist("demo", "1.0", logged(md5=HASHES["md5"]))
    assert (artifact.source, path.read_bytes()) == ("allowed", DATA)
    assert not any("Authorization" in request.headers for request in index.requests)
    assert not any(b"hunter2" in file.read_bytes() for file in sources.cache.folder.glob("*/*"))


def test_a_link_that_has_expired_is_looked_up_again(new_sources, index):
    published = index.add(SDIST, DATA)
    (file,) = new_sources().index.files("demo")
    index.files = {published.url: Reply(b"", status=403), "/new": DATA}
    published.url = "/new"
    assert new_sources().fetch(file.artifact).read_bytes() == DATA


def test_an_index_in_a_folder(new_sources, tmp_path, monkeypatch):
    (project := tmp_path / "an index" / "demo").mkdir(parents=True)
    (project / SDIST).write_bytes(DATA)
    (project / "index.html").write_text(f'<a href="{SDIST}">{SDIST}</a>')
    monkeypatch.setenv("PIP_INDEX_URL", project.parent.as_uri())
    assert new_sources().index.fetch_sdist("demo", "1.0", None)[1].read_bytes() == DATA


def test_piwheels_as_a_second_index(new_sources, index):
    arm, pure = "demo-1.0-cp39-cp39-linux_armv7l.whl", "demo-1.0-py3-none-any.whl"
    index.add(pure, uploaded=year(2019))
    index.add("demo-2.0.tar.gz", uploaded=year(2021))
    with PiwheelsServer() as piwheels:
        for filename in (arm, pure, arm.replace("1.0", "2.0")):
            piwheels.add(filename, b"from piwheels")
        piwheels.add(arm.replace("1.0", "0.9"), url=f"{index.url}/elsewhere")
        sources = new_sources(known_sources={"piwheels": piwheels.url})
        assert names(sources.index.files("demo", before=year(2020))) == [pure]
        assert not piwheels.requests
        files = sources.index.files("demo", before=year(2020), piwheels=True)
        assert [(file.artifact.source, file.artifact.path) for file in files] == [("index", pure), ("piwheels", arm)]
        assert sources.fetch(sources.index.find("demo", pure, piwheels=True).artifact).read_bytes() == b"from piwheels"
    assert new_sources().index.find("demo", arm, piwheels=True) is None
