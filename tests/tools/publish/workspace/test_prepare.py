"""A plan decides what a working folder holds, and the folder remembers it."""

import re
import shutil
from pathlib import Path

import pytest

from course_tools.cli import main
from course_tools.errors import CourseError
from course_tools.notebooks import notebook
from course_tools.publish.workspace import practice
from course_tools.publish.workspace.prepare import prepare
from support.classes import ROOT
from support.sites import SECRET, everything

PLAN = """title = "STAT 301"
reference = []
[[week]]
pages = ["05", "notes.py"]
"""
NOTES = "# %% [markdown]\n# # Notes\n# [Data](assay.csv) and [5](05_budworm.ipynb).\n"


@pytest.fixture
def unit(tmp_path):
    (tmp_path / "unit.toml").write_text(PLAN)
    (tmp_path / "notes.py").write_text(NOTES)
    (tmp_path / "assay.csv").write_text("dose\n1\n")
    return tmp_path / "unit.toml"


def test_a_folder_holds_its_plan_and_follows_it(unit, tmp_path):
    folder = tmp_path / "mine"
    prepared = prepare(folder, unit)
    assert "needs 02_grouped_data" in prepared.told[0]
    pages = {path.relative_to(folder).as_posix() for path in folder.rglob("*.ipynb")}
    assert pages == {
        prepared.first_page,
        "05_budworm.ipynb",
        "notes/notes.ipynb",
    }
    assert (folder / "notes/assay.csv").read_text() == "dose\n1\n"
    start = notebook.read(folder / prepared.first_page)
    assert start.cells[0].source.startswith("# STAT 301\n")

    unit.write_text(PLAN + '[[week]]\npages = ["06"]\n')
    prepare(folder, None)
    assert (folder / "06_submodels.ipynb").exists()
    assert not (folder / "01_logit_model.ipynb").exists()
    unit.unlink()
    with pytest.raises(CourseError, match="no longer there"):
        prepare(folder, None)


def test_a_plans_own_folder_is_refused(unit, tmp_path):
    (tmp_path / "notes.py").write_text("# %% [markdown]\n# # Notes\n")
    with pytest.raises(CourseError, match="sources"):
        prepare(tmp_path, unit)


@pytest.mark.slow
def test_a_folder_can_leave_its_plan(unit, tmp_path):
    prepare(tmp_path / "mine", unit)
    prepare(tmp_path / "mine", Path("course"))
    assert (tmp_path / "mine/01_logit_model.ipynb").exists()
    assert (tmp_path / "mine/notes/notes.ipynb").exists()


def test_the_notice_names_the_plan_and_what_came_and_left(unit, tmp_path):
    folder, other = tmp_path / "mine", tmp_path / "other.toml"
    prepare(folder, unit)
    other.write_text(PLAN.replace("301", "302").replace('"notes.py"', '"04"'))
    prepared = prepare(folder, other)
    text = notebook.read(folder / prepared.first_page).cells[0].source
    assert "the plan “STAT 302”" in text and "new: [04_deviance.ipynb]" in text
    assert re.search(r"stay in your folder: .*\[notes/notes.ipynb", text)
    assert "05_budworm" not in text  # which has only gained its links to lesson 4
    assert prepare(folder, None).first_page == "00_start_here.ipynb"


def test_the_current_outline_opens_although_the_start_page_was_edited(unit, tmp_path):
    folder = tmp_path / "mine"
    start = folder / prepare(folder, unit).first_page
    start.write_text(start.read_text("utf-8").replace("Did the seal", "Mine"), "utf-8")
    unit.write_text(PLAN + '[[week]]\npages = ["06"]\n')
    notice = folder / prepare(folder, None).first_page
    assert "[the start page](updates/00_start_here.ipynb)" in notice.read_text("utf-8")
    for _ in range(2):
        opened = folder / prepare(folder, None).first_page
        assert "../06_submodels.ipynb" in opened.read_text("utf-8")
        opened.unlink()
    assert "Mine" in start.read_text("utf-8")


def test_released_answers_arrive(unit, tmp_path):
    unit.write_text(PLAN + '[[week]]\npages = ["hw05"]\n')
    prepare(tmp_path / "mine", unit)
    assert SECRET not in everything(tmp_path / "mine")
    unit.write_text(unit.read_text() + "solutions = true\n")
    prepare(tmp_path / "mine", None)
    assert SECRET in (tmp_path / "mine/answers/hw05_solutions.ipynb").read_bytes()


@pytest.mark.slow
def test_a_student_needs_no_private_source(unit, tmp_path):
    folder = tmp_path / "mine"
    unit.write_text(PLAN + '[[week]]\npages = ["private/quiz.py"]\n')
    assert any("hands out quiz.ipynb" in line for line in prepare(folder, unit).told)
    quiz = ROOT / "tests/stored/format1/quiz.py"
    assert main(["assign", str(quiz), "--out", str(tmp_path / "issued")]) == 0
    issued = Path(shutil.copy(tmp_path / "issued/quiz.ipynb", tmp_path))
    prepare(folder, None)
    assert (folder / "homework/quiz.ipynb").read_bytes() == issued.read_bytes()
    assert "homework/quiz.ipynb" in (folder / "00_start_here.ipynb").read_text("utf-8")


@pytest.mark.slow
def test_practice_is_drawn_beside_the_students_own_copies(unit, tmp_path):
    folder = tmp_path / "mine"
    prepare(folder, unit)
    lesson = (folder / "05_budworm.ipynb").read_text("utf-8")
    assert (
        "(/practice/practice_05.html)" in lesson
        and "Before you move a control" in lesson
    )
    practice.draw(folder)
    page = folder / "practice/practice_05.html"
    page.write_text("my notes")
    (folder / "practice/practice_05.ipynb").write_text("my answers")
    practice.draw(folder)
    assert "Another question" in page.read_text("utf-8")
    kept = everything(folder / "practice")
    assert b"my notes" in kept and b"my answers" in kept
