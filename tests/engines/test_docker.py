"""What is particular to the Docker engine, on a real daemon."""

import gzip
import hashlib
import json
import os

import pytest
from docker.context import ContextAPI

from support.command import call
from support.index_server import FileServer, Reply, make_tar
from support.sdists import PLAN
from support.shared import shared_log
from wheel_replay.artifacts import Entry
from wheel_replay.configuration import load_settings
from wheel_replay.engines.base import Container
from wheel_replay.engines.docker import Docker
from wheel_replay.errors import EngineError
from wheel_replay.replay.furnishings import files_layer
from wheel_replay.replay.root import Root
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs

pytestmark = [
    pytest.mark.replay,
    pytest.mark.usefixtures("daemon"),
    pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning"),
]


def arm_root():
    return Root(Inputs(Sources(load_settings())), PLAN).base()


def note_layer(text):
    return files_layer(text, (Entry("etc/note", "file", f"{text} {os.urandom(8).hex()}".encode()),))


def docker_engine(**settings):
    return Docker(Sources(load_settings(**settings)), "bookworm")


def output_of(engine, layers, script):
    with engine.launch(Container(layers, ("/bin/sh", "-c", script), {}), load_settings()) as channel:
        return channel.read(1 << 16).decode()


def test_an_image_is_arm_and_is_loaded_once(daemon):
    messages = []
    engine, layers = Docker(Sources(load_settings(), messages.append), "bookworm"), (*arm_root(), note_layer("once"))
    assert [output_of(engine, layers, "uname -m") for _ in range(2)] == ["armv7l\n"] * 2
    assert sum("Loading" in message for message in messages) == 1
    image = daemon.api.inspect_image(engine.images.image(layers))
    assert image["Architecture"] == "arm"


def test_only_a_new_layer_is_sent(daemon, tmp_path):
    if "Podman" in str(daemon.api.version()):
        pytest.skip("Podman wants whole images")
    made = []
    lower = note_layer("lower")
    counted = lower._replace(entries=lambda: made.append(1) or lower.entries())
    engine = docker_engine(cache=tmp_path)
    engine.images.image([counted, note_layer("first")])
    for blob in (tmp_path / "blobs").iterdir():
        blob.unlink()  # to send the lower layer again, we would now have to make it again
    second = engine.images.image([counted, note_layer("second")])
    assert len(made) == 1 and len(daemon.api.inspect_image(second)["RootFS"]["Layers"]) == 2


def test_names_that_differ_in_case_only_and_repeated_ones_arrive():
    files = [("etc/Case", b"upper "), ("etc/case", b"first "), ("etc/case", b"lower")]
    layer = files_layer("cases", tuple(Entry(path, "file", data) for path, data in files))
    assert output_of(docker_engine(), (*arm_root(), layer), "cat /etc/Case /etc/case") == "upper lower"


def test_the_clients_proxies_and_the_hosts_resolver_stay_outside(tmp_path, monkeypatch):
    proxies = {"proxies": {"default": {"ftpProxy": "http://user:planted@proxy.example"}}}
    (tmp_path / "config.json").write_text(json.dumps(proxies))
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    assert "planted" not in output_of(docker_engine(), arm_root(), "env")
    resolver = output_of(docker_engine(), arm_root(), "grep -v '^#' /etc/resolv.conf")
    assert resolver.split() in (["nameserver", "127.0.0.1", "options", "ndots:1"], [])  # Podman makes no such file


def test_a_container_that_cannot_start_is_removed():
    missing = Container(arm_root(), ("/no/such/program",), {})
    with pytest.raises(EngineError, match="/no/such/program"), docker_engine().launch(missing, load_settings()):
        pass


def test_the_active_context_is_honoured(daemon, tmp_path, monkeypatch):
    monkeypatch.setenv("DOCKER_CONFIG", str(tmp_path))
    (tmp_path / "config.json").write_text('{"currentContext": "desktop"}')
    ContextAPI.create_context("desktop", host=daemon.address)
    monkeypatch.delenv("DOCKER_HOST")
    assert daemon.api.info()["DockerRootDir"] in docker_engine().identity


def test_prune_and_clear_remove_this_caches_images_only(daemon, tmp_path, monkeypatch):
    others = docker_engine().images.image([note_layer("another cache's")])
    monkeypatch.setenv("WHEEL_REPLAY_CACHE", str(tmp_path))
    old, recent = (docker_engine().images.image([note_layer(age)]) for age in ("old", "recent"))
    os.utime(tmp_path / "notes" / old.partition(":")[2], (0, 0))
    assert "Removed 1 " in call("cache", "prune").err
    assert daemon.images() & {old, recent, others} == {recent, others}
    call("cache", "clear")
    assert daemon.images() & {old, recent, others} == {others}


def publish_base(registry, name, tag):
    """Enough of a registry for one image. Returns the digest of its layer."""

    def blob(data, kind):
        digest = f"sha256:{hashlib.sha256(data).hexdigest()}"
        registry.files[f"/v2/{name}/blobs/{digest}"] = data
        return {"mediaType": f"application/vnd.docker.{kind}", "size": len(data), "digest": digest}

    layer = make_tar({"etc/from-base": registry.url, "bin/sh": "not a program"})
    rootfs = {"type": "layers", "diff_ids": [f"sha256:{hashlib.sha256(gzip.decompress(layer)).hexdigest()}"]}
    config = json.dumps({"os": "linux", "architecture": "arm", "variant": "v7", "rootfs": rootfs}).encode()
    kind = "application/vnd.docker.distribution.manifest.v2+json"
    manifest = {"schemaVersion": 2, "mediaType": kind, "config": blob(config, "container.image.v1+json")}
    manifest["layers"] = [blob(layer, "image.rootfs.diff.tar.gzip")]
    registry.files["/v2/"] = b"{}"
    text = json.dumps(manifest).encode()
    for reference in tag, blob(text, "")["digest"]:
        registry.files[f"/v2/{name}/manifests/{reference}"] = Reply(text, {"Content-Type": kind})
    return rootfs["diff_ids"][0]


@pytest.fixture
def registry(daemon):
    if daemon.handler is None:
        pytest.skip("the daemon of DOCKER_HOST may not reach a registry on our loopback")
    with FileServer() as server:
        yield server


def test_a_base_image_lies_below_and_changes_nothing_that_a_build_sees(daemon, registry):
    listing = "ls -A / /etc /usr/bin /var; uname -m"
    base = publish_base(registry, "arm32v7/debian", "bookworm-slim")
    engine = docker_engine(known_sources={"base-images": f"{registry.url}/arm32v7"})
    assert output_of(engine, arm_root(), listing) == output_of(docker_engine(), arm_root(), listing)
    assert daemon.api.inspect_image(engine.images.image(arm_root()))["RootFS"]["Layers"][0] == base


def test_a_registry_without_the_base_is_asked_once(registry, tmp_path):
    settings = {"cache": tmp_path, "known_sources": {"base-images": f"{registry.url}/arm32v7"}}
    assert docker_engine(**settings).images.image([note_layer("first")])
    asked = registry.hits()
    assert docker_engine(**settings).images.image([note_layer("second")])
    assert registry.hits() == asked > 0


PIWHEELS = ("chainermn", "mesh-tensorflow", "mosaicml-streaming", "orbax", "torchgpipe")


@pytest.mark.parametrize(
    "pattern",
    [
        "recorded/tomli-*.log",
        "recorded/markupsafe-*.log",
        *(pytest.param(f"piwheels/{name}-*.log", marks=pytest.mark.slow) for name in PIWHEELS),
    ],
)
def test_the_verdict_is_the_sandboxs(pattern):
    ended = [call("verify", shared_log(pattern), "--json", "--engine", name) for name in ("sandbox", "docker")]
    assert [each.json["results"][0]["environment"]["engine"] for each in ended] == ["sandbox", "docker"]
    assert ended[0].verdicts == ended[1].verdicts and ended[1].code == 0
