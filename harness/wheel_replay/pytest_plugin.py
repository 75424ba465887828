"""Collects scenarios as tests. It is loaded into every pytest run, so it imports the rest only when a test needs it.

`lazy` imports would not do: pytest looks at every name in a plugin.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from wheel_replay.result import Result

_FOLDERS = pytest.StashKey[list[Path]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("wheel_replay_scenarios", "folders whose scenario.toml files are tests", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "wheel_replay: a scenario, which builds in an ARMv7 container")
    folders = config.stash[_FOLDERS] = [folder.resolve() for folder in config.getini("wheel_replay_scenarios")]
    for folder in folders:
        if not folder.is_dir():  # a typing error must not turn the gate green
            raise pytest.UsageError(f"wheel_replay_scenarios: there is no folder {folder}")
        if config.args_source == config.ArgsSource.TESTPATHS and not _within(folder, map(Path, config.args)):
            config.args.append(str(folder))


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.name == "scenario.toml" and _within(file_path, parent.config.stash[_FOLDERS]):
        return ScenarioFile.from_parent(parent, path=file_path)
    return None


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.resolve().is_relative_to(folder.resolve()) for folder in folders)


class ScenarioFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        item = ScenarioItem.from_parent(self, name=self.path.parent.name)
        item.add_marker("wheel_replay")
        yield item


class ScenarioItem(pytest.Item):
    def runtest(self) -> None:
        from wheel_replay import api
        from wheel_replay.reports.text import printable

        run = api.verify_all([self.path], progress=_print_progress)
        if api.exit_code(run):
            failures = [printable(error.message) for error in run.errors]
            failures += (_failure_text(result) for result in run.results if api.exit_code(result))
            pytest.fail("\n\n".join(failures), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"scenario {self.name}"


def _print_progress(message: str) -> None:
    from wheel_replay.reports.text import printable

    print(printable(message))


def _failure_text(result: Result) -> str:
    from click import unstyle

    from wheel_replay.reports.terminal import show_diff, show_result

    log_diff = unstyle(show_diff(False, (), result.log_diff)).splitlines()[1:]  # without its own verdict
    return "\n".join([f"expected {result.expected}, got {result.verdict}", unstyle(show_result(result)), *log_diff])


@pytest.fixture
def wheel_replay(tmp_path: Path) -> Callable[..., Result]:
    """`wheel_replay.verify`, keeping its files in the test's temporary folder."""
    from wheel_replay.api import verify

    def replay(log: str | Path, **arguments: Any) -> Result:
        return verify(log, **{"out": tmp_path / "wheel-replay", "progress": _print_progress, **arguments})

    return replay
