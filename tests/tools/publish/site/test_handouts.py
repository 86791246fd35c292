"""Building handouts: solutions, stale outputs, bad formulas and other people's files."""

import base64

import pytest

from course_tools.errors import CourseError
from course_tools.notebooks import catalogue, notebook, pairs
from support.classes import ROOT
from support.sites import build, page, snapshot, unit

LESSON, HW05 = (catalogue.find(name, catalogue.everything()) for name in ("05", "hw05"))
QUIZ = ROOT / "tests/stored/format1/quiz.py"


def notes(folder, text):
    (folder / "notes.py").write_text(
        f"# %% [markdown]\n# # Notes\n\n{text}", encoding="utf-8"
    )
    return folder / "notes.py"


@pytest.mark.slow
def test_a_plain_build_leaves_no_solution_and_touches_no_other_file(tmp_path):
    secrets = [
        b"I would publish that",
        b"Distrusts the zero",
        b"so it is an extrapolation",
    ]
    (tmp_path / "syllabus.html").write_text("mine")
    build([HW05, QUIZ], tmp_path, solutions=True)
    everything = b"".join(snapshot(tmp_path).values())
    assert all(secret in everything for secret in secrets)
    assert page(tmp_path / "hw05.html").find("figure")
    assert "gap: 3\n" in page(tmp_path / "hw05.html").text

    build([LESSON], tmp_path)
    everything = b"".join(snapshot(tmp_path).values())
    assert not any(secret in everything for secret in secrets)
    (data,) = page(tmp_path / "hw05.html").select("figure, .output")
    assert "species" in data.text
    assert (tmp_path / "syllabus.html").read_text() == "mine"
    for path in tmp_path.glob("*.html"):
        for link in page(path).select("a[href]:not([href^='#'], [href^=http])"):
            assert (tmp_path / link["href"].partition("#")[0]).exists()


def test_the_reading_version_has_figures_and_no_code_cells(tmp_path):
    build([LESSON], tmp_path, code=False)
    reading = page(tmp_path / "05_budworm.html")
    assert "import numpy" not in reading.text and "27.968" in reading.text
    assert len(reading.select("figure")) == 5


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (r"$\fraction{1}{2}$", r"unknown command \\fraction"),
        (r"$\frac{1}{2$", "Missing close brace"),
        (r"$\frac{1}$", "cannot typeset"),
        (r"$x^$", "cannot typeset"),
        (r"$\left( x$", "cannot typeset"),
        (r"$$\begin{aligned} x &= 1$$", "cannot typeset"),
        (r"$$\begin{tikzpicture} x \end{tikzpicture}$$", "Unknown environment"),
        (r"$\eqref{lost}$", "no formula above"),
        (r"the slope $\beta is large", "never closed"),
        (
            "![a plot](https://example.org/plot.png)",
            "not an image file on this computer",
        ),
    ],
)
def test_a_failed_build_names_its_cell_and_changes_nothing(tmp_path, cell, cause):
    build([notes(tmp_path, "")], tmp_path / "out")
    before = snapshot(tmp_path / "out")
    with pytest.raises(CourseError, match=f"notes.py, cell 2 .*{cause}"):
        build([notes(tmp_path, f"# %% [markdown]\n# {cell}")], tmp_path / "out")
    assert snapshot(tmp_path / "out") == before


def test_a_file_of_the_same_name_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(CourseError, match="index.html was edited, or was not made"):
        build([HW05], tmp_path)
    assert snapshot(tmp_path) == {tmp_path / "index.html": b"my home page"}


@pytest.mark.slow
@pytest.mark.parametrize("half", [".py", ".ipynb"])
def test_outputs_older_than_the_source_are_made_again(tmp_path, half):
    script = notes(tmp_path, "# %%\nprint(6 * 7)\n")
    script.with_suffix(".ipynb").write_text(notebook.dumps(pairs.current(script)))
    script.write_text(script.read_text().replace("6 * 7", "6 * 9"))
    build([script.with_suffix(half)], tmp_path / "out")
    assert page(tmp_path / "out/notes.html").select_one("pre.output").text == "54"


@pytest.mark.slow
def test_an_instructors_notebook_is_made_self_contained(tmp_path):
    (tmp_path / "é 1.png").write_bytes(b"picture")
    script = notes(
        tmp_path,
        "# %% [markdown]\n# It costs \\$5 or \\$10.\n"
        "# ![Mine](<é 1.png>) [Gone](other.ipynb)\n"
        "# <script src='https://example.org/x.js'></script>\n\n"
        '# %% alt="A line that rises."\nimport ipywidgets, matplotlib.pyplot as plt\n'
        "print('<b>text</b>')\n"
        "@ipywidgets.interact(slope=(1, 3))\n"
        "def draw(slope):\n    plt.plot([0, slope])\n    plt.show()\n",
    )
    build([script], tmp_path / "out")
    main = page(tmp_path / "out/notes.html").main
    assert "It costs $5 or $10." in main.text and "Gone" in main.text
    assert main.select_one("pre.output").text == "<b>text</b>"
    assert [image["alt"] for image in main("img")] == ["Mine", "A line that rises."]
    assert main.img["src"].endswith(base64.b64encode(b"picture").decode())
    assert not main.select("script, [href]")


@pytest.mark.slow
def test_a_private_set_is_rehearsed_and_keeps_its_own_data_files(tmp_path):
    text = QUIZ.read_text().replace(
        "import key\n", "import key\nkey.files('data.csv')\n"
    )
    (tmp_path / "data.csv").write_text("week 1")
    (tmp_path / "week1.py").write_text(text)
    build([tmp_path / "week1.py"], tmp_path / "out")
    assert (tmp_path / "out/notebooks/homework/week1/data.csv").read_text() == "week 1"

    unmarked = text.replace("    ### BEGIN SOLUTION\n", "").replace(
        "    ### END SOLUTION\n", ""
    )
    (tmp_path / "week2.py").write_text(unmarked)
    with pytest.raises(CourseError, match="outside its SOLUTION markers"):
        build([tmp_path / "week2.py"], tmp_path / "out")


@pytest.mark.slow
def test_tags_hold_in_a_private_set_and_in_a_listed_file(tmp_path):
    homework, cell = tmp_path / "week1.py", '\n# %% tags=["{}"]\nprint("SEC" + "RET")\n'
    homework.write_text(QUIZ.read_text() + cell.format("remove-output"))
    build([homework], tmp_path / "out")
    assert b"SECRET" not in b"".join(snapshot(tmp_path / "out").values())
    homework.write_text(QUIZ.read_text() + cell.format("remove-input"))
    with pytest.raises(CourseError, match="students need this code"):
        build([homework], tmp_path / "out")
    notes(tmp_path, cell.format("remove-cell"))
    listing = unit(tmp_path, '"hw01"', head='files = ["notes.py"]')
    with pytest.raises(CourseError, match="tagged for removal"):
        build(["hw01"], tmp_path / "out", unit=listing)
