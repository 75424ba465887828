"""The links that maintainer scripts make, mostly through update-alternatives, as far as builds need them."""

import re
from collections.abc import Collection

_LIB = r"usr/lib(?:/[\w-]+-linux-\w+)?"  # jessie keeps BLAS outside the architecture's folder
_LINEAR_ALGEBRA = r"lib(?:blas|lapack)\.(?:a|so|so\.3)"

# A file that a package ships, and the link to it. Of two rows that make the same link, the later one wins.
ALTERNATIVES = (
    (r"usr/bin/dash", r"usr/bin/sh"),
    (r"usr/bin/mawk", r"usr/bin/awk"),
    (r"usr/bin/gawk", r"usr/bin/awk"),
    (r"usr/bin/cpp", r"usr/lib/cpp"),
    (r"usr/bin/which\.debianutils", r"usr/bin/which"),
    (r"usr/bin/gcc", r"usr/bin/cc"),
    (r"usr/bin/g\+\+", r"usr/bin/c++"),
    (r"usr/bin/(c89|c99)-gcc", r"usr/bin/\1"),
    (r"usr/bin/gfortran", r"usr/bin/f77"),
    (r"usr/bin/gfortran", r"usr/bin/f95"),
    (r"usr/bin/(automake|aclocal)-[\d.]+", r"usr/bin/\1"),
    (r"usr/bin/bison\.yacc", r"usr/bin/yacc"),
    (r"usr/bin/fakeroot-sysv", r"usr/bin/fakeroot"),
    (r"usr/bin/(luac?)5\.\d", r"usr/bin/\1"),
    (r"usr/bin/(mpi\w+|mpic\+\+)\.mpich", r"usr/bin/\1"),
    (r"usr/bin/(mpi\w+|mpic\+\+)\.openmpi", r"usr/bin/\1"),
    (rf"({_LIB})/openmpi/lib/(libmpi\.so)", r"\1/\2"),
    (rf"({_LIB}/pkgconfig)/o(mpi(?:-c|-cxx|-fort)?\.pc)", r"\1/\2"),
    (r"usr/lib/jvm/java-\d+-openjdk-\w+/bin/(jar|java|javac)", r"usr/bin/\1"),
    (rf"({_LIB})/(?:lib)?blas/({_LINEAR_ALGEBRA})", r"\1/\2"),
    (rf"({_LIB})/lapack/({_LINEAR_ALGEBRA})", r"\1/\2"),
    (rf"({_LIB})/(?:atlas-base/)?atlas/({_LINEAR_ALGEBRA})", r"\1/\2"),
    (rf"({_LIB})/openblas(?:-\w+)?/({_LINEAR_ALGEBRA}|libopenblas\.(?:a|so|so\.0))", r"\1/\2"),
    (rf"({_LIB}/pkgconfig/(?:blas|lapack))-netlib\.pc", r"\1.pc"),
    (rf"({_LIB}/pkgconfig/(?:blas|lapack))-atlas\.pc", r"\1.pc"),
    (rf"({_LIB})/openblas-\w+/pkgconfig/(blas|lapack|openblas)(?:-openblas)?\.pc", r"\1/pkgconfig/\2.pc"),
    (rf"({_LIB})/openblas-\w+/(cmake/openblas/\w+\.cmake)", r"\1/\2"),
    (r"(usr/include/[\w-]+/cblas)-netlib\.h", r"\1.h"),
    (r"(usr/include/[\w-]+/cblas)-atlas\.h", r"\1.h"),
    (r"(usr/include/[\w-]+)/openblas-\w+/(cblas|f77blas|openblas_config)\.h", r"\1/\2.h"),
    (rf"({_LIB}/pkgconfig/hdf5)-serial\.pc", r"\1.pc"),
)


def alternatives(paths: Collection[str]) -> dict[str, str]:
    """Each link that these files call for, with its target. A file that a package ships is never replaced."""
    listing = "\n".join(sorted(paths))
    links = {
        match.expand(link): match[0]
        for pattern, link in ALTERNATIVES
        for match in re.finditer(f"(?m)^{pattern}$", listing)
    }
    return {link: target for link, target in links.items() if link not in paths}
