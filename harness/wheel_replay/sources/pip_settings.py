"""pip's own settings, read as pip reads them. pip itself may not be installed beside us."""

import os
import sys
from collections.abc import Mapping
from pathlib import Path
lazy import configparser

from wheel_replay.errors import InputError

WANTED = ("index-url", "cert", "client-cert", "proxy")
_SECTIONS = ("global", "wheel")  # the command's section outranks [global], whichever file each is in


def pip_settings() -> dict[str, str]:
    """Those of the WANTED settings that are set. Extra indexes, find-links and constraints are never read."""
    found = _read(config_files(os.environ, sys.platform, Path(os.path.expanduser("~"))))  # noqa: PTH111 (never raises)
    for name in WANTED:
        if value := os.environ.get("PIP_" + name.upper().replace("-", "_")):
            found[name] = value
    return found


def config_files(environ: Mapping[str, str], platform: str, home: Path) -> list[Path]:
    """pip's configuration files, each outranking those before it."""
    named = environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    system, user = _folders(environ, platform, home)
    if named and Path(named).exists():
        user = []
    base_name = "pip.ini" if platform == "win32" else "pip.conf"
    return [folder / base_name for folder in (*system, *user, Path(sys.prefix))] + ([Path(named)] if named else [])


def _folders(environ: Mapping[str, str], platform: str, home: Path) -> tuple[list[Path], list[Path]]:
    """The system's folders and the user's."""
    if platform == "win32":
        roaming = Path(environ.get("APPDATA") or home / "AppData/Roaming")
        return [Path(environ.get("PROGRAMDATA") or "C:/ProgramData", "pip")], [home / "pip", roaming / "pip"]
    if platform == "darwin":
        native = home / "Library/Application Support/pip"
        user = native if native.is_dir() else home / ".config/pip"
        return [Path("/Library/Application Support/pip")], [home / ".pip", user]
    system = [Path(folder, "pip") for folder in (environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")]
    return [*system, Path("/etc")], [home / ".pip", Path(environ.get("XDG_CONFIG_HOME") or home / ".config", "pip")]


def _read(files: list[Path]) -> dict[str, str]:
    values: dict[tuple[str, str], str] = {}
    for file in files:
        parser = configparser.RawConfigParser()
        try:
            parser.read(file, encoding="locale")
        except configparser.Error, UnicodeDecodeError:
            # The parser's own message quotes the line, which may hold a password.
            raise InputError(f"pip's configuration file {file} cannot be read", "Run `pip config debug`.") from None
        for section in parser.sections():
            for name, value in parser.items(section):
                values[section, name.removeprefix("--").replace("_", "-")] = value
    return {name: values[section, name] for section in _SECTIONS for name in WANTED if values.get((section, name))}
