"""The life of one worker: take an order, enter the sandbox, and run the notebook."""

import contextlib
import json
import math
import os
import pickle
import shutil
import sys
import tempfile
from pathlib import Path
from typing import BinaryIO, NoReturn

import numpy as np

from course_lib.datasets import DATA

from . import confinement, tables
from .interpreter import Interpreter
from .limits import MAX_FILE_MB, Limits
from .messages import Event, Order
from .records import Job


def work(orders: BinaryIO, events: BinaryIO, home: Path) -> NoReturn:
    """Until the notebook starts, an error is the machine's, and goes to stderr."""
    own_pid = os.getpid()

    def report(event: Event) -> None:
        if os.getpid() != own_pid:  # the student forked, and the copy has run on
            os._exit(0)
        events.write(json.dumps(event, default=vars).encode() + b"\n")
        events.flush()

    order: Order = pickle.load(orders)
    _settle(home, order.limits)
    if order.confined:
        confinement.enter(home)
    interpreter = Interpreter(order, report)
    _lay_out(order.job, home / "work")  # last, or its files could replace a module
    try:
        for descriptor in (0, 1, 2):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        interpreter.run()
    finally:
        os._exit(0)  # so that no fork falls back into the keeper's code


def _settle(home: Path, limits: Limits) -> None:
    """Give this worker a home, and random numbers, that it shares with no other."""
    shutil.copytree(os.environ["MPLCONFIGDIR"], home / "matplotlib")
    (home / "tmp").mkdir()
    os.chdir(home)
    os.environ.update(
        dict.fromkeys(["HOME", "USERPROFILE"], str(home)),
        **dict.fromkeys(["TMPDIR", "TEMP", "TMP"], str(home / "tmp")),
        MPLCONFIGDIR=str(home / "matplotlib"),
        IPYTHONDIR=str(home / "tmp"),
    )
    tempfile.tempdir = None
    np.random.seed()  # noqa: NPY002 (a fork starts from its parent's global state)
    if sys.platform != "win32":
        import resource

        # The CPU limit ends a loop even if the grader and the keeper are both killed.
        seconds = (
            2 * math.ceil(min(limits.total_seconds + limits.cell_seconds, 1e6)) + 60
        )
        for kind, most in [
            (resource.RLIMIT_FSIZE, MAX_FILE_MB * 10**6),
            (resource.RLIMIT_CPU, seconds),
            (resource.RLIMIT_CORE, 0),
        ]:
            with contextlib.suppress(ValueError):  # the machine's own limit is lower
                resource.setrlimit(kind, (most, most))


def _lay_out(job: Job, work: Path) -> None:
    """A name that this system cannot hold must not cost the whole notebook."""
    work.mkdir()
    os.chdir(work)
    with contextlib.suppress(OSError, ValueError, RecursionError):
        (work / job.folder).mkdir(parents=True, exist_ok=True)
        os.chdir(work / job.folder)
    laid = []
    for name, content in job.files.items():
        with contextlib.suppress(OSError, ValueError, RecursionError):
            (work / name).parent.mkdir(parents=True, exist_ok=True)
            (work / name).write_bytes(content)
            laid.append(work / name)
    # As in Jupyter, "" follows os.chdir.
    sys.path[:0] = ["", os.getcwd(), str(work)]
    tables.redirect_reads([*laid, *sorted(DATA.glob("*.csv"))])


if __name__ == "__main__":  # where there is no fork, the pipes are stdin and stdout
    orders, events = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    work(orders, events, Path(sys.argv[1]))
