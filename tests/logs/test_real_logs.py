"""Logs that a real pip wrote: the one installed here, and those in ../shared."""

import csv
import hashlib
import json
import os
import subprocess
import sys
import tarfile
from importlib.metadata import version

import pytest
from packaging.specifiers import SpecifierSet

from support.piplogs import collapsed, facts, read
from support.shared import LOGS, needs_shared, shared_log
from wheel_replay.logs import read_log_file

BACKEND = """\
import zipfile

def build_wheel(folder, config_settings=None, metadata_directory=None):
    print("running bdist_wheel")
    with zipfile.ZipFile(folder + "/demo-1.0-py3-none-any.whl", "w") as wheel:
        for name, text in [
            ("METADATA", "Metadata-Version: 2.1\\nName: demo\\nVersion: 1.0\\n"),
            ("WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"),
            ("RECORD", ""),
        ]:
            print("adding 'demo-1.0.dist-info/%s'" % name)
            wheel.writestr("demo-1.0.dist-info/" + name, text)
    return "demo-1.0-py3-none-any.whl"
"""


def run_pip(folder, backend):
    (folder / "backend.py").write_text(backend)
    (folder / "pyproject.toml").write_text('[build-system]\nrequires=[]\nbuild-backend="backend"\nbackend-path=["."]\n')
    with tarfile.open(folder / "demo-1.0.tar.gz", "w:gz") as sdist:
        for name in ("backend.py", "pyproject.toml"):
            sdist.add(folder / name, f"demo-1.0/{name}")
    command = "-m pip wheel demo==1.0 --no-index -f . --no-cache-dir --disable-pip-version-check -w out --log pip.log"
    clean = {name: value for name, value in os.environ.items() if not name.startswith("PIP_")}
    subprocess.run(
        [sys.executable, *command.split()], cwd=folder, env=clean | {"PIP_CONFIG_FILE": os.devnull}, capture_output=True
    )
    (spec,) = read_log_file(folder / "pip.log")
    assert (spec.package, spec.version, spec.cut_off) == ("demo", "1.0", False)
    assert version("pip") in SpecifierSet(spec.tools["pip"])
    return spec


def test_a_success_of_the_installed_pip(tmp_path):
    spec = run_pip(tmp_path, BACKEND)
    wheel = tmp_path / "out" / spec.wheel.filename
    assert (spec.outcome, spec.wheel.sha256) == ("success", hashlib.sha256(wheel.read_bytes()).hexdigest())


def test_a_failure_of_the_installed_pip(tmp_path):
    spec = run_pip(tmp_path, "def build_wheel(*_, **__):\n    import absent_module\n")
    assert (spec.outcome, spec.failure.subject) == ("failure", "absent_module")


def expectations(folder):
    path = LOGS / folder / "expected.json"
    expected = json.loads(path.read_text()) if path.exists() else {}
    return [pytest.param(LOGS / folder / name, values, id=name) for name, values in expected.items()]


@needs_shared
@pytest.mark.parametrize(("path", "expected"), expectations("piwheels") + expectations("recorded"))
def test_log_files(path, expected):
    (spec,) = read_log_file(path)
    found = vars(spec) | {
        "wheel": spec.wheel and spec.wheel._asdict(),
        "index_urls": list(spec.index_urls),
        "no_binary": list(spec.binary_policy.no_binary),
        "failure": spec.failure and {"kind": spec.failure.kind, "subject": spec.failure.subject},
    }
    assert {key: found[key] for key in expected} == expected
    assert not spec.cut_off
    if spec.files_complete and (members := path.with_suffix(".members.tsv")).exists():
        assert spec.files == tuple(
            row["name"] for row in csv.DictReader(members.read_text().splitlines(), delimiter="\t")
        )


@needs_shared
@pytest.mark.parametrize(("path", "expected"), expectations("piwheels") + expectations("recorded"))
def test_neither_hosts_nor_line_breaks_matter(path, expected):
    text = path.read_text()
    reference = facts(read(text))
    assert facts(read(collapsed(text))) == reference
    moved = facts(read(text.replace(".example", ".other.test")))
    assert repr(moved).replace(".other.test", ".example") == repr(reference)


@pytest.mark.parametrize(
    ("name", "confirmed"),
    [
        ("chainermn", {"pip": "18.1", "setuptools": "40.4.3", "wheel": "0.31.1"}),
        ("torchgpipe", {"pip": "19.1.1", "setuptools": "41.0.1", "wheel": "0.29.0"}),
        ("mesh", {"pip": "20.3.4", "setuptools": "50.3.2", "wheel": "0.29.0"}),
        ("orbax", {"pip": "20.3.4", "setuptools": "41.0.0", "wheel": "0.29.0"}),
        ("mosaicml", {"pip": "22.1.2", "setuptools": "65.5.0", "wheel": "0.37.1"}),
    ],
)
def test_ranges_hold_the_versions_that_replays_confirmed(name, confirmed):
    (spec,) = read_log_file(shared_log(f"piwheels/{name}*.log"))
    assert all(release in SpecifierSet(spec.tools[tool]) for tool, release in confirmed.items())


def wild_rows():
    path = LOGS / "wild" / "expected.tsv"
    rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t") if path.exists() else []
    return [pytest.param(row, id=row["file"]) for row in rows]


@needs_shared
@pytest.mark.parametrize("row", wild_rows())
def test_logs_as_people_post_them(row):
    path = LOGS / "wild" / row["file"]
    specs = read_log_file(path)
    assert ",".join(f"{spec.package}=={spec.version}" for spec in specs) == row["builds"]
    # A label can come from outside the log; then the log does not say.
    shown = row["platform"].removeprefix("linux_").encode() in path.read_bytes()
    expected = (
        None if row["python"] == "?" else row["python"],
        row["platform"] if shown else None,
        row["outcome"],
        False,
    )
    assert {(spec.python, spec.platform, spec.outcome, spec.cut_off) for spec in specs} == {expected}
