"""A marks folder as format 3 wrote it, with marks in its workbooks that were never merged.

Merged: Jo and Sam gave Cy the same mark with two comments, and disagreed on Ed. Di's PDF
was marked by hand. Bo, Hal and Ida have credit for a wrong value. Then Hal changed the code
that gave it, and Ida only her words.

Typed since: Ann's mark was changed in the main workbook, Jo corrected Bo's, and Sam marked
Flo, and also Gus, whom Pat had marked on the page.
"""

import shutil
from pathlib import Path

import pytest

from course_tools.errors import CourseError
from course_tools.grading import folder
from course_tools.grading.migrations import format3
from support.classes import ROOT, grades
from support.gradebooks import (
    collect,
    entry,
    feedback,
    give,
    record,
    settle,
    sheet,
    type_marks,
)

STORED = ROOT / "tests" / "stored" / "format3"
#: The points, the comment, and whether the answer is in the queue.
COLD = {
    "Ann Lee": (1.5, "Good, on reflection.", False),
    "Bo Roy": (0.5, "Say why.", False),
    "Cy Wu": (1, "Wrong scale\n\nRight scale after all", True),
    "Di Fox": (1, "From the PDF.", False),
    "Ed Day": (1, "Half of it.", True),
    "Flo Kim": (2, "Très bien", False),
    "Gus Orr": (2, "Well put.", True),
    "Hal Ng": (2, "", False),
    "Ida Paz": (1.5, "", False),
}


@pytest.fixture
def out(instructor):
    return Path(shutil.copytree(STORED / "out", instructor.out))


def cold(out):
    return {name: entry(out, name) for name in COLD}


def waiting(out, name):
    return [(r.points, r.comment) for r in record(out, name).standings["cold"].waiting]


def test_with_nothing_new_in_its_workbooks_every_total_is_as_it_was(out):
    for path in out.glob("*.xlsx"):
        path.unlink()
    settle(out)
    for new, old in zip(grades(out), grades(STORED / "out"), strict=True):
        changed = {name for name in old if new[name] != old[name]}
        reopened = old["student"] in ("Cy Wu", "Ed Day", "Hal Ng")
        assert changed <= ({"to_mark", "notes"} if reopened else set()), old


def test_marks_that_were_never_merged_are_taken_in_once(instructor, out):
    said = settle(out)[1]
    assert "Took 2 mark(s) from sam.xlsx" in said and "3 answer(s) have more" in said
    assert cold(out) == COLD
    assert "Meant for another" not in feedback(out, "Bo Roy")
    assert "2 of 2" in feedback(out, "Hal Ng")  # from the rubric's tick
    assert not list(out.glob("*.xlsx")) and not list(out.rglob("*edited*"))
    kept = {path.read_bytes() for path in (out / "backups").iterdir()}
    assert kept == {path.read_bytes() for path in (STORED / "out").glob("*.xlsx")}
    assert not (out / "answers").exists() and (out / ".gitignore").exists()

    give(out, "Flo Kim", "cold", 1)
    shutil.copy(STORED / "out" / "sam.xlsx", out)
    instructor.grade(STORED / "in" / "class.zip")
    assert cold(out) == COLD | {"Flo Kim": (1, "", False)}


def test_where_markers_differed_each_version_waits_in_the_queue(out):
    assert waiting(out, "Cy Wu") == [(1, "Wrong scale"), (1, "Right scale after all")]
    assert waiting(out, "Ed Day") == [(2, "All of it.")]
    assert waiting(out, "Gus Orr") == [(0, "You left this blank")]


def test_credit_stays_with_the_code_that_earned_it(instructor, out):
    for step in (lambda: settle(out), instructor.grade):
        step()
        names = ["Bo Roy", "Hal Ng", "Ida Paz"]
        assert [entry(out, name, "odds_ratio") for name in names] == [
            (1, "Only the sign.", False),
            (1, "Only the sign.", True),
            (1, "Only the sign.", False),
        ]


def test_the_main_workbook_settles_a_disagreement_that_it_showed(out):
    type_marks(out / "written_marks.xlsx", Ed=(1.5, "Between the two."))
    assert entry(out, "Ed Day") == (1.5, "Between the two.", False)


def test_it_goes_on_with_sheets(out):
    type_marks(jo := sheet(out), Ann=(2, "On appeal."))
    assert "1 changed" in collect(out, jo)
    assert cold(out) == COLD | {"Ann Lee": (2, "On appeal.", False)}


def test_a_bad_row_stops_the_upgrade_until_it_is_corrected(out):
    type_marks(out / "sam.xlsx", Flo=20)
    before = {path: path.read_bytes() for path in out.rglob("*.*") if path.is_file()}
    with pytest.raises(CourseError, match="sam.xlsx, row 7: the mark must be"):
        settle(out)
    assert {path: path.read_bytes() for path in before} == before
    type_marks(out / "sam.xlsx", Flo=2)
    assert cold(out) == COLD


def test_marks_in_a_file_that_cannot_be_read_are_not_missed_in_silence(out):
    (out / "kim.ods").write_text("marks")
    (out / "written_marks.csv").write_text("question,student")
    with pytest.raises(CourseError, match="written_marks.csv cannot be read"):
        settle(out)
    (out / "written_marks.csv").unlink()
    assert "No marks were read from kim.ods" in settle(out)[1]


@pytest.mark.parametrize(
    ("module", "step"),
    [(format3, "_summarise_again"), (folder.folders, "make_private")],
)
def test_a_migration_that_is_cut_short_is_finished_later(
    out, monkeypatch, module, step
):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(module, step, None)
        settle(out)
    assert cold(out) == COLD and not list(out.glob("*.xlsx"))
