"""The option groups that commands share. Each hands its command one value, not a dozen flags."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from wheel_replay import api, values
from wheel_replay.batch.inputs import single
from wheel_replay.batch.runner import overlay
from wheel_replay.configuration import SETTINGS, load_settings
from wheel_replay.options import Options, Pins
from wheel_replay.settings import Settings
from wheel_replay.spec import BuildSpec

type Command = Callable[..., Any]
type Decorator = Callable[[Command], Command]

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, writable=True, path_type=Path)
LOG = click.Path(readable=False, allow_dash=True)  # for completion only: it may be a URL, and a bad one stops no other


class Checked(click.ParamType):  # type: ignore[type-arg]
    """A flag's value, checked as the same value in a TOML file would be."""

    def __init__(self, name: str, check: values.Check[Any]) -> None:
        self.name, self._check = name, check

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._check(value)
        except ValueError as error:
            self.fail(str(error), param, ctx)


def bundle(name: str, make: Callable[..., object], *flags: Decorator) -> Decorator:
    """Adds `flags` to a command, which gets `make(**their values)` as its argument `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def call(**given: Any) -> Any:
            made = make(**{key: given.pop(key) for key in keys})
            return command(**given, **{name: made})

        parameters = call.__dict__.setdefault("__click_params__", [])
        others = len(parameters)
        for flag in reversed(flags):
            flag(call)
        keys = [parameter.name for parameter in parameters[others:]]
        return call

    return decorate


def _setting(name: str, metavar: str, text: str) -> Decorator:
    setting = SETTINGS[name]
    kind = Checked(metavar, lambda value: setting.check(setting.from_variable(str(value))))
    return click.option(f"--{name.replace('_', '-')}", type=kind, help=f"{text} [default: {getattr(Settings, name):g}]")


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")
package_option = click.option(
    "--package", type=Checked("NAME", values.package_name), help="Take only this package's build from a log."
)
python_option = click.option(
    "--python", type=Checked("X.Y", values.python_version), help="The build's Python, where no log gives it."
)

_SOURCE_FLAGS = (
    click.option("--offline", is_flag=True, default=None, help="Use only the cache and vendored files."),
    click.option(
        "--allow-index", type=Checked("URL", values.web_address), multiple=True, help="Also use this index. Repeatable."
    ),
)
_ENGINE_FLAGS = (
    click.option(
        "--engine",
        type=click.Choice(["auto", "sandbox", "docker"]),
        help="auto takes the sandbox where it works, else Docker.",
    ),
    click.option("--emulate", is_flag=True, default=None, help="Use no stand-in where the ARM program is to be had."),
    _setting("budget", "SECONDS", "How long to search after the first build misses the hash."),
    _setting("timeout", "SECONDS", "The time limit of one build."),
    _setting("max_memory", "MIB", "A build's memory."),
    _setting("max_disk", "MIB", "A build's disk space."),
    _setting("max_processes", "N", "A build's processes."),
    _setting("max_output", "MIB", "A build's log."),
)

# Both give `settings: Settings`. The first is for commands that start no container.
source_settings = bundle("settings", load_settings, *_SOURCE_FLAGS)
engine_settings = bundle("settings", load_settings, *_ENGINE_FLAGS, *_SOURCE_FLAGS)


def one_build(log: str, package: str | None, options: Options, settings: Settings) -> tuple[BuildSpec, Options]:
    """For a command that takes a single LOG: its build, and the flags laid over its scenario's options."""
    opened = api.open_log(log, settings)
    return single(opened.builds(package)), overlay(opened.options, options)


def _provision(value: object) -> tuple[str, Path]:
    url, separator, file = values.text(value).rpartition("=")  # a URL's query has `=` more often than a file's name
    if not separator:
        raise ValueError(f"{value!r} is not URL=FILE")
    if not Path(file).is_file():
        raise ValueError(f"there is no file {file!r}")
    return values.web_address(url), Path(file)


def _options(python: str | None, root: str | None, provide: tuple[tuple[str, Path], ...], **others: Any) -> Options:
    return Options(pins=Pins(python=python, root=root), provide=dict(provide), **others)


_CONDITION_FLAGS = (
    python_option,
    click.option("--root", type=Checked("NAME", values.plain_name), help="The system to build on, chosen by hand."),
    click.option(
        "--with",
        "with_requirements",
        type=Checked("REQ", values.requirement),
        multiple=True,
        help="What if: use this build tool instead. Repeatable.",
    ),
    click.option(
        "--apt",
        type=Checked("NAME", values.debian_package),
        multiple=True,
        help="What if: add this Debian package. Repeatable.",
    ),
    click.option("--date", type=Checked("DATE", values.moment), help="What if: build with the index as on this date."),
    click.option("--rust", type=Checked("VERSION", values.rust_version), help="The Rust toolchain."),
    click.option(
        "--provide",
        type=Checked("URL=FILE", _provision),
        multiple=True,
        help="Serve FILE to a build that downloads URL. Repeatable.",
    ),
)
_WHEEL_FLAG = click.option("--wheel", "original_wheel", type=FILE, help="The original wheel, if you have it.")

# Both give `options: Options`. The second adds --wheel.
build_options = bundle("options", _options, *_CONDITION_FLAGS)
replay_options = bundle("options", _options, _WHEEL_FLAG, *_CONDITION_FLAGS)
