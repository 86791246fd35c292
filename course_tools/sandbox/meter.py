"""Measure what a worker uses, in ways that do not depend on how busy the machine is."""

import contextlib
import sys
import time
from dataclasses import dataclass

import psutil

from . import folders
from .launch import Worker
from .limits import MAX_PROCESSES, SLEEP_FACTOR, Limits

INTERVAL = 0.1
_WAITING_FOR_THE_MACHINE = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


@dataclass(frozen=True)
class Time:
    """Seconds on the CPU, and seconds asleep. Time spent queuing is in neither."""

    cpu: float = 0
    asleep: float = 0

    def __add__(self, other: "Time") -> "Time":
        return Time(self.cpu + other.cpu, self.asleep + other.asleep)

    def excess(self, seconds: float) -> str | None:
        if self.cpu > seconds:
            return f"it ran for over {seconds:g} s"
        if self.asleep > SLEEP_FACTOR * seconds:
            return f"it slept or waited for over {SLEEP_FACTOR * seconds:g} s"
        return None


class Meter:
    def __init__(self, worker: Worker, limits: Limits) -> None:
        self._worker, self._limits = worker, limits
        self._processes: list[psutil.Process] = []
        self._cpu, self._samples, self._sampled = 0.0, 0, time.monotonic()

    @property
    def seconds_to_next(self) -> float:
        return max(0, self._sampled + INTERVAL - time.monotonic())

    def sample(self) -> Time:
        """The time used since the last sample."""
        self._processes, self._samples = self._worker.processes(), self._samples + 1
        cpu, queuing = 0.0, False
        for process in self._processes:
            with contextlib.suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])  # with its finished children's
                # Other systems call every live process "running".
                if sys.platform == "linux":
                    queuing |= process.status() in _WAITING_FOR_THE_MACHINE
        used, self._cpu = max(0, cpu - self._cpu), cpu
        # A long gap means that the grader itself was held up.
        passed = min(time.monotonic() - self._sampled, 5 * INTERVAL)
        self._sampled = time.monotonic()
        return Time(used, asleep=0 if used or queuing else passed)

    def excess(self) -> str | None:
        """Which limit, other than of time, the last sample's processes have passed."""
        if len(self._processes) > MAX_PROCESSES:
            return f"it started over {MAX_PROCESSES} processes"
        most = self._limits.memory_mb * 1e6
        # The resident size is quick to read, and is never less than the true share.
        if all(sum(map(size, self._processes)) > most for size in (_resident, _share)):
            return self._limits.over_memory
        return None if self._samples % 10 else folders.excess(self._worker.home)


def _resident(process: psutil.Process) -> int:
    with contextlib.suppress(psutil.Error):
        return int(process.memory_info().rss)
    return 0


def _share(process: psutil.Process) -> int:
    """A process's memory, with each shared page divided among those that share it."""
    with contextlib.suppress(psutil.Error):
        memory = process.memory_full_info()
        return int(getattr(memory, "pss", memory.uss))
    return _resident(process)
