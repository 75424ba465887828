"""What this machine's apt is set up with: its Debian mirror, and the proxy to reach it by."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from urllib.parse import urlsplit

lazy from debian.deb822 import Deb822

APT_FOLDER = Path("/etc/apt")
_OTHER_SUITES = {"oldoldstable", "oldstable", "stable", "testing", "unstable", "sid", "forky", "duke"}


def mirror(suites: Collection[str]) -> str | None:
    """The address in apt's sources that is likeliest to be Debian's own. `suites` are the code names that we know."""
    names = {*suites, *_OTHER_SUITES}
    scores: Counter[str] = Counter()
    for entry in _entries():
        listed = set(entry.get("suites", "").split())
        has_updates = any(f"{name}-updates" in listed for name in names)
        if _is_enabled_main(entry) and (has_updates or listed & names):
            # Third parties name their suites after Debian's too, but have keys of their own and no "-updates".
            for address in filter(_is_debian_on_the_web, _addresses(entry)):
                has_debians_key = "debian-archive" in entry.get("signed-by", "")
                if has_debians_key or ("signed-by" not in entry and (has_updates or "debian" in address)):
                    scores[address] += 2 * (has_debians_key + has_updates) + address.endswith("/debian")
    return max(scores, key=scores.__getitem__, default=None)


def proxy(address: str) -> str | None:
    """apt's proxy for this address: "" where it is told to go direct, None where it is told nothing."""
    url, options = urlsplit(address), _options()
    for scheme in (url.scheme, "http"):  # https falls back on the settings for http
        for name in (f"acquire::{scheme}::proxy::{url.hostname}", f"acquire::{scheme}::proxy"):
            if value := options.get(name):
                return "" if value in ("DIRECT", "false") else value
    return None


def _read(*patterns: str) -> list[str]:
    paths = (path for pattern in patterns for path in sorted(APT_FOLDER.glob(pattern)))
    return [_text(path) for path in paths if path.suffix in ("", ".conf", ".list", ".sources")]  # not "x.disabled"


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8", errors="replace")
    except OSError:  # a file with a password in it is for root alone
        return ""


def _entries() -> Iterator[dict[str, str]]:
    for text in _read("sources.list", "sources.list.d/*.list"):
        for options, uri, suite, components in re.findall(r"(?m)^\s*deb\s+(\[.*?\])?\s*(\S+)\s+(\S+)([^#\n]*)", text):
            entry = {"types": "deb", "uris": uri, "suites": suite, "components": components}
            yield dict(re.findall(r"([\w-]+)=([^\s\]]+)", options)) | entry
    for text in _read("sources.list.d/*.sources"):
        for paragraph in Deb822.iter_paragraphs(text, use_apt_pkg=False):
            yield {name.lower(): value for name, value in paragraph.items()}


def _is_enabled_main(entry: dict[str, str]) -> bool:
    is_enabled = entry.get("enabled", "yes").lower() != "no"
    return is_enabled and "deb" in entry.get("types", "").split() and "main" in entry.get("components", "").split()


def _is_debian_on_the_web(address: str) -> bool:
    return address.startswith(("http://", "https://")) and not re.search("raspbian|raspberrypi", address)


def _addresses(entry: dict[str, str]) -> Iterator[str]:
    for uri in entry.get("uris", "").split():
        if uri.startswith("mirror+file:"):  # Debian's cloud images name a file that lists the mirrors
            yield from re.findall(r"(?m)^(http\S+?)/?(?=\s|$)", _text(Path(urlsplit(uri).path)))
        else:
            yield uri.rstrip("/")


def _options() -> dict[str, str]:
    """apt.conf's values by their full names in lower case, written flat or in nested blocks."""
    options = {}
    for text in _read("apt.conf.d/*", "apt.conf"):
        scopes: list[str] = []
        name = ""
        for token in re.findall(r'"[^"\n]*"|//.*|#.*|/\*[\s\S]*?\*/|[{};]|[^\s{};"]+', text):
            if token.startswith('"'):
                options["::".join([*scopes, name]).lower()] = token.strip('"')
            elif token == "{":
                scopes.append(name)
            elif token == "}":
                del scopes[-1:]
            elif not token.startswith(("//", "#", "/*")):
                name = token
    return options
