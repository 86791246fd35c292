"""Run the course as a student on Colab would: `make colab`.

The first argument is the Python of an environment with Colab's package versions, and any
others name pages. Each notebook comes from a site on loopback, and installs `course_lib`
from there. A lesson's prose must still be true. A filled-in homework must pass every
self-check there, and get full marks from the grader here.
"""

import csv
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import ProxyHandler, build_opener

import nbformat

from course_tools.grading.grade import Options, grade
from course_tools.homework import source
from course_tools.notebooks import prose
from course_tools.plan import plan
from course_tools.publish.assign import assign
from course_tools.publish.site.build import handouts
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.runner import Runner

# With no index, the install fails if it wants anything that is not already there.
ENVIRONMENT = os.environ | {"PIP_NO_INDEX": "1", "no_proxy": "127.0.0.1"}
ENVIRONMENT |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
ENVIRONMENT |= {"JUPYTER_PREFER_ENV_PATH": "1", "PYTHONPATH": "", "MPLBACKEND": ""}

PROSE_CHECK = """\
import nbformat as _nbformat, runpy as _runpy
_problems = _runpy.run_path({guard!r})["notebook_problems"](
    _nbformat.read({saved!r}, 4), globals(), strict=False
)
assert not _problems, _problems"""


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


class Failed(Exception):
    pass


class Colab:
    def __init__(self, python, address, folder):
        self.programs, self.address, self.folder = python.parent, address, folder

    def command(self, program, *arguments):
        done = subprocess.run(
            [self.programs / program, *arguments],
            capture_output=True,
            encoding="utf-8",
            cwd=self.folder,
            env=ENVIRONMENT,
        )
        if done.returncode:
            raise Failed(done.stderr[-1500:])
        return done.stdout

    def packages(self):
        return set(self.command("pip", "list", "--format=freeze").split())

    def run(self, path):
        self.command("jupyter-execute", "--inplace", path)
        return nbformat.read(path, 4)

    def lesson(self, entry):
        url = f"{self.address}notebooks/{entry.name}.ipynb"
        with build_opener(ProxyHandler({})).open(url) as reply:
            nb = nbformat.reads(reply.read().decode(), 4)
        saved = str(entry.path.with_suffix(".ipynb"))
        check = PROSE_CHECK.format(guard=prose.__file__, saved=saved)
        nb.cells.append(nbformat.v4.new_code_cell(check))
        path = self.folder / f"{entry.name}.ipynb"
        nbformat.write(nb, path)
        self.run(path)

    def homework(self, entry, runner):
        homework, folder = source.load(entry.path), self.folder / entry.name
        path, *_ = assign(homework, folder, solutions=True, address=self.address)
        progress = str(self.run(path).cells[-1].outputs)
        if progress.count("✓") < len(homework.questions):
            raise Failed(f"a self-check fails: {progress}")
        marks = self.folder / f"{entry.name}-marks"
        grade(homework, path, marks, runner, Options(), lambda _: None)
        with (marks / "grades.csv").open(encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        if float(row["score"]) != homework.max_score:
            raise Failed(f"it is graded {row}")


def failures(colab, entries):
    def problem(entry):
        try:
            if entry.is_homework:
                colab.homework(entry, runner)
            else:
                colab.lesson(entry)
        except Failed as error:
            return f"{entry.name}: {error}"
        print(f"{entry.name} passes", flush=True)
        return None

    colab.command("pip", "uninstall", "--yes", "course_lib")
    before = colab.packages()
    with Runner(Limits(), confined=True) as runner, ThreadPoolExecutor(2) as pool:
        found = [problem(entries[0])]  # alone, because it does the installing
        changed = colab.packages() ^ before
        if changed != {"course_lib==1"}:
            found.append(f"installing should add course_lib alone, not {changed}")
        found += pool.map(problem, entries[1:])
    return [problem for problem in found if problem]


def main(python, *names):
    with TemporaryDirectory() as temporary:
        site, work = Path(temporary, "site"), Path(temporary, "content")
        work.mkdir()
        handler = partial(QuietHandler, directory=site)
        with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            address = f"http://127.0.0.1:{server.server_port}/"
            unit = replace(plan.course(), address=address)
            entries = [e for e in unit.select(names) if not e.is_practice]
            pages = [entry.name for entry in entries]
            handouts(pages, site, lambda _: None, unit=unit, quick=True)
            found = failures(Colab(Path(python).absolute(), address, work), entries)
            server.shutdown()
    print(*found, f"{len(entries)} notebooks, {len(found)} failures.", sep="\n\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
