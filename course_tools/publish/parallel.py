"""Do slow jobs on all cores."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir
from pathlib import Path
from typing import TypeVar

import psutil

T = TypeVar("T")
#: What a process and its kernel need, with some to spare.
_MEMORY_A_JOB = 700_000_000


def finished(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    """Each job's result, as soon as it is ready."""
    if not jobs:
        return
    import joblib

    room = psutil.virtual_memory().available // _MEMORY_A_JOB
    workers = max(min(joblib.cpu_count(), len(jobs), room), 1)
    pool = joblib.Parallel(workers, return_as="generator_unordered", batch_size=1)
    yield from pool(joblib.delayed(_run)(job, Path.cwd()) for job in jobs)


def _run(job: Callable[[], T], folder: Path) -> T:
    """A worker is used again, and may have been started in another folder."""
    with chdir(folder):
        return job()
