"""A header or a library is not there."""

from wheel_replay.logs.failures.signature import Rank, Signature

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
        r"|No package '<name>' found|Requested '<name> [<>=]<any> but version of"
        r"|^pkg-config could not find (?!librar)<name>",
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
)
