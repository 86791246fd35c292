"""Draw a working folder's practice pages. `course lab` runs this once it has opened."""

import sys
from dataclasses import replace
from pathlib import Path

from ..site import build
from .contents import PRACTICE
from .prepare import plan_of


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
    draw(Path(sys.argv[1]))
