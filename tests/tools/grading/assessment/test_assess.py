"""What is made of a student's files, with a stand-in for running them."""

import base64

import pytest

from course_lib.homework.answers import Answer
from course_tools.grading.assessment import beside
from course_tools.grading.assessment.assess import Assessor
from course_tools.grading.assessment.notebooks import Reader
from course_tools.grading.results import Assessment, CellError
from course_tools.grading.submissions.uploads import Upload
from course_tools.homework import source
from course_tools.homework.cells import PLACEHOLDER
from course_tools.homework.editions import edition
from course_tools.notebooks import catalogue
from course_tools.notebooks.outputs import Output
from course_tools.sandbox.records import Run, RunAborted
from support.classes import (
    as_bytes,
    code,
    filled_in,
    insert_before,
    markdown,
    position,
    replace,
)

HW05 = source.load(catalogue.find("hw05", catalogue.homework()))
PNG = base64.b64encode(b"\x89PNG one").decode()


class Pretend:
    """An answer is right unless it is still blank, and nothing else happens."""

    def __init__(self, **run):
        self.jobs, self._run = [], run

    def run(self, job):
        self.jobs.append(job)
        text = "\n".join(job.code.values())
        right = {
            n: [q.right] for n, q in HW05.questions.items() if f"{n} = ..." not in text
        }
        return Run(**{"attempts": right} | self._run)


def assess(files, runner=None, platform="", homework=HW05):
    """`files` are oldest first."""
    uploads = [
        Upload.stored(name, name, as_bytes(content), (age,), False)
        for age, (name, content) in enumerate(files.items())
    ]
    reader = Reader(homework, [edition(homework)])
    return Assessor(reader, runner or Pretend()).assess(uploads, platform)


def result(nb, runner=None, files=None):
    return assess({"hw05.ipynb": nb, **(files or {})}, runner).results[0]


def blank():
    return filled_in(HW05, solutions=False)


def answering(shape=PLACEHOLDER, advice=PLACEHOLDER):
    nb = blank()
    for name, text in {"shape": shape, "advice": advice}.items():
        label = f"**Your answer to `{name}`:**"
        nb["cells"][position(nb, label)]["source"] = f"{label}\n\n{text}"
    return nb


def words(pieces):
    return [piece.content for piece in pieces if piece.kind == "markdown"]


@pytest.mark.parametrize("name", ["hw01", "hw09", "hw12", "hw15"])
def test_nothing_that_was_issued_passes_for_the_students_work(name):
    homework = source.load(catalogue.find(name, catalogue.homework()))
    files = {"a.ipynb": filled_in(homework), "b.ipynb": filled_in(homework, False)}
    full, empty = assess(files, Pretend(attempts={}), homework=homework).results
    assert not any(empty.written.values()) and empty.unplaced == []
    for question in homework.written.values():
        assert " ".join(words(full.written[question.name])).split() == (
            question.model_answer.split()
        )


@pytest.mark.parametrize(
    "text",
    [
        "**Q1.** It bends. **Q2.** The short ones. **Q3.** The zeros.",
        "**Q1.** It bends.\n\n**Q2.** The short ones.",
        "### Q1\nIt bends.\n### Q2\nThe short ones.",
        "\n".join(f"Q{n}: part {n}" for n in range(1, 11)),
        "**Question 5** showed a poor fit.\n\nQuestion 9 will say more.",
        "As the question says:\n\nIn three or four sentences\n\n$$\nx\n$$",
    ],
)
def test_the_parts_of_an_answer_stay_in_it(text):
    found = result(answering(shape=text, advice=text))
    assert words(found.written["shape"]) == words(found.written["advice"]) == [text]


def test_answers_gathered_in_one_cell_go_to_their_questions():
    nb = blank()
    nb["cells"].append(markdown("**Q6.** It bends. **Q9.** Publish B."))
    written = result(nb).written
    assert words(written["shape"]) == ["**Q6.** It bends."]
    assert words(written["advice"]) == ["**Q9.** Publish B."]


def test_a_notebook_that_was_retyped_is_placed_by_its_numbers():
    cells = [markdown("# Question 1"), code("gap = 3"), markdown("Q6: It bends.")]
    cells += [
        markdown("## Question 7"),
        code("doubling = 2"),
        markdown("## Q9\nB only."),
    ]
    found = result({"cells": cells})
    assert words(found.written["shape"]) == ["Q6: It bends."]
    assert words(found.written["advice"]) == ["## Q9\nB only."]
    assert found.automatic["doubling"].code == "doubling = 2"


def test_writing_that_is_under_no_written_question_is_kept():
    nb = insert_before(blank(), "gap = ...", markdown("My advice is to publish B."))
    insert_before(nb, "lt50 = ...", code("plt.plot(lt50)"))
    drawn = Pretend(outputs={position(nb, "plt.plot(lt50)"): [Output("png", PNG)]})
    found = result(nb, drawn)
    assert words(found.unplaced) == ["My advice is to publish B."]
    assert "under gap" in found.unplaced[0].content
    assert found.unplaced[-2:] == [Output("code", "plt.plot(lt50)"), Output("png", PNG)]


def test_an_answer_typed_into_the_question_counts_and_an_older_wording_does_not():
    nb = blank()
    nb["cells"][position(nb, "### Question 6")]["source"] += "\nIt bends."
    replace(nb, "### Question 9", "### Question 19")
    replace(nb, "The zoologists want", "The keepers now wish")
    found = result(nb)
    assert words(found.written["shape"]) == ["It bends."]
    assert found.written["advice"] == []
    assert words(found.unplaced)[0].startswith("The keepers now wish")


def test_pictures_are_found_however_they_were_handed_in():
    text = (
        f"Colab ![a](data:image/png;base64,{PNG}) Lab ![b](attachment:my%20b.svg) "
        'file <img src="C:\\Users\\me\\Fig 1.JPG" width=9> lost ![](gone.png) end'
    )
    nb = answering(shape=text)
    nb["cells"][position(nb, "Colab ![a]")]["attachments"] = {
        "my b.svg": {"image/svg+xml": ["<svg", "/>"]},
        "unlinked.png": {"image/png": "AAAA"},
    }
    found = result(
        nb, files={"figs/fig 1.jpg": b"j", "scan.png": b"s", "more.pdf": b"%PDF"}
    )
    assert [p for p in found.written["shape"] if p.kind != "markdown"] == [
        Output("png", PNG),
        Output("svg", "<svg/>"),
        Output("jpeg", "ag=="),
        Output("note", "The picture gone.png was not handed in."),
        Output("png", "AAAA"),
    ]
    assert words(found.written["shape"]) == ["Colab", "Lab", "file", "lost", "end"]
    note, scan, pdf = found.unplaced
    assert "scan.png" in note.content and "more.pdf" in pdf.content
    assert scan == Output("png", "cw==")


def test_a_cell_that_fails_shows_its_error_and_what_the_student_saw():
    cell = code("# mine\nimport seaborn")
    cell["outputs"] = [{"data": {"image/png": PNG, "text/plain": "<Figure>"}}]
    nb = insert_before(blank(), "Your answer to `shape`", cell)
    at = position(nb, "seaborn")
    found = result(nb, Pretend(errors={at: ["No seaborn", "No sns"]}))
    kinds = [piece.kind for piece in found.written["shape"]]
    assert kinds == ["code", "error", "error", "note", "png"]
    assert found.errors == [
        CellError(at + 1, "import seaborn", message, "shape")
        for message in ("No seaborn", "No sns")
    ]


def test_an_automatic_answer_has_its_value_and_its_code_and_can_be_stored():
    nb = filled_in(HW05)
    nb["cells"].append(code("a, gap = 1, np.nan  # \ud83d"))
    wrong = [Answer("numbers", values=(float("inf"),))]
    assessment = assess({"a.ipynb": nb}, Pretend(attempts={"gap": [wrong]}))
    gap = assessment.results[0].automatic["gap"]
    assert (gap.verdict.status, gap.attempt) == ("wrong", wrong)
    assert gap.code.startswith("gap = np.exp") and "a, gap = 1" in gap.code
    assert "check(" not in gap.code
    assert Assessment.from_json(assessment.to_json()) == assessment


def test_the_notebook_that_can_earn_most_counts_and_then_the_newest():
    draft = blank()
    for cell in draft["cells"]:
        cell["source"] = cell["source"].replace(" = ...\n", " = 1\n")
    for name in HW05.questions.keys() - {"binomial_deviance"}:
        replace(draft, f"{name} = ...", f"{name} = 1")
    finished = filled_in(HW05)
    finished["cells"].append(code("gap = ..."))
    files = {"old.ipynb": finished, "finished.ipynb": finished, "draft.ipynb": draft}
    assert [(r.file, r.score) for r in assess(files).results] == [
        ("finished.ipynb", 11),
        ("old.ipynb", 11),
        ("draft.ipynb", 12),
    ]


def test_other_notebooks_do_not_crowd_out_the_homework():
    scraps = {f"{n}.ipynb": {"cells": [code("gap = ...")]} for n in range(12)}
    assessment = assess({"hw05.ipynb": filled_in(HW05)} | scraps)
    assert assessment.results[0].file == "hw05.ipynb"
    assert assessment.problems == ["only the 10 newest notebooks were run"]


def test_files_are_laid_out_as_the_student_had_them():
    files = {"w.zip/p/nb/hw05.ipynb": blank(), "w.zip/p/data/my.csv": "1"}
    files |= {
        "helpers-1.py": "2",
        "my-1.data.csv": "3",
        "a": "4",
        "a/b": "5",
        "C:x": "6",
    }
    assessment = assess(files, runner := Pretend(), "canvas")
    (job,) = runner.jobs
    assert job.folder == "p/nb"
    assert job.files["p/data/my.csv"] == b"1"
    assert job.files["p/nb/helpers.py"] == job.files["helpers-1.py"] == b"2"
    assert job.files["p/nb/my.data.csv"] == b"3"
    assert "a/b" in job.files and "a" not in job.files
    assert assessment.problems == ["C:x is not a name that a file can have"]


@pytest.mark.parametrize(("read", "first"), [("my.csv", b"new"), ("my-1.csv", b"old")])
def test_canvass_renamed_copy_replaces_the_first_unless_both_are_meant(read, first):
    nb = insert_before(blank(), "gap = ...", code(f"open({read!r})"))
    assess(
        {"a.ipynb": nb, "my.csv": "old", "my-1.csv": "new"},
        runner := Pretend(),
        "canvas",
    )
    assert runner.jobs[0].files == {"my.csv": first, "my-1.csv": b"new"}


def test_a_label_that_was_retyped_as_a_number_keeps_what_follows():
    nb = blank()
    nb["cells"][position(nb, "Your answer to `advice`")] = markdown("## Q9\nOnly B.")
    insert_before(nb, "Your progress", markdown("Question 1 gave the gap."))
    assert words(result(nb).written["advice"]) == [
        "## Q9\nOnly B.",
        "Question 1 gave the gap.",
    ]


def test_each_attempt_runs_with_the_helper_that_came_with_it():
    uploads = [
        Upload.stored(f"{age}_{name}", name, as_bytes(content), (age, 0), False)
        for age in (1, 2)
        for name, content in {"hw05.ipynb": blank(), "helpers.py": str(age)}.items()
    ]
    Assessor(Reader(HW05, [edition(HW05)]), runner := Pretend()).assess(uploads)
    assert [job.files["helpers.py"] for job in runner.jobs] == [b"2", b"1"]


def test_a_students_other_notebook_is_laid_beside_for_run():
    tools = {"cells": [code("def double(x): return 2 * x")]}
    assess({"hw05.ipynb": blank(), "tools.ipynb": tools}, runner := Pretend())
    assert [list(job.files) for job in runner.jobs] == [["tools.ipynb"]]


def test_files_past_the_limit_are_left_out_and_named(monkeypatch):
    monkeypatch.setattr(beside, "MAX_STUDENT_MB", 1)
    files = {"hw05.ipynb": blank(), "a.csv": "x" * 600_000, "b.csv": "x" * 600_000}
    assessment = assess(files, runner := Pretend())
    assert list(runner.jobs[0].files) == ["b.csv"]
    assert "a.csv is past the limit of 1 MB" in assessment.problems[0]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({}, "no notebook was handed in"),
        ({"a.ipynb": ""}, "it is empty"),
        ({"a.ipynb": '{"cells": [3]}'}, "corrupt"),
        ({"a.ipynb": "%PDF-1.7"}, "is a PDF file"),
        ({"a.docx": "x"}, "is in DOCX format"),
        (
            {"a.ipynb": {"cells": [code("start('hw04', format=1)")]}},
            "wrong homework: hw04",
        ),
    ],
)
def test_files_that_cannot_be_graded_get_a_reason(files, reason):
    assessment = assess(files)
    assert assessment.results == [] and reason in assessment.problems[0]


def test_a_spoilt_run_gives_no_result():
    class Failing:
        def run(self, job):
            raise RunAborted("the disk is full")

    with pytest.raises(RunAborted):
        assess({"hw05.ipynb": blank()}, Failing())
