"""Other systems, as far as they can be imitated on Linux."""

import os
import re
import shutil
import socket
import sys
from types import SimpleNamespace

import psutil
import pytest

from course_tools.sandbox import confinement, launch, macos, proof
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.records import RunAborted
from course_tools.sandbox.runner import Runner
from support.running import job, values

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux"),
]


def test_the_sockets_stay_open_until_the_keeper_has_replied(runner, monkeypatch):
    """macOS can flush a socket that only a message holds."""
    runner.run(job())
    sent, still_open = [], []
    send_fds, makefile = socket.send_fds, socket.socket.makefile

    def send(control, message, descriptors):
        sent.extend(descriptors)
        send_fds(control, message, descriptors)

    def read(connection, mode):
        if connection is runner._launcher._control:
            still_open.extend(map(os.path.exists, sent))
        return makefile(connection, mode)

    monkeypatch.setattr(socket, "send_fds", send)
    monkeypatch.setattr(socket.socket, "makefile", read)
    assert values(runner.run(job("x = 1"))) == [[1]] and still_open == [True, True]


def test_sockets_that_were_shut_give_a_message(runner, monkeypatch):
    """Not BrokenPipeError, on which click exits in silence."""
    send_fds = socket.send_fds

    def shut_and_send(control, message, descriptors):
        for descriptor in descriptors:
            with socket.socket(fileno=os.dup(descriptor)) as theirs:
                theirs.shutdown(socket.SHUT_RDWR)
        send_fds(control, message, descriptors)

    monkeypatch.setattr(socket, "send_fds", shut_and_send)
    with pytest.raises(RunAborted, match="Python did not start"):
        runner.run(job("x = 1"))


@pytest.mark.parametrize("can_fork", [True, False])
def test_a_python_that_cannot_start_gives_its_own_reason(monkeypatch, can_fork):
    broken = [sys.executable, "-c", "raise SystemExit('libpython3.so: not found')"]
    monkeypatch.setattr(launch, "_PYTHON", broken)
    monkeypatch.setattr(launch, "CAN_FORK", can_fork)
    with Runner(Limits()) as runner:
        for _ in range(2):
            with pytest.raises(RunAborted, match="libpython3.so: not found"):
                runner.run(job("x = 1"))


def test_a_module_loaded_python_finds_its_libraries_and_nothing_beside_them(
    confined, tmp_path, monkeypatch
):
    import _ctypes

    if not hasattr(_ctypes, "__file__"):
        pytest.skip("this Python has no shared library to copy")
    shutil.copy(_ctypes.__file__, tmp_path / "libmodule.so.1")
    (tmp_path / "marks.csv").touch()
    (packages := tmp_path / "site-packages").mkdir()
    (packages / "from_module.py").write_text("x = 1")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    monkeypatch.setenv("PYTHONPATH", str(packages), prepend=":")
    monkeypatch.setattr(launch, "CAN_FORK", False)  # which starts more quickly
    cells = ["import ctypes; ctypes.CDLL('libmodule.so.1'); from from_module import x"]
    with Runner(Limits()) as runner:
        run = runner.run(job(*cells, f"open({str(tmp_path / 'marks.csv')!r})"))
    assert values(run) == [[1]] and list(run.errors) == [1]
    assert run.errors[1][0].startswith("PermissionError")


@pytest.mark.parametrize(
    ("kernel", "way_on"),
    [
        ("5.14.0-427.el9_4.x86_64", "RHEL 9.6"),
        ("4.4.0-19041-Microsoft", "wsl --update"),
    ],
)
def test_a_kernel_without_landlock_is_named(runner, monkeypatch, kernel, way_on):
    monkeypatch.setattr("nono_py.is_supported", lambda: False)
    monkeypatch.setattr("platform.release", lambda: kernel)
    found = proof.weakness(runner, [])
    assert "Landlock" in found and kernel in found and way_on in found
    assert "Grade on Linux" not in found


def test_a_course_on_a_windows_drive_is_told_to_move(confined, tmp_path, monkeypatch):
    """As there, the sandbox does not open a folder that it should."""
    monkeypatch.setattr(proof, "DATA", tmp_path)
    assert proof.weakness(confined, []) == "Its probe could not read the course's data."
    monkeypatch.setattr(confinement, "DATA", tmp_path)
    disks = [
        SimpleNamespace(mountpoint="/", fstype="ext4"),
        SimpleNamespace(mountpoint=str(tmp_path.parent), fstype="9p"),
    ]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: disks)
    found = proof.weakness(confined, [])
    assert f"{tmp_path} is on a Windows drive" in found and "Linux home" in found


def test_the_macos_profile_opens_only_what_a_notebook_needs(tmp_path):
    (tmp_path / "opt").symlink_to(tmp_path / "Cellar")
    text = macos.profile([tmp_path / "opt"], tmp_path / 'my "home"')
    assert text.count("(") == text.count(")") and "(deny default)" in text
    assert not re.search(r"allow (network|mach|process-fork|sysctl-read\))", text)
    assert text.index("(deny process-info*)") < text.index("(allow process-info*")
    writes, reads = text.splitlines()[-2:]
    assert writes == f'(allow file-write* (subpath "{tmp_path}/my \\"home\\""))'
    assert f'(subpath "{tmp_path}/Cellar")' in reads
