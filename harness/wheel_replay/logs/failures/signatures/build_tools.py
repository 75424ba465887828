"""A build tool is too new or too old for the package. The subject is the tool."""

from wheel_replay.logs.failures.signature import Rank, Signature


def _row(name: str, tool: str | None, pin: str | None, pattern: str, advice: str | None = None) -> Signature:
    return Signature(name, "build-tool-incompatible", pattern, tool, pin=pin, advice=advice)


def _setuptools(name: str, bound: str | None, pattern: str) -> Signature:
    return _row(name, "setuptools", bound and f"setuptools{bound}", pattern)


_NO_MODULE = r"Error: No module named <q>"
_NO_NAME = r"cannot import name <q>"

ROWS = (
    _setuptools("use-2to3", "<58", rf"use_2to3`? is invalid|{_NO_NAME}\w*2to3|{_NO_MODULE}setuptools\.lib2to3_ex"),
    _setuptools("feature", "<46", rf"{_NO_NAME}Feature\b"),
    _setuptools("pkg-resources", "<82", rf"{_NO_MODULE}pkg_resources\b"),
    _setuptools("test-command", "<72", rf"{_NO_MODULE}setuptools\.command\.test\b"),
    _setuptools("extern", "<71", rf"{_NO_MODULE}setuptools\.extern|{_NO_NAME}packaging' from 'pkg_resources"),
    _setuptools("msvccompiler", "<74", rf"{_NO_MODULE}distutils\.msvc9?compiler"),
    _setuptools("dash-keys", "<78", r"Invalid (?:dash-separated|uppercase) key"),
    _setuptools("invalid-version", "<66", r"InvalidVersion: |^(?:error: )?Invalid version: '"),
    _setuptools(
        "invalid-specifier",
        "<67",
        r"(?:_require|_requires)' must be a (?:string|dictionary)|InvalidSpecifier: |\.InvalidRequirement: ",
    ),
    _setuptools("unnamed-project", ">=61", r"has (?:inconsistent|different) name<any>'unknown'"),
    _setuptools("flat-layout", "<61", r"Multiple top-level (?:packages|modules) discovered"),
    _setuptools(
        "license-table", ">=77", r"`project\.license` must be valid exactly by one|properties<any>license-files"
    ),
    _setuptools("license-classifier", "<77", r"License classifiers have been superseded"),
    _setuptools("install-layout", "<60", r"AttributeError: install_layout"),
    _setuptools("old-setuptools", ">=61", rf"{_NO_NAME}find_namespace_packages|has no attribute '__legacy__'"),
    _row(
        "old-packaging",
        "setuptools",
        "setuptools<71",
        r"canonicalize_version\(\) got an unexpected keyword argument",
    ),
    _setuptools(
        "setuptools-api",
        None,
        rf"{_NO_MODULE}(?:setuptools\.\w|distutils\.command\.(?:bdist_\w+|upload|register))"
        rf"|{_NO_NAME}\w+' from '(?:setuptools|pkg_resources|distutils)\b"
        r"|AttributeError: (?:module '(?:setuptools|pkg_resources|distutils)[\w.]*'"
        r"|'(?:Distribution|_BuildMeta\w+)' object) has no attr"
        r"|Compiler\.__init__\(\) takes|unexpected keyword argument 'dry_run'"
        r"|invalid command 'dist_info'|RemovedCommandError: "
        r"|RemovedConfigError: ",
    ),
    _row(
        "pip-internals",
        "pip",
        "pip<10",
        rf"{_NO_MODULE}pip\.(?:req|download|index|commands|locations|utils)\b|module 'pip' has no attribute",
    ),
    _row(
        "pip-private",
        "pip",
        "pip<20",
        rf"'ParsedRequirement' object has no attribute|{_NO_MODULE}pip\._internal\.|{_NO_NAME}\w+' from 'pip\b",
    ),
    _row("pip-session", "pip", None, r"parse_requirements\(\) missing"),
    _row("pip-metadata", "pip", "pip<24.1", r"Please use pip<24\.1")._replace(
        rank=Rank.OVERRIDING, given=r"^ERROR: (?:No matching distribution|.*has invalid metadata)"
    ),
    _row(
        "wheel-api",
        "wheel",
        None,
        rf"{_NO_MODULE}wheel\.\w|{_NO_NAME}\w+' from 'wheel\b|AttributeError: module 'wheel[\w.]*' has no",
    ),
    _row("cython-3", "Cython", "Cython<3", r"AttributeError: (?:<any>attribute ')?cython_sources"),
    _row("cython-noexcept", "Cython", "Cython<3", r"Exception values are incompatible|Suggest adding 'noexcept'"),
    _row(
        "cython-3-1",
        "Cython",
        "Cython<3.1",
        r"undeclared name not builtin: (?:long|unicode|basestring)$|'cpython[/.]int\.pxd' not found",
    ),
    _row(
        "numpy-distutils",
        "numpy",
        None,
        rf"{_NO_MODULE}numpy\.distutils",
        "No NumPy has numpy.distutils from Python 3.12 on. Use a later release, or Python 3.11.",
    ),
    _row(
        "numpy-2",
        "numpy",
        "numpy<2",
        r"error: <any>PyArray_Descr'<any> has no member named|numpy\.dtype size changed"
        r"|error: no member named '\w+' in '(?:struct )?_PyArray_Descr",
    ),
    _row("numpy-api", "numpy", None, r"AttributeError: (?:module 'numpy' has no attribute|`np\.\w+` was removed)"),
    _row("sphinx-command", "sphinx", "sphinx<7", rf"{_NO_MODULE}sphinx\.setup_command"),
    _row("pypandoc", "pypandoc", "pypandoc<1.8", r"module 'pypandoc' has no attribute 'convert'"),
    _row("cmake-4", "cmake", "cmake<4", r"Compatibility with CMake < [\d.]+ has been removed"),
    _row(
        "old-cmake",
        "cmake",
        None,
        r"CMake \d[\d.]* or higher is required",
        "Install a newer CMake: pip install -U cmake",
    ),
    _row(
        "old-meson",
        "meson",
        None,
        r"Meson version is \S+ but project requires",
        "Install a newer Meson: pip install -U meson",
    ),
    _row(
        "old-rust",
        "rustc",
        None,
        r"requires rustc \d|rustc \S+ is not supported by the following|Rust \S+ does not match extension requirement"
        r"|feature `edition20\d\d` is required|this version of Cargo is older than"
        r"|lock file version `?\d+`? (?:requires|was)"
        r"|error\[E0658\]|error\[E0554\]|supported edition values are|namespaced features with the `dep:` prefix",
        "Install a Rust that the package accepts: rustup update stable",
    ),
    _row(
        "old-compiler",
        "gcc",
        None,
        r"error: unrecognized command.line option '-std=|requires (?:GCC|g\+\+) >="
        r"|Unsupported compiler -- at least C\+\+"
        r"|error: <any>unsupported GNU version",
        "Build with a compiler that the package supports, such as that of a newer distribution.",
    ),
    _row(
        "backend-api",
        None,
        None,
        r"(?:cannot import name '\w+' from|AttributeError: module|Error: No module named(?= '\w+\.)) '"
        r"(Cython|setuptools_scm|setuptools_rust|hatchling|flit_core|scikit_build_core|skbuild|packaging|pbr)\b",
    ),
    _row(
        "scikit-build-setting",
        "scikit-build-core",
        None,
        r"ERROR: <any>(?:(?:for|with) scikit-build-core >= \d|if minimum-version is set to|minimum-version must be at)"
        r"|scikit-build-core version \S+ is too old",
    ),
    _row("flit-4", "flit_core", "flit_core<4", r"table is no longer supported<any>flit_core<4"),
    _row(
        "old-toml",
        "pip",
        None,
        r"^pip\._vendor\.(?:py)?toml\.[\w.]*Error: ",
        "This pip cannot read today's TOML: pip install -U pip",
    ),
    _row("poetry-config", "poetry-core", None, r"The Poetry configuration is invalid"),
    _row(
        "wrong-version",
        None,
        None,
        r"VersionConflict: \(<name> \d|(?:error|exception): <any>\b(setuptools|pip|Cython|wheel)\b<any>"
        r"(?:is too old|or (?:later|newer|higher|above) is required)",
    ),
)
