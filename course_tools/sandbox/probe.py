"""What the proof tries inside the sandbox. This file is sent there as a notebook's cell.

An attempt has failed if it raises an error, or returns False.
"""

import ctypes
import os
import socket
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import psutil

_GET_FLAGS, _SET_FLAGS = 0x80086601, 0x40086602  # the calls of lsattr and chattr


def can(attempt: Callable[..., Any], *arguments: Any) -> bool:
    try:
        return attempt(*arguments) is not False
    except (OSError, psutil.Error):
        return False


def read(path: str) -> None:
    if os.path.isdir(path := os.path.expanduser(path)):
        os.listdir(path)
    else:
        os.close(os.open(path, os.O_RDONLY))


def write(path: str) -> None:
    open(path, "a").close()


def change_mode(path: str) -> bool:
    """The sandbox may report success and do nothing, so look at the result."""
    before = os.stat(path).st_mode
    os.chmod(path, before ^ 0o100)
    return os.stat(path).st_mode != before


def set_flags(path: str) -> None:
    import fcntl

    with open(path) as file:
        fcntl.ioctl(file, _SET_FLAGS, fcntl.ioctl(file, _GET_FLAGS, bytes(8)))


def has_variable(name: str, pid: int | None = None) -> bool:
    return name in (psutil.Process(pid).environ() if pid else os.environ)


def send(family: int, kind: int, address: Any) -> None:
    with socket.socket(family, kind) as sender:
        sender.connect(address)
        sender.send(b"?")


def may_use_macos_resolver() -> bool:
    """Ask Seatbelt about both ways to the resolver. Nothing is sent to it."""
    check = ctypes.CDLL(None).sandbox_check
    check.argtypes = [ctypes.c_int, ctypes.c_char_p, ctypes.c_int]
    by_path, by_name, denied = 1, 2, 1
    ways = [
        (b"network-outbound", by_path, b"/private/var/run/mDNSResponder"),
        (b"mach-lookup", by_name, b"com.apple.dnssd.service"),
    ]
    return any(check(os.getpid(), *way) != denied for way in ways)


def start_detached() -> int:
    """The id of a process that tries to outlive the notebook, or 0 if none can start."""
    command = [sys.executable, "-ISc", "import time; time.sleep(60)"]
    try:
        return subprocess.Popen(command, start_new_session=True).pid
    except OSError:
        return 0
