import pytest

from wheel_replay.engines.remedies import REMEDIES, Machine, remedy_for

CLOSED = "user namespace: Operation not permitted"
NO_HANDLER = "an ARM program did not run: exec /usr/bin/uname: exec format error"
NO_DAEMON = "no Docker daemon answers: No such file or directory"
OVERLAY = "an ARM program did not run: mount overlay: Invalid argument"
APPARMOR, CLONE = "kernel.apparmor_restrict_unprivileged_userns", "kernel.unprivileged_userns_clone"
NAMESPACES = "user.max_user_namespaces"
OPEN = {APPARMOR: "0", CLONE: "1", NAMESPACES: "63000"}


def having(*programs):
    return Machine(programs=frozenset(programs))


CASES = [
    ("sandbox", NO_HANDLER, Machine(processor="aarch64", page_size=16384), "kernel=kernel8.img"),
    ("sandbox", CLOSED, Machine(sysctl=OPEN | {APPARMOR: "1"}), f"sysctl -w {APPARMOR}=0"),
    ("sandbox", CLOSED, Machine(sysctl=OPEN | {CLONE: "0"}), f"sysctl -w {CLONE}=1"),
    ("sandbox", CLOSED, Machine(sysctl=OPEN | {NAMESPACES: "0"}), f"sysctl -w {NAMESPACES}=15000"),
    ("sandbox", CLOSED, Machine(sysctl=OPEN, in_container=True), "docker run --privileged -v"),
    ("sandbox", OVERLAY, Machine(kernel=(5, 10)), "--engine docker"),
    ("sandbox", OVERLAY, Machine(), "export WHEEL_REPLAY_CACHE="),
    ("docker", NO_HANDLER, having("apt-get"), "--install arm"),
    ("docker", NO_HANDLER, Machine("darwin", "arm64", page_size=16384), "--install arm"),
    ("docker", "the daemon runs Windows containers", Machine("win32"), "engine use linux"),
    ("docker", "no Docker daemon answers: Permission denied", having("dockerd"), "usermod -aG docker"),
    ("docker", NO_DAEMON, Machine(chose_daemon=True), "unset DOCKER_HOST"),
    ("docker", NO_DAEMON, Machine("darwin"), "docker desktop start"),
    ("docker", NO_DAEMON, having("dockerd", "apt-get"), "systemctl start docker"),
    ("docker", NO_DAEMON, having("podman", "dnf"), "podman.socket"),
    *(
        (engine, fault, having(manager), f"sudo {manager} ")
        for manager in ("apt-get", "dnf", "pacman", "zypper", "apk")
        for engine, fault in (("sandbox", NO_HANDLER), ("docker", NO_DAEMON))
    ),
]


@pytest.mark.parametrize(("engine", "fault", "machine", "command"), CASES)
def test_each_machine_gets_its_command(engine, fault, machine, command):
    assert command in remedy_for(engine, fault, machine)


def test_every_row_has_a_case():
    assert {remedy_for(*case[:3]) for case in CASES} == {row.advice for row in REMEDIES}


def test_an_unknown_fault_gets_no_guess():
    assert remedy_for("sandbox", "the container broke down", having("apt-get", "dockerd")) is None
