"""Run submissions within their limits.

A statement that passes a limit or kills its worker is left out, and a new worker runs
the notebook again without it. The machine is blamed only for what the grader has found
out for itself, or for a worker that fails before its first step.
"""

import contextlib
import json
import pickle
import queue
import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Annotated, Any, Literal, Self

from pydantic import Field, TypeAdapter

from course_lib.homework.answers import Attempt

from ..notebooks.outputs import Output
from . import machine
from .launch import Launcher, Worker
from .limits import GRACE_SECONDS, Limits
from .messages import Answered, Began, Ended, Event, Failed, Order, Showed, Step
from .meter import Meter, Time
from .records import Cancelled, Job, Run

_TAGGED: Any = Annotated[Event, Field(discriminator="event")]
_EVENT: TypeAdapter[Event] = TypeAdapter(_TAGGED)
_MAX_EVENT_BYTES, _MAX_RESTARTS, _START_SECONDS = 200_000_000, 40, 120


class Runner:
    """Use it in a `with` block. Several threads may call `run` at once."""

    def __init__(self, limits: Limits, *, confined: bool = True) -> None:
        self.limits, self.confined = limits, confined
        self._cancelled, self._starting = threading.Event(), threading.Lock()
        self._launcher: Launcher | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._launcher:
            self._launcher.close()

    def cancel(self) -> None:
        """Make every `run`, now and later, raise Cancelled."""
        self._cancelled.set()

    def run(self, job: Job, limits: Limits | None = None) -> Run:
        """Raises RunAborted if the machine, and not the notebook, was at fault."""
        with self._starting:
            launcher = self._launcher = self._launcher or Launcher()
        progress = _NotebookRun(
            Order(job, limits or self.limits, self.confined, {}, None)
        )
        for _ in range(_MAX_RESTARTS):
            with launcher.worker() as worker:
                stop = progress.follow(worker, launcher, self._cancelled)
            if stop and stop.cause == "disk":
                machine.require_disk(launcher.root)
            if stop or progress.has_errors:
                machine.require_memory()
            if stop is None or not progress.go_on_after(stop):
                break
        return progress.result()


@dataclass(frozen=True)
class _Stop:
    step: Step
    cause: Literal["cell time", "total time", "size", "disk", "death"]
    reason: str


class _NotebookRun:
    """One notebook's progress, through as many workers as it takes."""

    def __init__(self, order: Order) -> None:
        self._order, self._limits = order, order.limits
        self._stops: list[_Stop] = []
        self._total = Time()
        self._attempts: dict[tuple[str, bool], Attempt] = {}
        self._outputs: dict[int, list[Output]] = {}
        self._errors: dict[Step, str] = {}

    @property
    def has_errors(self) -> bool:
        return bool(self._errors)

    def follow(
        self, worker: Worker, launcher: Launcher, cancelled: threading.Event
    ) -> _Stop | None:
        """Take in a worker's events until it finishes, or has to be stopped."""
        meter, step = Meter(worker, self._limits), None
        spent: dict[Any, Time] = defaultdict(Time)
        finished = False
        for event in _events(worker, self._order, meter):
            if cancelled.is_set():
                raise Cancelled
            match event:
                case Began():
                    step = event.step
                    self._errors.pop(step, None)
                case Ended("finished"):
                    finished = True
                    break
                case Ended("memory") if step:
                    return _Stop(step, "size", self._limits.over_memory)
                case Failed() if step and machine.disk_is_full(launcher.root):
                    return _Stop(step, "disk", "it filled the disk")
                case Time() if step:
                    if stop := self._charge(step, event, spent, meter):
                        return stop
                case Time():
                    spent[None] += event
                    if spent[None].excess(_START_SECONDS):
                        break
                case _:
                    self._record(event)
        if machine.disk_is_full(launcher.root):
            return _Stop(step or Step(-1, 0), "disk", "it filled the disk")
        if finished:
            return None
        if step is None:
            raise launcher.failure("Python did not start")
        return _Stop(step, "death", "the kernel died")

    def go_on_after(self, stop: _Stop) -> bool:
        """Amend the order for the next worker, unless there is no time left for one."""
        seen_before, order = stop in self._stops, self._order
        self._stops.append(stop)
        if stop.cause in ("disk", "death") and not seen_before:
            return True  # the cause may have been outside, so try the same again
        if stop.cause == "total time":
            self._errors[stop.step] = (
                f"The notebook was stopped here, because {stop.reason} in all."
            )
            # One last run up to this point, in which the marked functions are called.
            self._order, self._total = replace(order, end=stop.step), Time()
            return order.end is None and isinstance(stop.step.owner, int)
        self._errors[stop.step] = f"Stopped because {stop.reason}."
        self._order = replace(order, left_out=order.left_out | {stop.step: stop.reason})
        return True

    def result(self) -> Run:
        run = Run(outputs=self._outputs)
        for name in self._order.job.calls:
            both = (self._attempts.get((name, checked)) for checked in (True, False))
            run.attempts[name] = [attempt for attempt in both if attempt]
        for cell in self._order.job.code:
            if steps := sorted(step for step in self._errors if step.owner == cell):
                run.errors[cell] = list(dict.fromkeys(self._errors[s] for s in steps))
        return run

    def _charge(
        self, step: Step, time: Time, spent: dict[Any, Time], meter: Meter
    ) -> _Stop | None:
        """A cell has one allowance, and so has each trial of a function."""
        account: Any = step.owner if isinstance(step.owner, int) else step
        seconds = self._limits.cell_seconds
        overran = (s.step for s in self._stops if s.cause == "cell time")
        if any(s.owner == account and s.number < step.number for s in overran):
            account, seconds = step, min(seconds, GRACE_SECONDS)
        spent[account] += time
        self._total += time
        if reason := meter.excess():
            return _Stop(step, "size", reason)
        if reason := spent[account].excess(seconds):
            return _Stop(step, "cell time", reason)
        allowance = self._limits.cell_seconds if self._order.end else 0
        if reason := self._total.excess(self._limits.total_seconds + allowance):
            return _Stop(step, "total time", reason)
        return None

    def _record(self, event: Event) -> None:
        job = self._order.job
        match event:
            case Failed(step, message):
                self._errors[step] = message[:500]
            case Showed(cell, outputs) if cell in job.code:
                self._outputs[cell] = outputs
            case Answered(name, checked, attempt) if name in job.calls:
                if len(attempt) == len(job.calls[name] or [None]):
                    self._attempts[name, checked] = attempt


def _events(worker: Worker, order: Order, meter: Meter) -> Iterator[Event | Time]:
    """A worker's events, with the time that it uses between them, until it dies."""
    arrived: queue.SimpleQueue[Event | None] = queue.SimpleQueue()
    threading.Thread(target=_talk, args=(worker, order, arrived), daemon=True).start()
    while True:
        with contextlib.suppress(queue.Empty):
            # What has already arrived comes first, so that the right step is charged.
            for _ in range(arrived.qsize() or 1):
                event = arrived.get(timeout=meter.seconds_to_next)
                if event is None:
                    return
                yield event
        if not meter.seconds_to_next:
            yield meter.sample()


def _talk(
    worker: Worker, order: Order, arrived: queue.SimpleQueue[Event | None]
) -> None:
    """Send the order, then pass on events. Anything else counts as the worker's death."""
    with contextlib.suppress(OSError, ValueError, RecursionError):
        worker.send(pickle.dumps(order))
        for line in _lines(worker.events):
            # A lone surrogate could be neither stored nor shown.
            text = json.dumps(json.loads(line), ensure_ascii=False)
            arrived.put(
                _EVENT.validate_python(json.loads(text.encode(errors="replace")))
            )
    arrived.put(None)


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    room = _MAX_EVENT_BYTES
    while line := stream.readline(room):
        room -= len(line)
        yield line
