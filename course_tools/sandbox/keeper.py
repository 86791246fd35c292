"""The process that forks each worker, and ends it when the grader lets go.

For each worker the grader sends two sockets: a channel, which only the worker reads,
and a leash. The keeper replies with the worker's id and folder. When a leash closes,
even because the grader was killed, the keeper kills that worker's process group and
deletes its folder. It never sees a key or a notebook.
"""

import contextlib
import gc
import os
import selectors
import signal
import socket
import sys
import tempfile
import traceback
from pathlib import Path
from typing import NamedTuple, NoReturn

from . import folders


class _Kept(NamedTuple):
    pid: int
    home: Path


def keep(control: socket.socket, root: Path) -> None:
    """Serve until the grader closes `control`."""
    waiting = selectors.PollSelector()
    waiting.register(control, selectors.EVENT_READ)
    kept: dict[int, _Kept] = {}
    try:
        while True:
            for ready, _ in waiting.select():
                if ready.fileobj is not control:
                    waiting.unregister(ready.fd)
                    _end(kept.pop(ready.fd))
                    os.close(ready.fd)
                    continue
                _, sockets, *_ = socket.recv_fds(control, 1, 2)
                if not sockets:
                    return
                channel, leash = sockets
                home = Path(tempfile.mkdtemp(dir=root))
                if (pid := os.fork()) == 0:
                    _become_worker(channel, [control.fileno(), leash, *kept], home)
                kept[leash] = _Kept(pid, home)
                os.close(channel)
                waiting.register(leash, selectors.EVENT_READ)
                control.sendall(f"{pid} {home.name}\n".encode())
    finally:
        for worker in kept.values():
            _end(worker)


def _become_worker(channel: int, others: list[int], home: Path) -> NoReturn:
    try:
        os.setsid()
        for descriptor in others:
            os.close(descriptor)
        from .worker import work

        work(os.fdopen(channel, "rb"), os.fdopen(os.dup(channel), "wb"), home)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _end(worker: _Kept) -> None:
    for kill in (os.kill, os.killpg):  # it may not have made its group yet
        with contextlib.suppress(ProcessLookupError, PermissionError):
            kill(worker.pid, signal.SIGKILL)
    os.waitpid(worker.pid, 0)
    folders.remove(worker.home)


def _preload() -> None:
    from . import confinement, shell

    shell.preload()
    confinement.preload()
    gc.collect()
    gc.freeze()  # or each fork's collector would touch, and so copy, every page


if __name__ == "__main__":
    try:
        if sys.platform == "linux":  # on macOS, a fork after these imports may crash
            _preload()
        keep(socket.socket(fileno=int(sys.argv[1])), Path(sys.argv[2]))
    finally:
        folders.remove_root(Path(sys.argv[2]))
    os._exit(0)  # unloading the libraries would keep the grader waiting
