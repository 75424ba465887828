"""A file was left out of the sdist."""

from wheel_replay.logs.failures.signature import Rank, Signature

ROWS = (
    Signature(
        "no-version-control",
        "missing-file",
        r"setuptools.scm was unable to detect version|Versioning for this project requires either an sdist"
        r"|InvalidGitRepositoryError|This does not appear to be a Git project",
        ".git",
        advice="The build asks git for the version, and an sdist has no .git folder. Write the version into the sdist.",
    ),
    Signature(
        "git-repository",
        "missing-file",
        r"fatal: not a git repository",
        ".git",
        Rank.HINT,
        given=r"Command <any>git<any>exit status 128",
        advice="The build runs git, and an sdist has no .git folder. Write what it asks of git into the sdist.",
    ),
    Signature(
        "source-file",
        "missing-file",
        r"^\S+: (?:fatal )?error: (?!/[^\s/.]+: )<path>: <no-file>|error: no such file or directory: '<path>'"
        r"|Cannot open source file: '<path>'|'<path>' doesn't match any files|Cannot find source file:\n<path>"
        r"|No rule to make target [`']([\w./-]+\.\w+)'|'<path>', needed by <any>missing and no known rule",
    ),
    Signature(
        "opened-file",
        "missing-file",
        r"(?:error|exception)<any>\[(?:Errno 2|WinError [23])\] <no-file>: [bu]?'([^'\n]+)'"
        r"|can't open file '([^'\n]+)'|^FileNotFoundError: (\S+)$"
        r"|error in '\w+' option: '<path>' does not exist",
    ),
    Signature(
        "declared-file",
        "missing-file",
        r"package directory '<path>' does not exist|can't copy '([^'\n]+)': doesn't exist"
        r"|error: file '<path>' does not exist"
        r"|(?:Error|Exception): <any>(?:file|path) does not exist: <path>|Forced include not found: <path>"
        r"|(?:Error|Exception): (?:\w+ )?(?:file|path|directory) <q><path><q> (?:does not exist|not found)"
        r"|Expected a Python module<any> at: <q><path>|Error: <path> does not contain any element"
        r"|failed to read `<path>`\n(?:Caused by:\n)?No such file",
    ),
    Signature(
        "cmake-lists",
        "missing-file",
        r"does not (?:appear to )?contain (?:a )?(CMakeLists\.txt)"
        r"|add_subdirectory given source \"<path>\" which is not",
    ),
    Signature(
        "no-project",
        "missing-file",
        r"neither 'setup\.py' nor 'pyproject\.toml' found|File \"setup\.py\" not found",
        "setup.py",
    ),
)
