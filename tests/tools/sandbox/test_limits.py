"""A limit costs only the statement that passed it, however busy the machine is."""

import os
import shutil
import signal
import sys
import threading
from types import SimpleNamespace

import psutil
import pytest

from course_tools.sandbox import launch
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.meter import Meter
from course_tools.sandbox.records import Cancelled, RunAborted
from course_tools.sandbox.runner import Runner
from support.running import job, printed, values

pytestmark = pytest.mark.slow
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

SPIN = """import os, time
def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end: pass
"""


@pytest.mark.parametrize(
    ("trouble", "limits", "reason"),
    [
        ("while True: print('again')", Limits(cell_seconds=1), "ran for over 1 s"),
        ("time.sleep(600)", Limits(cell_seconds=0.5), "slept or waited for over 1 s"),
        ("hog = b'x' * 700_000_000", Limits(memory_mb=600), "over 600 MB of memory"),
        ("while True: hog += [b'x' * 10**7]", Limits(memory_mb=600), "over 600 MB"),
        ("os._exit(1)", Limits(), "the kernel died"),
    ],
)
def test_only_the_statement_at_fault_is_lost(runner, trouble, limits, reason):
    run = runner.run(
        job(SPIN, f"a = 1; hog = []\n{trouble}\nb = 2", "x = a + b"), limits
    )
    ((message,),) = run.errors.values()
    assert reason in message and list(run.errors) == [1] and values(run) == [[3]]


@linux_only
def test_the_time_of_a_notebooks_own_processes_counts(runner):
    loop = "import subprocess; subprocess.run('while :; do :; done', shell=True)"
    run = runner.run(job(loop, "x = 1"), Limits(cell_seconds=0.5))
    assert "ran for over 0.5 s" in run.errors[0][0] and values(run) == [[1]]


@linux_only
def test_time_spent_queuing_for_a_busy_core_does_not_count(runner):
    """Rivals on its one core stretch 0.25 s of work far past both limits on time."""
    core, rivals = [min(os.sched_getaffinity(0))], []
    try:
        for _ in range(7):
            loop = ["sh", "-c", "while :; do :; done"]
            rivals.append(psutil.Popen(loop, start_new_session=True))
            rivals[-1].cpu_affinity(core)
        work = f"os.sched_setaffinity(0, {core}); spin(0.25); x = 1"
        run = runner.run(job(SPIN, work), Limits(cell_seconds=0.5))
    finally:
        for rival in rivals:
            rival.kill()
            rival.wait()
    assert run.errors == {} and values(run) == [[1]]


def test_the_total_limit_keeps_the_answers_and_functions_before_it(runner):
    cells = [SPIN, "x = 1\ndef f(a): return 2 * a", *["spin(0.4)"] * 6, "x = 2"]
    calls = {"x": None, "f": [[4]]}
    run = runner.run(job(*cells, calls=calls), Limits(1, total_seconds=1))
    ((message,),) = run.errors.values()
    assert "ran for over 1 s in all" in message
    assert (values(run), values(run, "f")) == ([[1]], [[8]])


def test_a_function_that_never_returns_costs_only_its_own_question(runner):
    cells = ["def f(a):\n    while a: pass", "check('f', f); x = 1", "check('f', f)"]
    run = runner.run(job(*cells, calls={"x": None, "f": [[0], [1]]}), Limits(0.5))
    assert {a.text for attempt in run.attempts["f"] for a in attempt} == {
        "it ran for over 0.5 s."
    }
    assert run.errors == {} and values(run) == [[1]]


@linux_only
def test_pages_that_idle_workers_share_count_once(runner):
    pool = (
        "import multiprocessing, time\nwith multiprocessing.Pool(16) as pool:\n"
        "    x = pool.map(abs, [-1, 2])\n    time.sleep(0.4)"
    )
    run = runner.run(job(pool), Limits(memory_mb=800))
    assert run.errors == {} and values(run) == [[1, 2]]


def test_a_flood_of_output_keeps_both_ends_and_says_what_was_cut(runner):
    flood = "print('first')\nfor i in range(50_000): print('x' * 1000)\nprint('last')"
    many = "from IPython.display import SVG\nfor i in range(99): display(SVG('<svg/>'))"
    run = runner.run(job(flood, many))
    start, cut, end = run.outputs[0]
    assert start.content.startswith("first") and end.content.endswith("last\n")
    assert cut.kind == "cut" and "50,030,011 characters" in cut.content
    assert "59 output(s) were left out" in run.outputs[1][-1].content
    assert len(printed(run)) < 25_000


def on_first_sample(monkeypatch, action):
    """Act from outside, once, while a worker is in the middle of its notebook."""
    sample, pending = Meter.sample, [action]

    def sample_and_act(meter):
        if pending and (meter._worker.home / "work" / "begun").exists():
            pending.pop()(meter._worker)
        return sample(meter)

    monkeypatch.setattr(Meter, "sample", sample_and_act)


PAUSE = "import time; open('begun', 'w').close(); time.sleep(1); x = 1"


def test_a_worker_killed_from_outside_is_run_again(runner, monkeypatch):
    killed = []
    on_first_sample(
        monkeypatch, lambda w: killed.append(os.kill(w.pid, signal.SIGTERM))
    )
    run = runner.run(job(PAUSE))
    assert killed and run.errors == {} and values(run) == [[1]]


@pytest.mark.parametrize("depth", [1200, 3000])
@linux_only
def test_a_deep_tree_costs_only_its_own_notebook_and_is_removed(runner, depth):
    """At 3,000 the path is longer than the system allows."""
    dig = f"for _ in range({depth}): os.mkdir('d'); os.chdir('d')"
    run = runner.run(job("import os; x = 1", f"if True:\n {dig}\n os._exit(0)"))
    assert list(run.errors) == [1] and values(run) == [[1]]
    assert not any(runner._launcher.root.glob("tmp*"))


@pytest.mark.parametrize(
    "trouble",
    [
        "import mmap; mmap.mmap(-1, 10**15)",
        "raise OSError(28, 'No space left on device')",
        "class Odd(Exception): __str__ = None\nraise Odd",
        # Lines such as a worker sends, written to each socket that it holds.
        """import os, stat
for n in range(3, 100):
    if os.path.exists(n) and stat.S_ISSOCK(os.stat(n).st_mode):
        os.write(n, b'{"event": "ended", "how": "machine"}\\n')""",
    ],
    ids=["mmap", "errno", "odd error", "forged event"],
)
def test_a_notebook_cannot_get_the_machine_blamed(runner, trouble):
    run = runner.run(job(trouble, "x = 1"))
    assert list(run.errors) == [0] and values(run) == [[1]]


def test_a_students_folder_name_cannot_get_the_machine_blamed(runner):
    files = {"d/" * 1500 + "deep.csv": b""}
    assert values(runner.run(job("x = 1", folder="a" * 300, files=files))) == [[1]]


def test_a_disk_that_stays_full_gives_no_result(runner, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=0))
    with pytest.raises(RunAborted, match="is full.*TMPDIR"):
        runner.run(job("x = 1"))


def test_a_disk_that_is_full_only_of_a_notebooks_files_costs_its_statement(
    runner, monkeypatch
):
    def usage(root):
        return SimpleNamespace(free=0 if any(root.glob("*/work/huge")) else 1e12)

    monkeypatch.setattr(shutil, "disk_usage", usage)
    run = runner.run(job("open('huge', 'w').write(1)", "x = 1"))
    assert run.errors == {0: ["Stopped because it filled the disk."]}
    assert values(run) == [[1]]


def test_a_failure_while_memory_is_short_gives_no_result(runner, monkeypatch):
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=0))
    assert values(runner.run(job("x = 1"))) == [[1]]
    with pytest.raises(RunAborted, match="out of memory"):
        runner.run(job("raise MemoryError"))


def test_an_interrupt_gives_no_result(runner, monkeypatch):
    monkeypatch.setattr(runner, "_cancelled", threading.Event())
    on_first_sample(monkeypatch, lambda worker: runner.cancel())
    with pytest.raises(Cancelled):
        runner.run(job(PAUSE))


def test_without_fork_each_notebook_gets_a_new_python(monkeypatch):
    """As on Windows."""
    monkeypatch.setattr(launch, "CAN_FORK", False)
    cells = [
        "import os; os.write(1, b'noise'); print(os.getcwd())",
        "while 1: pass",
        "x = 1",
    ]
    with Runner(Limits(cell_seconds=0.5), confined=False) as runner:
        run = runner.run(job(*cells))
        assert not os.path.exists(printed(run).strip())
    assert list(run.errors) == [1] and values(run) == [[1]]
