"""Confine this process with Seatbelt, by a profile that allows only what is listed.

nono's profile is not used. It allows DNS after any rule that a caller can add, and it
lets a process reach most system services and read other processes' environments.
"""

import ctypes
import json
from pathlib import Path

# There is no rule for the network or for Mach services, and DNS needs one of the two.
# There is none for a fork, since nothing could hold it in the group that is killed.
# Either process-info or a free sysctl-read would give away another's environment, and
# (deny default) does not cover the first.
_RULES = """\
(version 1)
(deny default)
(deny process-info*)
(allow process-info* (target self))
(allow signal (target self))
(allow sysctl-read
    (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
    (sysctl-name-prefix "kern.os") (sysctl-name-prefix "kern.proc.pid.")
    (sysctl-name-prefix "sysctl.")
    (sysctl-name "kern.argmax" "kern.boottime" "kern.hostname" "kern.maxfilesperproc"
        "kern.usrstack64" "kern.version" "vm.loadavg"))
(allow system-socket (socket-domain AF_UNIX)) ; asyncio's pair, which reaches no other
(allow file-read-metadata) ; which also lets a path lead through a link
(allow file-read* (literal "/"))
(allow file-read* file-write-data (literal "/dev/null"))
"""


def profile(readable: list[Path], home: Path) -> str:
    def under(path: Path) -> str:
        """Seatbelt judges a path after it has followed every link."""
        return f"(subpath {json.dumps(str(path.resolve()), ensure_ascii=False)})"

    return (
        f"{_RULES}(allow file-write* {under(home)})\n"
        f"(allow file-read* file-map-executable {' '.join(map(under, [*readable, home]))})"
    )


def confine(readable: list[Path], home: Path) -> None:
    error, rules = ctypes.c_char_p(), profile(readable, home).encode()
    if ctypes.CDLL(None).sandbox_init(rules, ctypes.c_uint64(0), ctypes.byref(error)):
        raise OSError(f"macOS refused the sandbox's rules: {error.value!r}")
