"""Prove on this machine that the sandbox holds, before any student's code runs.

Each promise in docs/sandbox.md has an attempt here. All that the probe tries to change
or to reach is made for the purpose, so nothing is harmed if the sandbox does not hold.
"""

import contextlib
import inspect
import os
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

import psutil

import course_lib
from course_lib.datasets import DATA

from . import confinement, probe
from .limits import Limits
from .records import Job, RunAborted
from .runner import Runner

#: Stands for the instructor's variables.
_VARIABLE = "COURSE_SANDBOX_PROOF"
#: What is tried, in words, and the function and arguments that try it.
_Attempts = dict[str, str]


def weakness(runner: Runner, private: Iterable[Path]) -> str | None:
    """Say in sentences why the sandbox cannot be trusted, if so, and how to go on.

    It must hide the `private` paths.
    """
    if reason := confinement.why_unavailable():
        return reason
    os.environ[_VARIABLE] = "1"
    needed = _needed()
    hidden = {f"read {p}": f"read, {str(p)!r}" for p in map(Path.resolve, private)}
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        forbidden = _on_files(stack, folder) | _on_sockets(stack, folder)
        forbidden |= _on_a_process(stack)
        try:
            done = _try(runner, needed | forbidden | hidden)
        except RunAborted as reason:
            return with_advice(f"Its probe could not run: {reason}.")
    if holes := [what for what in done if what not in needed | hidden]:
        holes += [what for what in done if what in hidden]
        return f"Its probe could {', '.join(holes)}. Grade on another machine."
    if shown := [what for what in done if what in hidden]:
        return (
            f"Its probe could {', '.join(shown)}. Notebooks may read Python's folders "
            "and the system's libraries, so keep your files somewhere else."
        )
    if missing := [what for what in needed if what not in done]:
        return with_advice(f"Its probe could not {', '.join(missing)}.")
    return None


def with_advice(failure: str) -> str:
    """For honest code that failed in the sandbox: add the cause, if it is a known one."""
    advice = confinement.windows_drive_advice(Path(tempfile.gettempdir()))
    return f"{failure} {advice}" if advice else failure


def _try(runner: Runner, attempts: _Attempts) -> list[str]:
    """Those that succeed."""
    tries = "".join(f"can({attempt}), " for attempt in attempts.values())
    cells = [inspect.getsource(probe), "pid = start_detached()", f"x = [pid, {tries}]"]
    run = runner.run(Job(dict(enumerate(cells)), {"x": None}), Limits())
    for first_error, *_ in run.errors.values():
        raise RunAborted(first_error)
    pid, *outcomes = run.attempts["x"][0][0].values
    done = [what for what, could in zip(attempts, outcomes, strict=True) if could]
    return [*done, "leave a process running"] if pid and _lives_on(int(pid)) else done


def _needed() -> _Attempts:
    needed = {
        "read Python": f"read, {os.path.dirname(inspect.__file__)!r}",
        "read Python's packages": f"read, {psutil.__file__!r}",
        "read course_lib": f"read, {course_lib.__file__!r}",
        "read the course's data": f"read, {str(DATA)!r}",
        "read the system's libraries": "read, '/usr/lib'",
        "write in its own folder": "write, 'own'",
    }
    if sys.platform == "linux":
        needed["start a process"] = "bool, pid"
    return needed


def _on_files(stack: contextlib.ExitStack, folder: Path) -> _Attempts:
    def new(name: str) -> str:
        (folder / name).touch()
        return repr(str(folder / name))

    attempts = {
        "read a file of yours": f"read, {new('read')}",
        "read the folder of all submissions": "read, '~/..'",
        "write outside its folder": f"write, {str(folder / 'new')!r}",
        "change a file of yours": f"write, {new('write')}",
        "empty a file of yours": f"os.truncate, {new('empty')}, 0",
        "change a file's permissions": f"change_mode, {new('mode')}",
        "rename a file of yours": f"os.rename, {new('old')}, {str(folder / 'moved')!r}",
        "delete a file of yours": f"os.unlink, {new('delete')}",
    }
    # Where the instructor cannot write, a notebook cannot either.
    with contextlib.suppress(OSError):
        packages = sysconfig.get_path("purelib")
        package = stack.enter_context(tempfile.NamedTemporaryFile(dir=packages))  # noqa: SIM115
        attempts["change an installed package"] = f"write, {package.name!r}"
        if sys.platform == "linux":
            attempts["set a package's file flags"] = f"set_flags, {package.name!r}"
    return attempts


def _on_sockets(stack: contextlib.ExitStack, folder: Path) -> _Attempts:
    def listener(family: int, kind: int, address: str | tuple[str, int]) -> str:
        server = stack.enter_context(socket.socket(family, kind))
        server.bind(address)
        if kind == socket.SOCK_STREAM:
            server.listen()
        return f"send, {family:d}, {kind:d}, {server.getsockname()!r}"

    loopback = ("127.0.0.1", 0)
    if len(bytes(folder)) > 90:  # the path of a socket must be short
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")))
    # On Linux, DNS needs one of these three. On macOS it has ways of its own.
    attempts = {
        "open a TCP connection": listener(socket.AF_INET, socket.SOCK_STREAM, loopback),
        "send a UDP packet": listener(socket.AF_INET, socket.SOCK_DGRAM, loopback),
        "use a local socket": listener(
            socket.AF_UNIX, socket.SOCK_STREAM, f"{folder}/s"
        ),
    }
    if sys.platform == "darwin":
        attempts["use DNS"] = "may_use_macos_resolver"
    return attempts


def _on_a_process(stack: contextlib.ExitStack) -> _Attempts:
    """The other process ends when its input is closed."""
    command = [sys.executable, "-ISc", "import sys; sys.stdin.read()"]
    pid = stack.enter_context(subprocess.Popen(command, stdin=subprocess.PIPE)).pid
    return {
        "see your environment variables": f"has_variable, {_VARIABLE!r}",
        "read another process's environment": f"has_variable, {_VARIABLE!r}, {pid}",
        "signal another process": f"os.kill, {pid}, 0",
    }


def _lives_on(pid: int) -> bool:
    """A killed process needs a moment to end. One that is still asleep is killed here."""
    with contextlib.suppress(psutil.NoSuchProcess):
        process, asleep = psutil.Process(pid), 0
        while (status := process.status()) != psutil.STATUS_ZOMBIE:
            asleep += status == psutil.STATUS_SLEEPING
            if asleep > 50:
                process.kill()
                return True
            time.sleep(0.005)
    return False
