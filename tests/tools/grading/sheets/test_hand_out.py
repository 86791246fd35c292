"""What a marker is given: the chosen rows, and all that is needed to mark them."""

from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from bs4 import BeautifulSoup

from course_tools import cli
from course_tools.grading import folder
from course_tools.grading.gradebook.assignment import Assignment, Task
from course_tools.grading.marking import pages
from course_tools.grading.roster.students import Student
from course_tools.grading.sheets import answers
from course_tools.notebooks.outputs import Output
from support.classes import grades
from support.gradebooks import (
    QUIZ,
    collect,
    feedback,
    give,
    hand_in,
    key,
    result,
    settle,
    sheet,
    type_marks,
)
from support.platforms import as_csv, canvas_roster, canvas_upload

NAMES = ["Ann Lee", "Bob", "Cy"]


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, name in enumerate(NAMES, start=7):
        hand_in(Path("marks"), name, result(f"{name} says so."), lms_id=str(number))
    return Path("marks")


@pytest.fixture
def run(capsys):
    def run(*words, ok=True):
        status = cli.main(["sheet", "marks", "--out", "sheets", "--marker", *words])
        said = "".join(capsys.readouterr())
        assert (status == 0) == ok and "unexpected" not in said, said
        return said

    return run


def rows(marker="Jo"):
    table = openpyxl.load_workbook(f"sheets/{marker}.xlsx").active
    return [row[:2] for row in table.iter_rows(min_row=2, values_only=True)]


def page(name="cold.html", marker="Jo"):
    return Path(f"sheets/{marker}_answers", name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "questions", "students"),
    [
        ([], ["cold"], NAMES),
        (["--question", "1", "--question", "cold"], ["ratio", "cold"], NAMES),
        (["--student", "9", "--student", "ann lee"], ["cold"], ["Ann Lee", "Cy"]),
        (["--share", "1/2"], ["cold"], ["Ann Lee"]),
        (["--share", "2/2"], ["cold"], ["Bob", "Cy"]),
        (["--unmarked"], ["cold"], ["Ann Lee", "Cy"]),
    ],
)
def test_a_sheet_has_the_chosen_answers_and_no_others(
    out, run, options, questions, students
):
    give(out, "Bob", "cold", 1)
    run("Jo", *options)
    assert rows() == [(question, name) for question in questions for name in students]
    assert [name for name in NAMES if f"{name} says so." in page()] == students
    assert "No earlier day" in page() and "Calls it extrapolation" in page()
    assert "ratio" not in questions or "ratio = 0.8" in page("ratio.html")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (
            ["Jo", "--question", "warm"],
            "no question 'warm'. It has: ratio (1), cold (2)",
        ),
        (["Jo", "--student", "Ann"], "Ann may be Ann Lee (7)"),
        (["Jo", "--student", "404"], "No student in this folder"),
        (["Jo", "--share", "3/2"], "write 2/3"),
        (["Jo", "--share", "1/9"], "no such answer"),
        (["../Jo"], "cannot be part of a file's name"),
        ([" "], "cannot be part of a file's name"),
    ],
)
def test_a_bad_choice_says_why_and_writes_nothing(out, run, words, cause):
    assert cause in run(*words, ok=False)
    assert not Path("sheets").exists()


def test_a_second_sheet_never_replaces_marks_or_another_markers_files(out, run):
    run("Jo", "--question", "1", "--question", "2")
    run("Zoë N.")
    run("Jo")
    assert not Path("sheets/Jo_answers/ratio.html").exists()
    type_marks("sheets/Jo.xlsx", Bob=1)
    assert "Collect it first" in run("Jo", ok=False)
    collect(out, Path("sheets/Jo.xlsx"))
    assert "Your copy is now" in run("Jo", "--unmarked")
    assert len(rows()) == 2 and len(rows("Zoë N.")) == 3 and page(marker="Zoë N.")


def test_a_name_or_a_comment_is_never_a_formula_and_marks_are_checked_as_typed(
    out, run
):
    hand_in(out, "=1+1")
    give(out, "=1+1", "cold", 1, "=HYPERLINK(1)")
    run("Jo")
    table = openpyxl.load_workbook("sheets/Jo.xlsx").active
    assert [(table[x].value, table[x].data_type) for x in ("B2", "F2")] == [
        ("=1+1", "s"),
        ("=HYPERLINK(1)", "s"),
    ]
    (limits,) = table.data_validations.dataValidation
    assert (str(limits.sqref), limits.formula1, limits.formula2) == ("E2:E5", "0", "D2")


def test_a_document_that_must_be_read_goes_with_the_sheet(out, run):
    hand_in(out, "Di", graded=False, files="Di's work")
    run("Jo", "--student", "Di")
    link = BeautifulSoup(page(), "html.parser").find("a", string="Open a.html")
    assert page(link["href"]) == "<p>Di's work" and "No answer was found" not in page()


def test_large_answers_are_spread_over_pages(out, run, monkeypatch):
    monkeypatch.setattr(answers, "MAX_PAGE_MB", 0.25)
    for name in ("Bob", "Cy", "Di", "Ed", "Flo"):
        hand_in(out, name, result([Output("png", "A" * 100_000)]))
    run("Jo")
    texts = [page(path.name) for path in Path("sheets/Jo_answers").glob("*.html")]
    assert max(map(len, texts)) < 250_000 and 'href="cold-3.html"' in page()
    assert sum(text.count("<article>") for text in texts) == 6


def test_each_answer_stands_beside_the_model_answer_of_its_own_edition(out, run):
    old = replace(
        QUIZ.tasks["cold"],
        model_answer=[Output("markdown", "The old model.")],
        rubric=[("The old item", 2)],
    )
    with folder.connected(out) as (book, _):
        earlier = replace(QUIZ, tasks=QUIZ.tasks | {"cold": old}, digest="earlier")
        book.other_editions = {"0ld": earlier}
    hand_in(out, "Bob", result("Bob says so.", key_edition="0ld"))
    run("Jo")
    new, old = (x.text for x in BeautifulSoup(page(), "html.parser").select(".beside"))
    assert "Cy says" in new and "No earlier day" in new and "Bob" not in new
    assert "Bob says" in old and "The old model." in old and "No earlier day" not in old

    client = pages.create_app(pages.MarkingSession(out, "Pat", token="t")).test_client()
    shown = client.get(f"/t/question/cold?student={key('Bob')}").text
    assert "The old model." in shown and "No earlier day" not in shown
    assert (
        "2 students with this"
        in client.get(f"/t/question/ratio?student={key('Cy')}").text
    )
    give(out, "Bob", "cold", 2, ticks=["The old item"])
    settle(out)
    assert "The old item" in feedback(out, "Bob")


def test_scripts_on_paper_go_from_a_sheet_to_the_lms_with_no_notebook(tmp_path, capsys):
    out, roster = tmp_path / "marks", tmp_path / "roster.csv"
    paper = Assignment("final", {"q1": Task("q1", 1, 10, written=True)})
    with folder.for_grading(out, paper) as (book, _):
        for lms_id, name in [("101", "Ann Lee"), ("102", "Bo Roy")]:
            book.save_student(Student(key(name), name, lms_id, "canvas"))
    type_marks(jo := sheet(out), Ann=(7.5, "Show the working."))
    collect(out, jo)
    names = {101: "Lee, Ann", 102: "Roy, Bo"}
    roster.write_bytes(as_csv(canvas_roster(names, "final", out_of=10)).encode())
    assert (
        cli.main(["export", str(out), str(roster), "--out", str(tmp_path / "up")]) == 0
    )
    assert canvas_upload(tmp_path / "up")[0] == {101: 7.5}
    assert [(row["q1"], row["to_mark"]) for row in grades(out)] == [
        ("7.5", "0"),
        ("", "1"),
    ]
    text = BeautifulSoup(feedback(out, "Ann Lee"), "html.parser").main.text
    assert "7.5 of 10 points." in text and "Show the working." in text
    answers_page = (jo.with_name("Jo_answers") / "q1.html").read_text(encoding="utf-8")
    for shown in (text, answers_page, capsys.readouterr().out):
        assert "notebook" not in shown and "No answer" not in shown
