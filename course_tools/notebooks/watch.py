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
    """Check the cells in `folder`, and leave what was seen beside them."""
    read = [path for path, reading in list(_opened.items()) if reading]
    # A module is read from its cache where it has one, so ask for its source.
    modules = list(sys.modules.values())
    read += [
        m.__dict__.get("__file__") or "" for m in modules if hasattr(m, "__dict__")
    ]

    from . import prose

    cells = json.loads(Path(folder, "cells.json").read_bytes())
    seen = {"read": read, "findings": list(prose.check(cells, namespace))}
    Path(folder, "seen.json").write_text(json.dumps(seen))
