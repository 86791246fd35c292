"""Serve the marking page, and keep the folder's reports in step with it."""

import logging
import threading
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from werkzeug.serving import make_server

from ...errors import CourseError
from .. import folder
from ..gradebook import store
from .pages import MarkingSession, create_app

Say = Callable[[Iterable[str]], None]

#: The reports are written once the marker has paused for this many seconds.
PAUSE = 1.0


def mark(marks: Path, marker: str, port: int, browser: bool, say: Say) -> None:
    """Serve until Ctrl+C."""
    with folder.opened(marks) as (_, messages):
        say(messages)
    with serving(marks, marker, port, say) as address, suppress(KeyboardInterrupt):
        say([f"Marking as {marker}, at {address}", "Press Ctrl+C here to stop."])
        if browser:
            webbrowser.open(address)
        while True:
            threading.Event().wait(1)  # Windows cannot interrupt an endless wait
    with folder.opened(marks) as (book, messages):
        left = sum(record.to_mark for record in book.records())
        say([*messages, f"Every mark is saved. {left} answer(s) still to mark."])
        stuck = [r for r in book.records() if r.is_stuck]
        say(f"{record.student.label}: {record.unfinished}." for record in stuck)


@contextmanager
def serving(marks: Path, marker: str, port: int, say: Say) -> Iterator[str]:
    """Yield the page's address, which only this machine can reach."""
    changed = threading.Event()
    stopping = threading.Event()
    session = MarkingSession(marks, marker, changed.set)

    def write_reports() -> None:
        while changed.wait() and not stopping.is_set():
            changed.clear()
            if stopping.wait(PAUSE):
                return
            if changed.is_set():
                continue
            try:
                with store.connect(marks) as book:
                    say(folder.settle(book))
                session.trouble = ""
            except (CourseError, OSError) as problem:  # as when Excel holds grades.csv
                session.trouble = str(problem)

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", port, create_app(session), threaded=True)
    threads = [
        threading.Thread(target=server.serve_forever, args=[0.1], daemon=True),
        threading.Thread(target=write_reports, daemon=True),
    ]
    for thread in threads:
        thread.start()
    try:
        yield f"http://127.0.0.1:{server.port}/{session.token}/"
    finally:
        server.shutdown()
        stopping.set()
        changed.set()
        for thread in threads:
            thread.join()
