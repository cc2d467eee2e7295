"""Limits that a process puts on itself before it runs untrusted code, and cannot lift."""

import ctypes
import errno
import resource
import signal
from collections.abc import Mapping
from typing import Any

_PR_SET_DUMPABLE = 4
_ALLOW, _FAIL_WITH = 0x7FFF0000, 0x00050000  # SCMP_ACT_ALLOW and SCMP_ACT_ERRNO

# Docker brings its own filter, and cgroups. This one stands in for both in the local backend.
_REFUSED_CALLS = {
    # RLIMIT_NPROC does not bind a sandbox that root started.
    errno.EAGAIN: "clone clone3 fork vfork",
    errno.EPERM: (
        # Memory that RLIMIT_AS does not count.
        "memfd_create memfd_secret shmget msgget semget mq_open "
        # Sockets, since a network namespace does not hold every family of them.
        "socket "
        # The device files are the host's, and root owns them.
        "chmod fchmod fchmodat fchmodat2 setxattr lsetxattr fsetxattr setxattrat "
        # Parts of the kernel that ordinary code has no use for.
        "add_key keyctl request_key bpf perf_event_open userfaultfd io_uring_setup "
        "ptrace process_vm_readv process_vm_writev mount setns unshare syslog"
    ),
}


def shield() -> None:
    """Keeps the worker from tracing this process, opening its streams through /proc, or signalling it."""
    if ctypes.CDLL(None).prctl(_PR_SET_DUMPABLE, 0, 0, 0, 0):
        raise OSError("the supervisor could not be shielded")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # process 1 gets only the signals that it handles


def confine(settings: Mapping[str, Any]) -> None:
    """One process with one thread, so that the cap on its memory is the cap on all memory."""
    if settings["backend"] == "local":
        _filter_system_calls()
    for limit, value in (
        (resource.RLIMIT_AS, settings["memory_megabytes"] * 2**20),
        (resource.RLIMIT_NPROC, 0),
        (resource.RLIMIT_NOFILE, 128),
        (resource.RLIMIT_CORE, 0),
    ):
        resource.setrlimit(limit, (value, value))


def _filter_system_calls() -> None:
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_ALLOW))
    for code, names in _REFUSED_CALLS.items():
        for name in names.split():
            number = seccomp.seccomp_syscall_resolve_name(name.encode())
            if number >= 0 and seccomp.seccomp_rule_add(rules, _FAIL_WITH | code, number, 0):
                raise OSError(f"libseccomp refused a rule for {name}")
    if seccomp.seccomp_load(rules):
        raise OSError("the kernel refused the system call filter")
