"""Classes that are really graded: late files, corrected keys and runs cut short."""

import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from course_tools.errors import CourseError
from course_tools.grading import folder, grade
from course_tools.grading import runs as running
from course_tools.grading.assessment.assess import Assessor
from course_tools.homework import source
from course_tools.sandbox.records import RunAborted
from support.classes import COURSE, code, filled_in, grades, insert_before, replace
from support.gradebooks import feedback, give, record

pytestmark = pytest.mark.slow

STORED = Path(__file__).parents[2] / "stored" / "format1"
MODEL = "No earlier day was nearly so cold, so it is an extrapolation."


@pytest.fixture(scope="module")
def quiz():
    return source.load(STORED / "quiz.py")


@pytest.fixture
def run(quiz, runner, tmp_path, monkeypatch):
    """Grade into tmp_path/out, and return the rows of grades.csv and what was said."""
    monkeypatch.setattr(runner, "limits", runner.limits)  # which grading sets

    def run(download="in", homework=quiz, **options):
        told, out = [], tmp_path / "out"
        download, options = (
            download and tmp_path / download,
            grade.Options(2, **options),
        )
        grade.grade(homework, download, out, runner, options, told.extend)
        return {row["student"]: row for row in grades(out)}, "\n".join(told)

    return run


@pytest.fixture
def assessed(monkeypatch):
    """The notebooks that have been run."""
    names, assess = [], Assessor.assess

    def spy(self, uploads, platform):
        names.append(uploads[0].name)
        return assess(self, uploads, platform)

    monkeypatch.setattr(Assessor, "assess", spy)
    return names


def work(quiz, words=MODEL, exponent="-1 / 5"):
    return replace(replace(filled_in(quiz), MODEL, words), "-1 / 5", exponent)


def save(path, nb):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(nb))


def test_a_result_is_reused_only_while_all_that_it_depends_on_stands(
    quiz, run, runner, assessed, tmp_path, monkeypatch
):
    def runs(**options):
        assessed.clear()
        run(**options)
        return len(assessed)

    save(tmp_path / "in" / "Ann.ipynb", work(quiz))
    assert [runs(), runs(), runs(rerun=True)] == [1, 0, 1]
    save(tmp_path / "in" / "Ann.ipynb", work(quiz, "Other words."))
    assert runs() == 1
    assert [runs(limits={"cell_seconds": 31}), runs()] == [1, 0]
    monkeypatch.setattr(running, "environment", lambda: "a package was installed")
    assert [runs(download=None), runs()] == [1, 0]


def test_a_spoilt_run_is_not_stored_and_the_earlier_result_stands(
    quiz, run, tmp_path, monkeypatch
):
    def spoil(self, uploads, platform):
        raise RunAborted("the machine ran out of memory")

    save(tmp_path / "in" / "Ann.ipynb", work(quiz))
    run()
    save(tmp_path / "in" / "Ann.ipynb", work(quiz, exponent="1"))
    with monkeypatch.context() as patch, pytest.raises(CourseError, match="1 student"):
        patch.setattr(Assessor, "assess", spoil)
        run()
    ann = record(tmp_path / "out", "Ann")
    assert ann.score == 3 and "waiting" in ann.unfinished
    assert "Ann: -2, for a total of 1 (odds_ratio 2 -> 0)" in run()[1]


def test_the_first_download_graded_again_does_not_undo_a_resubmission(
    quiz, run, tmp_path
):
    save(tmp_path / "in" / "annlee_101_9001_quiz.ipynb", work(quiz, exponent="1"))
    run()
    give(tmp_path / "out", "annlee", "cold", 2)
    save(tmp_path / "again" / "annroy_LATE_101_9002_quiz.ipynb", work(quiz))
    run("again")
    rows, told = run()
    assert {name: row["total"] for name, row in rows.items()} == {"annroy": "5"}
    assert "kept their later work" in told and rows["annroy"]["to_mark"] == "0"


def test_an_emailed_file_keeps_its_marks_and_old_notes_are_not_repeated(
    quiz, run, tmp_path
):
    save(tmp_path / "Lee, Ann.ipynb", work(quiz))
    run("Lee, Ann.ipynb")
    give(tmp_path / "out", "Lee, Ann", "cold", 2)
    save(tmp_path / "in" / "leeann_101_9001_quiz.ipynb", work(quiz))
    save(tmp_path / "in" / "roybo_102_9002_quiz.pdf", "")
    rows, told = run()
    assert list(rows) == ["leeann", "roybo"] and rows["leeann"]["total"] == "5"
    assert "roybo (102): not graded" in told and "copy" not in told
    assert "roybo" not in run("Lee, Ann.ipynb")[1]

    give(tmp_path / "out", "roybo", "cold", 0)
    assert "no notebook was graded" in record(tmp_path / "out", "roybo").unfinished
    give(tmp_path / "out", "roybo", "odds_ratio", 0, "The PDF has no answer.")
    assert not record(tmp_path / "out", "roybo").unfinished


def test_next_weeks_set_of_the_same_name_is_refused(quiz, run, tmp_path):
    save(tmp_path / "in" / "Ann.ipynb", work(quiz))
    run()
    before = (tmp_path / "out" / "gradebook.sqlite").read_bytes()
    text = quiz.path.read_text().replace("a fifth", "a third").replace("/ 5", "/ 3")
    (tmp_path / "quiz.py").write_text(text)
    with pytest.raises(CourseError, match="another edition of quiz"):
        run(homework=source.load(tmp_path / "quiz.py"))
    assert (tmp_path / "out" / "gradebook.sqlite").read_bytes() == before


def test_a_mistyped_download_leaves_no_folder(run, tmp_path):
    with pytest.raises(CourseError, match="no file or folder"):
        run("missing")
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send this signal")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_a_run_that_is_stopped_loses_nothing_and_goes_on(
    quiz, run, runner, assessed, tmp_path, stop
):
    out = tmp_path / "out"
    save(tmp_path / "in" / "Ann.ipynb", work(quiz))
    run()
    give(out, "Ann", "cold", 1.5)
    save(tmp_path / "in" / "Bob.ipynb", work(quiz))
    sleep = code("import time; time.sleep(25)")
    save(tmp_path / "in" / "Cy.ipynb", insert_before(work(quiz), "def odds", sleep))
    command = [
        *COURSE,
        "grade",
        quiz.path,
        tmp_path / "in",
        "--out",
        out,
        "--jobs",
        "1",
    ]
    command += [] if runner.confined else ["--unconfined"]
    process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True)
    with folder.connected(out) as (book, _):
        while process.poll() is None and len(book.conditions()) < 2:
            time.sleep(0.05)
    process.send_signal(getattr(signal, stop))
    said = process.communicate()[1]
    assert stop == "SIGKILL" or "Run the same command to go on" in said
    assert "waiting" in record(out, "Cy").unfinished

    save(tmp_path / "in" / "Cy.ipynb", work(quiz))
    assessed.clear()
    rows, _ = run()
    assert [row["total"] for row in rows.values()] == ["4.5", "3", "3"]
    assert assessed == ["Cy.ipynb"]


@pytest.mark.parametrize(
    ("kind", "ann", "bob"),
    [
        ("canvas", "annlee_101_9101_quiz", "bobroy_LATE_102_9102_quiz"),
        (
            "moodle",
            "Ann Lee_101_assignsubmission_file/quiz",
            "Bob Roy_102_assignsubmission_file/quiz",
        ),
        ("plain", "Ann Lee", "Bob Roy"),
    ],
)
def test_a_format_1_class_keeps_its_marks_and_its_flag_when_graded(
    quiz, run, tmp_path, kind, ann, bob
):
    out = shutil.copytree(STORED / kind / "out", tmp_path / "out")
    save(tmp_path / "in" / f"{ann}.ipynb", work(quiz))
    bobs = work(quiz, "It is colder than any day seen.", "1 / 5")
    save(tmp_path / "in" / f"{bob}.ipynb", bobs)
    rows, told = run()
    assert [(row["total"], row["to_mark"]) for row in rows.values()] == [
        ("4.5", "0"),
        ("1.5", "1"),
        ("5", "0"),
    ]
    assert "Très bien" in feedback(out, list(rows)[2]) and "Not run again" in told


def test_homework_and_marks_stored_in_format_1_still_open(run, tmp_path):
    """tests/stored holds files that a release wrote. They are never regenerated."""
    for name in ("in", "out"):  # of which only the workbook and the record are left
        shutil.copytree(STORED / name, tmp_path / name)
    row = run()[0]["Ann"]
    assert (row["score"], row["total"], row["to_mark"]) == ("3", "4.5", "0")

    cells = json.loads((tmp_path / "in" / "Ann.ipynb").read_bytes())["cells"]
    script = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    printed = subprocess.check_output([sys.executable, "-X", "utf8", "-c", script])
    assert b"3 of 3 automatic points" in printed
