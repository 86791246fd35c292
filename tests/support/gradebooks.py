"""Marks folders with made-up results, for tests that need run no notebook."""

import itertools
from pathlib import Path

import openpyxl

from course_lib.homework.answers import Answer
from course_lib.homework.judge import CORRECT, Verdict
from course_tools.files import digest
from course_tools.grading import folder
from course_tools.grading.gradebook.assignment import Assignment, Task
from course_tools.grading.gradebook.store import ALL_LATE, Arrival
from course_tools.grading.gradebook.summary import summarise
from course_tools.grading.marking import actions
from course_tools.grading.results import Assessment, Automatic, Result
from course_tools.grading.roster.students import Student
from course_tools.grading.sheets import collect as collecting
from course_tools.grading.sheets.hand_out import hand_out
from course_tools.grading.sheets.selection import Selection
from course_tools.grading.submissions.uploads import Upload
from course_tools.notebooks.outputs import Output
from support.classes import grades

RUBRIC = [("Calls it extrapolation", 1.5), ("Names the range of $x$", 0.5)]
MODEL = [Output("markdown", "No earlier day was nearly so cold.")]
RATIO = "**One degree warmer**\n\nFind the odds ratio."
QUIZ = Assignment(
    "quiz",
    {
        "ratio": Task("ratio", 1, 2, False, RATIO, [Output("text", "0.8")]),
        "cold": Task("cold", 2, 2, True, "Why distrust $\\hat p$?", MODEL, RUBRIC),
    },
    digest="first",
)


def result(words="It is too cold.", ratio=0.8, right=0.8, file="quiz.ipynb", **more):
    verdict = CORRECT if ratio == right else Verdict("wrong", "Not the right value.")
    answer = Automatic(
        verdict, [Answer("numbers", values=(ratio,))], f"ratio = {ratio}"
    )
    work = [Output("markdown", words)] if isinstance(words, str) else words
    fields = {"automatic": {"ratio": answer}, "written": {"cold": work}} | more
    return Result(file, score=2 * (ratio == right), **fields)


def key(name):
    return f"k{digest(name)[:10]}"


def hand_in(out, name, *results, lms_id="", was=None, files=None, graded=True):
    """As if a download with this one student had been graded."""
    assessment = Assessment((list(results) or [result()]) if graded else [])
    content = f"<p>{files or digest(assessment.to_json())}".encode()
    uploads = [Upload.stored("a.html", "a.html", content, (0,), False)]
    student = Student(key(was or name), name, lms_id, aliases=(was,) if was else ())
    with folder.for_grading(out, QUIZ) as (book, _):
        book.save_student(student)
        earlier = book.submissions_with(student.key, uploads)
        number = earlier[0] if earlier else book.add_submission(student.key, uploads)
        book.add_arrival(student.key, Arrival("folder", 0, 0, number))
        theirs = record(out, name).submissions[number]
        summary = summarise(assessment, theirs.files, book.assignment.digest)
        book.store_result(number, assessment, summary, "conditions")


def settle(out):
    """The rows of grades.csv by name, and what the instructor is told."""
    with folder.opened(out) as (_, messages):
        return {row["student"]: row for row in grades(out)}, "\n".join(messages)


def record(out, name):
    with folder.connected(out) as (book, _):
        return next(r for r in book.records(withdrawn=True) if r.student.name == name)


def give(out, name, question, points, comment="", marker="Pat", ticks=()):
    """As the marking page would."""
    theirs = record(out, name)
    task = theirs.assignment.tasks[question]
    answers = {theirs.student.key: actions.state(theirs, task)}
    marking = actions.Marking(answers, str(points), comment, list(ticks))
    with folder.connected(out) as (book, _):
        actions.give(book, task, marking, marker)


def decide(out, name, **form):
    """With no name, about all late work."""
    who = record(out, name).student.key if name else ALL_LATE
    with folder.connected(out) as (book, _):
        actions.decide(book, who, {"seen": book.decisions(who)[-1].at} | form, "Pat")


def sheet(out, marker="Jo", **selection):
    """Hand out a sheet into a folder beside `out`, and return its path."""
    into = out.with_name(f"{out.name}-sheets")
    with folder.connected(out) as (book, _):
        hand_out(book, marker, Selection(**selection), into)
    return into / f"{marker}.xlsx"


def collect(out, *paths, ok=True):
    """Return all that the instructor is told."""
    with folder.connected(out) as (book, _):
        report = collecting.collect(book, paths)
    assert bool(report.refused) != ok, report
    return "\n".join(report.messages + report.problems)


def entry(out, name, question="cold"):
    """An answer's points and comment, and whether it is in the queue."""
    standing = record(out, name).standings[question]
    return standing.points, standing.comment, standing.to_mark


_saves = itertools.count()


def edit_workbook(path, edit):
    book = openpyxl.load_workbook(path)
    edit(book.active)
    book.properties.revision = str(next(_saves))  # tests save twice within a second
    book.save(path)


def type_marks(path, **marks):
    """For a student whose name starts so, a mark or a mark and a comment."""

    def edit(sheet):
        for start, given in marks.items():
            (row,) = (r for r in list(sheet)[1:] if r[1].value.startswith(start))
            points, *comment = given if isinstance(given, tuple) else [given]
            row[4].value = points
            row[5].value = comment[0] if comment else row[5].value

    edit_workbook(path, edit)


def feedback(out: Path, name):
    return (out / record(out, name).page).read_text(encoding="utf-8")
