"""Makes an interpreter of another architecture describe itself, and build extensions, as Debian's ARMv7 one does."""

import os
import sys

from .import_hooks import after_import

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

TRIPLET = "arm-linux-gnueabihf"


def as_armv7() -> None:
    uname = os.uname_result(tuple(os.uname())[:4] + ("armv7l",))
    setattr(os, "uname", lambda: uname)
    if sys.maxsize < 2**32:
        return  # an ARM interpreter on a 64-bit kernel
    setattr(sys, "maxsize", 2**31 - 1)
    after_import("struct", _shrink_pointers)
    after_import("importlib.machinery", _offer_arm_suffixes)
    _pass_over_abi3_modules()
    if sys.prefix == "/usr":
        # Debian's own build for another architecture: this name leads sysconfig to the ARM one's data.
        setattr(sys.implementation, "_multiarch", TRIPLET)
    else:
        _add_local_site()
        after_import("sysconfig", _configure_for_arm)
        after_import("distutils.sysconfig", _configure_for_arm)


def _add_local_site() -> None:
    """Where Debian's pip installs. An old pip does not hide it from an isolated build."""
    import site

    local, own = "/usr/local/lib/python{}.{}/dist-packages".format(*sys.version_info), site.getsitepackages
    setattr(site, "getsitepackages", lambda *prefixes: [local] + own(*prefixes))
    site.addsitedir(local)


def _shrink_pointers(struct: "Any") -> None:
    real = struct.calcsize

    def calcsize(layout: str) -> "Any":
        is_ctypes = sys._getframe(1).f_globals.get("__name__") == "ctypes"  # it checks its own types against this
        return 4 if layout == "P" and not is_ctypes else real(layout)

    struct.calcsize = calcsize


def _abi() -> str:
    return "{}{}{}".format(sys.version_info[0], sys.version_info[1], sys.abiflags)


def _soabi() -> str:
    return "cpython-" + _abi() + ("-" + TRIPLET if sys.version_info >= (3, 5) else "")


def _offer_arm_suffixes(machinery: "Any") -> None:
    machinery.EXTENSION_SUFFIXES = ["." + _soabi() + ".so", ".abi3.so", ".so"]


def _pass_over_abi3_modules() -> None:
    """Such a module is ARM code. Tools like Cython carry the same module as source, which this interpreter can run."""
    loading = sys.modules.get("_frozen_importlib_external") or sys.modules["_frozen_importlib"]
    loaders = [
        (loader, [suffix for suffix in suffixes if suffix != ".abi3.so"])
        for loader, suffixes in loading._get_supported_file_loaders()
    ]
    sys.path_hooks[-1] = loading.FileFinder.path_hook(*loaders)


def _configure_for_arm(sysconfig: "Any") -> None:
    """For an interpreter from elsewhere: the settings that Debian's has. Its headers are in the root, fitted to ARM."""
    include = "/usr/include/python{}.{}{}".format(sys.version_info[0], sys.version_info[1], sys.abiflags)
    compiler = TRIPLET + "-gcc -pthread"
    settings = {
        "CC": compiler,
        "CXX": TRIPLET + "-g++ -pthread",
        "CFLAGS": "-DNDEBUG -g -fwrapv -O2 -Wall -g -fstack-protector-strong -Wformat -Werror=format-security "
        "-Wdate-time -D_FORTIFY_SOURCE=2",
        "OPT": "-DNDEBUG -g -fwrapv -O2 -Wall",
        "CPPFLAGS": "",
        "LDFLAGS": "-Wl,-z,relro",
        "LDSHARED": compiler + " -shared -Wl,-O1 -Wl,-Bsymbolic-functions -Wl,-z,relro",
        "LDCXXSHARED": TRIPLET + "-g++ -shared -Wl,-O1 -Wl,-Bsymbolic-functions",
        "AR": TRIPLET + "-ar",
        "Py_ENABLE_SHARED": 0,
        "INCLUDEPY": include,
        "MULTIARCH": TRIPLET,
        "SIZEOF_VOID_P": 4,
        "SOABI": _soabi(),
        "EXT_SUFFIX": "." + _soabi() + ".so",
        "SO": "." + _soabi() + ".so",
    }
    sysconfig.get_config_vars().update(settings)
    if hasattr(sysconfig, "get_python_inc"):
        sysconfig.get_python_inc = lambda plat_specific=0, prefix=None: include
    else:
        sysconfig._INSTALL_SCHEMES["posix_prefix"].update(include=include, platinclude=include)
