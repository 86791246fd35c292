"""A question is written once in a lesson, and replies in a notebook and on a slide."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_lib.checkpoints import Checkpoints
from course_tools.bank import number
from course_tools.errors import CourseError
from course_tools.notebooks import notebook
from course_tools.publish.slides.outline import outline
from course_tools.questions import checkpoints, replies
from course_tools.questions.in_notebook import with_places_to_answer

NUMBER = """**The odds.** The risk is one in six. What are the odds?

- [=] 0.200<!--= 1 / 5 -->
  One for, five against.
- [!] 5.000
  Upside down.

<details><summary>In code</summary>

`1 / 5`

</details>"""
CHOICE = """**The sign.** Which way does `x` go?

- [ ] Up, as $x < 1$
  Look at the slope.
- [x] Down
  The slope is negative."""
#: As release 0.5.0 put it into students' notebooks, for NUMBER.
RELEASED = (
    "eNq9UsGO0zAQ/ZWnSNyyxilbUPgDBBIXOHUr1ltPYqvJuMQOUVntvzNOutsA4opPmcmb92bezGPRhKE3"
    "qXiPqkTxfaSYfOAo8WORHH0L1uZgt9tpVdXvtloLTquN3tzWdS0lg29dKuSj2JfY3ar6GbRV+gU0DYHb"
    "DPp6it4SbJhYzQWZ9fIW3uXlZkxrPOeiL84k9OaMB8IsV+JhTPAJzkSkENDQBEsH35sOp84cKP4P9qpW"
    "l1k3wv3nqDOvj6i0RvI9CZcjGI4TDQofGpzDiJ4Mw+BEw4E4mZZKGGtn5CtE3764JDJX98VY/U89Azey"
    "Hcgmh9D8JvophCMElXMj+5RbktAMAolHspBjWARvViu+WW1+LUfS4E/Kkivb0pxuOac5pOsa3lxP523m"
    "1Xq1jL+GOHQh0sIoLEsI4jC2TuEj0Ql9kK6tb/MUk/MdzX5OYTiKhWwxBHEBgbvz88TEVtrZX3pfPMla"
    "810ofGbK85do/A/5nc8jJnXHd3xf4TW298X+6ekXm//wlA=="
)


def lesson(*texts, tag="checkpoint"):
    cells = [new_markdown_cell(text, metadata={"tags": [tag]}) for text in texts]
    return notebook.assemble([new_code_cell("x = 1"), *cells])


def run(nb):
    names = {}
    for cell in notebook.code_cells(nb):
        exec(cell.source, names)
    return names["checkpoints"]


@pytest.fixture(params=["today", "released"])
def asked(request):
    if request.param == "released":
        return Checkpoints(RELEASED)
    return run(with_places_to_answer(lesson(NUMBER)))


def test_a_mistake_is_named_and_gets_another_try_before_the_solution(asked):
    first = asked.reply("the_odds", 5)
    assert "Upside down" in first and "five against" not in first
    second = asked.reply("the_odds", 0.7)
    assert "not a mistake that we recognise" in second
    assert "five against" in second and "`1 / 5`" in second


@pytest.mark.parametrize("answer", [1 / 5, np.array([0.2]), pd.Series([0.201])])
def test_any_form_of_the_right_number_is_right(asked, answer):
    assert asked.reply("the_odds", answer).startswith("**Right.**")


@pytest.mark.parametrize("answer", [..., None, "0.2", (0, 2)])
def test_what_is_not_one_number_uses_up_no_try(asked, answer):
    assert "Not yet" not in asked.reply("the_odds", answer)
    assert "Try again" in asked.reply("the_odds", 5)


def test_a_students_copy_keeps_the_answers_out_of_sight():
    nb = with_places_to_answer(lesson(NUMBER, CHOICE))
    text = "\n".join(cell.source for cell in nb.cells)
    assert "0.200" not in text and "Upside" not in text and "[x]" not in text
    assert nb.cells[0].metadata.jupyter.source_hidden
    assert "<summary><b>A.</b> Up, as $x < 1$</summary>\n\n**Not this one.**" in text


def test_an_exercise_gets_a_cell_between_its_question_and_its_answer():
    text = "**1. Think.** Why?\n\n- [x] read\n\n<details>\n\nBecause.\n\n</details>"
    _, question, work, answer = with_places_to_answer(
        lesson(text, tag="exercise")
    ).cells
    assert work.cell_type == "code" and "Because" not in question.source
    assert "Because" in answer.source


def test_a_slide_asks_for_a_vote_and_holds_back_the_answer():
    _, slide = outline(lesson(CHOICE), Path("a.py"))[-2:]
    shown = " ".join(piece.text for piece in slide.pieces)
    assert (
        slide.role == "checkpoint" and "**B.** Down" in shown and "slope" not in shown
    )
    assert slide.answer == "**B.** The slope is negative."
    assert "Look at the slope" in slide.notes[0][0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("**The sign.** ", "", "title in bold"),
        ("[x]", "[ ]", "list one"),
        ("[ ]", "[!]", "list one"),
        ("\n  Look at the slope.", "", "each answer a reply"),
        ("  The slope is", "The slope is", "indent each reply"),
        ("The sign", "The odds", "two questions"),
    ],
)
def test_a_faulty_question_is_named(old, new, cause):
    with pytest.raises(CourseError, match=f"a.py, cell 3 .*{cause}"):
        checkpoints.refuse_faulty(
            lesson(NUMBER, CHOICE.replace(old, new)), Path("a.py")
        )


def test_coarse_working_is_not_taken_for_a_mistake_that_lies_near_it():
    text = "**Warm.** How warm?\n\n- [=] 74.3\n  Yes.\n- [!] 74.7\n  The wrong log."
    asked = run(with_places_to_answer(lesson(text)))
    assert replies.CLOSE in asked.reply("warm", 75.0)
    assert "The wrong log" in asked.reply("warm", 74.8)


def test_each_number_gets_the_reply_that_is_true_of_it():
    def first(part, x):
        return next((r for r in replies.ranges(part) if r.low <= x <= r.high), None)

    rng = np.random.default_rng(25)
    for value in rng.choice([-1, 1], 200) * np.exp(rng.uniform(-1, 5, 200)):
        mistakes = [(2 * value, "Twice.")]
        part = number("?", value, digits=3, points=1, solution=".", mistakes=mistakes)
        for right in (value, round(value, 3), *part.accepted):
            assert first(part, right).verdict == "right"
        assert first(part, round(value, 2)).verdict in ("right", "again")
        assert first(part, 2 * value).reply == "Twice."
        assert first(part, 1.001 * 2 * value).reply == "Twice."
        assert first(part, -value).reply == replies.WRONG_SIGN
        assert first(part, 100 * value).reply == replies.TIMES_100
        assert first(part, 300 * value + 30_000) is None
