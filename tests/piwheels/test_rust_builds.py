import zipfile

import pytest

from support.crate_registry import DEFAULT_SOURCE, CrateRegistry
from support.projects import ARM_TAG, build, deviations, quick_sdist, verify, write_sdist
from wheel_replay.planning.plan import ANY_RUST
from wheel_replay.planning.rust import logged_rust, stated_rust
from wheel_replay.sources import rust
from wheel_replay.spec import BuildSpec, Event

_CRATE = '[package]\nname = "demo"\nversion = "1.0.0"\nedition = "2018"\n\n[dependencies]\ntiny-sum = "1"\n'
_LIBRARY = '#[no_mangle]\npub extern "C" fn answer() -> u32 {\n    tiny_sum::add(40, 2)\n}\n'
_PROJECT = '[project]\nname = "demo"\nversion = "1.0"\n\n[build-system]\n'
SETUPTOOLS_RUST = {
    "pyproject.toml": _PROJECT + 'requires = ["setuptools", "setuptools-rust"]\n'
    'build-backend = "setuptools.build_meta"\n\n[tool.setuptools]\npackages = []\n\n'
    '[[tool.setuptools-rust.ext-modules]]\ntarget = "demo"\nbinding = "NoBinding"\n',
    "Cargo.toml": _CRATE + '\n[lib]\ncrate-type = ["cdylib"]\n',
    "src/lib.rs": _LIBRARY,
}
MATURIN = {
    "pyproject.toml": _PROJECT + 'requires = ["maturin"]\nbuild-backend = "maturin"\n\n'
    "[tool.maturin.sbom]\nrust = false\n",  # it would hold a random number
    "Cargo.toml": _CRATE,
    "src/main.rs": 'fn main() {\n    println!("{}", tiny_sum::add(40, 2));\n}\n',
}


@pytest.fixture
def registry(tmp_path, monkeypatch):
    monkeypatch.delenv("RUSTUP_DIST_SERVER", raising=False)
    with CrateRegistry() as server:
        monkeypatch.setenv("CARGO_HOME", str(server.configure(tmp_path / "cargo")))
        yield server


@pytest.mark.replay
@pytest.mark.slow
@pytest.mark.parametrize("files", [SETUPTOOLS_RUST, MATURIN], ids=["setuptools-rust", "maturin"])
def test_a_project_with_a_crate_builds_to_an_arm_wheel_and_its_log_verifies(files, registry, tmp_path):
    sdist = write_sdist(tmp_path, {**files, "Cargo.lock": registry.lock("demo", "1.0.0", DEFAULT_SOURCE)})
    report = build(sdist, tmp_path / "out", "--json", "--rust", "1.75").json
    assert report["wheel"], report["failure"]
    assert report["wheel"]["filename"].endswith(ARM_TAG.rpartition("-")[2] + ".whl")
    assert [extension["machine"] for extension in report["extensions"]] == ["ARM"]
    assert "Rust 1.75 could not be had" in deviations(report)["rust"]
    with zipfile.ZipFile(report["wheel"]["path"]) as wheel:
        assert b"rustc" in wheel.read(report["extensions"][0]["member"])

    code, result = verify(report["log"], "--budget", 0)
    assert (code, result["verdict"]) == (0, "identical"), result["reason"]
    assert result["environment"]["tools"]["rustc"] == report["environment"]["tools"]["rustc"]


@pytest.mark.replay
@pytest.mark.slow
def test_the_random_number_in_maturins_sbom_is_shown(registry, tmp_path):
    project = MATURIN["pyproject.toml"].partition("[tool.maturin.sbom]")[0]
    files = {**MATURIN, "pyproject.toml": project, "Cargo.lock": registry.lock("demo", "1.0.0", DEFAULT_SOURCE)}
    report = build(write_sdist(tmp_path, files), tmp_path / "out", "--json", "--check-reproducible").json
    (varies,) = report["varies"]
    assert "/sboms/" in varies["subject"]
    assert "likely randomness" in varies["message"]


@pytest.mark.replay
@pytest.mark.parametrize(
    ("lock", "said"),
    [
        (None, "has Rust code but no Cargo.lock"),
        (DEFAULT_SOURCE, "No source that we may ask has gone-crate-1.0.0.crate"),
        ("git+https://git.example/gone#0123", "takes crates from git: gone-crate"),
    ],
)
def test_crates_that_cannot_be_had_are_named_before_any_build(lock, said, registry, tmp_path):
    registry.sums = {("gone-crate", "1.0.0"): "0" * 64}
    files = {**MATURIN, **({"Cargo.lock": registry.lock("demo", "1.0.0", lock)} if lock else {})}
    ended = build(write_sdist(tmp_path, files), tmp_path / "out")
    assert ended.code == 3
    assert said in ended.err
    assert not (tmp_path / "out/build.log").exists()


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (MATURIN, True),
        (SETUPTOOLS_RUST, True),
        ({"setup.py": "from setuptools_rust import RustExtension", "rust/Cargo.toml": ""}, True),
        ({"setup.py": "setup()", "examples/Cargo.toml": "", "examples/pyproject.toml": "maturin"}, False),
        ({"pyproject.toml": 'description = "a plugin for maturin"'}, False),
    ],
)
def test_rust_is_set_up_beforehand_only_for_a_backend_that_runs_it(files, expected, tmp_path):
    assert rust.builds_with_rust(write_sdist(tmp_path, files)) is expected


@pytest.mark.replay
def test_a_toolchain_from_a_dist_server_is_that_of_the_flag_and_then_of_the_log(registry, tmp_path, monkeypatch):
    registry.add_toolchains()
    monkeypatch.setenv("RUSTUP_DIST_SERVER", registry.url)
    code = """
    print("running build_rust", flush=True)
    subprocess.check_call(["rustc"])
    members["cargo"] = subprocess.check_output(["cargo"])
    """
    report = build(quick_sdist(tmp_path, code), tmp_path / "out", "--rust", "1.76", "--json").json
    assert report["environment"]["tools"]["rustc"] == "1.76.0"
    assert "rust" not in deviations(report)
    _, result = verify(report["log"])
    assert (result["verdict"], result["environment"]["tools"]["rustc"]) == ("identical", "1.76.0")


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["running build_ext", "rustc 1.70.0"], None),
        (["Compiling demo.pyx because it changed."], None),
        (["running build_rust"], ANY_RUST),
        (["Running `maturin pep517 build-wheel -i python3`"], ANY_RUST),
        (["Running `/tmp/pip-build-env-x/overlay/bin/maturin pep517 build-wheel`"], ANY_RUST),
        (["Compiling tiny-sum v1.0.0"], ANY_RUST),
        (["running build_rust", "rustc 1.70.0 (90c541806 2023-05-31)"], "1.70.0"),
        (["running build_rust", "rustc: 1.41.1"], "1.41.1"),
        (
            ["running build_rust", "it requires rustc 1.74, while the currently active rustc version is 1.63.0"],
            "1.63.0",
        ),
        (["running build_rust", "error: can't find Rust compiler"], None),
    ],
)
def test_a_log_shows_its_rust(lines, expected):
    events = tuple(Event("output", "wheel", text, number, None) for number, text in enumerate(lines, 1))
    assert logged_rust(BuildSpec(log="", package="demo", events=events)) == expected


def test_an_extensions_comment_shows_its_rust():
    assert stated_rust(["GCC: (Debian 12.2.0-14) 12.2.0", "rustc version 1.77.1 (7cf61ebde 2024-03-27)"]) == "1.77.1"


@pytest.mark.replay
@pytest.mark.slow
def test_a_package_is_not_blamed_for_refusing_debians_rust(registry, tmp_path, monkeypatch):
    registry.add_toolchains()
    manifest = _CRATE.replace("[dependencies]", 'rust-version = "1.76"\n[dependencies]')
    files = {
        "Cargo.toml": manifest,
        "src/lib.rs": _LIBRARY,
        "Cargo.lock": registry.lock("demo", "1.0.0", DEFAULT_SOURCE),
    }
    code = 'print("running build_rust", flush=True)\nsubprocess.check_call(["cargo", "build"])'
    sdist = quick_sdist(tmp_path, code, files=files)
    with monkeypatch.context() as with_server:
        with_server.setenv("RUSTUP_DIST_SERVER", registry.url)
        log = build(sdist, tmp_path / "out", "--rust", "1.76", "--json").json["log"]

    code, result = verify(log, "--python", "3.11")  # its root has Rust 1.63
    assert (code, result["verdict"]) == (3, "inconclusive")
    assert "needs a newer Rust than Debian's" in result["reason"]
    ended = build(sdist, tmp_path / "again")
    assert ended.code == 3
    assert "RUSTUP_DIST_SERVER" in ended.err
