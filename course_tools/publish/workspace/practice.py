"""Draw a working folder's practice pages. `course lab` runs this once it has opened."""

import os
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..site import build
from .prepare import plan_of
from .server import PRACTICE


def draw(folder: Path) -> list[str]:
    """They are a small site of their own. Return what to say."""
    plan = plan_of(folder)
    if not plan.practice:
        return []
    # The plan's own files are in the working folder already.
    sections = tuple(replace(section, files=()) for section in plan.sections)
    build.practice_alone(folder / PRACTICE, replace(plan, files=(), sections=sections))
    return [f"For practice, open {folder / PRACTICE / 'index.html'} in a browser."]


if __name__ == "__main__":
    if os.name == "posix":
        os.nice(19)  # the student's own work comes first
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # to stop the workers too
    with suppress(KeyboardInterrupt):
        draw(Path(sys.argv[1]))
