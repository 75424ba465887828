"""What works on this machine, found by trying it, and how to mend what does not."""

import shutil
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from wheel_replay.engines.remedies import remedy_for, this_machine
from wheel_replay.engines.selection import ENGINES, MACHINE
from wheel_replay.errors import EngineError, NotFoundError, ShortfallError, UnavailableError
from wheel_replay.faults import describe
from wheel_replay.planning.plan import Plan
from wheel_replay.planning.roots import choose_root
from wheel_replay.replay.root import Root
from wheel_replay.settings import MIB
from wheel_replay.sources import Sources
from wheel_replay.sources.inputs import Inputs

_USUAL_PYTHON = "3.11"  # the probe takes the root of this one, which the first replay is likeliest to need anyway
_ROOM_NEEDED = 1024  # MiB, for one root with its compiler


class Check(NamedTuple):
    name: str
    status: Literal["ok", "failed"]
    detail: str
    remedy: str | None = None
    caveats: tuple[str, ...] = ()


def examine(sources: Sources) -> Iterator[Check]:
    yield _check("cache", lambda: _cache(sources))
    yield _check("index", lambda: _index(sources))
    yield _check("debian", lambda: f"the {_root(sources).recipe.name} root can be had")
    for name in ENGINES:
        yield _engine(name, sources)


def chosen_engine(checks: list[Check], wanted: str) -> str | None:
    """The engine that a replay would take."""
    working = (check.name for check in checks if check.name in ENGINES and check.status == "ok")
    return next((name for name in working if wanted in ("auto", name)), None)


def is_ready(checks: list[Check], wanted: str) -> bool:
    others = (check.status == "ok" for check in checks if check.name not in ENGINES)
    return all(others) and chosen_engine(checks, wanted) is not None


def _check(name: str, attempt: Callable[[], str]) -> Check:
    try:
        return Check(name, "ok", attempt())
    except Exception as fault:
        return _failed(name, fault)


def _failed(name: str, fault: Exception) -> Check:
    error = describe(fault)
    known = remedy_for(name, error.message, this_machine()) if isinstance(error, EngineError) else None
    return Check(name, "failed", error.message, error.remedy or known)


def _cache(sources: Sources) -> str:
    with sources.cache.scratch() as folder:
        free = shutil.disk_usage(folder).free // MIB
    detail = f"{sources.cache.folder}, with {free:,} MiB free"
    if free < _ROOM_NEEDED:
        raise ShortfallError(detail, "Make room with `wheel-replay cache prune`, or set WHEEL_REPLAY_CACHE.")
    return detail


def _index(sources: Sources) -> str:
    remedy = "Check the index's address and your proxy: pip config list"
    try:
        releases = sources.index.releases("pip", python=_USUAL_PYTHON)
    except UnavailableError as error:
        raise UnavailableError(error.message, error.remedy or remedy) from None
    if not releases:
        raise NotFoundError("pip's index does not offer pip itself", remedy)
    return f"pip's index offers {len(releases)} releases of pip"


def _root(sources: Sources) -> Root:
    recipe = choose_root(sources, _USUAL_PYTHON, raspbian=False)
    return Root(Inputs(sources), Plan("", "", recipe.python, recipe.name, False, {}))


def _engine(name: str, sources: Sources) -> Check:
    try:
        root = _root(sources)
        engine = ENGINES[name](root.inputs, root.base(), root.recipe.suite, 0)
    except Exception as fault:
        return _failed(name, fault)
    return Check(name, "ok", f"runs {MACHINE} programs on {engine.architecture}", caveats=engine.caveats)
