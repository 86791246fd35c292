"""A digest of all, other than the set and the submission, that a result depends on."""

import sys
from importlib.metadata import distributions
from pathlib import Path

import course_lib
from course_lib.datasets import DATA

from ..files import digest

_TOOLS = Path(__file__).parents[1]
_CODE = [_TOOLS / name for name in ("sandbox", "grading", "homework", "notebooks")]
_CODE += [Path(course_lib.__file__).parent]


def environment() -> str:
    """Changes with the grader's code, the course's data, Python or any package."""
    paths = [path for folder in _CODE for path in sorted(folder.rglob("*.py"))]
    contents = [
        digest(path.read_bytes()) for path in [*paths, *sorted(DATA.glob("*.csv"))]
    ]
    packages = sorted(
        {f"{package.name} {package.version}" for package in distributions()}
    )
    return digest("\n".join([sys.version, *contents, *packages]))
