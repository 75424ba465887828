import os
import shutil
import subprocess
from datetime import date, datetime

import pytest

from support.crate_registry import DEFAULT_SOURCE, CrateRegistry
from support.index_server import make_tar, make_zip
from wheel_replay.artifacts import Artifact
from wheel_replay.errors import InputError, IntegrityError, LimitError, UnavailableError
from wheel_replay.sources import rust
from wheel_replay.sources.rust import lock_files
from wheel_replay.sources.rust.registries import download_url

needs_cargo = pytest.mark.skipif(not shutil.which("cargo"), reason="cargo is not installed")


@pytest.fixture
def registry(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("CARGO_") or name == "RUSTUP_DIST_SERVER"]:
        monkeypatch.delenv(name)
    (tmp_path / "cargo").mkdir()
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    with CrateRegistry() as server:
        yield server


@pytest.fixture
def crates_of(tmp_path):
    def crates_of(files, pack=make_tar):
        (tmp_path / "sdist").write_bytes(pack({f"demo-1/{name}": text for name, text in files.items()}))
        return rust.locked_crates(tmp_path / "sdist")

    return crates_of


@pytest.mark.parametrize("pack", [make_tar, make_zip])
def test_every_lock_is_read(registry, crates_of, pack):
    old = f'[[package]]\nname = "old"\nversion = "0.1.0"\nsource = "{DEFAULT_SOURCE}"\n'
    old += f'[metadata]\n"checksum old 0.1.0 ({DEFAULT_SOURCE})" = "{"a" * 64}"\n'
    files = {"Cargo.lock": registry.lock("a"), "b/Cargo.lock": registry.lock("b"), "c/Cargo.lock": old}
    files |= {"vendor/x/.cargo-checksum.json": "", "vendor/x/Cargo.lock": "ignored by cargo"}
    assert crates_of(files, pack) == (
        Artifact("crate", "crates-io", "old", "0.1.0", "old-0.1.0.crate", "a" * 64),
        Artifact("crate", registry.index, "tiny-sum", "1.0.0", "tiny-sum-1.0.0.crate", *registry.sums.values()),
    )
    assert crates_of({"src/Cargo.toml": ""}, pack) is None
    assert crates_of({"setup.py": ""}, pack) == ()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"tiny-sum"', '"../x"'),
        ("1.0.0", "1/.."),
        ('checksum = "', 'checksum = "x'),
        ("[[package]]", "[["),
        ('"1.0.0"', "[]"),
    ],
)
def test_a_bad_lock_is_refused(registry, crates_of, old, new):
    with pytest.raises(UnavailableError, match=r"not a valid Cargo\.lock"):
        crates_of({"Cargo.lock": registry.lock("a").replace(old, new)})


def test_git_crates_limits_and_damage(registry, crates_of, monkeypatch):
    with pytest.raises(UnavailableError, match=r"from git: tiny-sum \(git\.example/\.\.\./sum\)"):
        crates_of({"Cargo.lock": registry.lock("a", source="git+https://me:hunter2@git.example/me/sum#abc")})
    with pytest.raises(UnavailableError, match="cannot be unpacked"):
        crates_of({}, lambda _: b"no archive")
    monkeypatch.setattr(lock_files, "MAX_LOCKS", 100)
    with pytest.raises(LimitError):
        crates_of({"Cargo.lock": registry.lock("a")})


@pytest.mark.parametrize(
    ("name", "template", "url"),
    [
        ("Serde", "h/dl", "h/dl/Serde/1.0.0+a/download"),
        ("Serde", "h/{prefix}/{lowerprefix}/{crate}-{version}?{sha256-checksum}", "h/Se/rd/se/rd/Serde-1.0.0+a?abc"),
        ("syn", "{prefix}", "3/s"),
        ("cc", "{prefix}", "2"),
    ],
)
def test_the_download_template(name, template, url):
    assert download_url(template, Artifact("crate", "crates-io", name, "1.0.0+a", "", "abc")) == url


@pytest.mark.parametrize(
    ("default", "config", "variable"),
    [
        (True, '[source.crates-io]\nreplace-with="a"\n[source.a]\nreplace-with="b"\n[source.b]\nregistry="{}"', None),
        (True, '[source.crates-io]\nreplace-with = "my-own"', "CARGO_REGISTRIES_MY_OWN_INDEX"),
        (False, '[registries.own]\nindex = "{}"', None),
        (False, "", "CARGO_REGISTRIES_OWN_INDEX"),
    ],
)
def test_cargos_settings_name_the_registry(
    new_sources, registry, crates_of, tmp_path, monkeypatch, default, config, variable
):
    (crate,) = crates_of({"Cargo.lock": registry.lock("a", source=DEFAULT_SOURCE if default else None)})
    with pytest.raises(UnavailableError, match="cargo's settings"):
        new_sources().fetch(crate)
    assert not registry.requests
    (tmp_path / "cargo/config.toml").write_text(config.format(registry.index))
    if variable:
        monkeypatch.setenv(variable, registry.index)
    registry.fail("wrong", times=1, path="/download")
    with pytest.raises(IntegrityError):
        new_sources().fetch(crate)
    assert new_sources().fetch(crate).read_bytes() == registry.files["/crates/tiny-sum/1.0.0/download"]


def test_a_local_registry(new_sources, registry, crates_of, tmp_path):
    (crate,) = crates_of({"Cargo.lock": registry.lock("a", source=DEFAULT_SOURCE)})
    (tmp_path / "cargo/config.toml").write_text('[source]\ncrates-io.replace-with = "a"\na.local-registry = "cargo"')
    (tmp_path / "cargo" / crate.path).write_bytes(registry.files["/crates/tiny-sum/1.0.0/download"])
    assert new_sources().fetch(crate).name == crate.sha256


@needs_cargo
def test_cargo_itself_reads_a_git_index(new_sources, registry, crates_of, tmp_path, monkeypatch):
    repository = tmp_path / "index"
    for path in ("config.json", "ti/ny/tiny-sum"):
        (repository / path).parent.mkdir(parents=True, exist_ok=True)
        (repository / path).write_bytes(registry.files[f"/index/{path}"])
    for command in ("init", "add .", "-c user.name=test -c user.email=test@git.example commit -m index"):
        subprocess.run(["git", *command.split()], cwd=repository, check=True, capture_output=True)
    monkeypatch.setenv("CARGO_REGISTRIES_OWN_INDEX", repository.as_uri())
    (crate,) = crates_of({"Cargo.lock": registry.lock("a", source=f"registry+{repository.as_uri()}")})
    assert new_sources().fetch(crate).name == crate.sha256


@needs_cargo
@pytest.mark.parametrize("default", [True, False], ids=["default registry", "named registry"])
def test_real_cargo_builds_from_the_layer(new_sources, registry, crates_of, tmp_path, monkeypatch, default):
    project = tmp_path / "root/tmp/demo"
    (project / "src").mkdir(parents=True)
    dependency = 'tiny-sum = { version = "1"' + ("}" if default else ', registry = "local" }')
    (project / "Cargo.toml").write_text(f'[package]\nname = "a"\nversion = "0.1.0"\n[dependencies]\n{dependency}\n')
    (project / "src/lib.rs").write_text("extern crate tiny_sum;\npub use tiny_sum::add;\n")
    registry.configure(tmp_path / "cargo")
    subprocess.run(["cargo", "generate-lockfile", "-q"], cwd=project, check=True)
    crates = crates_of({"Cargo.lock": (project / "Cargo.lock").read_text()})
    assert [crate.source for crate in crates] == ["crates-io" if default else registry.index]
    for entry in rust.vendor_layer(new_sources(), crates).entries():
        if entry.kind == "file":
            (path := tmp_path / "root" / entry.path).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(entry.data.replace(b'"/opt/', b'"opt/'))  # our root is not at /
    registry.stop()
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "empty"))
    subprocess.run(["cargo", "build", "-q", "--locked"], cwd=project, check=True)
    assert (project / "target/debug/liba.rlib").exists()


def toolchain(sources, version, day):
    artifacts = rust.toolchain_artifacts(sources, version, day)
    return rust.toolchain_layer(sources, artifacts) if artifacts else None


@pytest.fixture
def dist(registry):
    registry.add_toolchains()
    return registry


@pytest.mark.parametrize(
    ("version", "day", "expected"),
    [
        ("1.77.0", date(2020, 1, 1), "1.77.0"),
        ("1.77", None, "1.77.1"),
        (None, None, "1.77.1"),
        (None, date(2024, 3, 20), "1.76.0"),
        (None, datetime(2024, 3, 21, 18), "1.77.0"),
        (None, date(2024, 3, 28), "1.77.1"),
        (None, date(2024, 5, 3), "1.77.1"),
    ],
)
def test_the_toolchain_of_a_version_or_a_date(new_sources, dist, version, day, expected):
    layer = toolchain(new_sources(known_sources={"rust": dist.url}), version, day)
    paths = ("usr/local/bin/rustc", "usr/local/bin/cargo", "usr/local/lib/libstd.rlib")
    assert {entry.path: entry.data.split()[-1] for entry in layer.entries()} == dict.fromkeys(paths, expected.encode())
    assert toolchain(new_sources(known_sources={"rust": dist.url}, offline=True), version, day).key == layer.key


def test_a_toolchain_that_cannot_be_had_or_trusted(new_sources, dist, monkeypatch):
    assert toolchain(new_sources(), "1.77", None) is None
    assert not dist.requests
    monkeypatch.setenv("RUSTUP_DIST_SERVER", dist.url)
    assert toolchain(new_sources(), "1.50", None) is None
    with pytest.raises(InputError):
        toolchain(new_sources(), "../x", None)
    for spoiled in (".toml", ".tar.xz"):
        dist.fail("wrong", times=1, path=spoiled)
        with pytest.raises(IntegrityError):
            list(toolchain(new_sources(), "1.77", None).entries())
