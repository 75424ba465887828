"""Makes distutils compile on all cores, and print as if it had taken one file at a time."""

import os
import tempfile

from .ending import flush, status_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

MAX_WORKERS = 4  # for extensions, and again for the files of each: a C++ compiler can take a gigabyte


def patch(module: "Any") -> None:
    if hasattr(module, "CCompiler"):
        _patch_compiler(module.CCompiler)
    elif hasattr(module.build_ext, "_build_extensions_serial"):
        _patch_command(module.build_ext)


def _patch_compiler(compiler_class: "Any") -> None:
    one_by_one = compiler_class.compile

    def compile(self: "Any", sources: "list[str]", output_dir: "Any" = None, *rest: "Any", **options: "Any") -> "Any":
        done = 0
        if len(sources) > 1 and output_dir is not None:
            objects = self.object_filenames(sources, output_dir=output_dir)
            for path in objects:
                self.mkpath(os.path.dirname(path))
            done = len(list(_in_order(lambda s: one_by_one(self, [s], output_dir, *rest, **options), sources)))
            if done:
                # From a failure on, files are taken here, so that its exception reaches the caller.
                return objects[:done] + one_by_one(self, sources[done:], output_dir, *rest, **options)
        return one_by_one(self, sources, output_dir, *rest, **options)

    compiler_class.compile = compile


def _patch_command(command_class: "Any") -> None:
    one_by_one = command_class._build_extensions_serial

    def build_extensions(self: "Any") -> None:
        extensions = self.extensions
        sources = [source for extension in extensions for source in extension.sources]
        done = 0
        if len(extensions) > 1 and len(set(sources)) == len(sources):  # else two would write one object file
            for extension in _in_order(self.build_extension, extensions):
                built = self.get_ext_fullpath(extension.name)
                if os.path.exists(built):
                    os.utime(built)  # its time follows its lines in the log
                done += 1
        self.extensions = extensions[done:]
        try:
            one_by_one(self)
        finally:
            self.extensions = extensions

    command_class._build_extensions_serial = build_extensions


def _in_order(work: "Callable[[Any], object]", items: "list[Any]") -> "Iterator[Any]":
    """Does `work` on each item in a forked process. Prints their output, and yields them, up to the first failure."""
    workers = min(len(os.sched_getaffinity(0)), MAX_WORKERS)
    outputs = []  # type: list[Any]
    running = {}  # type: dict[int, int]
    statuses = {}  # type: dict[int, int]
    for index, item in enumerate(items):
        while index not in statuses:
            while len(outputs) < len(items) and len(running) < workers and not any(statuses.values()):
                outputs.append(tempfile.TemporaryFile())
                running[_fork(work, items[len(outputs) - 1], outputs[-1].fileno())] = len(outputs) - 1
            pid, status = os.wait()
            if pid in running:
                statuses[running.pop(pid)] = status
        if statuses[index]:
            for pid in running:
                os.waitpid(pid, 0)
            return
        with outputs[index] as output, open(1, "wb", closefd=False) as stdout:
            output.seek(0)
            stdout.write(output.read())
        yield item


def _fork(work: "Callable[[Any], object]", item: "Any", output: int) -> int:
    flush()
    pid = os.fork()
    if pid == 0:
        status = 1
        try:
            os.dup2(output, 1)
            os.dup2(output, 2)
            status = status_of(lambda: work(item))
            flush()
        finally:
            os._exit(status)
    return pid
