"""Terminal text for `build` and `bisect`."""

import shlex
from collections.abc import Iterator

from click import style

from wheel_replay.build_report import Bisection, BuildReport, Extension, Smoke
from wheel_replay.reports import wording
from wheel_replay.reports.terminal import difference_lines, field, labelled
from wheel_replay.reports.text import printable
from wheel_replay.settings import MIB

_CPU_ATTRIBUTES = ("CPU_arch", "FP_arch", "THUMB_ISA_use", "Advanced_SIMD_arch")


def show_build(report: BuildReport) -> str:
    ending = style("built", fg="green", bold=True) if report.wheel else style("failed", fg="red", bold=True)
    lines = [f"{ending}  {style(printable(f'{report.package} {report.version}'), bold=True)}"]
    if failure := report.failure:
        lines += field("cause", [f"{wording.failure_text(failure)}, at line {failure.line}", *failure.lines[:5]])
        lines += field("remedy", (failure.remedy or "").splitlines())
    lines += field("deviations", [deviation.message for deviation in report.deviations])
    lines += field("memory", [_memory(report)])
    lines += field("extensions", [line for extension in report.extensions for line in _extension(extension)])
    lines += field("smoke test", [_smoke(report.smoke)] if report.smoke else [])
    lines += field("varies", ["nothing, under any condition that was tried"] if report.reproducible else [])
    lines += labelled("varies", list(difference_lines(report.varies, 12, 10)))
    facts = wording.environment_facts(report.environment)
    lines += field("ran with", [", ".join(f"{name} {value}" for name, value in facts.items())])
    lines += field("wheel", [report.wheel.path] if report.wheel else [])
    return "\n".join([*lines, *field("log", [report.log])])


def _memory(report: BuildReport) -> str:
    peak = f"{report.peak_memory // MIB:,} MiB in the largest process, QEMU included"
    side = "OVER" if report.peak_memory > report.memory_limit else "under"
    return f"{peak}: {side} piwheels' limit of {report.memory_limit // MIB:,} MiB"


def _extension(extension: Extension) -> Iterator[str]:
    yield extension.member
    cpu = [extension.cpu[name] for name in _CPU_ATTRIBUTES if name in extension.cpu]
    yield f"  {', '.join([extension.machine, *cpu])}"
    for library, package in extension.libraries.items():
        yield f"  needs {library} ({package or 'no Debian package found'})"


def _smoke(smoke: Smoke) -> str:
    if smoke.passed is None:
        return f"not run: {smoke.error}"
    root = f"a bare root{' with ' * bool(smoke.packages)}{', '.join(smoke.packages)}"
    if smoke.passed:
        return f"imported {', '.join(smoke.modules) or 'nothing, as the wheel has no module,'} in {root}"
    return f"FAILED in {root}: {smoke.error}"


def show_bisection(bisection: Bisection) -> str:
    culprit = bisection.culprit
    title = f"culprit  {culprit.package} {culprit.first_bad}" if culprit else "no culprit"
    lines = [style(printable(title), bold=True), f"  {printable(bisection.reason)}"]
    if culprit:
        lines += field("pin", [shlex.quote(culprit.pin)])
    tried = dict.fromkeys(f"{probe.package} {probe.version}: {probe.outcome}" for probe in bisection.probes)
    return "\n".join([*lines, *field("tried", tried)])
