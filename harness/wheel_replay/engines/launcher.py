"""Becomes bubblewrap, in a new user namespace with the stacked root and, if asked, its own handler for ARM programs.

Run as a script, in the folder of the layers: launcher.py MAX_PROCESSES QEMU LAYERS COMMAND...
With no arguments it only tries the namespace. Nothing that it mounts or registers is visible to the host.
"""

import ctypes
import os
import resource
import sys

CLONE_NEWNS, CLONE_NEWUSER = 0x00020000, 0x10000000
PR_SET_DUMPABLE = 4
NOBODY = 65534
ROOT = "/tmp/root"
# An ELF header: 32 bits, little-endian, executable or shared, machine 40.
ARM_MAGIC = r"\x7fELF\x01\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\x28\x00"
ARM_MASK = r"\xff\xff\xff\xff\xff\xff\xff\x00\xff\xff\xff\xff\xff\xff\xff\xff\xfe\xff\xff\xff"


def _check(result: int, step: str) -> None:
    if result != 0:
        raise OSError(f"{step}: {os.strerror(ctypes.get_errno())}")


def _write(path: str, text: str) -> None:
    with open(path, "wb", buffering=0) as file:
        file.write(text.encode())


def _mount(libc: ctypes.CDLL, kind: str, target: str, options: str = "") -> None:
    os.makedirs(target, exist_ok=True)
    _check(libc.mount(kind.encode(), target.encode(), kind.encode(), 0, options.encode()), f"mount {kind}")


def _enter_namespace(libc: ctypes.CDLL) -> None:
    if os.getuid() == 0:
        # The kernel exempts the real root from the limit on processes, and lets it own too much of /proc.
        try:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
        except OSError:
            pass  # the root of a container that maps one user only, and so not the real one
        libc.prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
    user, group = os.getuid(), os.getgid()
    _check(libc.unshare(CLONE_NEWUSER | CLONE_NEWNS), "user namespace")
    try:
        _write("/proc/self/setgroups", "deny")
        _write("/proc/self/uid_map", f"0 {user} 1")
        _write("/proc/self/gid_map", f"0 {group} 1")
        _mount(libc, "tmpfs", "/tmp")
    except OSError as error:
        raise OSError(f"user namespace: {error}") from None


def _register_qemu(libc: ctypes.CDLL, qemu: str) -> None:
    try:
        _mount(libc, "binfmt_misc", "/tmp/binfmt")
    except OSError:
        return  # before Linux 6.7: the host's own handler serves, if it has one
    # F opens QEMU now, so it need not be in the root. P keeps argv[0].
    _write("/tmp/binfmt/register", f":arm:M::{ARM_MAGIC}:{ARM_MASK}:{qemu}:FP")


def main(arguments: list[str]) -> None:
    libc = ctypes.CDLL(None, use_errno=True)
    _enter_namespace(libc)
    if arguments:
        max_processes, qemu, layers, *command = arguments
        if qemu:
            _register_qemu(libc, qemu)
        _mount(libc, "overlay", ROOT, f"lowerdir={layers}")
        limit = int(max_processes)
        resource.setrlimit(resource.RLIMIT_NPROC, (limit, limit))
        os.execve(command[0], command, {})


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except (OSError, ValueError) as failure:
        sys.exit(str(failure))
