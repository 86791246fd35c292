"""Totals, the queue and the reports, through regrading, crashes and a full disk."""

import json
import sqlite3
from dataclasses import replace
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from course_lib.homework.judge import Verdict
from course_tools.errors import CourseError
from course_tools.grading import folder
from course_tools.grading.results import Automatic, CellError
from course_tools.notebooks import software
from course_tools.notebooks.outputs import Output
from course_tools.render.mathjax import Typesetter
from support.gradebooks import (
    QUIZ,
    decide,
    entry,
    feedback,
    give,
    hand_in,
    key,
    record,
    result,
    settle,
)


@pytest.fixture
def out(tmp_path):
    hand_in(tmp_path, "Ann", result(ratio=1.25))
    give(tmp_path, "Ann", "cold", 1.5, "Good.")
    return tmp_path


def change_paper(out, **tasks):
    with folder.connected(out) as (book, _):
        book.assignment = replace(QUIZ, digest="second", tasks=QUIZ.tasks | tasks)


def test_overrides_and_adjustments_survive_regrading_and_reach_the_student(out):
    give(out, "Ann", "ratio", 1, "Only the sign is wrong.")
    decide(out, "Ann", action="adjust", adjustment="-0,5", reason="A day late.")
    hand_in(out, "Ann", result(ratio=1.25), files="handed in again")
    row, page = settle(out)[0]["Ann"], feedback(out, "Ann")
    columns = ("ratio", "score", "cold", "adjusted by", "total", "to_mark")
    assert [row[name] for name in columns] == ["1", "1", "1.5", "-0.5", "2", "0"]
    for text in ("2 of 4 points", "1 / 2", "Only the sign", "-0.5: A day late."):
        assert text in page


def test_partial_credit_gives_way_to_a_corrected_key_but_a_penalty_stays(out):
    hand_in(out, "Bob")
    give(out, "Ann", "ratio", 1, "Only the sign is wrong.")
    give(out, "Bob", "ratio", 0, "Copied.")
    hand_in(out, "Ann", result(ratio=1.25, right=1.25))
    rows, _ = settle(out)
    assert (rows["Ann"]["ratio"], rows["Bob"]["ratio"]) == ("2", "0")
    assert "Only the sign" not in feedback(out, "Ann")


def test_a_changed_picture_or_value_goes_back_in_the_queue_with_its_mark(out):
    hand_in(out, "Ann", result([Output("png", "AAAA")], ratio=1.25))
    give(out, "Ann", "cold", 2)
    give(out, "Ann", "ratio", 1, "The sign.")
    hand_in(out, "Ann", result([Output("png", "BBBB")], ratio=3))
    row = settle(out)[0]["Ann"]
    assert (row["total"], row["to_mark"]) == ("3", "2")
    assert "cold has changed since it was marked" in row["notes"]
    assert record(out, "Ann").unfinished == "2 answers to mark"


def test_a_random_figure_from_the_same_files_keeps_its_mark(out):
    hand_in(out, "Ann", result([Output("png", "AAAA")]), files="same")
    give(out, "Ann", "cold", 2)
    hand_in(out, "Ann", result([Output("png", "BBBB")]), files="same")
    assert not record(out, "Ann").unfinished


def test_a_total_is_not_final_under_an_old_key_or_an_old_rubric(out):
    change_paper(out, cold=replace(QUIZ.tasks["cold"], out_of=1))
    assert "waiting for course grade" in record(out, "Ann").unfinished
    hand_in(out, "Ann", result(ratio=1.25))
    ann = record(out, "Ann")
    assert (ann.total, ann.notes) == (1, ["cold was marked out of 2, not 1"])


def test_a_chosen_notebook_survives_regrading_until_it_is_replaced(out):
    both = result(file="a.ipynb"), result("Mine.", ratio=3, file="b.ipynb")
    hand_in(out, "Ann", *both)
    decide(out, "Ann", action="choose 2 1")
    hand_in(out, "Ann", *both)
    assert settle(out)[0]["Ann"]["file"] == "b.ipynb" and "Mine." in feedback(
        out, "Ann"
    )
    decide(out, "Ann", action="choose 1 0")
    hand_in(out, "Ann", *both)
    assert settle(out)[0]["Ann"]["file"] == "quiz.ipynb"
    hand_in(out, "Ann", result(file="c.ipynb"))
    assert settle(out)[0]["Ann"]["file"] == "c.ipynb"


def test_a_withdrawn_student_leaves_every_report_and_comes_back_whole(out):
    settle(out)
    decide(out, "Ann", action="withdraw")
    hand_in(out, "Ann", result(ratio=1.25))
    assert not settle(out)[0] and not list((out / "feedback").iterdir())
    decide(out, "Ann", action="restore")
    assert settle(out)[0]["Ann"]["total"] == "1.5"


def test_feedback_has_every_error_and_no_rubric_or_private_note(out):
    errors = [CellError(n, "x", f"failure {n}.") for n in range(50)]
    hand_in(out, "Ann", result(errors=errors))
    with folder.connected(out) as (book, _):
        book.set("private_notes", {key("Ann"): ["a near copy"]})
    row, page = settle(out)[0]["Ann"], feedback(out, "Ann")
    assert all(error.message in page for error in errors)
    for secret in ("near copy", "Calls it extrapolation", "No earlier day"):
        assert secret not in page + str(row)
    assert b"near copy" in (out / "instructor.html").read_bytes()


def test_an_edited_grades_file_is_kept(out):
    (out / "grades.csv").write_text("my own changes")
    _, told = settle(out)
    (kept,) = out.glob("grades.edited-*.csv")
    assert kept.read_text() == "my own changes" and kept.name in told


class Killed(BaseException):
    pass


@pytest.mark.parametrize("moves", range(4))
def test_a_crash_among_the_reports_leaves_no_stale_page(out, monkeypatch, moves):
    settle(out)
    hand_in(out, "Ann Roy", was="Ann")
    left, move = iter(range(moves)), Path.replace

    def replace_or_die(path, target):
        if next(left, None) is None:
            raise Killed
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Path, "replace", replace_or_die)
        settle(out)
    hand_in(out, "Ann Wu", was="Ann")
    assert settle(out)[0]["Ann Wu"]["total"] == "3.5"
    assert [page.name[:6] for page in (out / "feedback").iterdir()] == ["Ann_Wu"]
    assert not list(out.rglob("*edited*"))


def test_a_full_disk_is_named_and_loses_no_mark(out):
    mark = record(out, "Ann").marks["cold"]
    with (
        pytest.raises(CourseError, match="disk is full"),
        folder.connected(out) as (book, _),
    ):
        book.db.execute("PRAGMA max_page_count = 1")
        with book.transaction():
            book.add_mark(key("Ann"), "cold", replace(mark, points=0))
            book.add_mark(key("Ann"), "cold", replace(mark, comment="x" * 100_000))
    assert settle(out)[0]["Ann"]["cold"] == "1.5"


def test_a_folder_that_cannot_be_opened_says_why(out):
    with pytest.raises(CourseError, match="not a folder that course grade wrote"):
        settle(out / "elsewhere")
    assert not (out / "elsewhere").exists()
    assert json.loads((out / ".grading" / "record.json").read_bytes())["format"] == 4
    db = sqlite3.connect(out / "gradebook.sqlite")
    db.execute("PRAGMA user_version = 5")
    db.close()
    with pytest.raises(CourseError, match="newer course"):
        settle(out)
    (out / "gradebook.sqlite").write_text("Not a database at all." * 9)
    with pytest.raises(CourseError, match="damaged"):
        settle(out)
    (out / "gradebook.sqlite").unlink()
    with pytest.raises(CourseError, match="is missing"):
        settle(out)


@pytest.mark.parametrize("lost", [1, 700, 4096, 20_000])
def test_a_gradebook_that_was_cut_short_is_called_that(out, lost):
    path = out / "gradebook.sqlite"
    path.write_bytes(path.read_bytes()[:-lost])
    with pytest.raises(CourseError, match="damaged or cut short"):
        settle(out)


@pytest.mark.parametrize("points", ["", 2])
def test_a_comment_is_no_override(out, points):
    hand_in(out, "Bob", files="the same")
    give(out, "Bob", "ratio", points, "Neat code.")
    hand_in(out, "Bob", result(right=1.25), files="the same")
    assert settle(out)[0]["Bob"]["ratio"] == "0" and "Neat code." in feedback(
        out, "Bob"
    )
    hand_in(out, "Bob", result(ratio=1.25, right=1.25))
    assert settle(out)[0]["Bob"]["total"] == "2" and "Neat" not in feedback(out, "Bob")


def test_one_penalty_covers_all_late_work_unless_it_is_excused(out):
    hand_in(out, "Bob", result(late=True))
    decide(out, None, action="adjust", adjustment="-10 %", reason="Late work.")
    hand_in(out, "Cy", result(late=True))
    give(out, "Bob", "cold", 2)
    decide(out, "Bob", action="adjust", adjustment="+1", reason="A bonus.")
    totals = [row["total"] for row in settle(out)[0].values()]
    assert totals == ["1.5", "4.6", "1.8"]
    assert "-0.4 (-10%): Late work." in feedback(out, "Bob")
    decide(out, "Cy", action="punctual")
    assert settle(out)[0]["Cy"]["total"] == "2"


def test_feedback_has_the_questions_title_the_value_and_the_reason_for_ticks(out):
    give(out, "Ann", "cold", 1.5, ticks=["Calls it extrapolation"])
    settle(out)
    text = " ".join(BeautifulSoup(feedback(out, "Ann"), "html.parser").text.split())
    assert "1. One degree warmer (ratio)" in text and "Your answer: 1.25" in text
    assert "1.5 of 1.5Calls it extrapolation" in text and "0 of 0.5Names the" in text


@pytest.mark.parametrize("status", ["wrong", "blank"])
def test_a_hand_mark_goes_back_in_the_queue_when_only_the_code_changes(out, status):
    def attempt(code, words="It is too cold."):
        value = (
            result(ratio=1.25).automatic["ratio"].attempt if status == "wrong" else []
        )
        answer = Automatic(Verdict(status, "No."), value, code)
        hand_in(out, "Bob", result(words, ratio=1.25, automatic={"ratio": answer}))

    attempt("ratio = np.exp(+slope)")
    give(out, "Bob", "ratio", 1, "Only the sign is wrong.")
    attempt("ratio = np.exp(+slope)", "Other words, under another question.")
    assert entry(out, "Bob", "ratio") == (1, "Only the sign is wrong.", False)
    attempt("ratio = guess()")
    assert entry(out, "Bob", "ratio") == (1, "Only the sign is wrong.", True)
    assert "ratio has changed since it was marked" in record(out, "Bob").notes


@pytest.mark.parametrize(
    ("typed", "problem"),
    [
        ("10%", r"take off 10%\? Then write -10%. To add it, write \+10%"),
        ("1", r"take off 1\?"),
        ("-10% per day", "no other words.*grows by the day"),
        ("-10%/day", "no other words"),
        ("-1 a day", "no other words"),
        ("--1", "one number"),
        ("-101%", "one number"),
    ],
)
def test_a_late_penalty_that_may_not_be_what_was_meant_is_not_saved(
    out, typed, problem
):
    hand_in(out, "Bob", result(late=True))
    with pytest.raises(CourseError, match=problem):
        decide(out, None, action="adjust", adjustment=typed, reason="Late.")
    assert record(out, "Bob").total == 2


def test_a_bonus_needs_its_sign_and_keeps_it(out):
    with pytest.raises(CourseError, match="do you mean"):
        decide(out, "Ann", action="adjust", adjustment="10%", reason="Late.")
    decide(out, "Ann", action="adjust", adjustment="+10%", reason="A bonus.")
    ann = record(out, "Ann")
    assert (ann.total, ann.decision.amount) == (1.65, "+10%")


def test_a_zero_for_a_real_answer_has_the_rubric_as_its_reason(out):
    hand_in(out, "Bob", result([]))
    for name in ("Ann", "Bob"):
        give(out, name, "cold", 0)
    settle(out)
    assert "0 of 1.5" in feedback(out, "Ann") and "Calls it" in feedback(out, "Ann")
    assert "Calls it" not in feedback(out, "Bob")


def test_work_that_was_marked_by_hand_is_called_that(out):
    hand_in(out, "Bob", graded=False)
    give(out, "Bob", "ratio", 2, "Right, in the PDF.")
    give(out, "Bob", "cold", 2)
    settle(out)
    page = feedback(out, "Bob")
    assert "Your work was marked by hand" in page and "4 of 4 points" in page
    assert "not graded" not in page and "No answer was found" not in page


def test_the_reports_follow_the_code_in_every_folder(tmp_path, monkeypatch):
    module = tmp_path / "grading" / "gradebook" / "record.py"
    module.parent.mkdir(parents=True)
    monkeypatch.setattr(software, "__file__", str(tmp_path / "notebooks/x.py"))
    designs = set()
    for text in ("old", "new"):
        module.write_text(text)
        designs.add(software.code.__wrapped__())
    assert len(designs) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "cells",
    [
        [rf"$$\begin{{alignat}}{{99999999}}{n}\end{{alignat}}$$" for n in range(20)],
        [" ".join(f"$x_{{{n}, {k}}}$" for k in range(1000)) for n in range(4)],
    ],
    ids=["huge", "many"],
)
def test_one_students_formulas_have_a_budget_of_their_own(out, monkeypatch, cells):
    drawn, draw = [], Typesetter._draw
    monkeypatch.setattr(Typesetter, "_draw", lambda *x: drawn.append(x) or draw(*x))
    hand_in(out, "Bob", result([Output("markdown", cell) for cell in cells]))
    hand_in(out, "Cy", result("It is $y^2$."))
    settle(out)
    page = feedback(out, "Bob")
    assert len(drawn) < (10 if len(cells) == 20 else 1500) and len(page) < 3e6
    assert cells[-1][-12:] in page and 'class="maths"' in feedback(out, "Cy")
