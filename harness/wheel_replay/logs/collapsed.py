"""Finds the lines of a log whose line breaks became spaces."""

import re
from itertools import islice

from wheel_replay.logs.kinds import COMPILER
from wheel_replay.logs.prefixes import PIP_STAMP

SHORTEST = 150  # no log of a build fits in less

_PIWHEELS_CLOSING = r"Command '(?:\[.{0,2000}?\]|\S+)' (?:was terminated early|timed out)|Unable to locate METADATA in"
_STAMP = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:,\d{3}|,1000|\.\d+Z)?(?: |$)"
_STAMP_SIGN = re.compile(r"T\d\d:\d\d:\d\d[,. ]")
_STEP = (
    r"(?:Installing (?:build|backend) dependencies|Getting requirements to build wheel|Preparing wheel metadata"
    r"|Preparing metadata \(\S+\)|Building wheel for \S+ \((?:PEP 517|\S+)\)|Running setup\.py \w+ for [\w.-]+)"
)
_COMMAND = (
    rf"(?:{_STEP}|python setup\.py \w+|pip subprocess to install \w+ dependencies|installing \w+ dependencies for \S+)"
)
_ARGUMENT = (
    r"(?:(?:-o|-c|-x|-MF|-MT|-arch|-include|-isystem) \S+|-[^\s>]\S*|[\"(][^\"]{1,200}?[\")]{1,2}(?!\S)"
    r"|(?:rcs|[^\s:]+\.(?:[acoCS]|cc|cpp|cxx|so))(?!\S))"
)

# Without timestamps, lines are known by their words. These have a known end, so what follows them starts a line too.
_WHOLE_LINES = (
    rf"Running command {_COMMAND}",
    r"Running command \S+ (?:-u )?-c .{0,2000}? (?:bdist_wheel -d \S+(?: --python-tag \w+)?|clean --all)",
    r"Running command \S+ \S+in_process\.py \w+ \S+",
    rf"(?:\u00d7 )?{_COMMAND} did not run successfully\.",
    rf"ERROR: (?:\[present-\w+\] )?{_COMMAND} exited with -?\d+",
    rf"{_STEP}(?:: started|: finished with status '\w+'|: still running\.\.\.| \.\.\. (?:done|error))",
    r"Running setup\.py (?:\(path:\S+\) egg_info for package (?:from )?\S+|(?:clean|install) for [\w.-]+)",
    r"running (?:bdist_\w+|build|build_\w+|install|install_\w+|egg_info|dist_info|clean|config\w*|sdist|check)",
    r"copying \S+(?: \S+){0,3}? -> \S+",
    r"Copying \S+ to \S+",
    r"creating '[^']{1,500}' and adding '[^']{1,500}' to it",
    r"adding '[^']{1,500}'",
    r"(?:creating|removing|installing to) (?:build|\S*[/.]\S+)",
    r"(?:writing|reading) (?:manifest (?:file|template) \S+|(?:[\w-]+ ){1,2}to \S+|\S+PKG-INFO)",
    r"building '\S+' (?:extension|library)",
    r"\d location\(s\) to search for versions of \S+|(?:\*|Looking in links:) \w*[:/]\S+|Processing [./]\S+",
    r"\* (?:Creating|Install\w+|Getting|Building) [\w :+]{1,60}?(?:\.\.\.|:(?! venv)|from sdist)|- [\w.-]+==\S+",
    rf"{COMPILER}(?: {_ARGUMENT}){{2,2000}}",
    r"(?:Collecting|Downloading/unpacking) \S+(?: \(from [^()]{1,500}(?:\(line \d+\))?\))?",
    r"(?:Created temporary directory:|Destination directory:|Stored in directory:|Removing source in|cwd:) \S+",
    r"Created wheel for \S+ filename=\S+ size=\d+ sha256=\w+",
    r"(?:Downloading|Using cached) (?:from URL )?\S+(?: \([^()]{1,500}\))?",
    r"(?:\u2570\u2500> )?\[\d+ lines of output\]|\[end of output\]|Complete output \(\d+ lines\):|-{40}",
    r"Exception information:|Traceback \(most recent call last\):|Cleaning up\.\.\.|compilation terminated\.",
    r"(?:ERROR: )?(?:Failed building wheel|No matching distribution found) for \S+",
)
_OPENINGS = (
    r"(?:Created|Entered|Removed|Re-using) (?:build|requirements) tracker|Initialized build tracking",
    r"Looking in (?:indexes|links):|\* \w+://|Getting page|Fetch(?:ing project|ed) page",
    r"Analyzing links|Found (?:link|index url)|Skipping link|Link requires|Given no hashes|Using (?:version|pip) \d",
    r"(?:Added|Removed) \S+ from \w+://|Source in /|Requirement already|Running command",
    r"Starting new HTTP|Looking up \"|Building wheels for collected|Installing collected|Saved [./]",
    r"Successfully (?:built|installed)|Local files found|Skipped creation of",
    r"(?:ERROR: )?(?:Failed to build|Could not (?:find a version|build wheels|install packages)|Command errored out)",
    r"Complete output from command|Command [\"'\[]|(?:\[bold magenta\]|full )(?:full )?(?:command|cwd)",
    r"(?:ERROR|WARNING|DEPRECATION|[A-Z]\w{1,40}Error):|(?<!: )(?<!fatal )(?:error|warning|note|hint):",
    r"error in \S+ setup|ERROR Backend|Could not fetch|No matching distribution",
    r"\S+\.\w{1,3}:\d+:|\S+: In function|In file included|File \"|adding license file|changing mode of|\[notice\]",
    r"Unable to locate METADATA in|The package \w+://|copying and adjusting|byte-compiling|no previously-included",
)
_LINE = rf"(?<!\S)(?:({'|'.join(_WHOLE_LINES)})(?!\S)|({'|'.join(_OPENINGS)}))"
# No single message of pip's holds two of these.
_SIGNS = (
    "Collecting ",
    "Processing ",
    "Downloading",
    "Using cached ",
    " to search for versions ",
    "Created temporary ",
    "Installing ",
    "Building wheels for ",
    "Building wheel for ",
    "running build",
    "Successfully ",
    "Failed ",
    "Could not find a version ",
)


def restore_breaks(line: str) -> str | None:
    """The line with its breaks put back, or None if it is one real line."""
    if len(list(islice(_STAMP_SIGN.finditer(line), 3))) == 3:
        return re.sub(f" (?={_STAMP}|{_PIWHEELS_CLOSING})", "\n", line)
    if not PIP_STAMP.match(line) and sum(map(line.__contains__, _SIGNS)) >= 2:
        return re.sub(_LINE, _with_breaks, line)
    return None


def _with_breaks(match: re.Match[str]) -> str:
    return f"\n{match[1]}\n" if match[1] else f"\n{match[2]}"
