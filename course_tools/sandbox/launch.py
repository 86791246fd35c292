"""The grader's side of starting a worker, and of ending it with all that it started."""

import contextlib
import os
import shutil
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from . import folders
from .confinement import LIBRARY_PATHS
from .records import RunAborted

CAN_FORK = hasattr(os, "fork")
#: Python, without the current folder on its path.
_PYTHON = [sys.executable, "-P", "-m"]


@dataclass(frozen=True)
class Worker:
    pid: int
    home: Path
    send: Callable[[bytes], None]
    events: IO[bytes]

    def processes(self) -> list[psutil.Process]:
        """The worker and all that it has started. In the sandbox, none leaves its group."""
        found = []
        for pid in psutil.pids() if CAN_FORK else []:
            with contextlib.suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self.pid:
                    found.append(psutil.Process(pid))
        return found or self.descendants()

    def descendants(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            process = psutil.Process(self.pid)
            return [process, *process.children(recursive=True)]
        return []


class Launcher:
    """Starts workers from any thread. Their folders all lie under one root."""

    def __init__(self) -> None:
        self.root = Path(tempfile.mkdtemp(prefix="course-")).resolve()
        self._environment = _environment(self.root)
        _copy_font_list(self.root / "matplotlib")
        # A worker closes its copy of this before it runs any student's code.
        self._stderr = tempfile.TemporaryFile("a+b")  # noqa: SIM115
        self._keeper: subprocess.Popen[bytes] | None = None
        self._sending = threading.Lock()
        if CAN_FORK:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._keeper = subprocess.Popen(
                    [
                        *_PYTHON,
                        f"{__package__}.keeper",
                        str(theirs.fileno()),
                        self.root,
                    ],
                    env=self._environment,
                    cwd=self.root,
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=self._stderr,
                    start_new_session=True,  # out of reach of Ctrl+C
                )

    def worker(self) -> contextlib.AbstractContextManager[Worker]:
        return self._forked() if self._keeper else self._spawned()

    def close(self) -> None:
        if self._keeper:
            self._control.close()
            self._keeper.wait()
        self._stderr.close()
        folders.remove_root(self.root)

    def failure(self, what: str) -> RunAborted:
        """Add the last line that the keeper or a starting worker wrote to stderr."""
        self._stderr.seek(0)
        lines = self._stderr.read().decode(errors="replace").strip().splitlines()
        return RunAborted(f"{what} ({lines[-1][:300]})" if lines else what)

    @contextlib.contextmanager
    def _forked(self) -> Iterator[Worker]:
        channel, their_channel = socket.socketpair()
        leash, their_leash = socket.socketpair()
        with channel, leash, channel.makefile("rb") as events:
            # These stay open until the keeper has replied, because macOS can flush a
            # socket that only a message holds.
            with their_channel, their_leash:
                pid, home = self._ask_keeper(their_channel, their_leash)
            worker = Worker(pid, home, channel.sendall, events)
            try:
                yield worker
            finally:
                if self._keeper and self._keeper.poll() is not None:
                    _kill(worker.processes())
                with contextlib.suppress(OSError):
                    leash.shutdown(socket.SHUT_WR)
                    leash.recv(1)  # which ends when all is cleared away
                with contextlib.suppress(OSError):
                    channel.shutdown(socket.SHUT_RDWR)

    def _ask_keeper(self, *sockets: socket.socket) -> tuple[int, Path]:
        assert self._keeper
        with self._sending:
            with contextlib.suppress(OSError, ValueError):
                socket.send_fds(self._control, [b"+"], [s.fileno() for s in sockets])
                with self._control.makefile("rb") as reply:
                    pid, home = reply.readline().decode().split()
                return int(pid), self.root / home
            self._control.close()
            status = self._keeper.wait()  # so that it has written its last line
            raise self.failure(
                f"the process that runs notebooks ended with status {status}"
            )

    @contextlib.contextmanager
    def _spawned(self) -> Iterator[Worker]:
        home = Path(tempfile.mkdtemp(dir=self.root))
        process = subprocess.Popen(
            [*_PYTHON, f"{__package__}.worker", home],
            env=self._environment,
            cwd=home,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            # On Windows, this keeps Ctrl+C from reaching the student's code.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        orders, events = process.stdin, process.stdout
        assert orders and events

        def send(order: bytes) -> None:
            with orders:
                orders.write(order)

        worker = Worker(process.pid, home, send, events)
        try:
            yield worker
        finally:
            _kill(worker.descendants())
            process.wait()
            events.close()
            folders.remove(home)


def _kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(psutil.Error):
            process.kill()


def _copy_font_list(folder: Path) -> None:
    """Without this list, Matplotlib would spend seconds looking for fonts."""
    import matplotlib.font_manager

    folder.mkdir()
    for fonts in Path(matplotlib.get_cachedir()).glob("fontlist-*.json"):
        shutil.copy(fonts, folder)


def _environment(root: Path) -> dict[str, str]:
    """None of the instructor's variables, but for those that Python needs to start."""
    python = Path(sys.executable).parent
    path = [str(python), os.defpath]
    needed = {
        name: os.pathsep.join(os.path.abspath(p) for p in paths.split(os.pathsep) if p)
        for name in [*LIBRARY_PATHS, "PYTHONHOME", "PYTHONPATH"]
        if (paths := os.environ.get(name))
    }
    if os.name == "nt":
        windows = os.environ["SYSTEMROOT"]
        needed |= {"SYSTEMROOT": windows, "COMSPEC": os.environ["COMSPEC"]}
        path += [str(python / "Library" / "bin"), str(Path(windows, "System32"))]
    return needed | {
        **dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"], str(root)),
        **dict.fromkeys(["USER", "USERNAME"], "student"),
        **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"),
        "JOBLIB_MULTIPROCESSING": "0",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "MPLCONFIGDIR": str(root / "matplotlib"),
        "PATH": os.pathsep.join(path),
        "PIP_NO_INDEX": "1",  # so that `pip install` gives up at once
        "PYTHONHASHSEED": "0",
        "PYTHONUSERBASE": site.getuserbase(),
        "PYTHONUTF8": "1",
        "TQDM_DISABLE": "1",
    }
