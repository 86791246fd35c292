"""Confine this process with Landlock. A seccomp filter closes what that leaves open."""

import _multiprocessing
import ctypes
import errno
import fcntl
import mmap
import multiprocessing.heap
import multiprocessing.synchronize
import os
import shutil
import socket
from collections.abc import Callable
from pathlib import Path
from typing import Any

#: These do nothing and report success, so that honest code, such as shutil.copy, runs
#: on. The first two would leave the process group, which is how all is ended at last.
#: The rest change a file's metadata, wherever it is. Older libseccomps know the
#: newest calls only by number: fchmodat2, setxattrat, removexattrat and file_setattr.
_IGNORED = [
    *("setsid", "setpgid", "chmod", "fchmod", "fchmodat"),
    *("chown", "fchown", "lchown", "fchownat", "utime", "utimes", "futimesat"),
    *("utimensat", "setxattr", "lsetxattr", "fsetxattr"),
    *("removexattr", "lremovexattr", "fremovexattr", 452, 463, 466, 469),
]
#: Sockets of any kind, other processes' priorities, and state that outlives a process.
_REFUSED = [
    *("socket", "connect", "bind", "io_uring_setup", "setpriority", "ioprio_set"),
    *("shmget", "shmat", "shmctl", "semget", "semop", "semtimedop", "semctl"),
    *("msgget", "msgsnd", "msgrcv", "msgctl", "mq_open", "mq_unlink"),
    *("add_key", "request_key", "keyctl", "memfd_create"),
]
#: Their first argument is a process, and 0 is the caller.
_ONLY_ON_ITSELF = [
    *("prlimit64", "sched_setaffinity", "sched_setattr"),
    *("sched_setparam", "sched_setscheduler"),
]
_SIGNALS = ["kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo"]
_F_SETOWN_EX = 15
#: The second byte of an ioctl is its family. This one serves terminals and pipes.
_TERMINAL_IOCTLS = ord("T") << 8
_LOW_HALF = 0xFFFFFFFF  # the kernel ignores the rest of an int argument

_libc = ctypes.CDLL(None, use_errno=True)


def confine(readable: list[Path], home: Path) -> None:
    from nono_py import AccessMode, CapabilitySet, apply_seccomp, detect_abi

    allowed = CapabilitySet()
    for path in [*readable, Path("/proc/self")]:
        allow = allowed.allow_path if path.is_dir() else allowed.allow_file
        allow(str(path), AccessMode.READ)
    allowed.allow_path(str(home), AccessMode.READ_WRITE)
    allowed.allow_file("/dev/null", AccessMode.READ_WRITE)
    allowed.block_network()

    landlock = detect_abi()
    rules = system_call_filter(
        signals=not landlock.has_scoping, truncation=not landlock.has_truncate
    )
    if not landlock.has_refer:
        os.rename = os.replace = _or_copy(os.replace)
    _keep_semaphores_private()
    apply_seccomp(allowed)
    rules.load()
    _drop_capabilities()


def system_call_filter(*, signals: bool, truncation: bool) -> Any:
    """The options are for kernels whose Landlock does not yet cover those two."""
    from pyseccomp import ALLOW, ERRNO, MASKED_EQ, NE, Arg, SyscallFilter

    rules, refuse = SyscallFilter(ALLOW), ERRNO(errno.EPERM)
    for call in _IGNORED:
        rules.add_rule(ERRNO(0), call)
    for call in _REFUSED:
        rules.add_rule(refuse, call)
    for call in _ONLY_ON_ITSELF:
        rules.add_rule(refuse, call, Arg(0, NE, 0))
    # One of a pair of datagram sockets could still send to any named socket.
    for kind in (socket.SOCK_DGRAM, socket.SOCK_RAW):
        rules.add_rule(refuse, "socketpair", Arg(1, MASKED_EQ, 0xF, kind))
    # Other families change a file that is open only for reading, as chattr does, and
    # each file system adds its own. A rule for each bit leaves just the one family.
    # After this error, a program such as cp falls back to plain reading and writing.
    for bit in (1 << place for place in range(8, 16)):
        other_family = Arg(1, MASKED_EQ, bit, ~_TERMINAL_IOCTLS & bit)
        rules.add_rule(ERRNO(errno.EOPNOTSUPP), "ioctl", other_family)
    if signals:
        for call in _SIGNALS:
            rules.add_rule(refuse, call, Arg(0, NE, os.getpid()))
        rules.add_rule(refuse, "pidfd_send_signal")
        for command in (fcntl.F_SETOWN, _F_SETOWN_EX):
            rules.add_rule(refuse, "fcntl", Arg(1, MASKED_EQ, _LOW_HALF, command))
    if truncation:
        rules.add_rule(refuse, "truncate")
        rules.add_rule(ERRNO(errno.ENOSYS), "openat2")
        for call, flags in [("open", 1), ("openat", 2)]:
            for mode in (os.O_RDONLY, os.O_ACCMODE):  # neither asks leave to write
                mask, value = os.O_ACCMODE | os.O_TRUNC, mode | os.O_TRUNC
                rules.add_rule(refuse, call, Arg(flags, MASKED_EQ, mask, value))
    return rules


def _or_copy(rename: Callable[..., None]) -> Callable[..., None]:
    """Landlock 1 refuses every move between two folders, even a notebook's own."""

    def rename_or_copy(src: Any, dst: Any, **folders: Any) -> None:
        try:
            rename(src, dst, **folders)
        except OSError as error:
            if error.errno != errno.EXDEV or folders:
                raise
            if os.path.isdir(src) and not os.path.islink(src):
                shutil.copytree(src, dst, symlinks=True)
                shutil.rmtree(src)
            else:
                shutil.copyfile(src, dst, follow_symlinks=False)
                os.unlink(src)

    return rename_or_copy


def _drop_capabilities() -> None:
    """Root keeps only the right to ignore file modes, which Landlock overrules."""
    version_3, dac_override = 0x20080522, 1 << 1
    header, sets = (ctypes.c_uint32 * 2)(version_3, 0), (ctypes.c_uint32 * 6)()
    _libc.capget(header, sets)
    kept = sets[0] & dac_override
    if _libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)):
        raise OSError(ctypes.get_errno(), "Root's capabilities could not be dropped")


def _keep_semaphores_private() -> None:
    """Let multiprocessing work without /dev/shm, which every program shares."""
    rebuild, pages = _multiprocessing.SemLock._rebuild, []  # type: ignore[attr-defined]

    def unnamed(kind: int, value: int, maxvalue: int, *name_and_unlink: Any) -> Any:
        pages.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(pages[-1]))
        _libc.sem_init(ctypes.c_void_p(address), 1, value)
        return rebuild(address, kind, maxvalue, None)

    _multiprocessing.SemLock = unnamed  # type: ignore
    multiprocessing.heap.Arena._dir_candidates = []  # type: ignore[attr-defined]
    multiprocessing.set_start_method("fork", force=True)
