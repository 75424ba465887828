"""A program is not there."""

from wheel_replay.logs.failures.signature import Rank, Signature

_SHELL = r"^(?:\S*sh|\S*configure|\S+\.sh): (?:(?:line )?\d+: )?<path>: (?:command )?not found"

ROWS = (
    Signature(
        "rust",
        "missing-tool",
        r"can't find Rust compiler|Can\s?not find Rust compiler|rustup could not choose a version"
        r"|no default toolchain conf"
        r"|Rust not found, installing",
        "rustc",
        Rank.SYMPTOM,
    ),
    # maturin fetches a toolchain where it finds none. If that fails, the lack is still the root.
    Signature(
        "rust-download", "missing-tool", r"Rust not found, installing", "rustc", given=r'^File "\S*/puccinialin/'
    ),
    Signature(
        "cargo",
        "missing-tool",
        r"Cargo, the Rust package manager, is not installed|cargo in your PATH\?\n.*(?:No such file|not found)",
        "cargo",
    ),
    Signature("msvc", "missing-tool", r"Microsoft Visual C\+\+ <any>is required|Unable to find vcvarsall", "cl.exe"),
    Signature(
        "fortran",
        "missing-tool",
        r"Fortran sources but no Fortran compiler|No CMAKE_Fortran_COMPILER could"
        r"|Unknown compiler\(s\): \[\['(?:gfortran|ifort)"
        r"|error: <any>no (?:suitable )?Fortran compiler",
        "gfortran",
    ),
    Signature(
        "c++-compiler",
        "missing-tool",
        r"No CMAKE_CXX_COMPILER could|CMAKE_CXX_COMPILER not set|(?:execute|exec) 'cc1plus'"
        r"|Unknown compiler\(s\): \[\['c\+\+",
        "g++",
    ),
    Signature(
        "c-compiler",
        "missing-tool",
        r"No CMAKE_C_COMPILER could|CMAKE_C_COMPILER not set|no acceptable C compiler found"
        r"|Unknown compiler\(s\): \[\['"
        r"|linker `cc` not found|(?:error|exception): <any>needs? a (?:working )?C compiler",
        "gcc",
    ),
    Signature(
        "cmake-generator", "missing-tool", r'unable to find a build program corresponding to "(Ninja|Unix Makefiles)"'
    ),
    Signature(
        "cannot-execute",
        "missing-tool",
        r"(?:unable to execute|error: command) <q><path><q>(?: failed)?: <no-file>|error: linker `<path>` not found"
        r"|^make(?:\[\d+\])?: <path>: (?:Command not found|No such file or directory\n.*Error 127)"
        r"|Can't exec \"<path>\": No such|env: <q><name><q>: No such file",
    ),
    Signature(
        "subprocess",
        "missing-tool",
        r"in _execute_child\n(?:.*\n){0,3}?(?=\w+Error: \[Errno 2\] <no-file>: b?'<path>')",
    ),
    Signature(
        "program",
        "missing-tool",
        r"error occurred<any>failed to find tool\.?(?: Is)? [\"`]<name>"
        r"|ERROR: Program(?:\(s\))? \[?'<path>'<any> not found"
        r"|(?:error|exception): <any><q><name><q> (?:executable|command"
        r"|program|binary) (?:was |is )?not found|Cannot find command '<name>'",
    ),
    Signature(
        "config-script",
        "missing-tool",
        r"(?<![\w.-])(?!pkg-)([\w.-]{1,40}[-_]config): (?:command )?not found"
        r"|<no-file>: '(?:\S*/)?(?!pkg-)([\w.-]{1,40}[-_]config)'",
        rank=Rank.SYMPTOM,
    ),
    Signature(
        "qmake", "missing-tool", r"pyqtbuild.builder\.py.*\n\S+PyProjectOptionException|working qmake on PATH", "qmake"
    ),
    # Builds often carry on after a shell's complaint. Not where its status, or the same words again, follow.
    Signature(
        "shell-at-last",
        "missing-tool",
        _SHELL + r"(?=\n(?:.*\n){0,40}?(?:.*(?:exit status|error) 127\b(?! \(ignored)|\1 not found))",
        rank=Rank.SYMPTOM,
    ),
    Signature(
        "shell",
        "missing-tool",
        _SHELL + r"|^'<name>' is not recognized as an internal or external|Command '(?:\[')?<path><any>exit status 127",
        rank=Rank.HINT,
    ),
    Signature("cuda", "missing-tool", r"CUDA_HOME environment variable is not set|nvcc was not found", "nvcc"),
    Signature(
        "cmake-build-tool",
        "missing-tool",
        r"no such file or directory\nCMake Error: Generator: <any>command was: <path>"
        r"|^'<path>' '--version'\nfailed with:\nno such file",
    ),
)
