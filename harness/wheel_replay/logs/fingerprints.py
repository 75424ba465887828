"""Which releases of pip, setuptools and wheel write which words. docs/logs.md says how to add a row."""

from typing import NamedTuple


class Fingerprint(NamedTuple):
    releases: str  # a specifier of `>=`, `<=` and `<` clauses
    words: str  # a line break ties them to a line's start or end
    pattern: str | None = None  # must match too, where the words are not enough
    unless: str | None = None  # words that must be absent


_F = Fingerprint
_WHEEL_WRITTEN = r"\.dist-info[/\\]WHEEL\n"

# Lines that give pip's version outright: words, and a pattern whose group is the version.
PIP_STATEMENTS = (
    ("\nUsing pip ", r"\nUsing pip (\d+(?:\.\d+)+) from "),
    ("You are using pip version", r"You are using pip version (\d+(?:\.\d+)+)[,;]"),
    ("A new release of pip", r"A new release of pip (?:is )?available: (\d+(?:\.\d+)+) "),
    (".egg/pip/", r"/pip-(\d+(?:\.\d+)+)-py[\d.]+\.egg/pip/"),
)

# Where two rows conflict, the earlier one wins. So rows that rest on order or on absence come last.
PIP = (
    _F(">=25.3", "\nRunning command installing build dependencies for "),
    _F(">=25.3", "\nDestination directory: ", r"\nDestination directory: \S+/wheels/\w\w/\w\w/"),
    _F(">=25.1,<25.3", "using the legacy setup.py bdist_wheel mechanism"),
    _F(">=22.3,<23.1", "DEPRECATION: --no-binary currently disables"),
    _F(">=22.2", "\nFetched page "),
    _F(">=22.1", "pip-build-tracker-"),
    _F(">=18.0,<22.1", "pip-req-tracker-"),
    _F(">=22.0,<25.3", "\nRunning command pip subprocess to install "),
    _F(">=22.0,<25.3", "\nRunning command python setup.py bdist_wheel"),
    _F(">=22.0", "\nRunning command Building wheel for "),
    _F(">=22.0", "error: subprocess-exited-with-error"),
    _F(">=22.0", "error: metadata-generation-failed"),
    _F(">=21.3.1", "\nPreparing metadata (pyproject.toml)"),
    _F(">=21.3,<25.3", "\nPreparing metadata (setup.py)"),
    _F(">=21.3", " (pyproject.toml)"),
    _F(">=19.0,<21.3", " (PEP 517)"),
    _F(">=19.0,<=21.3", "\nPreparing wheel metadata"),
    _F(">=21.1,<22.2", "pip-standalone-pip-"),
    _F(">=21.1,<22.0", "-c 'import io, os, sys, setuptools"),
    _F(">=19.2,<21.1", "-c 'import sys, setuptools"),
    _F(">=19.1,<19.2", "-c 'import setuptools, tokenize"),
    _F("<19.1", '-c "import setuptools, tokenize'),
    _F(">=21.1", "\nSkipping link: not a file: http"),
    _F(">=20.1,<25.3", "pip-pip-egg-info-"),
    _F(">=20.0", "\nInitialized build tracking at "),
    _F(">=18.0,<20.0", "\nCreated requirements tracker "),
    _F(">=20.0", "\nFetching project page and analyzing links"),
    _F("<20.0", "\nAnalyzing links from page "),
    _F("<20.1", "\nCleaning up...\n"),
    _F("<20.1", "\nRemoving source in "),
    _F("<19.3", "\nDownloading from URL "),
    _F(">=19.2,<22.0", "Command errored out with exit status"),
    _F("<19.2", "Complete output from command "),
    _F("<19.2", " failed with error code "),
    _F(">=19.2", "\nCreated wheel for "),
    _F(">=19.2", "\nFound index url "),
    _F(">=19.2", "\nGiven no hashes to check "),
    _F(">=19.2", "\nLink requires a different Python"),
    _F(">=19.2", "\nSkipping link: "),
    _F("<19.2", "\nSkipping link http"),
    _F("<19.0", "is incompatible with the pythonversion"),
    _F(">=19.0,<19.2", "is incompatible with the python version"),
    _F("<19.0", "\nRunning setup.py bdist_wheel for "),
    _F(">=19.0,<25.3", " (setup.py)"),
    _F(">=19.0", "\nGetting requirements to build wheel"),
    _F(">=10.0", "\nInstalling build dependencies"),
    _F(">=10.0", "\nCreated temporary directory: "),
    _F(">=10.0", "\nLooking in indexes: "),
    _F("<10.0", "/pip-build-", r"(?:path:|Source in )\S*/pip-build-(?!env-|tracker-)[\w-]+/"),
    # pip 20.2 has the new resolver as an option, and later ones the old.
    _F(">=20.3", "/pip-", r"/pip-(?:wheel|install)-\w+/[\w.-]+_[0-9a-f]{32}\b"),
    _F("<20.3", " (newest of versions: "),
    _F(">=23.1", "-tracker-", r"\A\nCreated temporary directory: \S+-tracker-(?:.*\n){1,8}Created temp.*-wheel-cache-"),
    _F(">=10.0,<23.1", "-wheel-cache-", r"-wheel-cache-\w+\nCreated temporary directory: \S+-tracker-"),
    _F(
        ">=22.3,<23.1", "-wheel-cache-", r"-wheel-cache-\w+\n(?:.*\n){1,8}Created temporary directory: \S+-wheel-cache-"
    ),
    _F(">=23.2", "pip-unpack-", r"pip-unpack-\w+\nCreated temporary directory: \S+pip-unpack-\w+\nBuilding wheels for"),
    _F(
        ">=20.3,<23.2",
        "pip-unpack-",
        r"build tracker '\S+\nCreated temporary directory: \S+pip-unpack-\w+\nBuilding wheels",
    ),
    _F(">=19.3", " to search for versions of ", r"discarding no candidates\n(?:Using version .*\n)?Collecting "),
    _F(
        "<19.3",
        " to search for versions of ",
        r"\nCollecting ([\w.-]+)\S*\n\d location\(s\) to search for versions of \1:",
    ),
)
PIP_WITH_LEGACY_VERSIONS = "<24.1"  # later ones refuse a pin that PEP 440 does not allow
# What the form of the timestamps says. CI services add their own, and people strip them, so these come last of all.
PIP_BY_STAMP = {"milliseconds": ">=19.2", "seconds": ">=19.0,<19.2", None: "<19.0"}

# `bdist_wheel` has been a part of setuptools since 70.1. It writes what wheel 0.32 and later write.
WHEEL = (
    _F(">=0.30,<0.32", " and adding '.' to it\n"),
    _F(">=0.32", "wheel' to it\n"),
    _F(">=0.31", "\nremoving build", r"\nremoving build.bdist\.[\w.-]+.wheel\n"),
    _F("<0.31", ".dist-info/DESCRIPTION.rst'\n"),
    _F(">=0.32", '\nadding license file "'),
    # From 0.38 on, wheel leaves licence files to a setuptools that has its own line for them.
    # The line's absence says nothing: older ones are silent too about a file that setup.cfg names.
    _F("<0.38", '\nadding license file "', r"\nadding license file '.*'\n"),
    _F(
        "<0.30",
        "WHEEL\n",
        _WHEEL_WRITTEN + r"(?:.* status 'done'|Created wheel|Successfully built)",
        "\nadding '",
    ),
)

SETUPTOOLS = (
    _F(">=77.0", "License classifiers are deprecated"),
    _F(">=77.0", "`project.license` as a TOML table is deprecated"),
    _F(">=77.0", ".dist-info/licenses/", r"\nadding '[^/\n]+\.dist-info/licenses/"),
    _F(">=72.2", "/wheel/./"),
    _F(">=67.7", "is absent from the `packages` configuration"),
    _F(">=62.3,<67.7", "as data is deprecated, please list it in `packages`"),
    _F(">=67.5,<82", "pkg_resources is deprecated as an API"),
    _F(">=67.3", "setuptools.installer and fetch_build_eggs are deprecated"),
    _F(">=59.1,<67.3", "setuptools.installer is deprecated"),
    _F(">=65.6.1", "/.tmp-", r"\ncreating '\S+/\.tmp-\w+/\S+\.whl'"),
    _F(">=41.0.1,<65.6.1", "/tmp", r"\ncreating '\S+/pip-wheel-\w+/tmp\w+/\S+\.whl'"),
    _F(">=62.1", "-cpython-", r"build/(?:lib|temp)\.[\w.-]{1,60}-cpython-\d"),
    _F(">=58.3", "setup.py install is deprecated"),
    _F(">=58.0.2", "use_2to3 is invalid"),
    _F(">=57.0", "\nadding license file '", r"\nadding license file '.*'\n"),
    _F(">=56.0,<57.0", "' (matched pattern '"),
    _F(">=54.1", "Usage of dash-separated"),
    _F("<75.0", "\ncreating build\ncreating build/lib"),
    _F(
        ">=75.0",
        "\nrunning build_py\ncreating build/lib",
        r"\nrunning build_py\ncreating build/lib[^/\n]*/",
        "\ncreating build\n",
    ),
    _F("<70.1", '\nadding license file "'),
    _F("<62.1", "build/lib.", r"build/(?:lib|temp)\.linux-\w+-3\.\d+\b"),
    _F(">=42.0", "\nDEPRECATION: Python ", r"egg_info for package .*\nDEPRECATION: Python "),
)
