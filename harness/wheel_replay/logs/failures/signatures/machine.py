"""Faults of the machine, the network and the index, and builds that fetch code."""

from wheel_replay.logs.failures.signature import Rank, Signature

_NOTHING_ON_OFFER = r"from versions:\s?(?:none)?\)|No local packages or|Could not find any downloads"

ROWS = (
    Signature(
        "piwheels-stopped",
        "resources",
        r"was terminated early by event",
        "time",
        Rank.OVERRIDING,
        advice="The builder was told to stop, so the package may not be at fault. Ask piwheels for another build.",
    ),
    Signature(
        "piwheels-no-metadata",
        "missing-file",
        r"Unable to locate METADATA in",
        "METADATA",
        Rank.OVERRIDING,
        advice="piwheels found no METADATA in the wheel. Check that its .dist-info folder matches the wheel's name.",
    ),
    Signature(
        "disk",
        "resources",
        r"No space left on device|Disk quota exceeded|not enough space on the disk",
        "disk",
        Rank.OVERRIDING,
    ),
    Signature(
        "memory",
        "resources",
        r"virtual memory exhausted|Cannot allocate memory|out of memory(?: allocating|$)|: memory exhausted"
        r"|^(?:[\w.]+\.)?_?(?:Array)?MemoryError\b|memory allocation of \d+ bytes failed|std::bad_alloc'"
        r"|Killed signal terminated program|internal compiler error: Killed|terminated with signal 9"
        r"|signal: 9, SIGKILL|died with <Signals.SIGKILL|out of heap space|\] Killed$",
        "memory",
        Rank.OVERRIDING,
    ),
    Signature(
        "killed",
        "resources",
        r"^Killed$|(?:exit code|exit status|exited with|error code):? (?:-9|137)\b",
        "memory",
        Rank.SYMPTOM,
    ),
    Signature(
        "time",
        "resources",
        r"Command <any> timed out after [\d.]+ seconds|CPU time limit exceeded"
        r"|exceeded the maximum (?:execution )?time",
        "time",
    ),
    Signature("open-files", "resources", r"\] Too many open files", "open files"),
    Signature(
        "index-unreachable",
        "network",
        r"after connection broken by|(?:Could not fetch URL|Download error on) (?!.*\b40[34]\b)"
        r"|Cannot fetch index base URL",
        rank=Rank.OVERRIDING,
        given=_NOTHING_ON_OFFER,
    ),
    Signature(
        "pip-transfer",
        "network",
        r"^pip\._vendor\.(?:requests|urllib3)[\w.]+(?:Error|Timeout)\b|HTTP error \d+ while getting"
        r"|Could not install packages due to an \w+: (?:HTTPS?ConnectionPool|\(.Connection"
        r"|Missing dependencies for SOCKS)"
        r"|^error: incomplete-download|^pip\._internal\.exceptions\.NetworkConnectionError",
        rank=Rank.OVERRIDING,
    ),
    Signature(
        "git-policy",
        "build-downloads",
        r"transport '\w+' not allowed",
        rank=Rank.OVERRIDING,
        advice="piwheels lets no build use git over the network: this is its policy, not a network fault. "
        "Put that code in the sdist, or depend on a release of it.",
    ),
    Signature(
        "git-fetch",
        "build-downloads",
        r"fatal: (?:unable to (?:access|connect to|look up)|clone of|could not read (?:Username|from remote))"
        r"|Failed to clone repository|fatal: repository '\w+://\S+ not found",
    ),
    Signature(
        "python-fetch",
        "build-downloads",
        r"<urlopen error |HTTP Error \d{3}:|^socket\.gaierror|\[Errno socket error\]"
        r"|^(?:requests|urllib3|httpx|httpcore)\.[\w.]{0,40}(?:Error|Timeout):"
        r"|HTTPS?ConnectionPool\(host=<any>Max retries",
    ),
    Signature(
        "tool-fetch",
        "build-downloads",
        r"^curl: \(\d+\) |^wget: (?:unable to resolve|bad address)|Could(?: not|n't) resolve host|Each download failed"
        r"|error: downloading '|file DOWNLOAD (?:cannot|failed)|dial tcp[: ]"
        r"|npm (?:ERR!|error) (?:network|code E(?:AI_|NOTF))"
        r"|ERROR: (?:could not get \w+://|Unable to connect to )|Error downloading ",
    ),
    Signature(
        "cargo-fetch",
        "build-downloads",
        r"error: failed to (?:get `\S+ as a dependency|download (?:from )?`|fetch `|load source for dependency)",
        given=r"network|resolve|download|fetch",
        advice="cargo fetches crates during the build. Build with a network, or put them in the sdist: cargo vendor",
    ),
    Signature(
        "download-failed",
        "build-downloads",
        r"(?:failed|unable|could not|cannot|couldn't)(?: to)? (?:download|fetch)\b|download(?:ing)? <any>failed"
        r"|Temporary failure in name resolution|Network is unreachable",
        rank=Rank.HINT,
    ),
    Signature(
        "other-release",
        "no-distribution",
        r"Requested <name><any> has (?:inconsistent|different) (?:version|name(?!<any>'unknown'))",
        advice="pip discards this sdist, because its metadata gives another name or version than its file name. "
        "Its maintainer should release it again. Until then, use another release.",
    ),
    Signature(
        "no-version",
        "no-distribution",
        r"Could not find (?:a version that satisfies|any downloads that satisfy) the requirement <name>"
        r"|No matching distribution found for <name>|No distributions at all found for <name>",
    ),
    Signature("no-egg", "no-distribution", r"Could not find suitable distribution for Requirement\.parse\('<name>"),
    Signature(
        "denied",
        "permission",
        r"(?:error|exception)<any>(?:Permission denied|Read-only file system|Operation not permitted|Access is denied)"
        r": b?'([^'\n]+)'|(?:could not|cannot|can't) (?:create|delete|remove|open)[a-z ]{0,30}'([^'\n]+)'"
        r": (?:Permission denied|Read-only file system|Access is denied)",
    ),
    Signature(
        "denied-loosely",
        "permission",
        r"(?:(?<!\S)(\S*/[^\s:]*):)? (?:Permission denied|Read-only file system)"
        r"|can't create or remove files in install directory",
        rank=Rank.HINT,
    ),
    Signature(
        "managed-environment",
        "permission",
        r"error: externally-managed-environment",
        "externally-managed-environment",
        advice="Install into a virtual environment: python3 -m venv .venv && . .venv/bin/activate",
    ),
)
