"""Whether the original machine had Rust, and which."""

import re
from collections.abc import Iterable

from wheel_replay.planning.plan import ANY_RUST
from wheel_replay.spec import BuildSpec
lazy from wheel_replay.planning.system_packages import RUST_PACKAGES, shown_lack

_AT_WORK = r"running build_rust|Running `(?:\S*/)?maturin |Compiling [\w-]+ v\d+\.\d+\.\d"
_VERSION = r"(?:^rustc:?|rustc version(?: is)?) (1\.\d{1,3}\.\d{1,2})\b(?= \(| is not|$)"


def logged_rust(spec: BuildSpec) -> str | None:
    """The toolchain's version, ANY_RUST where the log shows one at work but no version, or None."""
    texts = [event.text for event in spec.events if event.text.startswith(("running b", "Running `", "Compiling "))]
    if not any(re.match(_AT_WORK, text) for text in texts):
        return None
    if (lack := shown_lack(spec)) and lack.kind == "missing-tool" and lack.subject in RUST_PACKAGES:
        return None
    return stated_rust(event.text for event in spec.events) or ANY_RUST


def stated_rust(texts: Iterable[str]) -> str | None:
    """From a log's lines, or an extension's `.comment`."""
    stated = (re.search(_VERSION, text) for text in texts if "rustc" in text)
    return next((match[1] for match in stated if match), None)
