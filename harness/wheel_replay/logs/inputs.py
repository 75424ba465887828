"""What pip fetched, from where, and under which policy."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from wheel_replay.logs.invocation import option_values
from wheel_replay.logs.names import canonical, filename_of, is_filename, is_name, is_version, release_of_file
from wheel_replay.logs.runs import Install, Note, Package, Run
from wheel_replay.spec import BinaryPolicy, BuildRequirement, Evidence, LoggedSdist

_URL = re.compile(r"(?:https?|file)://[\w.~:/?#@!&*+,=%\[\]-]{1,2000}", re.ASCII)
_HASH_LENGTHS = {"sha256": 64, "md5": 32}
_BLAKE_PATH = re.compile(r"/packages/([0-9a-f]{2})/([0-9a-f]{2})/([0-9a-f]{60})/")
_REFUSED = re.compile(r"No (binaries|sources) permitted for ([\w.-]+)")
_ARCHIVES = (".tar.gz", ".tgz", ".zip", ".tar.bz2", ".tbz", ".tar.xz", ".tar")


def find_indexes(run: Run, package: Package) -> tuple[tuple[str, ...], Evidence] | None:
    for note in run.notes.get("indexes", ()):
        return _urls(note.match["urls"].split(", ")), Evidence("stated", note.line)
    # The project's pages; a place given by --find-links does not end in the project's name.
    pages = [(note.match["url"].rstrip("/").rpartition("/"), note.line) for note in package.notes.get("location", ())]
    own = [(index, line) for (index, _, name), line in pages if canonical(name) == canonical(package.name or "")]
    if own:
        return _urls([index for index, _ in own]), Evidence("inferred", own[0][1], "from the pages that pip searched")
    return None


def _urls(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(url for text in texts if _URL.fullmatch(url := text.strip("<>").rstrip("/"))))


def find_binary_policy(run: Run, package: Package) -> tuple[BinaryPolicy, Evidence] | None:
    for text, line in _command_lines(run, package):
        policy = BinaryPolicy(
            _policy_names(text, "--no-binary"),
            _policy_names(text, "--only-binary"),
            # A nested pip's command line leaves it out before 20.2, so its absence proves nothing.
            True if "--prefer-binary" in text else None,
        )
        if policy != BinaryPolicy():
            return policy, Evidence("stated", line)
    links = [note for notes in (package.notes, *(i.notes for i in package.installs)) for note in notes.get("link", ())]
    refused = [(match, note.line) for note in links if (match := _REFUSED.search(note.match.string))]
    if not refused:
        return None
    no_binary = tuple(dict.fromkeys(canonical(match[2]) for match, _ in refused if match[1] == "binaries"))
    if {"setuptools", "wheel"} <= set(no_binary):
        no_binary = (":all:",)  # nobody names the build tools one by one
    # pip 10 refuses the sources of build requirements by itself.
    only_binary = {canonical(match[2]) for match, _ in refused if match[1] == "sources"} & {
        canonical(package.name or "")
    }
    return BinaryPolicy(no_binary, tuple(only_binary)), Evidence(
        "inferred", refused[0][1], "from the links that pip skipped"
    )


def _command_lines(run: Run, package: Package) -> Iterator[tuple[str, int]]:
    if run.invocation:
        yield run.invocation.text, run.invocation.number
    for topic in ("command", "echo", "echo_line"):
        for note in package.notes.get(topic, ()):
            if " --no-user --prefix " in note.match.string:
                yield note.match.string.removesuffix("[/]"), note.line


def _policy_names(command: str, option: str) -> tuple[str, ...]:
    names = [name for value in option_values(command, option) for name in value.split(",")]
    return tuple(
        dict.fromkeys(
            name if name == ":all:" else canonical(name) for name in names if name == ":all:" or is_name(name)
        )
    )


def find_sdist(package: Package) -> tuple[LoggedSdist, Evidence] | None:
    filename = package.filename
    if filename is None or not filename.endswith(_ARCHIVES) or not is_filename(filename):
        return None
    notes = [note for topic in ("added", "download", "processing") for note in package.notes.get(topic, ())]
    notes = [note for note in notes if filename_of(note.match["url"]) == filename]
    best = max(notes, key=lambda note: ("#" in note.match["url"], "://" in note.match["url"]))
    url = best.match["url"]
    return LoggedSdist(filename, _address(url), _hashes(url)), Evidence("stated", best.line)


def _address(url: str) -> str | None:
    return url.partition("#")[0] if _URL.fullmatch(url) else None


def _hashes(url: str) -> dict[str, str]:
    hashes = {}
    for part in url.partition("#")[2].split("&"):
        name, _, digits = part.partition("=")
        if len(digits) == _HASH_LENGTHS.get(name) and re.fullmatch("[0-9a-fA-F]+", digits):
            hashes[name] = digits.lower()
    if path := _BLAKE_PATH.search(url):
        hashes["blake2b_256"] = "".join(path.groups())
    return hashes


def find_build_requirements(package: Package) -> tuple[tuple[BuildRequirement, ...], Evidence] | None:
    done = [(install, install.notes["installed"][-1]) for install in package.installs if "installed" in install.notes]
    if not done:
        return _listed_requirements(package) if "build_step" in package.notes else None
    requirements = tuple(found for install, note in done for found in _installed(install, note, package))
    return requirements, Evidence("stated", done[0][1].line)


def _listed_requirements(package: Package) -> tuple[tuple[BuildRequirement, ...], Evidence] | None:
    """`python -m build` lists what it installed. The wheel's environment comes after the sdist's."""
    lines = [note.line for note in package.notes["build_step"] if note.match["label"].startswith("Installed build")]
    listed = [event.text for event in package.events if lines and event.line > lines[-1]]
    pins = takewhile(bool, (re.fullmatch(r"- (\S+)==(\S+)", text) for text in listed))
    valid = [(canonical(pin[1]), pin[2]) for pin in pins if pin and is_name(pin[1]) and is_version(pin[2])]
    if not valid:
        return None
    return tuple(BuildRequirement(*pin, None, None, "overlay") for pin in valid), Evidence("stated", lines[-1])


def _installed(install: Install, note: Note, package: Package) -> Iterator[BuildRequirement]:
    files = _fetched_files(install)
    asked_by_backend = "backend" in install.label or install is not package.installs[0]
    for word in note.match["names"].split():
        name, _, version = word.rpartition("-")
        if is_name(name) and is_version(version):
            filename, url = files.get((canonical(name), version), (None, None))
            yield BuildRequirement(canonical(name), version, filename, url, "normal" if asked_by_backend else "overlay")


def _fetched_files(install: Install) -> dict[tuple[str, str | None], tuple[str, str | None]]:
    """File name and address by name and version. pip shortens PyPI's addresses, except in its debug lines."""
    files: dict[tuple[str, str | None], tuple[str, str | None]] = {}
    for topic in ("processing", "download", "lookup", "added"):
        for note in install.notes.get(topic, ()):
            url = note.match["url"]
            filename = filename_of(url)
            if release := release_of_file(filename):
                key = canonical(release.name), release.version
                address = _address(url.removesuffix(".metadata"))
                if address or key not in files:
                    files[key] = filename, address
    return files
