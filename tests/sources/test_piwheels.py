import gzip
import hashlib

import pytest

from support.index_server import PiwheelsServer
from wheel_replay.errors import InputError, IntegrityError, UnavailableError
from wheel_replay.sources.piwheels import find_build

PURE = "demo-1.0-py3-none-any.whl"
ARM = "demo-1.0-cp311-cp311-linux_armv7l.whl"
DATA = b"the wheel"


def log_of(filename=None, data=None, package="demo", abi="311"):
    lines = [f"Collecting {package}==1.0", f"  Downloading {package}-1.0.tar.gz (1 kB)"]
    lines += [
        f"Building wheels for collected packages: {package}",
        f"  Building wheel for {package} (setup.py): started",
    ]
    lines += ["  running bdist_wheel", f"  creating build/lib.linux-armv7l-cpython-{abi}"]
    lines += [f"  Building wheel for {package} (setup.py): finished with status '{'done' if filename else 'error'}'"]
    if data:
        sha256 = hashlib.sha256(data).hexdigest()
        lines.append(f"  Created wheel for {package}: filename={filename} size={len(data)} sha256={sha256}")
    lines.append(f"Successfully built {package}" if filename else f"Failed to build {package}")
    return "".join(f"2024-01-01T10:00:00,000 {line}\n" for line in lines).encode()


@pytest.fixture
def site():
    with PiwheelsServer() as server:
        yield server


@pytest.fixture
def find(new_sources, site):
    def find(python=None, name="Demo", version="1.0.0"):
        return find_build(new_sources(known_sources={"piwheels": site.url}), name, version, python)

    return find


@pytest.mark.parametrize("python", [None, "3.11", "3.15"])
def test_one_pure_build_serves_every_later_python(site, find, python):
    site.add_build("demo", "1.0.1", "cp39", log_of())
    path = site.add_build("demo", "1.0", "cp311", log_of(PURE, DATA), site.add(PURE, DATA))
    (build,) = find(python)
    assert (build.log_url, gzip.decompress(build.log), build.abi) == (site.url + path, log_of(PURE, DATA), "cp311")
    assert (build.wheel.name, build.wheel.read_bytes()) == (PURE, DATA)


@pytest.mark.parametrize("logged", [DATA, None], ids=["hash", "no hash"])
def test_each_python_has_its_own_build(site, find, logged):
    site.add_build("demo", "1.0", "cp39", log_of(abi="39"))
    site.add_build("demo", "1.0", "cp311", log_of(ARM, logged), site.add(ARM, DATA))
    assert [(build.abi, build.wheel and build.wheel.name) for build in find()] == [("cp39", None), ("cp311", ARM)]
    assert [build.abi for build in find("3.9")] == ["cp39"]


@pytest.mark.parametrize(
    ("log", "complaint"),
    [
        (log_of(PURE, b"another wheel"), "but its log says"),
        (log_of(ARM, DATA), "does not list"),
        (log_of(PURE, DATA, package="other"), "is not of demo"),
    ],
    ids=["hash", "file", "package"],
)
def test_a_log_and_a_wheel_that_do_not_belong_together(site, find, log, complaint):
    site.add_build("demo", "1.0", "cp311", log, site.add(PURE, DATA))
    with pytest.raises(IntegrityError, match=complaint):
        find()


def test_the_wheel_must_have_the_listed_hash(site, find):
    site.add_build("demo", "1.0", "cp311", log_of(PURE), site.add(PURE, DATA))
    site.fail("wrong", path=".whl")
    with pytest.raises(IntegrityError, match="has sha256"):
        find()


def test_no_host_is_asked_because_a_page_names_it(site, find, index):
    site.add_build("demo", "1.0", "cp311", log_of(PURE, DATA), site.add(PURE, DATA, url=f"{index.url}/{PURE}"))
    assert find()[0].wheel.read_bytes() == DATA
    page = site.reply("/project/demo/", "").body
    site.files["/project/demo/"] = page.replace(b'href="', f'href="{index.url}'.encode())
    with pytest.raises(InputError, match="no log"):
        find()
    assert not index.requests


def test_an_imported_wheel_does_not_hide_the_other_builds(site, find):
    site.add_build("demo", "1.0", "cp311", b"Imported manually via piw-import", site.add(ARM, DATA))
    site.add_build("demo", "1.0", "cp313", log_of(abi="313"))
    assert [(build.abi, build.wheel) for build in find()] == [("cp311", None), ("cp313", None)]


def test_what_is_not_there(site, find, new_sources):
    site.add_build("demo", "1.0", "cp311", log_of(ARM, DATA), site.add(ARM, DATA))
    for wrong in ({"name": "other"}, {"name": "../logs"}, {"version": "2"}, {"python": "3.9"}):
        with pytest.raises(InputError):
            find(**wrong)
    with pytest.raises(UnavailableError, match="not among the sources"):
        find_build(new_sources(), "demo", "1.0", None)
    site.files["/project/demo/json"] = b"[]"
    with pytest.raises(UnavailableError, match="cannot be read"):
        find()
