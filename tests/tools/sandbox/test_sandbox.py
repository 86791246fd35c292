"""What a submission cannot do, tried on files and loopback listeners made here."""

import os
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import psutil
import pytest

from course_tools.errors import CourseError
from course_tools.homework import rehearse, source
from course_tools.notebooks import catalogue
from course_tools.sandbox import confinement, launch, proof
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.runner import Runner
from support.running import job, printed, values

pytestmark = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

IMPORTS = "import os, resource, shutil, socket, subprocess, sys, time"
HW05 = catalogue.find("hw05", catalogue.homework())


def refused(runner, *attempts):
    """Each attempt must raise, and the notebook must run on."""
    run = runner.run(job(IMPORTS, *attempts, "x = 1"))
    allowed = [code for i, code in enumerate(attempts, 1) if i not in run.errors]
    assert allowed == [] and values(run) == [[1]]
    return {message.split(":")[0] for (message,) in run.errors.values()}


def test_the_instructors_files_can_be_neither_read_nor_changed(confined, tmp_path):
    marks = tmp_path / "marks.csv"
    marks.write_text("Ann,12")
    before, path = marks.stat(), repr(str(marks))
    assert refused(
        confined,
        f"open({path}).read()",
        f"open({path}, 'a')",
        f"os.listdir({str(tmp_path)!r})",
        f"os.unlink({path})",
        f"os.truncate({path}, 0)",
        f"os.rename({path}, 'mine')",
        f"open({path} + '.new', 'w')",
        f"os.symlink({path}, 'link'); open('link').read()",
    ) == {"PermissionError"}
    refused(
        confined, f"os.link({path}, 'link')", f"subprocess.check_call(['cat', {path}])"
    )
    confined.run(job(IMPORTS, f"os.chmod({path}, 0o777); os.utime({path}, (0, 0))"))
    after = marks.stat()
    assert (after.st_mode, after.st_mtime) == (before.st_mode, before.st_mtime)
    assert list(tmp_path.iterdir()) == [marks] and marks.read_text() == "Ann,12"


def test_no_solution_can_be_read_and_no_package_changed(confined):
    root = catalogue.NOTEBOOKS.parent
    assert refused(
        confined,
        f"open({str(HW05)!r})",
        f"open({str(HW05.with_suffix('.ipynb'))!r})",
        f"open({str(root / 'tests/reference/notebooks/hw05.json')!r})",
        "import numpy; open(numpy.__file__, 'a')",
        "import course_lib; open(course_lib.__file__, 'a')",
    ) == {"PermissionError"}
    refused(
        confined,
        "from course_tools.homework import source",
        f"open('/proc/{os.getpid()}/environ').read()",
        f"open('/proc/{os.getpid()}/mem', 'rb')",
    )


def test_there_is_no_network_and_no_way_to_a_local_service(
    confined, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)  # a socket's path must be short
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local,
    ):
        udp.bind(("127.0.0.1", 0))
        local.bind("s")
        refused(
            confined,
            f"socket.socket().connect({tcp.getsockname()})",
            f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'?', {udp.getsockname()})",
            f"os.chdir({str(tmp_path)!r})\n"
            "socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b'?', 's')",
            "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'?', 's')",
        )
        for listener, take in [(tcp, tcp.accept), (udp, None), (local, None)]:
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                take() if take else listener.recv(1)


@linux_only
def test_another_process_cannot_be_signalled_or_starved(confined):
    with subprocess.Popen(["sleep", "60"]) as other:
        errors = refused(
            confined,
            f"os.kill({other.pid}, 9)",
            f"resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
        )
        alive = other.poll() is None
        other.kill()
    assert alive and errors == {"PermissionError"}


@linux_only
def test_older_kernels_get_signals_and_truncation_from_the_filter(tmp_path):
    (tmp_path / "file").write_text("kept")
    script = f"""
import os
from course_tools.sandbox.linux import system_call_filter
system_call_filter(signals=True, truncation=True).load()
os.kill(os.getpid(), 0)
for attempt in [
    lambda: os.kill({os.getpid()}, 0),
    lambda: os.truncate('file', 0),
    lambda: os.open('file', os.O_RDONLY | os.O_TRUNC),
]:
    try:
        attempt()
    except PermissionError:
        print('refused')
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert (
        said.split() == [b"refused"] * 3 and (tmp_path / "file").read_text() == "kept"
    )


def test_submissions_share_no_file_variable_or_random_number(confined):
    mine = (
        "import builtins, os, random, numpy as np\nfrom scipy import stats\n"
        "assert not hasattr(np, 'mine') and os.listdir() == []\n"
        "assert 'PYTEST_CURRENT_TEST' not in os.environ\n"
        "np.mine = open('mine.txt', 'w')\n"
        "x = [np.random.rand(), random.random(), stats.norm.rvs()]\n"
        "np.random.seed(1); random.seed(1)"
    )
    first, second = (confined.run(job(mine)) for _ in range(2))
    assert first.errors == second.errors == {}
    assert not set(values(first)[0]) & set(values(second)[0])
    assert refused(confined, "os.listdir('../..')") == {"PermissionError"}


#: Leaves a detached process, and a folder that resists deletion.
LITTER = f"""{IMPORTS}
os.makedirs('deep/er', mode=0o500)
stray = subprocess.Popen(['sleep', '600'], start_new_session=True, env={{}})
open('pids', 'w').write(f'{{os.getpid()}} {{stray.pid}}')
"""


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def soon(condition):
    for _ in range(2400):
        if result := condition():
            return result
        time.sleep(0.05)


@linux_only
def test_nothing_is_left_behind(confined):
    run = confined.run(job(LITTER, "x = [os.getpid(), stray.pid]; print(os.getcwd())"))
    assert run.errors == {} and not Path(printed(run).strip()).parent.exists()
    assert soon(lambda: not any(is_running(int(pid)) for pid in values(run)[0]))


@linux_only
def test_nothing_is_left_behind_when_the_grader_is_killed(confined, tmp_path):
    script = (
        "from course_tools.sandbox.runner import *\n"
        f"Runner(Limits()).run(Job({{0: {LITTER!r}, 1: 'time.sleep(600)'}}, {{}}))"
    )
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=environment) as grader:
        pids = soon(
            lambda: "".join(p.read_text() for p in tmp_path.glob("*/*/work/pids"))
        )
        (keeper,) = psutil.Process(grader.pid).children()
        grader.send_signal(signal.SIGKILL)
    left = [keeper.pid, *map(int, pids.split())]
    assert soon(lambda: not any(map(is_running, left))) and not any(tmp_path.iterdir())


def test_the_proof_passes_in_the_sandbox_unless_private_files_are_readable(
    confined, tmp_path
):
    assert proof.weakness(confined, [tmp_path, HW05]) is None
    found = proof.weakness(confined, [Path(os.__file__)])
    assert "os.py. " in found and "keep your files somewhere else" in found


@linux_only
def test_each_attempt_of_the_proof_succeeds_outside_the_sandbox(
    confined, tmp_path, monkeypatch
):
    """Or the proof could pass because an attempt is broken."""
    tried, try_all = [], proof._try
    monkeypatch.setattr(proof, "_try", lambda r, a: tried.extend(a) or try_all(r, a))
    monkeypatch.setattr(launch, "_environment", leaking(launch._environment))
    monkeypatch.setattr(launch, "CAN_FORK", False)  # which starts more quickly
    monkeypatch.setattr(launch.Worker, "descendants", lambda w: [psutil.Process(w.pid)])
    with Runner(Limits(), confined=False) as loose:
        found = proof.weakness(loose, [tmp_path])
    assert [what for what in tried if what not in found] == list(proof._needed())
    assert "leave a process running" in found and len(tried) > 20


def leaking(environment):
    return lambda root: os.environ | environment(root)


@linux_only
def test_a_packages_file_flags_cannot_be_changed(confined):
    """The calls are those of chattr, chattr -p, chattr -v, fs-verity and encryption."""
    calls = [0x40086602, 0x401C5820, 0x40087602, 0x40806685, 0x800C6613]
    with tempfile.NamedTemporaryFile(dir=sysconfig.get_path("purelib")) as mine:
        attempts = [f"fcntl.ioctl(open({mine.name!r}), {n}, bytes(128))" for n in calls]
        run = confined.run(job("import fcntl", *attempts))
        refused(confined, f"subprocess.check_call(['chattr', '+d', {mine.name!r}])")
    assert list(run.errors.values()) == [
        ["OSError: [Errno 95] Operation not supported"]
    ] * len(calls)


@linux_only
def test_under_landlock_1_a_notebook_can_move_its_own_files(confined, tmp_path):
    """A layer that does not know the right to move acts as Landlock 1 does."""
    script = """
import ctypes, errno, os, pathlib, sys, types, nono_py
from course_tools.sandbox import linux
libc = ctypes.CDLL(None)
pathlib.Path('a/inner').mkdir(parents=True); os.mkdir('b')
pathlib.Path('a/one').write_text('1'); pathlib.Path('a/inner/two').write_text('2')
nono_py.detect_abi = lambda: types.SimpleNamespace(
    has_scoping=False, has_truncate=False, has_refer=False)
plain_rename = os.rename
linux.confine([pathlib.Path(sys.base_prefix)], pathlib.Path.cwd())
make_fifo = ctypes.c_uint64(1 << 10)
assert libc.syscall(446, libc.syscall(444, ctypes.byref(make_fifo), 8, 0), 0) == 0
try:
    plain_rename('a/one', 'b/one')
except OSError as error:
    print(errno.errorcode[error.errno])
pathlib.Path('a/one').replace('b/one'); os.rename('a/inner', 'b/inner')
"""
    said = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path)
    assert said == b"EXDEV\n" and not any((tmp_path / "a").iterdir())
    assert [(tmp_path / n).read_text() for n in ("b/one", "b/inner/two")] == ["1", "2"]


def test_grading_stops_and_names_the_ways_on(confined, monkeypatch):
    homework = source.load(HW05)
    rehearse.prove(confined, homework)
    homework.nb.cells[1].source += f"\nopen({str(HW05)!r})"
    with pytest.raises(
        CourseError, match="full marks in the sandbox.*cell 2.*--unconf"
    ):
        rehearse.prove(confined, homework)
    monkeypatch.setattr(confinement.sys, "platform", "win32")
    with pytest.raises(
        CourseError, match="has no sandbox.*WSL.*No student's code.*--unconfined"
    ):
        rehearse.prove(confined, homework)
