"""Find out whether the machine is short of disk or memory. No notebook is asked."""

import shutil
import tempfile
from pathlib import Path

import psutil

from .limits import MAX_FOLDER_MB
from .records import RunAborted

_FULL_DISK_MB, _SCARCE_MEMORY_MB = 10, 200


def disk_is_full(folder: Path, needed_mb: float = _FULL_DISK_MB) -> bool:
    try:
        # The free space does not show a quota, or a lack of inodes.
        with tempfile.TemporaryFile(dir=folder) as file:
            file.write(bytes(4096))
        return shutil.disk_usage(folder).free < needed_mb * 1e6
    except OSError:
        return True


def require_disk(folder: Path) -> None:
    """Call it when a notebook's files are gone, so that they cannot be the cause."""
    if disk_is_full(folder, MAX_FOLDER_MB):
        raise RunAborted(
            f"the disk that holds {folder.parent} is full. Free {MAX_FOLDER_MB:,} MB "
            "there, or set TMPDIR to a folder on another disk"
        )


def require_memory() -> None:
    """Call it when a notebook's processes are gone, for the same reason."""
    if psutil.virtual_memory().available < _SCARCE_MEMORY_MB * 1e6:
        raise RunAborted("the machine ran out of memory")
