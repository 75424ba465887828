"""The pip command of a Plan, its environment, and the job that the agent gets for it."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from wheel_replay.artifacts import Artifact
from wheel_replay.planning import piwheels
from wheel_replay.planning.plan import Plan
from wheel_replay.replay.furnishings import CERTIFICATE, HOME, INBOX, LOG, OUTBOX
from wheel_replay.replay.jobs import PORT
from wheel_replay.replay.methods import Method
from wheel_replay.replay.provision import ready_wheel_folder
from wheel_replay.replay.stopped_clock import clock_environment
from wheel_replay.spec import BuildRequirement

ORIGIN = f"http://127.0.0.1:{PORT}"
INDEX, SECOND_INDEX = f"{ORIGIN}/simple", f"{ORIGIN}/piwheels/simple"
USUAL_FLAGS = ("--no-deps", "--no-cache-dir", "--exists-action=w", "--disable-pip-version-check")

# By tool: what its steps import, in any version. Importing these changes nothing that a build could depend on.
_PRELOADED = {
    "setuptools": """
        setuptools setuptools.command.egg_info setuptools.command.bdist_wheel setuptools.command.build
        setuptools.command.build_py setuptools.command.build_ext setuptools.command.install
        setuptools.command.install_lib setuptools.command.install_egg_info setuptools.command.install_scripts
        distutils.command.build_scripts distutils.unixccompiler setuptools.build_meta setuptools.command.dist_info
        email.generator email.policy tomllib
    """,
    "wheel": "wheel.wheelfile wheel.metadata wheel.macosx_libfile wheel.vendored.packaging.tags",
    "setuptools-scm": "setuptools_scm setuptools_scm._integration.setuptools setuptools_scm._get_version",
    "flit-core": "flit_core.buildapi",
    "hatchling": "hatchling.build hatchling.builders.wheel hatchling.metadata.core hatchling.bridge.app tomllib",
    "poetry-core": "poetry.core.masonry.api poetry.core.json poetry.core.packages.project_package tomllib",
}


def pip_arguments(plan: Plan, target: str | None = None) -> list[str]:
    """Without the places of the wheel, the log and the index."""
    return ["wheel", target or f"{plan.package}=={plan.version}", *USUAL_FLAGS, *plan.pip_flags]


def build_environment(plan: Plan) -> dict[str, str]:
    """What every process of the build sees, wherever it gets its packages."""
    day = plan.index_date or datetime.max
    return {
        **{name: value for name, value, since in piwheels.VARIABLES if plan.piwheels and day >= since},
        "GIT_ALLOW_PROTOCOL": "file",  # piwheels' policy; git would get nowhere here in any case
        "PYTHONHASHSEED": str(plan.hash_seed),
        "TZ": plan.time_zone,
        "LANG": plan.locale,
    }


def network_environment(*, second_index: bool) -> dict[str, str]:
    """As variables, so that the pip which `setup_requires` starts obeys them too."""
    return {
        "PIP_INDEX_URL": INDEX,
        **({"PIP_EXTRA_INDEX_URL": SECOND_INDEX} if second_index else {}),
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_DEFAULT_TIMEOUT": "900",  # the host may have to download the file first
        "PIP_RETRIES": "0",
        "no_proxy": "127.0.0.1,localhost",
        **dict.fromkeys(("http_proxy", "https_proxy"), ORIGIN),
        **dict.fromkeys(("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"), f"{INBOX}/{CERTIFICATE}"),
    }


def distutils_settings(index: str) -> str:
    """Before setuptools 42, `setup_requires` goes through easy_install, which reads no variable."""
    return f"[easy_install]\nindex_url = {index}\n"


def base_job(plan: Plan) -> dict[str, Any]:
    return {
        "port": PORT,
        "umask": plan.umask,
        # The agent, and pip inside it, are already running: the log keeps the real time.
        "environment": clock_environment(plan.clock),
        "write": {f"{HOME}/.pydistutils.cfg": distutils_settings(INDEX)},
    }


def pip_job(plan: Plan, method: Method, ready: Mapping[BuildRequirement, Artifact]) -> dict[str, Any]:
    arguments = [*pip_arguments(plan), f"--wheel-dir={OUTBOX}", f"--log={LOG}", *["--quiet"] * method.shortcuts]
    shortcuts = _shortcuts(plan, ready) if method.shortcuts else None
    return {**base_job(plan), "pip": {"arguments": arguments, "folders": plan.folders, "shortcuts": shortcuts}}


def _shortcuts(plan: Plan, ready: Mapping[BuildRequirement, Artifact]) -> dict[str, Any]:
    requirements: dict[str, list[dict[str, str]]] = {}
    for logged, wheel in ready.items():
        folder = "/" + ready_wheel_folder(wheel)
        entry = {"label": f"{logged.name}-{logged.version}", "site": f"{folder}/site-packages", "bin": f"{folder}/bin"}
        requirements.setdefault(logged.prefix, []).append(entry)
    tools = [each.name for each in ready if each.prefix == "overlay"] if plan.isolated else list(plan.tools)
    if any(each.name in plan.tools for each in ready):
        tools = []  # only the step's own path tells which of the two it gets
    modules = [module for tool in sorted(tools, key="setuptools".__ne__) for module in _PRELOADED.get(tool, "").split()]
    # A forked step would not see a stopped clock, which a process gets as it starts.
    return {"requirements": requirements, "preload": None if plan.clock else modules}
