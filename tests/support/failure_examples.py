"""One short piece of build output for each failure signature: `name | kind | subject`, then its lines."""

from wheel_replay.spec import Event

_TEXT = r"""
piwheels-stopped | resources | time
Command 'pip3 wheel demo' was terminated early by event

piwheels-no-metadata | missing-file | METADATA
Unable to locate METADATA in /tmp/tmpabcd1234/demo-1.0-py3-none-any.whl

disk | resources | disk
demo.c:9:1: fatal error: error writing to demo.s: No space left on device

memory | resources | memory
g++: fatal error: Killed signal terminated program cc1plus

killed | resources | memory
exit code: -9

time | resources | time
subprocess.TimeoutExpired: Command '['make']' timed out after 60 seconds

open-files | resources | open files
OSError: [Errno 24] Too many open files

index-unreachable | network | pypi.example
Could not fetch URL https://pypi.example/simple/demo/: connection error - skipping
ERROR: Could not find a version that satisfies the requirement demo (from versions: none)

pip-transfer | network | files.example
socket.timeout: The read operation timed out
pip._vendor.urllib3.exceptions.ReadTimeoutError: HTTPSConnectionPool(host='files.example', port=443): Read timed out.

git-policy | build-downloads | https://code.example/dep.git
fatal: transport 'https' not allowed
fatal: clone of 'https://code.example/dep.git' into submodule path 'dep' failed

git-fetch | build-downloads | https://code.example/dep.git/
fatal: unable to access 'https://code.example/dep.git/': Connection refused

python-fetch | build-downloads | https://code.example/dep.zip
Downloading https://code.example/dep.zip
urllib.error.URLError: <urlopen error [Errno -2] Name or service not known>

tool-fetch | build-downloads | https://code.example/dep.tgz
error: downloading 'https://code.example/dep.tgz' failed

cargo-fetch | build-downloads | https://crates.example/config.json
error: failed to get `libc` as a dependency of package `demo v1.0.0`
failed to download from `https://crates.example/config.json`

download-failed | build-downloads | -
RuntimeError: could not download the model

no-version | no-distribution | demo
ERROR: Could not find a version that satisfies the requirement demo==3 (from versions: 1.0, 2.0)

no-egg | no-distribution | helper
DistutilsError: Could not find suitable distribution for Requirement.parse('helper>=2')

denied | permission | /usr/local/bin/demo
ERROR: Could not install packages due to an OSError: [Errno 13] Permission denied: '/usr/local/bin/demo'

denied-loosely | permission | ./configure
/bin/sh: 1: ./configure: Permission denied

managed-environment | permission | externally-managed-environment
error: externally-managed-environment

use-2to3 | build-tool-incompatible | setuptools
error in demo setup command: use_2to3 is invalid.

feature | build-tool-incompatible | setuptools
ImportError: cannot import name 'Feature' from 'setuptools'

pkg-resources | build-tool-incompatible | setuptools
ModuleNotFoundError: No module named 'pkg_resources'

test-command | build-tool-incompatible | setuptools
ModuleNotFoundError: No module named 'setuptools.command.test'

extern | build-tool-incompatible | setuptools
ModuleNotFoundError: No module named 'setuptools.extern.six'

msvccompiler | build-tool-incompatible | setuptools
ModuleNotFoundError: No module named 'distutils.msvccompiler'

dash-keys | build-tool-incompatible | setuptools
setuptools.errors.InvalidConfigError: Invalid dash-separated key 'home-page' in 'metadata'

invalid-version | build-tool-incompatible | setuptools
packaging.version.InvalidVersion: Invalid version: 'one'

invalid-specifier | build-tool-incompatible | setuptools
error in demo setup command: 'install_requires' must be a string or list of strings

flat-layout | build-tool-incompatible | setuptools
error: Multiple top-level packages discovered in a flat-layout: ['a', 'b'].

license-table | build-tool-incompatible | setuptools
configuration error: `project.license` must be valid exactly by one definition

license-classifier | build-tool-incompatible | setuptools
InvalidConfigError: License classifiers have been superseded by license expressions

install-layout | build-tool-incompatible | setuptools
AttributeError: install_layout

old-setuptools | build-tool-incompatible | setuptools
ImportError: cannot import name 'find_namespace_packages'

old-packaging | build-tool-incompatible | setuptools
TypeError: canonicalize_version() got an unexpected keyword argument 'strip_trailing_zero'

setuptools-api | build-tool-incompatible | setuptools
ImportError: cannot import name 'convert_path' from 'setuptools'

pip-internals | build-tool-incompatible | pip
ModuleNotFoundError: No module named 'pip.req'

pip-private | build-tool-incompatible | pip
AttributeError: 'ParsedRequirement' object has no attribute 'req'

pip-session | build-tool-incompatible | pip
TypeError: parse_requirements() missing 1 required positional argument: 'session'

pip-metadata | build-tool-incompatible | pip
Please use pip<24.1 if you need to use this version.
ERROR: No matching distribution found for demo==1.0

wheel-api | build-tool-incompatible | wheel
ModuleNotFoundError: No module named 'wheel.pep425tags'

cython-3 | build-tool-incompatible | Cython
AttributeError: cython_sources

cython-noexcept | build-tool-incompatible | Cython
demo.pyx:4:2: Cannot assign type 'f' to 'g'. Exception values are incompatible.

cython-3-1 | build-tool-incompatible | Cython
demo.pyx:4:2: undeclared name not builtin: long

numpy-distutils | build-tool-incompatible | numpy
ModuleNotFoundError: No module named 'numpy.distutils'

numpy-2 | build-tool-incompatible | numpy
demo.c:3:1: error: 'PyArray_Descr' {aka 'struct _PyArray_Descr'} has no member named 'elsize'

numpy-api | build-tool-incompatible | numpy
AttributeError: module 'numpy' has no attribute 'float'

pypandoc | build-tool-incompatible | pypandoc
AttributeError: module 'pypandoc' has no attribute 'convert'

cmake-4 | build-tool-incompatible | cmake
Compatibility with CMake < 3.5 has been removed from CMake.

old-cmake | build-tool-incompatible | cmake
CMake 3.26 or higher is required.  You are running version 3.18.4

old-meson | build-tool-incompatible | meson
meson.build:1:0: ERROR: Meson version is 0.56.2 but project requires >= 1.1

old-rust | build-tool-incompatible | rustc
error: package `demo v1.0.0` cannot be built because it requires rustc 1.80 or newer

old-compiler | build-tool-incompatible | gcc
g++: error: unrecognized command line option '-std=c++20'

backend-api | build-tool-incompatible | setuptools_scm
ImportError: cannot import name 'format_version' from 'setuptools_scm'

poetry-config | build-tool-incompatible | poetry-core
RuntimeError: The Poetry configuration is invalid:

wrong-version | build-tool-incompatible | setuptools
pkg_resources.VersionConflict: (setuptools 33.1.1 (/usr/lib), Requirement.parse('setuptools>=40'))

requires-python | python-incompatible | python
ERROR: Package 'demo' requires a different Python: 3.7.3 not in '>=3.9'

pyo3-python | python-incompatible | python
error: the configured Python interpreter version (3.13) is newer than PyO3's maximum supported version (3.12)

syntax | python-incompatible | demo/about.py
File "<string>", line 1, in <module>
File "/tmp/pip-wheel-abcd1234/demo_0123/demo/about.py", line 3
print "hello"
SyntaxError: Missing parentheses in call to 'print'

syntax-loosely | python-incompatible | setup.py
File "setup.py", line 3
SyntaxError: invalid syntax

python-2-name | python-incompatible | execfile
NameError: name 'execfile' is not defined

standard-name | python-incompatible | Mapping
ImportError: cannot import name 'Mapping' from 'collections'

universal-newlines | python-incompatible | rU
ValueError: invalid mode: 'rU'

new-annotations | python-incompatible | python
TypeError: 'type' object is not subscriptable

c-api-header | python-incompatible | longintrepr.h
demo.c:1:10: fatal error: longintrepr.h: No such file or directory

c-api-member | python-incompatible | tp_print
demo.c:7:3: error: 'PyTypeObject' {aka 'struct _typeobject'} has no member named 'tp_print'

c-api-function | python-incompatible | PyString_Check
demo.c:7:3: error: implicit declaration of function 'PyString_Check'

refuses-python | python-incompatible | python
RuntimeError: demo requires Python 3.10

foreign-header | missing-header | immintrin.h
demo.c:1:10: fatal error: immintrin.h: No such file or directory

header | missing-header | Eigen/Core
demo.cc:1:10: fatal error: Eigen/Core: No such file or directory
compilation terminated.

python-headers | missing-header | Python.h
meson.build:9:2: ERROR: Python dependency not found

swig-include | missing-header | dep/api.h
demo.i:4: Error: Unable to find 'dep/api.h'

meson-header | missing-header | dep.h
meson.build:9:2: ERROR: C header 'dep.h' not found

linker-library | missing-library | dep
/usr/bin/ld: cannot find -ldep: No such file or directory

shared-library | missing-library | libdep.so.3
ImportError: libdep.so.3: cannot open shared object file: No such file or directory

meson-dependency | missing-library | dep-2.0
meson.build:9:2: ERROR: Dependency "dep-2.0" not found, tried pkgconfig

meson-pkg-config | missing-tool | pkg-config
meson.build:9:2: ERROR: Dependency lookup for dep with method 'pkgconfig' failed: Pkg-config for machine 1 not found.

cmake-package | missing-library | Dep
CMake Error at CMakeLists.txt:4 (find_package):
By not providing "FindDep.cmake" in CMAKE_MODULE_PATH

cargo-system-library | missing-library | dep
The system library `dep` required by crate `dep-sys` was not found.

pkg-config-package | missing-library | dep
Package dep was not found in the pkg-config search path.

pkg-config-failed | missing-library | dep
Command 'pkg-config --exists dep' returned non-zero exit status 1.

blas | missing-library | lapack
numpy.distutils.system_info.NotFoundError: no lapack/blas resources found

rust | missing-tool | rustc
error: can't find Rust compiler

cargo | missing-tool | cargo
Cargo, the Rust package manager, is not installed or is not on PATH.

msvc | missing-tool | cl.exe
error: Microsoft Visual C++ 14.0 or greater is required.

fortran | missing-tool | gfortran
error: library dep has Fortran sources but no Fortran compiler found

c++-compiler | missing-tool | g++
gcc: fatal error: cannot execute 'cc1plus': execvp: No such file or directory

c-compiler | missing-tool | gcc
configure: error: no acceptable C compiler found in $PATH

cmake-generator | missing-tool | ninja
CMake Error: CMake was unable to find a build program corresponding to "Ninja".

cannot-execute | missing-tool | swig
error: command 'swig' failed: No such file or directory

subprocess | missing-tool | maker
File "/usr/lib/python3.9/subprocess.py", line 1, in _execute_child
raise child_exception_type(errno_num, err_msg, err_filename)
FileNotFoundError: [Errno 2] No such file or directory: 'maker'

program | missing-tool | maker
meson.build:9:2: ERROR: Program 'maker' not found or not executable

config-script | missing-tool | dep-config
/bin/sh: 1: dep-config: not found
IndexError: list index out of range

qmake | missing-tool | qmake
File "/env/pyqtbuild/builder.py", line 1, in apply_user_defaults
sipbuild.pyproject.PyProjectOptionException

shell | missing-tool | autoreconf
./autogen.sh: line 3: autoreconf: command not found

cuda | missing-tool | nvcc
OSError: CUDA_HOME environment variable is not set.

cmake-build-tool | missing-tool | ninja
'/env/bin/ninja' '--version'
failed with:
No such file or directory

bdist-wheel | missing-module | wheel
error: invalid command 'bdist_wheel'

no-setuptools | missing-module | setuptools
ERROR: Can not execute `setup.py` since setuptools is not available in the build environment.

module | missing-module | helper
ModuleNotFoundError: No module named 'helper.build'

run-module | missing-module | helper
/usr/bin/python3: No module named helper

distribution | missing-module | helper
pkg_resources.DistributionNotFound: The 'helper>=2' distribution was not found

backend | missing-module | helper
BackendUnavailable: Cannot import 'helper.api'

egg-info | missing-module | setuptools
error: invalid command 'egg_info'

cython | missing-module | Cython
error: unknown file type '.pyx' (from 'demo.pyx')

no-version-control | missing-file | .git
LookupError: setuptools-scm was unable to detect version for /src.

git-repository | missing-file | .git
fatal: not a git repository (or any of the parent directories): .git
subprocess.CalledProcessError: Command '['git', 'describe']' returned non-zero exit status 128.

source-file | missing-file | src/demo.c
cc1: fatal error: src/demo.c: No such file or directory
compilation terminated.

opened-file | missing-file | docs/intro.md
FileNotFoundError: [Errno 2] No such file or directory: '/tmp/pip-wheel-abcd1234/demo_0123/docs/intro.md'

declared-file | missing-file | src/demo
error: package directory 'src/demo' does not exist

cmake-lists | missing-file | CMakeLists.txt
CMake Error: The source directory "/src" does not appear to contain CMakeLists.txt.

no-project | missing-file | setup.py
ERROR: demo does not appear to be a Python project: neither 'setup.py' nor 'pyproject.toml' found.

said-not-found | missing-tool | cmake
RuntimeError: CMake must be installed to build demo

said-cannot-find | missing-module | numpy
Please install NumPy first

said-library | missing-library | dep
OSError: could not locate a library called 'dep'

said-tool | missing-tool | maker
Error: there is no command 'maker' here

said-module | missing-module | helper
Error: cannot import the Python module helper

configure | missing-library | dep
configure: error: dep development files not found

assembler | compile-error | assembler
{standard input}:12: Error: selected processor does not support `dmb ish' in ARM mode

c | compile-error | src/demo.c
../src/demo.c:3:1: error: expected ';' before 'int'

msvc-c | compile-error | src/demo.c
src\demo.c(3): error C2065: 'x': undeclared identifier

fortran-source | compile-error | src/demo.f90
src/demo.f90:3:9:
Error: Type mismatch in argument 'x'

rust-source | compile-error | src/lib.rs
error[E0308]: mismatched types
--> src/lib.rs:4:5

cython-source | compile-error | demo.pyx
Error compiling Cython file:
demo.pyx:4:2: Expected an identifier

go-source | compile-error | main.go
./main.go:4:2: undefined: x

compiler-option | compile-error | -msse2
gcc: error: unrecognized command-line option '-msse2'

flit-4 | build-tool-incompatible | flit_core
flit_core.config.ConfigError: The [tool.flit.metadata] table is no longer supported. Require flit_core<4

old-toml | build-tool-incompatible | pip
pip._vendor.pytoml.core.TomlError: /tmp/pip-install-abcdefgh/helper/pyproject.toml(87, 1): msg

linker-symbol | compile-error | helper
a.c:(.text+0x8): undefined reference to `helper'

common-symbol | compile-error | counter
/usr/bin/ld: b.o:(.bss+0x0): multiple definition of `counter'; a.o:(.bss+0x0): first defined here

linker-input | compile-error | vendor/libdep.so
/usr/bin/ld: vendor/libdep.so: error adding symbols: file in wrong format

crate | compile-error | dep
error: could not compile `dep` (lib)

compiler-driver | compile-error | -mfloat-abi=hard
cc1: error: '-mfloat-abi=hard': selected architecture lacks an FPU

no-source-named | compile-error | DEP_FLAG
error: 'DEP_FLAG' was not declared in this scope

raised-in-tool | build-tool-incompatible | setuptools
File "/usr/lib/python3/dist-packages/setuptools/dist.py", line 9, in run_command
TypeError: run() takes 1 positional argument but 2 were given

setup-keyword | build-tool-incompatible | setuptools
error in demo setup command: 'package_data' must be a dictionary

python-2-types | python-incompatible | python
TypeError: cannot use a string pattern on a bytes-like object

exec-locals | python-incompatible | python
File "/usr/lib/python3.13/runpy.py", line 9, in run
KeyError: '__version__'

absent-file | missing-file | docs/intro.rst
RuntimeError: Unable to open docs/intro.rst

absent-makefile | missing-file | Makefile
make: *** No targets specified and no makefile found.  Stop.

asks-for-module | missing-module | helper
ImportError: This setup script needs helper to run

asks-for-library | missing-library | DepKit
Giving up: DepKit 2.1 headers are required

rust-download | missing-tool | rustc
Rust not found, installing into a temporary directory
File "/tmp/site/puccinialin/_download.py", line 9, in fetch
httpx.ConnectError: [Errno -3] Temporary failure in name resolution

scikit-build-setting | build-tool-incompatible | scikit-build-core
ERROR: Use build.verbose instead of cmake.verbose for scikit-build-core >= 0.10

unnamed-project | build-tool-incompatible | setuptools
Discarding demo-1.0.tar.gz: Requested unknown from x has inconsistent name: expected 'demo', but metadata has 'unknown'
ERROR: Could not find a version that satisfies the requirement demo==1.0 (from versions: 1.0)

other-release | no-distribution | demo
Discarding demo-1.0.tar.gz: Requested demo==1.0 from x has inconsistent version: expected '1.0', but metadata has '0'
ERROR: Could not find a version that satisfies the requirement demo==1.0 (from versions: 1.0)

sphinx-command | build-tool-incompatible | sphinx
ModuleNotFoundError: No module named 'sphinx.setup_command'

python-2-c | python-incompatible | demo.c
demo.c:6:16: error: conflicting types for 'initdemo'
8 | Py_InitModule("demo", methods);

shell-at-last | missing-tool | fetcher
./prepare.sh: line 3: fetcher: command not found
subprocess.CalledProcessError: Command '['./prepare.sh']' returned non-zero exit status 127.

asks-for-location | missing-library | DEP
Exception: please set DEP_HOME
"""


def events(text, phase="wheel"):
    lines = text.strip().splitlines()
    return [Event("output", phase, line.strip(), number, None) for number, line in enumerate(lines, 1)]


def _example(block):
    head, _, output = block.partition("\n")
    name, kind, subject = head.split(" | ")
    return name, (kind, None if subject == "-" else subject, output)


EXAMPLES = dict(map(_example, _TEXT.strip().split("\n\n")))
