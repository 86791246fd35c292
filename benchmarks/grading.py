"""Time `course grade` on hw05, beside nbgrader on the same work. Run by `make bench`.

nbgrader is measured if it is on the PATH, or if NBGRADER holds the path of its command.
Its environment must be able to import course_lib.
"""

import argparse
import contextlib
import csv
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

import nbformat
import psutil

from course_tools.homework import release, source
from course_tools.homework.cells import Role, released
from course_tools.notebooks import catalogue, notebook

HOMEWORK = source.load(catalogue.find("hw05", catalogue.homework()))


def personalise(nb: nbformat.NotebookNode, student: int) -> nbformat.NotebookNode:
    """Give each copy its own variable names, figure and words, so that no two are alike."""
    for cell in nb.cells:
        if cell.cell_type == "code":
            cell.source = re.sub(r"\b(linear|logged)\b", rf"\1_{student}", cell.source)
        cell.source = cell.source.replace("Exposure (weeks)", f"Weeks, by {student}")
        cell.source = cell.source.replace(
            "I would publish", f"I ({student}) would publish"
        )
    return nb


def measure(commands: list[list[str]], folder: Path) -> tuple[float, float, float]:
    """Run commands at once. Return seconds, and peak MB without and with their children."""
    began, alone, together, polls = time.perf_counter(), 0, 0, 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    running = [psutil.Popen(command, cwd=folder, **quiet) for command in commands]
    while any(process.poll() is None for process in running):
        time.sleep(0.1)
        if (polls := polls + 1) % 10 == 0:
            with contextlib.suppress(psutil.Error):
                family = [p for top in running for p in top.children(recursive=True)]
                alone = max(alone, own := sum(map(memory, running)))
                together = max(together, own + sum(map(memory, family)))
    if any(process.returncode for process in running):
        raise SystemExit(f"Failed: {commands}")
    return time.perf_counter() - began, alone / 1e6, together / 1e6


def memory(process: psutil.Process) -> int:
    """Shared pages count once."""
    sizes = process.memory_full_info()
    return getattr(sizes, "pss", sizes.uss)


def report(
    name: str, count: int, seconds: float, alone: float, together: float
) -> None:
    print(
        f"{name:24} {count:4} notebooks {seconds:5.0f} s {60 * count / seconds:5.1f} a "
        f"minute {alone:4.0f} MB, or {together:4.0f} MB with all its processes",
        flush=True,
    )


def confirm_full_marks(grades: Path, count: int) -> None:
    with open(grades, encoding="utf-8-sig") as table:
        scores = [float(row["score"]) for row in csv.DictReader(table)]
    assert scores == [HOMEWORK.max_score] * count


def course(count: int, folder: Path) -> None:
    with zipfile.ZipFile(folder / "class.zip", "w") as archive:
        for i in range(count):
            solved = personalise(release.issue(HOMEWORK, solutions=True), i)
            name = f"student{i}_{1000 + i}_{50000 + i}_hw05.ipynb"
            archive.writestr(name, notebook.dumps(solved))
    grade = [sys.executable, "-m", "course_tools", "grade", "hw05", "class.zip"]
    report("course grade", count, *measure([[*grade, "--out", f"out{count}"]], folder))
    confirm_full_marks(folder / f"out{count}" / "grades.csv", count)


def nbgrader_notebook() -> nbformat.NotebookNode:
    """The filled-in hw05, with each self-check turned into an nbgrader test cell."""
    nb = nbformat.v4.new_notebook(metadata={"kernelspec": notebook.KERNEL})
    for cell in released(HOMEWORK, solutions=True):
        nb.cells.append(node := cell.node())
        if cell.has(Role.CHECK):
            question = HOMEWORK.questions[cell.question]
            node.source = "from course_lib.homework.arguments import decode\n"
            for case in question.cases:
                call = f"(*decode({case.arguments}))" if question.function else ""
                given, right = question.name + call, case.right.values
                node.source += f"assert np.allclose({given}, {right}, rtol=0.005)\n"
            node.metadata["nbgrader"] = {
                "schema_version": 3,
                "grade_id": question.name,
                "points": question.points,
                "grade": True,
                "locked": True,
                "solution": False,
                "task": False,
            }
    return nb


def nbgrader(command: str, count: int, folder: Path) -> None:
    """It grades one notebook at a time, so two processes each take half of the class."""
    (folder / "source/hw05").mkdir(parents=True)
    nbformat.write(nbgrader_notebook(), folder / "source/hw05/hw05.ipynb")
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'bench'")
    measure([[command, "generate_assignment", "hw05"]], folder)
    for i in range(count):
        own = shutil.copytree(folder / "release", folder / f"submitted/s{i % 2}_{i}")
        path = own / "hw05" / "hw05.ipynb"
        nbformat.write(personalise(nbformat.read(path, 4), i), path)
    halves = [[command, "autograde", "hw05", f"--student=s{p}_*"] for p in (0, 1)]
    report("nbgrader, two processes", count, *measure(halves, folder))
    measure([[command, "export"]], folder)
    confirm_full_marks(folder / "grades.csv", count)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[120, 1200])
    sizes = parser.parse_args().sizes
    with tempfile.TemporaryDirectory() as scratch:
        if found := shutil.which(os.environ.get("NBGRADER", "nbgrader")):
            nbgrader(found, sizes[0], Path(scratch, "nbgrader"))
        else:
            print("nbgrader is not installed, so it is left out.")
        for size in sizes:
            course(size, Path(scratch))
