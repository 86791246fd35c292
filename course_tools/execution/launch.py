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
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from .records import RunAborted

CAN_FORK = hasattr(os, "fork")
#: Python, without the current folder on its path.
_PYTHON = [sys.executable, "-P", "-m"]


@dataclass(frozen=True)
class Worker:
    pid: int
    home: Path
    orders: IO[bytes]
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
        self._root = Path(tempfile.mkdtemp(prefix="course-")).resolve()
        self._environment = _environment(self._root)
        _copy_font_list(self._root / "matplotlib")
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
                        self._root,
                    ],
                    env=self._environment,
                    cwd=self._root,
                    pass_fds=[theirs.fileno()],
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,  # out of reach of Ctrl+C
                )

    def worker(self) -> contextlib.AbstractContextManager[Worker]:
        return self._forked() if self._keeper else self._spawned()

    def close(self) -> None:
        if self._keeper:
            self._control.close()
            self._keeper.wait()
        shutil.rmtree(self._root, ignore_errors=True)

    @contextlib.contextmanager
    def _forked(self) -> Iterator[Worker]:
        channel, their_channel = socket.socketpair()
        leash, their_leash = socket.socketpair()
        with channel, leash, leash.makefile("rb") as keeper_says:
            try:
                with their_channel, their_leash, self._sending:
                    sockets = [their_channel.fileno(), their_leash.fileno()]
                    socket.send_fds(self._control, [b"+"], sockets)
                pid, home = keeper_says.readline().decode().split()
            except (OSError, ValueError):
                raise RunAborted(
                    "the process that runs notebooks has stopped, or could not start. "
                    "The course must be installed in this Python, not found by PYTHONPATH"
                ) from None
            with channel.makefile("wb") as orders, channel.makefile("rb") as events:
                try:
                    yield Worker(int(pid), self._root / home, orders, events)
                finally:
                    if self._keeper and self._keeper.poll() is not None:
                        _kill(Worker(int(pid), self._root, orders, events).processes())
                    with contextlib.suppress(OSError):
                        leash.shutdown(socket.SHUT_WR)
                        keeper_says.read()  # which ends when all is cleared away
                        channel.shutdown(socket.SHUT_RDWR)

    @contextlib.contextmanager
    def _spawned(self) -> Iterator[Worker]:
        with (
            tempfile.TemporaryDirectory(
                dir=self._root, ignore_cleanup_errors=True
            ) as home,
            subprocess.Popen(
                [*_PYTHON, f"{__package__}.worker", home],
                env=self._environment,
                cwd=home,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                # On Windows, this keeps Ctrl+C from reaching the student's code.
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            ) as process,
        ):
            assert process.stdin and process.stdout
            worker = Worker(process.pid, Path(home), process.stdin, process.stdout)
            try:
                yield worker
            finally:
                _kill(worker.descendants())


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
    path, needed = [str(python), os.defpath], {}
    if os.name == "nt":
        windows = os.environ["SYSTEMROOT"]
        needed = {"SYSTEMROOT": windows, "COMSPEC": os.environ["COMSPEC"]}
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
