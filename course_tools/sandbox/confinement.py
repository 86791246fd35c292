"""What a notebook may read, and whether this system can hold it to that.

`linux` and `macos` each confine a process, and all that it starts, in their own way.
"""

import os
import platform
import sys
from functools import cache
from pathlib import Path

import psutil

import course_lib
from course_lib.datasets import DATA

#: Shared libraries, commands, fonts, time zones, and how many cores there are. Not all
#: of Homebrew or MacPorts: their etc and var folders hold passwords and databases.
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib
    /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /etc/mime.types
    /dev/random /dev/urandom /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
    /System/Library /Library/Fonts /private/var/db/timezone
    /opt/homebrew/Cellar /opt/homebrew/opt /opt/homebrew/lib
    /usr/local/Cellar /usr/local/opt /opt/local/lib
""".split()  # noqa: SIM905
#: Each lists folders of shared libraries, as `module load` does on a cluster.
LIBRARY_PATHS = ["LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"]


def why_unavailable() -> str | None:
    """The cause and a safe way on, as sentences, if this system has no sandbox."""
    if sys.platform == "darwin":
        return None
    if sys.platform != "linux":
        return (
            "This system has no sandbox that the grader can use. Grade on Linux or "
            "macOS. On Windows, use WSL 2, and install the course in its Linux home."
        )
    try:
        import nono_py
        import pyseccomp  # noqa: F401
    except ImportError as error:
        return f"The sandbox's package is missing ({error}). Install the course again."
    except RuntimeError:
        return "The library libseccomp is missing. Install it with apt or dnf."
    if nono_py.is_supported():
        return None
    kernel = platform.release()
    return f"Landlock is missing or switched off in this Linux kernel ({kernel}). " + (
        "Use WSL 2, and run `wsl --update` in Windows."
        if "microsoft" in kernel.lower()
        else "Ask for a kernel that has it, such as that of RHEL 9.6 or Ubuntu 22.04 "
        "or newer, or grade in a virtual machine. A container must allow Landlock too."
    )


def windows_drive_advice(home: Path) -> str | None:
    """Landlock can ignore what it is told to allow on 9p, which WSL uses for C:."""
    disks = {Path(d.mountpoint): d.fstype for d in psutil.disk_partitions(all=True)}
    for path in map(Path.resolve, [*_python_and_course(), home]):
        disk = next((disks[p] for p in (path, *path.parents) if p in disks), None)
        if disk in ("9p", "drvfs"):
            return (
                f"{path} is on a Windows drive or a shared folder ({disk}), where the "
                "sandbox cannot open files to a notebook. Keep the course, its Python "
                "and TMPDIR on Linux's own disk, such as in your Linux home folder."
            )
    return None


def preload() -> None:
    """Do before a fork the work that does not depend on the worker."""
    if not why_unavailable():
        readable()


def enter(home: Path) -> None:
    """Allow writing in `home` alone, and reading there and in what Python needs."""
    if sys.platform == "linux":
        from .linux import confine
    else:
        from .macos import confine
    confine(readable(), home)


@cache
def readable() -> list[Path]:
    folders = [*_python_and_course(), *map(Path, _SYSTEM)]
    # The libraries alone, because such a list can name any folder, even a home.
    libraries = [
        library
        for variable in LIBRARY_PATHS
        for folder in map(Path, os.environ.get(variable, "").split(os.pathsep))
        if folder.is_absolute() and not any(map(folder.is_relative_to, folders))
        for pattern in ("*.so", "*.so.[0-9]*", "*.dylib")
        for library in folder.glob(pattern)
        if os.path.isfile(library)
    ]
    return [path for path in dict.fromkeys(folders + libraries) if os.path.exists(path)]


def _python_and_course() -> list[Path]:
    """Not all of sys.path: a checkout is on it, and holds the solutions."""
    python = [
        Path(prefix, part)
        for prefix in (sys.prefix, sys.base_prefix)
        for part in ("bin", "lib", "lib64", "pyvenv.cfg")
    ]
    packages = [Path(folder) for folder in sys.path if folder.endswith("-packages")]
    return [*python, *packages, Path(course_lib.__file__).parent, DATA]
