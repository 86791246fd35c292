"""Find a file that was supplied or handed in, by a path from the student's computer."""

import builtins
import io
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np


def redirect_reads(known: list[Path]) -> None:
    """From now on, a path that cannot be read leads to the known file of its name."""

    def forgiving(real_open: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(real_open)
        def open_or_find(file: Any, mode: str = "r", *args: Any, **kwargs: Any) -> Any:
            try:
                return real_open(file, mode, *args, **kwargs)
            except OSError:
                is_read = isinstance(file, str | os.PathLike) and set(mode) <= set(
                    "rbt"
                )
                if not is_read or not (found := nearest(os.fsdecode(file), known)):
                    raise
            return real_open(str(found), mode, *args, **kwargs)

        return open_or_find

    builtins.open = io.open = forgiving(io.open)
    # np.loadtxt looks for its file before it calls open().
    source = np.lib._datasource  # type: ignore[attr-defined]
    source.open = forgiving(source.open)


def nearest(typed: str, known: list[Path]) -> Path | None:
    """The first known file whose path ends most like the typed one, in any case."""
    parts = PureWindowsPath(typed.casefold()).parts[::-1]  # reads both kinds of slash

    def shared_parts(path: Path) -> int:
        theirs = Path(str(path).casefold()).parts[::-1]
        return len(os.path.commonprefix([parts, theirs]))

    best = max(known, key=shared_parts, default=None)
    return best if best and shared_parts(best) else None
