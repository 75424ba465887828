"""A sparse crate registry on loopback. It starts with one crate: `tiny_sum::add(a, b)`."""

import hashlib
import json
import lzma
from pathlib import Path

from support.index_server import FileServer, make_tar
from wheel_replay.sources.rust.toolchains import HOST

DEFAULT_SOURCE = "registry+https://github.com/rust-lang/crates.example-index"


class CrateRegistry(FileServer):
    def __init__(self, **options):
        super().__init__(**options)
        self.index = f"sparse+{self.url}/index/"
        self.files["/index/config.json"] = json.dumps({"dl": f"{self.url}/crates"}).encode()
        self.sums: dict[tuple[str, str], str] = {}
        self.add("tiny-sum", "1.0.0", "pub fn add(a: u32, b: u32) -> u32 {\n    a + b\n}\n")

    def add(self, name: str, version: str, library: str) -> None:
        """Publishes a crate with no dependencies. Its name must have four letters or more."""
        manifest = f'[package]\nname = "{name}"\nversion = "{version}"\nedition = "2018"\n'
        crate = make_tar({f"{name}-{version}/Cargo.toml": manifest, f"{name}-{version}/src/lib.rs": library})
        self.files[f"/crates/{name}/{version}/download"] = crate
        self.sums[name, version] = checksum = hashlib.sha256(crate).hexdigest()
        entry = {"name": name, "vers": version, "deps": [], "cksum": checksum, "features": {}, "yanked": False}
        page = f"/index/{name[:2]}/{name[2:4]}/{name}"
        self.files[page] = self.files.get(page, b"") + json.dumps(entry).encode() + b"\n"

    def lock(self, package: str, version: str = "0.1.0", source: str | None = None) -> str:
        """The Cargo.lock of a package that depends on all our crates, from this registry unless `source` is given."""
        text = f'version = 3\n\n[[package]]\nname = "{package}"\nversion = "{version}"\n'
        text += f"dependencies = {json.dumps([name for name, _ in self.sums])}\n"
        for (name, number), checksum in self.sums.items():
            text += f'\n[[package]]\nname = "{name}"\nversion = "{number}"\n'
            text += f'source = "{source or self.index}"\nchecksum = "{checksum}"\n'
        return text

    def configure(self, cargo_home: Path) -> Path:
        """Writes a cargo home that calls this registry "local", and uses it in place of the default one too."""
        cargo_home.mkdir(parents=True, exist_ok=True)
        config = f'[registries.local]\nindex = "{self.index}"\n\n[source.crates-io]\nreplace-with = "local"\n'
        (cargo_home / "config.toml").write_text(config)
        return cargo_home

    def add_toolchains(self) -> None:
        """Makes this a rustup dist server too. Each of its programs only prints its version."""
        for version, day in {"1.76.0": "2024-02-08", "1.77.0": "2024-03-21", "1.77.1": "2024-03-28"}.items():
            manifest = f'date = "{day}"\n'
            for component, file in {"rustc": "bin/rustc", "cargo": "bin/cargo", "rust-std": "lib/libstd.rlib"}.items():
                path = f"/dist/{day}/{component}-{version}-{HOST}.tar.xz"
                names = [f"top/{component}/{name}" for name in (file, "manifest.in", "share/doc/a")]
                files = dict.fromkeys(names, f"#!/bin/sh\necho {component} {version}\n") | {"top/install.sh": ""}
                self.files[path] = data = make_tar(files, (names[0],), lambda tar: lzma.compress(tar, preset=0))
                manifest += f'[pkg.{component}]\nversion = "{version} (abc {day})"\n[pkg.{component}.target.{HOST}]\n'
                manifest += f'xz_url = "https://rust.example{path}"\nxz_hash = "{hashlib.sha256(data).hexdigest()}"\n'
            for channel in (version, version[:4], "stable"):
                self.files[path := f"/dist/channel-rust-{channel}.toml"] = manifest.encode()
                self.files[f"{path}.sha256"] = f"{hashlib.sha256(manifest.encode()).hexdigest()}  name\n".encode()
