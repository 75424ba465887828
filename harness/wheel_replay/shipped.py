"""Where the repository's containers/ folder is: inside the installed package, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
CONTAINERS = _PACKAGE / "containers" if (_PACKAGE / "containers").is_dir() else _PACKAGE.parents[1] / "containers"
