"""Runs inside the kernel of an instructor's notebook, to see what the notebook does."""

import json
import os
import sys
from pathlib import Path
from typing import Any

_opened: dict[str, bool] = {}


def start() -> None:
    """From now on, note each file and whether it was first opened to be read."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], str | os.PathLike):
            reading = not arguments[2] & (os.O_WRONLY | os.O_CREAT)
            _opened.setdefault(os.path.abspath(arguments[0]), reading)

    sys.addaudithook(note)


def finish(folder: str, namespace: dict[str, Any]) -> None:
    """Check the marked copy in `folder`, and leave the findings beside it."""
    read = [path for path, reading in list(_opened.items()) if reading]
    # A module is read from its cache where it has one, so ask for its source.
    modules = list(sys.modules.values())
    read += [
        m.__dict__.get("__file__") or "" for m in modules if hasattr(m, "__dict__")
    ]

    import nbformat

    from . import prose

    nb = nbformat.read(Path(folder, "marked.ipynb"), as_version=4)
    problems = prose.notebook_problems(nb, namespace, strict=False)
    findings = json.dumps({"read": read, "problems": problems})
    Path(folder, "findings.json").write_text(findings, encoding="utf-8")
