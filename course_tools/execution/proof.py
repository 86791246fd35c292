"""Prove on this machine that the sandbox holds, before any student's code runs."""

import os
import socket
import tempfile
from collections.abc import Iterable
from pathlib import Path

from . import sandbox
from .limits import Limits
from .records import Job, RunAborted
from .runner import Runner

_TRY = """
import os, socket
def can(action):
    try:
        action()
    except OSError:
        return False
    return True
def read(path):
    os.listdir(path) if os.path.isdir(path) else os.close(os.open(path, os.O_RDONLY))
"""


def weakness(runner: Runner, private: Iterable[Path]) -> str | None:
    """Say why the sandbox cannot be trusted, if so. It must hide the `private` paths."""
    if reason := sandbox.why_unavailable():
        return reason
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
    ):
        udp.bind(("127.0.0.1", 0))
        canary = Path(folder, "canary")
        canary.touch()
        forbidden = {
            "read a file of yours": f"read({str(canary)!r})",
            "write outside its folder": f"open({f'{canary}.new'!r}, 'w')",
            "delete a file of yours": f"os.unlink({str(canary)!r})",
            "open a TCP connection": f"socket.socket().connect({tcp.getsockname()})",
            "send a UDP packet": (
                f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'?', {udp.getsockname()})"
            ),
            "signal another process": f"os.kill({os.getpid()}, 0)",
        }
        for path in map(Path.resolve, private):
            forbidden[f"read {path}"] = f"read({str(path)!r})"
        tries = ", ".join(f"can(lambda: {code})" for code in forbidden.values())
        job = Job({0: _TRY, 1: f"outcomes = [{tries}]"}, {"outcomes": None})
        try:
            run = runner.run(job, Limits())
        except RunAborted as reason:
            return f"it could not be set up ({reason})"
    if not run.attempts["outcomes"]:
        return f"its probe failed ({run.errors})"
    outcomes = run.attempts["outcomes"][0][0].values
    done = [what for what, could in zip(forbidden, outcomes, strict=True) if could]
    return f"its probe could {', '.join(done)}" if done else None
