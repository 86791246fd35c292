"""Cell metadata decides what each slide shows, and the prose becomes its notes."""

from pathlib import Path

import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from course_tools.errors import CourseError
from course_tools.notebooks import prose
from course_tools.publish.slides.outline import outline
from course_tools.publish.slides.render import deck as render

TABLE = pd.DataFrame({"dose": [1, 2, 4], "se": 0.5, "p": [0.12345, 0.5, 0.00004]})
EXERCISE = """**1. Odds.** What are they?

<details><summary>Answer</summary>

```python
odds = 3
```

Three to one.

</details>"""


def text(source, **metadata):
    return new_markdown_cell(source, metadata=metadata)


def code(data, **metadata):
    outputs = [new_output("display_data", data)]
    return new_code_cell("a = 1\nb = 2", outputs=outputs, metadata=metadata)


def slides(*cells):
    nb = new_notebook(cells=[text("# Doses\n\n*A summary.*"), *cells])
    deck = render(outline(nb, Path("doses.py")), Path(), "A unit")
    return BeautifulSoup(deck, "html.parser").select(".slide")[1:]


def words(slide, part=".body"):
    return " ".join(slide.select_one(part).get_text(" ").split())


def test_prose_goes_to_the_notes_of_the_slide_that_it_explains():
    first, second, last = slides(
        text("## One\n\nWhy."),
        code({"text/plain": "42"}, slide="A result", say=["Short", "Exact"]),
        text(
            "So.\n\n## Two\n\nNow $$a$$ and\n\n$$b\n- c$$", slide="B", show="formula 2"
        ),
        code({"text/plain": "no slide"}),
        text("## Aside\n\nOptional.\n\n## End"),
        text("Last.", slide="C", say="Done"),
    )
    assert (words(first), words(first, ".notes")) == ("42 Short Exact", "Why. So.")
    assert len(second.select(".body .formula")) == 1
    assert words(second, ".notes").endswith("Aside Optional.")
    assert words(last, ".notes") == "Last."


def test_an_exercise_keeps_its_answer_apart():
    (slide,) = slides(text(EXERCISE, tags=["exercise"]))
    assert words(slide, "h2") == "Try it 1. Odds"
    assert words(slide, ".paragraph") == "What are they?"
    assert words(slide, ".answer") == "Three to one."


@pytest.mark.parametrize(
    ("show", "shown"),
    [
        ("rows 1, 3; columns dose, p; digits 2", "dose p 1 0.12 4 4e-05"),
        ("code; rows 2; output; rows 2; columns se", "b = 2 se 0.5"),
        ("nothing", ""),
    ],
)
def test_show_cuts_a_result_down(show, shown):
    (slide,) = slides(code({"text/html": TABLE.to_html()}, slide="A", show=show))
    assert words(slide) == shown


@pytest.mark.parametrize(
    ("metadata", "cause"),
    [
        ({"slide": "A", "show": "formula"}, "no formula"),
        ({"slide": "A", "show": "rows 4"}, "no row 4, only 3"),
        ({"slide": "A", "show": "columns q"}, "no column 'q', only dose, se, p"),
        ({"slide": "A", "show": "everything"}, "cannot hold 'everything'"),
        ({"slide": True}, "slide must be text"),
        ({"say": "A"}, "say needs a title"),
        ({"slide": "A", "say": r"$\nonsense$"}, "nonsense"),
    ],
)
def test_a_slip_names_its_cell(metadata, cause):
    with pytest.raises(CourseError, match=f"doses.py, cell 2.*{cause}"):
        slides(code({"text/html": TABLE.to_html()}, **metadata))


def test_a_notebook_with_no_metadata_still_makes_a_deck():
    deck = slides(
        text("## Aims\n\nOdds are $p. Q$ ratios. More.\n\nLogs add. More."),
        text("## Model\n\nWe write\n\n$$a = b$$\n\n" + "- point\n" * 7),
        code({"image/png": "AA=="}, caption="The fit. In detail."),
        code({"text/plain": "<b>\n" * 500}),
    )
    titles = ["Aims", "Model", "Model", "Model", "The fit", "Model"]
    assert [words(slide, "h2") for slide in deck] == titles
    assert "ratios. Logs add." in words(deck[0]) and "More" not in words(deck[0])
    assert words(deck[-1]).endswith("<b> … and 487 more lines")


def test_macros_and_labels_work_on_slides_and_in_notes():
    (slide,) = slides(
        text(r"$$\newcommand{\odds}{\omega}$$"),
        text("## Odds\n\n" r"$$\odds \tag{1} \label{a}$$ is \eqref{a}."),
    )
    assert len(slide.select(".body .maths")) == 1
    assert len(slide.select(".notes .maths")) == 2


@pytest.mark.parametrize("key", ["slide", "say", "answer"])
def test_numbers_on_a_slide_are_guarded(key):
    def problems(line):
        nb = new_notebook(cells=[text(EXERCISE, **{key: line})])
        return prose.notebook_problems(nb, {})

    assert not problems("It is 3.0<!--= odds -->")
    assert problems("It is 3.1<!--= odds -->") and problems(["It is 3.0"])
