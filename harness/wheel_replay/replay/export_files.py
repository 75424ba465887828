"""The files of an exported build. Only the scripts hold anything from a log, and they quote it."""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from urllib.parse import quote

from wheel_replay.artifacts import Artifact, Entry
from wheel_replay.engines.tars import tar_of
from wheel_replay.errors import IntegrityError
from wheel_replay.planning.plan import Plan
from wheel_replay.replay import pip_job
from wheel_replay.replay.builder import Builder
from wheel_replay.replay.furnishings import HOME
from wheel_replay.replay.jobs import agent_container
from wheel_replay.replay.methods import PLAIN
from wheel_replay.replay.scripts import pip_script
from wheel_replay.replay.stopped_clock import clock_environment
from wheel_replay.reports.text import printable
from wheel_replay.result import Result
from wheel_replay.shipped import CONTAINERS
from wheel_replay.sources.debian.archives import today
from wheel_replay.sources.index import IndexFile
from wheel_replay.sources.inputs import Inputs
from wheel_replay.sources.known import KNOWN_SOURCES
from wheel_replay.sources.pages import render_page

_TEMPLATES = CONTAINERS / "export"
_INDEX = "file:///replay/index"
_COMPRESSION = 4  # higher levels take twice as long over a whole root, for a twentieth less


class ExportFiles:
    def __init__(self, replayed: Builder, plan: Plan, folder: Path, self_contained: bool) -> None:
        self._plan, self._folder, self._self_contained = plan, folder, self_contained
        # The replay's choices, as a lock: these inputs then list what this one plan needs, and no other trial's.
        self._inputs = Inputs(replayed.sources, replayed.inputs.used, replayed.inputs.vendor)
        self._setup = replayed.with_inputs(self._inputs).set_up(plan, PLAIN)
        self._sdist = replayed.sdist
        self._layers = [layer for layer in self._setup.container.layers if not layer.only_for_speed]

    def write(self, result: Result, notes: Sequence[str]) -> None:
        self._write_root()
        served = self._write_index()
        self._write("replay/build.sh", self._build_script())
        self._copy(CONTAINERS / "inside/logged_names.py", "replay/logged_names.py")
        self._copy(_TEMPLATES / "run.sh", "run.sh")
        (self._folder / "run.sh").chmod(0o755)
        dockerfile = _TEMPLATES / "self-contained.Dockerfile" if self._self_contained else CONTAINERS / "Dockerfile"
        self._write("Dockerfile", f"{dockerfile.read_text()}USER {self._setup.container.user_id}\n")
        if not self._self_contained:
            self._write_downloads()
        pinned = map(self._pin, chain(served, *self._inputs.used.values()))
        self._write("inputs.txt", _lines(f"{each.sha256}  {each.source}  {_url_path(each)}" for each in pinned))
        self._write("README.txt", self._readme(result, notes))

    def _write(self, name: str, contents: str | bytes) -> None:
        """As bytes, so that Windows leaves the ends of lines alone; and for the container's user to read."""
        path = self._folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        path.chmod(0o644)
        for parent in Path(name).parents:
            (self._folder / parent).chmod(0o755)

    def _copy(self, source: Path, name: str) -> None:
        self._write(name, source.read_text())

    def _pin(self, artifact: Artifact) -> Artifact:
        return self._inputs.sources.index.pin(artifact) if artifact.kind == "index" else artifact

    def _write_root(self) -> None:
        def entries() -> Iterator[Entry]:
            yield Entry("out", "dir")
            for layer in self._layers:
                downloaded = bool(layer.debs) and not self._self_contained
                yield from (entry for entry in layer.entries() if not (downloaded and entry.kind == "file"))

        with gzip.GzipFile(self._folder / "root.tar.gz", "wb", _COMPRESSION, mtime=0) as root:
            root.writelines(tar_of(entries(), self._inputs.sources.cache, open_to_all=("tmp", "out")))

    def _write_downloads(self) -> None:
        debs = (deb for layer in self._layers for deb in layer.debs)
        self._write("debs.txt", _lines(f"{deb.sha256}  {_url_path(deb)}" for deb in debs))
        self._write("archives.txt", _lines(self._public_archives()))
        self._copy(_TEMPLATES / "fetch.sh", "fetch.sh")

    def _public_archives(self) -> Iterator[str]:
        """Never the user's own mirrors. Over http: a base image has no certificates, and each file has its hash."""
        recipe = self._setup.provision.root.recipe
        for source in recipe.sources:
            if address := KNOWN_SOURCES.get(source):
                dated = f"/{self._plan.debian_date or today():%Y%m%d}T000000Z" if source == recipe.dated_source else ""
                yield f"http://{address.partition('://')[2]}{dated}"

    def _write_index(self) -> list[Artifact]:
        """What the replay took from its index. Each project's page links to the files beside it."""
        offer = self._setup.offer
        taken = chain.from_iterable(files for role, files in self._inputs.lock.items() if role.startswith("index "))
        wanted = [*filter(None, [self._sdist]), *offer.logged.values(), *taken]
        names, served = {artifact.path for artifact in wanted}, []
        for project in dict.fromkeys(artifact.name for artifact in wanted):
            files = [file for file in offer.files(project) if file.artifact.path in names]
            files = [file._replace(artifact=self._pin(file.artifact)) for file in files]
            page = render_page(project, files, _href)
            self._write(f"replay/index/{_plain_name(project)}/index.html", page)
            for artifact in (file.artifact for file in files):
                contents = self._inputs.fetch(artifact).read_bytes()
                self._write(f"replay/index/{project}/{_plain_name(artifact.path)}", contents)
                served.append(artifact)
        return served

    def _build_script(self) -> str:
        plan = self._plan
        environment = {
            **agent_container((), pip_job.build_environment(plan)).environment,
            **clock_environment(plan.clock),
            "PIP_INDEX_URL": _INDEX,
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        }
        self._write("replay/pydistutils.cfg", pip_job.distutils_settings(_INDEX))
        setup = [
            ["umask", f"{plan.umask:03o}"],
            ["mkdir", "-p", HOME],
            ["cd", HOME],
            ["cp", "/replay/pydistutils.cfg", f"{HOME}/.pydistutils.cfg"],
        ]
        arguments = [*pip_job.pip_arguments(plan), "--wheel-dir=/out", "--log=/out/build.log"]
        return pip_script(setup, environment, ["python3", "/replay/logged_names.py", *plan.folders], arguments)

    def _readme(self, result: Result, notes: Sequence[str]) -> str:
        whole, small = "the whole ARM root, with pip", "pip, and the root's links; the Dockerfile downloads debs.txt"
        template = (_TEMPLATES / "README.txt").read_text()
        return template.format(
            **self._plan._asdict(),
            root_holds=whole if self._self_contained else small,
            verdict=result.verdict,
            reason=printable(result.reason),
            notes=_lines(map(printable, notes)),
        )


def _href(file: IndexFile) -> str:
    return quote(file.artifact.path)


def _url_path(artifact: Artifact) -> str:
    return quote(artifact.path, safe="/+~")


def _plain_name(name: str) -> str:
    """An index or a lock gave it, and it is about to name a file of the user's."""
    if name.startswith(".") or quote(name, safe="+!") != name:
        raise IntegrityError(f"{printable(name)} is no name for a file")
    return name


def _lines(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in dict.fromkeys(lines))
