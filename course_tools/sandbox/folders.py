"""Measure and remove a notebook's folder, however deep the tree that it made there."""

import contextlib
import errno
import os
import stat
from itertools import count
from pathlib import Path

from .limits import MAX_FILES, MAX_FOLDER_MB


def excess(top: Path) -> str | None:
    """Which limit on files the folder has passed, if any."""
    pending, files, size = [str(top)], 0, 0
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    status = entry.stat(follow_symlinks=False)
                    files, size = files + 1, size + status.st_size
                    if files > MAX_FILES or size > MAX_FOLDER_MB * 1e6:
                        return (
                            f"it wrote over {MAX_FOLDER_MB:,} MB or {MAX_FILES:,} files"
                        )
                    if stat.S_ISDIR(status.st_mode):
                        pending.append(entry.path)
        except OSError as error:  # mostly, the notebook has just deleted something
            if error.errno in (errno.ENAMETOOLONG, errno.EACCES):
                return "it made a folder that is too deep, or that cannot be read"
    return None


def remove(top: Path) -> None:
    """Remove all that can be removed. The folder above `top` must be the grader's own.

    Each inner folder is first moved up beside `top`. So no path grows long, and a dying
    process cannot swap a folder for a link while it is being emptied.
    """
    pending, places = [str(top)], (f"{top}-{number}" for number in count())
    while pending:
        if _unlinked(folder := pending.pop()):
            continue
        with contextlib.suppress(OSError):
            paths = [os.path.join(folder, name) for name in os.listdir(folder)]
            # Files go first: on a full disk, a move may need the room that they free.
            for path in [path for path in paths if not _unlinked(path)]:
                with contextlib.suppress(OSError):
                    os.rename(path, place := next(places))
                    pending.append(place)
            os.rmdir(folder)


def remove_root(root: Path) -> None:
    """Remove the folder that holds every notebook's own."""
    with contextlib.suppress(OSError):
        for path in list(root.iterdir()):
            remove(path)
        root.rmdir()


def _unlinked(path: str) -> bool:
    """Delete a file or a link. Anything else is made ready to be moved and emptied."""
    with contextlib.suppress(OSError):
        os.unlink(path)
        return True
    with contextlib.suppress(OSError):
        mode = os.lstat(path).st_mode
        if not stat.S_ISLNK(mode) and ~mode & stat.S_IRWXU:
            os.chmod(path, stat.S_IRWXU)
    return False
