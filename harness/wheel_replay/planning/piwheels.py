"""How piwheels builds, and what its builders have."""

from datetime import datetime

from wheel_replay.spec import BuildSpec

# A pure package is built once, by the oldest Python still in service. The dates are approximate: they order guesses.
OLDEST_PYTHON = (
    (datetime(2025, 10, 1), "3.11"),
    (datetime(2023, 10, 1), "3.9"),
    (datetime(2022, 7, 1), "3.7"),
    (datetime(2019, 7, 1), "3.5"),
    (datetime.min, "3.4"),
)
SECOND_INDEX_SINCE = datetime(2021, 7, 21)  # and --prefer-binary

# The builders' script never upgrades wheel, so it stays as the system brought it.
WHEEL_VERSIONS = {"3.4": "0.31.1", "3.5": "0.29.0", "3.7": "0.32.3", "3.9": "0.34.2", "3.11": "0.38.4"}

# Installed system-wide with pip: the module, and the project that has it.
SYSTEM_MODULES = {
    "Cython": "cython",
    "cbor2": "cbor2",
    "conans": "conan",
    "cython": "cython",
    "numpy": "numpy",
    "pypandoc": "pypandoc",
    "scipy": "scipy",
    "setuptools_rust": "setuptools-rust",
    "skbuild": "scikit-build",
    "versioneer": "versioneer",
}

# The variables that a build gets, and since when.
VARIABLES = (
    ("PIWHEELS_BUILD", "1", datetime(2022, 9, 30)),
    ("OPENSSL_STATIC", "1", datetime(2024, 7, 31)),
)
MEMORY_LIMIT = 1 << 30  # bytes of data for each process


def serves(url: str | None) -> bool:
    return url is not None and "piwheels" in url.partition("/simple")[0]


def made_on_raspbian(spec: BuildSpec) -> bool:
    """Before it became its own second index, piwheels left no mark but the form of its log."""
    if any(map(serves, spec.index_urls)):
        return True
    early = spec.date is None or spec.date < SECOND_INDEX_SINCE
    return early and spec.form == "logfile" and spec.command == "wheel" and not spec.as_root


def oldest_python(day: datetime) -> str:
    return next(python for since, python in OLDEST_PYTHON if day >= since)
