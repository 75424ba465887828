import pytest

from support.apt_repo import apt_server, make_deb
from support.projects import bookworm_debs

_OTHER_GCC = b'#!/bin/sh\nexec gcc-12 -marm -include /usr/include/signature.h "$@"\n'
_SIGNATURE = b'__asm__(".ident \\"GCC: (Raspbian 12.2.0-14+rpi1) 12.2.0\\"");\n'


@pytest.fixture
def archive(tmp_path):
    with apt_server(tmp_path) as server:
        yield server


@pytest.fixture(scope="session")
def other_debs():
    """A whole root: bookworm's packages, with a `gcc` that makes other code and signs it as Raspbian's does."""
    debs = {deb.control["Package"]: deb for deb in bookworm_debs("base", "toolchain")}
    real = debs["gcc"].control
    files = {"usr/bin/gcc": _OTHER_GCC, "usr/include/signature.h": _SIGNATURE}
    return [*{**debs, "gcc": make_deb("gcc", real["Version"], files=files, depends=real["Depends"])}.values()]
