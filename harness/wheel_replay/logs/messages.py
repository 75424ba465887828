"""The lines that pip and `python -m build` write themselves."""

import re
from functools import cache
from typing import NamedTuple

from wheel_replay.spec import EventKind, Phase

Match = re.Match[str]

_STEP_STATE = (
    r"(?:: (?P<started>started)|: finished with status '(?P<status>\w+)'|: (?P<waiting>still running)\.\.\."
    r"| \.\.\.(?: [-\\|/ ]*(?P<result>done|error|canceled)$|.*))?$"
)
_FAILED_STEP = r"(?:\S{1,4} )?(?P<label>.+) did not run successfully\.$"
_OUTPUT_FOLLOWS = r"(?:\S{1,12} )?\[\d+ lines of output\]$"

# Topic, the words that the line can start with, and the pattern. A level such as "ERROR: " is taken off first.
# The first row that matches wins.
MESSAGES = (
    ("link", "Skipping Found Link The", r"Skipping link|Found link|Link requires a different|The package \w+://"),
    ("tempdir", "Created", r"Created temporary directory: (?P<path>.+)"),
    ("tracker", "Created Initialized Entered", r"\w+ (?:build|requirements) track"),
    ("tracker_removed", "Removed", r"Removed build tracker"),
    ("pip_version", "Using", r"Using pip (?P<version>\d[\w.]*) from (?P<path>.+) \(python (?P<python>\d\.\d+)\)"),
    ("preamble", "Defaulting Non-user User", r"Defaulting to user installation|(?:Non-user|User) install "),
    ("indexes", "Looking", r"Looking in indexes: (?P<urls>.+)"),
    ("search", "1 2 3 4 5 6 7 8 9", r"\d location\(s\) to search for versions of (?P<name>.+):$"),
    ("location", "*", r"\* <?(?P<url>\w+://[^\s>]+)>?$"),
    ("collecting", "Collecting Downloading/unpacking", r"\S+ (?!package metadata)(?P<requirement>\S.*)"),
    ("processing", "Processing Obtaining Unpacking", r"\w+ (?P<url>(?:[./]|\w:\\|file:).*?)(?: \(from .*)?$"),
    (
        "satisfied",
        "Requirement",
        r"Requirement already [\w-]+(?: \(.{1,40}\)|, skipping upgrade)?: (?P<requirement>\S+)",
    ),
    ("download", "Downloading Using", r"(?:Downloading(?: from URL)?|Using cached) <?(?P<url>[^\s>]+)>?(?: \(.*)?$"),
    ("download", "File", r"File was already downloaded (?P<url>\S+)$"),
    ("lookup", "Looking", r'Looking up "(?P<url>\S+)" in the cache'),
    ("added", "Added", r"Added (?:\S+ from )?(?P<url>\S+) (?:\(from .* )?to build tracker"),
    (
        "source",
        "Source",
        r"Source in (?P<path>.{1,999}?) has version (?P<version>.{1,99}?), which satisfies \w+ (?P<name>[\w.-]++)(?!:)",
    ),
    ("source_removed", "Removing", r"Removing source in (?P<path>.+)"),
    ("building", "Building", r"Building wheels for collected packages: (?P<names>.+)"),
    ("renamed", "Running Generating", r".{1,999}? produced metadata for project name (?P<name>\S+)\. Fix your "),
    (
        "egg_info",
        "Running",
        r"Running setup\.py (?:\(path:(?P<path>.+?).setup\.py\) )?egg_info for package (?P<name>.+)",
    ),
    ("step", "Installing", rf"(?P<label>Installing (?:build|backend) dependencies){_STEP_STATE}"),
    ("step", "Getting", rf"(?P<label>Getting requirements to build \w+){_STEP_STATE}"),
    ("step", "Checking", rf"(?P<label>Checking if build backend supports build_editable){_STEP_STATE}"),
    ("step", "Preparing", rf"(?P<label>Preparing (?:\w+ )?metadata(?: \(\S+\))?){_STEP_STATE}"),
    ("step", "Building", rf"(?P<label>Building (?:wheel|editable) for .{{1,300}}? \((?:PEP 517|\S+)\)){_STEP_STATE}"),
    (
        "step",
        "Running",
        rf"(?P<label>Running setup\.py (?:bdist_wheel|install|develop|clean) for [^:]{{1,300}}?){_STEP_STATE}",
    ),
    ("result", "done error", r"(?P<result>done|error)$"),
    ("command", "Running", r"Running command (?P<command>.+)"),
    ("created", "Created", r"Created wheel for (?P<name>.+?): (?P<facts>.*)"),
    ("stored", "Stored Destination", r"(?:Stored in|Destination) directory: "),
    ("built", "Successfully", r"Successfully built (?P<names>.+)"),
    ("not_built", "Failed", r"Failed to build (?!one or more|installable|a native|')(?P<names>.+)"),
    ("wheel_failed", "Failed", r"Failed building (?:wheel|editable) for (?P<name>.+)"),
    ("installing", "Installing", r"Installing collected packages: "),
    ("installed", "Successfully", r"Successfully (?:installed|downloaded) (?P<names>.+)"),
    ("saved", "Saved Skipping", r"Saved \S+$|Skipping \S+, due to already being wheel"),
    ("cleanup", "Cleaning", r"Cleaning up\.\.\.$"),
    ("output_follows", "Complete", r"Complete output (?:from command |\(\d+ lines\):)"),
    ("output_ends", "[end " + "-" * 40, r"\[end of output\]$|-{40}$"),
    ("echo", "full [bold", r"(?:\[bold magenta\])?full command(?:\[/\])?: "),
    ("echo_line", "command:", r"command: "),
    ("cwd", "cwd: [bold", r"(?:\[bold magenta\])?cwd(?:\[/\])?: (?P<path>.+)"),
    ("traceback", "Exception", r"Exception information:$"),
    ("stopped", "Command", r"Command ['\[].* (?:was terminated early by event|timed out after )"),
    ("stopped", "Unable", r"Unable to locate METADATA in"),
    ("exited", "Command", r"Command errored out with exit status -?\d+:$"),
    ("discarded", "Discarding", r"Discarding \S+"),
    (
        "no_version",
        "Could",
        r"Could not find (?:a version|any downloads) that satisf\w+ the requirement (?P<requirement>\S+)",
    ),
    ("no_version", "No", r"No (?:matching distribution|distributions at all) found for (?P<requirement>\S+)"),
    ("fatal", "Command", r"Command (?:errored out with exit status|.* failed with error code -?\d+ in (?P<path>.+))"),
    ("fatal", "Could", r"Could not (?:install (?:packages|requirement)|build wheels for)"),
    ("fatal", "Failed", r"Failed to build (?:one or more|installable|')"),
    ("fatal", "Exception: Killed", r"(?:Exception:|Killed)$"),
    ("fatal", "Package", r"Package '?\S+ requires a different Python"),
    ("fatal", "THESE", r"THESE PACKAGES DO NOT MATCH THE HASHES"),
    ("fatal", "error:", r"error: (?:metadata-generation-failed|legacy-install-failure|failed-wheel-build-for-install)"),
    ("fatal", "metadata", r"metadata generation failed"),
    ("fatal", "Backend", r"Backend (?:subprocess exited|operation failed|'\S+' is not available)"),
    ("exited", "error:", r"error: subprocess-exited-with-error"),
    (
        "build_step",
        "*",
        r"\* (?P<label>(?:Creating \w* ?isolated env|Install\w+ (?:packages|build)|Getting \w* ?dep|Building [sw]).*)",
    ),
    ("notice", "[notice] You", r"\[notice\] |You (?:are using pip version|should consider upgrading)"),
    ("blame", "note: hint:", r"note: This (?:error originates|is an issue with)|hint: See above"),
    ("notice", "Running", r"Running pip as (?:the 'root' user|root)"),
    ("notice", "Could", r"Could not fetch URL \S+ 404 "),
    ("trouble", "Could Retrying fatal: error:", r"Could not |Retrying \(|fatal: |error: "),
)
# Topics that start with no fixed word, by how they end.
_ENDINGS = (
    ("step_failed", " did not run successfully.", _FAILED_STEP),
    ("output_follows", " lines of output]", _OUTPUT_FOLLOWS),
)
_LEVELS = ("ERROR:", "ERROR", "WARNING:", "DEPRECATION:")
_LEVEL = re.compile(r"(?:(?:ERROR:?|WARNING:|DEPRECATION:) +)+(?:\[present-\w+\] )?")
_EXITED = r"(?P<label>.+) exited with -?\d+$"

# Topics that a reader of the log wants to see. All others are chatter.
KINDS: dict[str, EventKind] = {
    "collecting": "phase",
    "building": "phase",
    "built": "phase",
    "not_built": "phase",
    "egg_info": "phase",
    "step": "phase",
    "build_step": "phase",
    "created": "output",
    "wheel_failed": "output",
    "step_failed": "output",
    "stopped": "output",
    "exited": "output",
    "discarded": "output",
    "no_version": "output",
    "fatal": "output",
    "trouble": "output",
}
# The phase of a step, by the first of these that its label or its command holds.
_PHASES: tuple[tuple[Phase, tuple[str, ...]], ...] = (
    ("build-dependencies", ("build dependencies$", "backend dependencies", "nstalling build dependencies for ")),
    ("build-dependencies", (" --no-user --prefix ", "isolated environment", "Installed build dep")),
    ("collect", ("for sdist", "Building sdist", "from sdist")),
    ("requirements", ("Getting ", "Checking if ", " get_requires_for_build_")),
    ("metadata", ("Preparing ", " egg_info", " prepare_metadata_for_build_")),
    ("wheel", ("Building ", " bdist_wheel", " build_wheel ")),
    ("install", ("setup.py install", "setup.py develop", " install --record ", " develop --no-deps")),
    ("finish", ("setup.py clean", " clean --all")),
)


class Message(NamedTuple):
    topic: str
    match: Match


_FIRST_WORDS = frozenset(word for _, words, _ in MESSAGES for word in words.split())


@cache
def _rows(word: str) -> list[tuple[str, re.Pattern[str]]]:
    return [(topic, re.compile(pattern)) for topic, words, pattern in MESSAGES if word in words.split()]


def recognise(text: str) -> Message | None:
    word = text.partition(" ")[0]
    if word in _FIRST_WORDS:
        for topic, pattern in _rows(word):
            if match := pattern.match(text):
                return Message(topic, match)
    elif word in _LEVELS and (level := _LEVEL.match(text)):
        rest = text[level.end() :]
        if exited := re.match(_EXITED, rest):
            return Message("step_failed", exited)
        return recognise(rest) or Message("trouble", level)
    if text.endswith(("successfully.", "output]")):
        for topic, ending, source in _ENDINGS:
            if text.endswith(ending) and (match := re.match(source, text)):
                return Message(topic, match)
    return None


def step_phase(label: str) -> Phase | None:
    """None for a command that is no step of the build, such as `git clone`."""
    return next((phase for phase, signs in _PHASES if any(sign in f"{label}$" for sign in signs)), None)


def step_package(label: str) -> str | None:
    match = re.match(r"(?:Building \w+|Running setup\.py \w+) for (.+?)(?: \((?:PEP 517|\S+)\))?$", label)
    return match[1] if match else None
