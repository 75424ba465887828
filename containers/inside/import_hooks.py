"""Changes a module once it has been imported, without importing it."""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class _Watcher:
    def __init__(self) -> None:
        self.changes = {}  # type: dict[str, Callable[[Any], None]]

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        change = self.changes.get(name)
        if change is None:
            return None
        finders = (finder for finder in sys.meta_path if finder is not self and hasattr(finder, "find_spec"))
        spec = next(filter(None, (finder.find_spec(name, path, target) for finder in finders)), None)
        # A frozen module's loader is a class that all of them share.
        if spec is not None and hasattr(spec.loader, "exec_module") and not isinstance(spec.loader, type):
            execute = getattr(spec.loader, "exec_module")

            def exec_module(module: "Any") -> None:
                execute(module)
                change(module)

            setattr(spec.loader, "exec_module", exec_module)
        return spec


_watcher = _Watcher()
sys.meta_path.insert(0, _watcher)


def after_import(name: str, change: "Callable[[Any], None]") -> None:
    _watcher.changes[name] = change
    if name in sys.modules:
        change(sys.modules[name])
