"""Run an instructor's own notebook, hold its prose to it, and see what it reads."""

import json
import site
import sys
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory

import matplotlib
from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

import course_lib
from course_lib.datasets import DATA

from ..errors import CourseError
from . import adapted, notebook, watch

_SYSTEM = ["/dev", "/etc", "/proc", "/sys", "/usr", "/Library", "/System", "C:/Windows"]


def run(source: NotebookNode, path: Path) -> tuple[NotebookNode, list[Path]]:
    """The notebook with fresh outputs, and the user's files that its code read."""
    module = f"__import__('importlib').import_module('{watch.__name__}')"
    with TemporaryDirectory() as folder:
        marked = notebook.dumps(adapted.with_markers(source))
        Path(folder, "marked.ipynb").write_text(marked, encoding="utf-8")
        watched = deepcopy(source)
        watched.cells.append(new_code_cell(f"{module}.finish({folder!r}, globals())"))
        nb = notebook.run(watched, path, first=f"{module}.start()")
        findings = json.loads(Path(folder, "findings.json").read_bytes())
    if problems := findings["problems"]:
        raise CourseError(
            f"The prose of {path.name} no longer matches what its code gives. "
            f"Mend or reword: {'; '.join(problems)}."
        )
    read = {Path(name).resolve() for name in findings["read"] if name}
    own = [file for file in sorted(read) if _is_the_users(file, path.resolve().parent)]
    return notebook.assemble(nb.cells[:-1]), own


def _is_the_users(file: Path, folder: Path) -> bool:
    """Whether it is something other than Python's, a library's or the system's."""
    software: list[str | Path] = [
        sys.prefix,
        sys.base_prefix,
        site.getusersitepackages(),
        DATA,
    ]
    software += [Path(course_lib.__file__).parent, Path(__file__).parents[1]]
    software += [matplotlib.get_cachedir(), matplotlib.get_configdir(), *_SYSTEM]
    software += site.getsitepackages()
    places = [Path(place).resolve() for place in software]
    # A notebook may itself lie in such a place, as under /usr/src in a container.
    places = [place for place in places if not folder.is_relative_to(place)]
    if file.suffix == ".pyc" or not file.is_file():
        return False
    return not any(file.is_relative_to(place) for place in places)
