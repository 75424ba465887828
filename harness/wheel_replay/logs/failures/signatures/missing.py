"""Something that the build needs is not there. A name that we know corrects the row's kind: see `subjects`."""

from wheel_replay.logs.failures.signature import Rank, Signature

_NO_FILE = r"(?:No such file or directory|The system cannot find the (?:file|path) specified)"
_THING = r"(?:the |a |an |required |suitable |working |valid )*<q><name>"

ROWS = (
    Signature(
        "foreign-header",
        "missing-header",
        r"error: (\w+intrin\.h|cpuid\.h|sys/io\.h|windows\.h|winsock2\.h|conio\.h): No such file",
        advice="That header belongs to another processor or system, and no package supplies it here. "
        "The code must include it only where it exists.",
    ),
    Signature(
        "header",
        "missing-header",
        r"error: <path>(?<!\.c)(?<!\.cc)(?<!\.cpp)(?<!\.cxx)(?<!\.o)(?<!\.a)(?<!\.so): No such file or directory"
        r"(?=\n(?:.*\n){0,3}?(?:compilation terminated|.*#\s?include))"
        r"|error: (\S+\.(?:h|hh|hpp|hxx)): No such file|error: '<path>' file not found"
        r"|Cannot open include file: '<path>'",
    ),
    Signature(
        "python-headers",
        "missing-header",
        r"ERROR: Python dependency not found|^Could NOT find Python\w* \(missing: [^)]{0,200}(?:INCLUDE_DIR"
        r"|Development)"
        r"|ERROR: Problem encountered: Cannot compile `Python\.h`",
        "Python.h",
    ),
    Signature("swig-include", "missing-header", r"Error: Unable to find '(\S+\.h)'"),
    Signature("meson-header", "missing-header", r"ERROR: \S+ header '<path>' not (?:found|usable)"),
    Signature(
        "linker-library",
        "missing-library",
        r"(?:cannot find|library not found for|unable to find library) -l:?<rest>|ld: library '<name>' not found"
        r"|LNK1(?:181|104): cannot open (?:input )?file '<name>\.lib'",
    ),
    Signature(
        "shared-library",
        "missing-library",
        r"(?:error<any> |libraries: )(lib[\w.+-]+): cannot open shared object file",
    ),
    Signature(
        "meson-dependency",
        "missing-library",
        r"ERROR: (?:Dependency (?:lookup for )?|\S+ (?:shared or static )?library )<q><name><q> (?:not found"
        r"|with method"
        r"|is required but not found)",
    ),
    Signature(
        "meson-pkg-config",
        "missing-tool",
        r"Pkg-config (?:binary )?for machine <any>not found",
        "pkg-config",
        Rank.OVERRIDING,
        given=r"ERROR: <any>(?:Pkg-config|Dependency)",
    ),
    Signature(
        "cmake-package",
        "missing-library",
        r"^CMake Error.*\n(?:Could NOT find <name>|By not providing \"Find<rest>\.cmake"
        r"|Could not find a package configuration file provided by \"<name>\")"
        r"|required packages? (?:was|were) not found:\n- <name>",
    ),
    Signature(
        "cargo-system-library",
        "missing-library",
        r"The system library `<name>` required by crate|Could not find directory of (OpenSSL) installation"
        r"|Unable to find (libclang)",
    ),
    Signature(
        "pkg-config-package",
        "missing-library",
        r"Package <q><name><q>,? (?:was not found in the pkg-config|required by '\S*', not found|not found$)"
        r"|No package '<name>' found|Requested '<name> [<>=]<any> but version of",
        rank=Rank.SYMPTOM,
    ),
    Signature(
        "pkg-config-failed",
        "missing-library",
        r"Command '(?:\['\S*pkg-config',(?: '--[\w=.-]+',)* '|pkg-config(?: --[\w=.-]+)* )<name><any>exit status 1\b",
        rank=Rank.SYMPTOM,
    ),
    Signature(
        "blas",
        "missing-library",
        r"(?:NotFoundError|ERROR): <any>(?:No )?\b(blas|lapack)\b<any>(?:found|detected)",
    ),
    Signature(
        "rust",
        "missing-tool",
        r"can't find Rust compiler|Can ?not find Rust compiler|rustup could not choose a version"
        r"|no default toolchain conf"
        r"|Rust not found, installing",
        "rustc",
        Rank.SYMPTOM,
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
        r"|linker `cc` not found",
        "gcc",
    ),
    Signature(
        "cmake-generator", "missing-tool", r'unable to find a build program corresponding to "(Ninja|Unix Makefiles)"'
    ),
    Signature(
        "cannot-execute",
        "missing-tool",
        rf"(?:unable to execute|error: command) <q><path><q>(?: failed)?: {_NO_FILE}|error: linker `<path>` not found"
        rf"|^make(?:\[\d+\])?: <path>: (?:Command not found|No such file or directory\n.*Error 127)"
        rf"|Can't exec \"<path>\": No such|env: <q><name><q>: No such file",
    ),
    Signature(
        "subprocess",
        "missing-tool",
        rf"in _execute_child\n(?:.*\n){{0,3}}?(?=\w+Error: \[Errno 2\] {_NO_FILE}: b?'<path>')",
    ),
    Signature(
        "program",
        "missing-tool",
        r"ERROR: Program(?:\(s\))? \[?'<path>'<any> not found"
        r"|(?:error|exception): <any><q><name><q> (?:executable|command"
        r"|program|binary) (?:was |is )?not found|Cannot find command '<name>'",
    ),
    Signature(
        "shell",
        "missing-tool",
        r"^(?:\S*sh|\S*configure|\S+\.sh): (?:(?:line )?\d+: )?<path>: (?:command )?not found"
        r"|^'<name>' is not recognized as an internal or external|Command '(?:\[')?<path><any>exit status 127",
        rank=Rank.HINT,
    ),
    Signature("cuda", "missing-tool", r"CUDA_HOME environment variable is not set", "nvcc"),
    Signature("bdist-wheel", "missing-module", r"invalid command 'bdist_wheel'", "wheel"),
    Signature(
        "no-setuptools", "missing-module", r"^ERROR: Can not execute `setup.py` since", "setuptools", Rank.SYMPTOM
    ),
    Signature("module", "missing-module", r"(?:Error|Exception|python[\d.]*): No module named <q>([\w.]+)"),
    Signature(
        "distribution",
        "missing-module",
        r"The '<name><any>' distribution was not found|No package metadata was found for <name>",
    ),
    Signature("backend", "missing-module", r"BackendUnavailable: Cannot import '([\w.]+)", rank=Rank.SYMPTOM),
    Signature("egg-info", "missing-module", r"invalid command 'egg_info'", "setuptools"),
    Signature("cython", "missing-module", r"unknown file type '\.pyx?'|name 'cythonize' is not defined", "Cython"),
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
        rf"^\S+: (?:fatal )?error: <path>: {_NO_FILE}|error: no such file or directory: '<path>'"
        r"|Cannot open source file: '<path>'|'<path>' doesn't match any files|Cannot find source file:\n<path>"
        r"|No rule to make target [`']([\w./-]+\.\w+)'|'<path>', needed by <any>missing and no known rule",
    ),
    Signature(
        "opened-file",
        "missing-file",
        rf"(?:error|exception)<any>\[(?:Errno 2|WinError [23])\] {_NO_FILE}: [bu]?'([^'\n]+)'"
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
        r"|Error: <path> does not contain any element|failed to read `<path>`\n(?:Caused by:\n)?No such file",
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
    # Packages say it in their own words, so these count only for a name that we know.
    Signature(
        "said-not-found",
        "unknown",
        r"<name><q>(?: (?:[>=]+ )?\d[\d.]*\+?)?(?: (?:C |development |dev )?(?:librar(?:y|ies)|headers?|files|package"
        r"|module"
        r"|executable|binary|command|compiler))*(?: (?:is|was|are|were))? (?:not (?:be )?(?:found|installed|available)"
        r"|(?:could|can) ?not be (?:found|located)|must be installed|needs to be installed|required\b|missing\b"
        r"|needed\b)",
        rank=Rank.HINT,
    ),
    Signature(
        "said-cannot-find",
        "unknown",
        rf"(?:(?:could|can|did) ?not|couldn't|can't|unable to|failed to) (?:find|locate|import|detect) {_THING}"
        rf"|(?:please|must|need to|have to) (?:first )?(?:install|have|make sure) {_THING}"
        rf"|(?:error|exception): <any>\b(?:requires?|needs?|missing|no) {_THING}",
        rank=Rank.HINT,
    ),
    Signature(
        "configure",
        "missing-library",
        r"^configure: error: (?!in\b)(?:\W+ )?(?:(?:could not|cannot|can't|unable to) find (?:the )?<name>"
        r"|<name>(?: \w+){0,3} (?:not found|required|missing))",
        rank=Rank.SYMPTOM,
    ),
)
