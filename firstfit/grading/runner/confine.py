"""Shuts this process in, for good, with what Linux offers after a fork.

Landlock decides which files it may open. A seccomp filter lists the system calls that it may make,
and leaves out all that open a socket, start or signal a process, change a file's owner or mode, or
lift a limit. Both bind root as they bind anyone.
"""

import ctypes
import errno
import os
import struct
from collections.abc import Iterable
from functools import cache
from pathlib import Path

# From <linux/landlock.h>, <linux/prctl.h>, <linux/sched.h> and <seccomp.h>.
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_WRITE_FILE, _READ_FILE, _READ_DIR, _REFER, _TRUNCATE = 1 << 1, 1 << 2, 1 << 3, 1 << 13, 1 << 14
_REMOVE_AND_MAKE = 1 << 4 | 1 << 5 | 1 << 7 | 1 << 8  # of folders and ordinary files
_SET_PDEATHSIG, _SET_NO_NEW_PRIVS, _CLONE_THREAD = 1, 38, 0x10000
_ALLOW, _ERRNO = 0x7FFF0000, 0x00050000
_AT_MOST, _EQUAL, _MASKED_EQUAL = 3, 4, 7

_CALLS = """
    read write readv writev pread64 pwrite64 lseek close dup dup2 dup3 pipe pipe2 fsync ftruncate
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents64
    readlink readlinkat getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 umask
    brk mmap munmap mremap mprotect madvise mbind
    futex set_robust_list rseq sched_yield sched_getaffinity getcpu
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid uname sysinfo getrandom getrlimit
    exit exit_group
"""


def restrict_files(own: str, readable: Iterable[str], listable: Iterable[str]) -> None:
    """From now on, write only in `own`, and read only there and in `readable`."""
    try:
        version = _system_call(_CREATE_RULESET, None, 0, 1)
    except OSError:
        raise OSError("this kernel has no Landlock, which needs Linux 5.13 or newer") from None
    known = (1 << {1: 13, 2: 14}.get(version, 15)) - 1
    ruleset = _system_call(_CREATE_RULESET, struct.pack("=Q", known), 8, 0)
    reading, writing = _READ_FILE | _READ_DIR, _WRITE_FILE | _TRUNCATE
    rights = dict.fromkeys(listable, _READ_DIR)
    rights |= {path: reading if Path(path).is_dir() else _READ_FILE for path in readable}
    rights |= {own: reading | writing | _REMOVE_AND_MAKE | _REFER, os.devnull: _READ_FILE | writing}
    for path, allowed in rights.items():
        try:
            place = os.open(path, os.O_PATH)
        except OSError:  # what cannot be reached needs no rule
            continue
        _system_call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", allowed & known, place), 0)
        os.close(place)
    _prctl(_SET_NO_NEW_PRIVS, 1)
    _system_call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def restrict_calls() -> None:
    """From now on, any system call that is not on the list fails with "Permission denied"."""
    library, rules = seccomp_filter()
    if library.seccomp_load(rules):
        raise OSError("this kernel does not accept a seccomp filter")


def die_with_parent() -> None:
    _prctl(_SET_PDEATHSIG, 9)


@cache
def seccomp_filter() -> tuple[ctypes.CDLL, ctypes.c_void_p]:
    """The filter, ready to load. A fork server builds it once for all its children."""
    try:
        library = ctypes.CDLL("libseccomp.so.2")
    except OSError:
        raise OSError("libseccomp is not installed (its package is libseccomp2)") from None
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(_ERRNO | errno.EACCES))

    def add(name: str, *tests: tuple[int, int, int, int], action: int = _ALLOW) -> None:
        number = library.seccomp_syscall_resolve_name(name.encode())
        packed = b"".join(struct.pack("=IIQQ", *test) for test in tests)
        known = number >= 0  # each processor lacks a few
        if known and library.seccomp_rule_add_array(rules, action, number, len(tests), packed):
            raise OSError(f"libseccomp refuses a rule for {name}")

    for name in _CALLS.split():
        add(name)
    # Before Linux 6.2, Landlock lets a file that is opened for reading be truncated.
    for name, flags in [("open", 1), ("openat", 2)]:
        for mask, value in [(os.O_TRUNC, 0), (3, os.O_WRONLY), (3, os.O_RDWR)]:
            add(name, (flags, _MASKED_EQUAL, mask, value))
    add("fcntl", (1, _AT_MOST, 4, 0))  # flags and copies, but not F_SETOWN, which sends signals
    add("fcntl", (1, _EQUAL, 1030, 0))  # F_DUPFD_CLOEXEC
    add("prlimit64", (2, _EQUAL, 0, 0))  # reading a limit only
    add("clone", (0, _MASKED_EQUAL, _CLONE_THREAD, _CLONE_THREAD))
    add("clone3", action=_ERRNO | errno.ENOSYS)  # its flags are out of sight; libc then uses clone
    return library, rules


def _system_call(*arguments: int | bytes | None) -> int:
    words = [ctypes.c_long(one) if isinstance(one, int) else one for one in arguments]
    if (result := _libc().syscall(*words)) < 0:
        raise OSError(f"Landlock failed: {os.strerror(ctypes.get_errno())}")
    return int(result)


def _prctl(option: int, value: int) -> None:
    _libc().prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)
