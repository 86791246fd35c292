"""Marks folders as format 1 wrote them. tests/stored is never regenerated.

In each class Ann's mark was retyped after the last run, Bob's answer changed after it
was marked, and Cy was not in the last download.
"""

import shutil
from pathlib import Path

import pytest

from course_tools.grading.marking import pages
from course_tools.grading.migrations import format1
from support.gradebooks import feedback, record, settle, type_marks

STORED = Path(__file__).parents[3] / "stored" / "format1"


@pytest.fixture(params=["canvas", "moodle", "plain"])
def out(request, tmp_path):
    return shutil.copytree(STORED / request.param / "out", tmp_path / request.param)


def columns(rows, *names):
    return [tuple(row[name] for name in names) for row in rows.values()]


def test_it_opens_whole_without_its_set_or_its_download(out):
    for _ in range(2):
        rows, _ = settle(out)
        assert columns(rows, "odds_ratio", "odds", "cold", "total", "to_mark") == [
            ("2", "1", "1.5", "4.5", "0"),
            ("0", "1", "0.5", "1.5", "1"),
            ("2", "1", "2", "5", "0"),
        ]
    ann, bob, cy = rows
    assert "cold has changed since it was marked" in rows[bob]["notes"]
    assert rows[bob]["late"] == ("late" if out.name == "canvas" else "")
    assert "Good, on reflection" in feedback(out, ann) and "Très bien" in feedback(
        out, cy
    )
    assert "colder than any day" in feedback(out, bob)
    assert len(list((out / "feedback").iterdir())) == 3
    assert not list(out.rglob("*edited*"))
    student = record(out, cy).student
    assert student.lms_id == ("" if out.name == "plain" else "103")
    assert bool(student.handed_in) == bool(student.platform) == (out.name != "plain")


def test_the_marking_page_has_its_rubric_and_the_answer_that_changed(out):
    settle(out)
    client = pages.create_app(pages.MarkingSession(out, "Pat", token="t")).test_client()
    page = client.get("/t/question/cold", follow_redirects=True).text
    for text in ("Calls it extrapolation", "No earlier day", "colder than any day"):
        assert text in page
    for path in (
        "",
        "question/odds_ratio",
        f"student/{record(out, _bob(out)).student.key}",
    ):
        assert client.get(f"/t/{path}", follow_redirects=True).status_code == 200


def _bob(out):
    return list(settle(out)[0])[1]


def test_a_lost_workbook_loses_only_what_was_typed_since_the_last_run(out):
    (out / "written_marks.xlsx").unlink()
    assert columns(settle(out)[0], "cold") == [("1",), ("0.5",), ("2",)]


def test_a_second_markers_copy_is_taken_in_too(out):
    copy = shutil.copy(out / "written_marks.xlsx", out / "jo.xlsx")
    type_marks(copy, **{"bob" if out.name == "canvas" else "Bob": 1})
    rows, _ = settle(out)
    assert columns(rows, "cold", "to_mark")[:2] == [("1.5", "0"), ("1", "0")]
    assert not list(out.glob("*.xlsx"))


def test_a_migration_that_is_cut_short_is_done_again(out, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(format1, "from_digests", None)  # which it calls last
        settle(out)
    assert columns(settle(out)[0], "total") == [("4.5",), ("1.5",), ("5",)]
