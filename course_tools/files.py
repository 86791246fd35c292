"""Digests, and writing a file so that an interruption cannot leave half of it."""

import hashlib
import os
import shutil
from pathlib import Path

#: What `write` leaves in a folder if its process is killed.
PARTIAL = f".{'?' * 16}-*.partial"


def digest(content: str | bytes) -> str:
    return hashlib.sha256(as_bytes(content)).hexdigest()[:16]


def write(path: Path, content: str | bytes) -> bool:
    """Replace the file in one step, unless it is already right. True if it changed."""
    data = as_bytes(content)
    if path.is_file() and path.read_bytes() == data:
        return False
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{digest(path.name)}-{os.getpid()}.partial")
    try:
        write_successor(partial, data, of=path)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return True


def write_successor(path: Path, data: bytes, *, of: Path) -> None:
    """Write a file that will replace another, with its mode, so that it is as private."""
    if not of.is_file():
        path.write_bytes(data)
        return
    path.touch(mode=0o600)
    path.write_bytes(data)
    shutil.copymode(of, path)


def as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content
