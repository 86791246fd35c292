"""Time the marking page in Chromium, sheets, and the gradebook's cost for each student.

One copy of hw05 is really graded. Each student gets that result, with its figure, and
with a paragraph and two formulas of their own. Run by `make bench`.
"""

import argparse
import os
import re
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from unittest import mock

import openpyxl
import psutil
from playwright.sync_api import sync_playwright

from course_tools.grading import folder, grade
from course_tools.grading.assessment.assess import Assessor
from course_tools.grading.results import Assessment
from course_tools.grading.submissions.uploads import Upload
from course_tools.homework import release, source
from course_tools.notebooks import catalogue, notebook
from course_tools.notebooks.outputs import Output
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.runner import Runner

HOMEWORK = source.load(catalogue.find("hw05", catalogue.homework()))
FILLED_IN = notebook.dumps(release.issue(HOMEWORK, solutions=True))
#: From the next key to the first frame after the page's body has been replaced.
STOPWATCH = """() => { window.took = new Promise((done) => {
  let pressed;
  addEventListener("keydown", (event) => (pressed = event.timeStamp), { once: true });
  new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - pressed)));
  }).observe(document.documentElement, { childList: true });
}); }"""


def graded(place: Path, numbers: range, runner: Runner) -> float:
    """Add these students to place/marks, and return the CPU seconds of this process."""
    download = place / f"from{numbers.start}"
    download.mkdir(parents=True)
    for n in numbers:
        path = download / f"student{n}x_{1000 + n}_{90000 + n}_hw05.ipynb"
        path.write_text(FILLED_IN + " " * n, encoding="utf-8")
    began = time.process_time()
    grade.grade(HOMEWORK, download, place / "marks", runner, grade.Options(2), list)
    return time.process_time() - began


def gradebooks(place: Path, sizes: list[int]) -> None:
    with Runner(Limits(), confined=sys.platform != "win32") as runner:
        graded(place, range(1), runner)
        with folder.connected(place / "marks") as (book, _):
            result = book.result(book.records()[0])

        def assess(_: object, uploads: list[Upload], platform: str) -> Assessment:
            n = uploads[0].path.split("_")[1]
            own = Output("markdown", rf"I get $D = 24.{n}$, and $\hat\beta_2 = 1.{n}$.")
            written = result.written | {"shape": [*result.written["shape"], own]}
            return Assessment([replace(result, written=written)])

        with mock.patch.object(Assessor, "assess", assess):
            for size in sizes:
                whole = graded(place / str(size), range(size), runner)
                late = graded(place / str(size), range(size, size + 1), runner)
                print(
                    f"{size:5} students: {1000 * whole / size:4.1f} ms of CPU each, "
                    f"{late:4.1f} s to add a late file, "
                    f"{psutil.Process().memory_info().rss / 1e6:4.0f} MB"
                )


def next_answers(marks: Path, count: int) -> list[float]:
    """Milliseconds from pressing Enter on a marked answer to the next one's paint."""
    command = [sys.executable, "-m", "course_tools", "mark", str(marks), "--no-browser"]
    server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    times = []
    try:
        address = next(m[0] for x in server.stdout if (m := re.search(r"http\S+", x)))
        with sync_playwright() as playwright:
            chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
            page = playwright.chromium.launch(executable_path=chromium).new_page()
            page.goto(f"{address}question/shape")
            for _ in range(count):
                page.keyboard.press("1")
                time.sleep(0.3)
                page.evaluate(STOPWATCH)
                page.keyboard.press("Enter")
                times.append(page.evaluate("window.took"))
    finally:
        server.send_signal(signal.SIGTERM)
        server.communicate()
    return times


def timed(*words: object) -> str:
    """How long one whole `course` command takes."""
    command = [sys.executable, "-m", "course_tools", *map(str, words)]
    before = os.times()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    after = os.times()
    cpu = after.children_user + after.children_system
    cpu -= before.children_user + before.children_system
    return f"{after.elapsed - before.elapsed:.1f} s ({cpu:.1f} s of CPU)"


def sheets(marks: Path) -> None:
    """Every row gets a mark and a comment, so every student's feedback is rewritten."""
    out = marks.with_name("sheets")
    options = ["--marker", "Jo", "--question", "advice", "--out", out]
    handing_out = timed("sheet", marks, *options)
    book = openpyxl.load_workbook(out / "Jo.xlsx")
    rows = list(book.active.iter_rows(min_row=2))
    for number, row in enumerate(rows):
        row[4].value, row[5].value = number % 3, f"Comment {number}: give the scale."
    book.save(out / "Jo.xlsx")
    collecting = timed("collect", marks, out / "Jo.xlsx")
    with folder.connected(marks) as (gradebook, _):
        points = [record.standing("advice").points for record in gradebook.records()]
    assert points == [number % 3 for number in range(len(rows))]
    print(
        f"A sheet of {len(rows)} rows: {handing_out} to hand out, and "
        f"{collecting} to collect"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[300, 1200])
    sizes = parser.parse_args().students
    with tempfile.TemporaryDirectory() as temporary:
        gradebooks(Path(temporary), sizes)
        sheets(Path(temporary, str(sizes[-1]), "marks"))
        times = next_answers(Path(temporary, str(sizes[0]), "marks"), 60)
    print(
        f"Next answer, with {sizes[0]} students: median {statistics.median(times):.0f} ms, "
        f"95th percentile {statistics.quantiles(times, n=20)[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main()
