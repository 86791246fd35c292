"""Marks folders as format 2 wrote them, but for the paths of the machine.

In `out`, Ann has a comment on a right answer, Bob emailed new words after Jo had marked
him, Pat overruled Jo on Cy, Di handed in a PDF and Ed was withdrawn. `from1` is format 1's
plain class, after Ann's file was graded again.
"""

import shutil
from pathlib import Path

import pytest

from course_tools.grading.migrations import format2
from support.classes import ROOT
from support.gradebooks import feedback, record, settle, type_marks
from support.instructor import reworded, work

STORED = ROOT / "tests" / "stored" / "format2"


@pytest.fixture
def out(instructor):
    return Path(shutil.copytree(STORED / "out", instructor.out))


def table(out):
    return (out / "grades.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["out", "from1"])
def test_it_opens_and_regrades_to_the_very_table_that_it_had(instructor, name):
    out = Path(shutil.copytree(STORED / name, instructor.out))
    for step in (lambda: settle(out), instructor.grade, lambda: settle(out)):
        step()
        assert table(out) == table(STORED / name)
    assert not list(out.rglob("*edited*"))


def test_comments_decisions_and_files_are_all_there(out):
    settle(out)
    for name, texts in {
        "Ann Lee": ["Good.", "Neat."],
        "Bob Roy": ["Only the sign.", "Say why.", "Second words."],
        "Cy Wu": ["On appeal.", "A day late."],
    }.items():
        assert all(text in feedback(out, name) for text in texts)
    assert record(out, "Ed Stray").withdrawn
    assert len(record(out, "Bob Roy").submissions) == 2


def test_its_old_download_is_known_and_undoes_nothing(instructor, out):
    said = instructor.grade(STORED / "in" / "class.zip")
    assert "Bob Roy (102): kept their later work" in said
    instructor.grade(STORED / "in" / "Bob Roy.ipynb")
    assert table(out) == table(STORED / "out")


def test_it_knows_its_own_set_from_another_edition(instructor, out):
    settle(out)
    instructor.homework = reworded()
    instructor.answer(instructor.is_stopped(), "")
    assert table(out) == table(STORED / "out")


def test_workbooks_from_before_are_taken_in_with_their_corrections(out):
    type_marks(out / "jo.xlsx", Bob=(2, None))
    type_marks(shutil.copy(STORED / "in" / "away.xlsx", out), Di=1)
    rows, _ = settle(out)
    assert [row["cold"] for row in rows.values()] == ["1.5", "2", "2", "1"]
    assert (
        "Say why." not in feedback(out, "Bob Roy") and not record(out, "Cy Wu").to_mark
    )


def test_format_1s_marks_in_it_hold_when_their_files_come(instructor):
    out = Path(shutil.copytree(STORED / "from1", instructor.out))
    old_copy = ROOT / "tests/stored/format1/plain/out/written_marks.xlsx"
    type_marks(shutil.copy(old_copy, out / "jo.xlsx"), Bob=(0.5, "From the old copy."))
    instructor.grade(instructor.file("Cy Wu.ipynb", work("Outside the data.")))
    assert instructor.column("to_mark") == {
        "Ann Lee": "0",
        "Bob Roy": "0",
        "Cy Wu": "0",
    }
    assert "From the old copy." in feedback(out, "Bob Roy")


def test_a_migration_that_is_cut_short_is_done_again(out, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(format2, "_merged_rows", None)  # which comes last
        settle(out)
    settle(out)
    assert table(out) == table(STORED / "out")
