"""Run MathJax in an embedded V8, on a thread that is kept for it.

V8 takes over the event loop of a thread that has one, as a kernel's does, and it crashes
unless the thread that started it closes it. An executor's thread ends too early for that.
"""

import atexit
import subprocess
import sys
import threading
from concurrent.futures import Future
from functools import cache
from importlib import resources
from queue import SimpleQueue
from typing import Any

from py_mini_racer import MiniRacer

from ..errors import CourseError

_COMPONENTS = ["loader", "core", "adaptors/liteDOM", "input/tex-full", "output/svg"]
_COMPONENTS += ["output/svg/fonts/tex"]
_SECONDS, _BYTES = 5, 500_000_000  # a formula takes a few milliseconds

_TRIAL = """
import resource, py_mini_racer
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
py_mini_racer.MiniRacer().close()
"""

Call = tuple[Future[Any], str, tuple[object, ...]]
_calls: SimpleQueue[Call | None] = SimpleQueue()
_started = threading.Lock()


def call(function: str, *arguments: object) -> Any:
    """Call a function of mathjax.js, from any thread."""
    if limit := _limit_that_stops_v8():
        raise CourseError(
            "Formulas cannot be drawn while virtual memory is limited to "
            f"{limit / 2**30:.0f} GB. The program that draws them reserves over 100 GB "
            "of addresses, though it uses little memory. Run `ulimit -v unlimited` and "
            "try again. If that is refused, ask your administrator, or use another "
            "machine."
        )
    if _started.acquire(blocking=False):
        thread = threading.Thread(target=_serve, name="MathJax", daemon=True)
        thread.start()
        atexit.register(_stop, thread)
    answer: Future[Any] = Future()
    _calls.put((answer, function, arguments))
    return answer.result()


@cache
def _limit_that_stops_v8() -> int | None:
    """V8 aborts its process if it is refused addresses, so try it in another first.

    There is no one size to compare with: it asks for more under a higher limit.
    """
    if sys.platform != "linux":
        return None
    import resource

    limit, _ = resource.getrlimit(resource.RLIMIT_AS)
    if limit == resource.RLIM_INFINITY:
        return None
    trial = subprocess.run([sys.executable, "-Pc", _TRIAL], capture_output=True)
    return limit if trial.returncode else None


def _stop(thread: threading.Thread) -> None:
    _calls.put(None)
    thread.join()


def _serve() -> None:
    """Answer calls until told to stop. An engine that hits a limit is replaced."""
    waiting = _calls.get()
    while waiting:
        try:
            with MiniRacer() as engine:
                _load_mathjax(engine)
                while waiting:
                    answer, name, arguments = waiting
                    answer.set_result(
                        engine.call(name, *arguments, timeout_sec=_SECONDS)
                    )
                    waiting = _calls.get()
        except Exception as error:  # it is raised again in the caller's thread
            if waiting:
                waiting[0].set_exception(error)
                waiting = _calls.get()


def _load_mathjax(engine: MiniRacer) -> None:
    engine.set_hard_memory_limit(_BYTES)
    folder = resources.files("mathjax") / "static/mathjax/es5"
    scripts = [folder / f"{name}.js" for name in _COMPONENTS]
    engine.eval("var global = globalThis")
    for script in [*scripts, resources.files(__package__) / "mathjax.js"]:
        engine.eval(script.read_text(encoding="utf-8") + "\n;undefined")
