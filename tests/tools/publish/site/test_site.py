"""A site over a term: plans that change, files that are copied, builds that are killed."""

import re
import shutil
import zipfile
from itertools import count
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from course_tools.cli import main
from course_tools.errors import CourseError
from course_tools.homework import source
from course_tools.homework.cells import Role, released
from course_tools.notebooks import catalogue, notebook
from course_tools.publish.site import homework
from course_tools.publish.site.folder import MANIFEST
from support.sites import (
    SECRET,
    build,
    copy_without_hidden_files,
    everything,
    notes,
    page,
    slides,
    unit,
)


def test_pages_follow_the_plan_and_links_stay_true_as_weeks_come_and_go(tmp_path):
    out = tmp_path / "site"
    notes(
        tmp_path / "b.py", "# Odds\n\nSee [later](a.py#Fit) and [5](05_budworm.ipynb)."
    )
    notes(tmp_path / "a.py", "# Fit $\\beta$\n\nThe [data](assay.csv).")
    (tmp_path / "assay.csv").write_text("dose")

    def links():
        return [
            a["href"] for a in page(out / "b.html").select("main [href], [rel=next]")
        ]

    build([], out, unit=unit(tmp_path, '"b.py"'))
    assert links() == []

    later = unit(tmp_path, '"b.py"', '{page = "a.py", replaces = "05"}')
    (tmp_path / "b.py").write_text("a draft that must not be published")
    told = build([tmp_path / "a.py"], out, unit=later)
    assert "a needs 02_grouped_data" in told[0]
    assert links() == ["a.html#Fit", "a.html", "a.html"]
    index = page(out / "index.html")
    headings = [heading.text.strip() for heading in index(["h1", "h2", "h3"])]
    assert headings == ["Stat <301>", "Week 1", "Odds", "Week 2", "Fit"]
    assert (out / page(out / "a.html").main.a["href"]).read_text() == "dose"
    with zipfile.ZipFile(
        out / page(out / "a.html").select("[download]")[1]["href"]
    ) as z:
        assert z.namelist() == ["a/a.ipynb", "a/assay.csv"]

    slides([tmp_path / "a.py"], out)
    assert page(out / "a.html").header.find("a", href="a.slides.html")
    assert str(tmp_path).encode() not in everything(out)
    with pytest.raises(CourseError, match="was built from unit.toml"):
        build([], out)

    out = copy_without_hidden_files(out, tmp_path / "copy")
    build(["hw01"], out, unit=unit(tmp_path, '"b.py", "hw01"'))
    assert links() == ["hw01.html"]
    assert not list(out.rglob("a.*")) + list(out.rglob("assay.csv"))
    assert b"a draft" not in everything(out)


@pytest.fixture(scope="module")
def solved(tmp_path_factory):
    out = tmp_path_factory.mktemp("solved")
    build(["hw05"], out, solutions=True)
    assert (
        SECRET in everything(out) and SECRET not in (out / "search.html").read_bytes()
    )
    assert "This page holds solutions" in page(out / "hw05.html").header.text
    return out


def test_solutions_go_from_a_copied_folder_and_after_a_killed_build(solved, tmp_path):
    out = copy_without_hidden_files(solved, tmp_path / "site")
    (out / "index.html").unlink()
    shutil.copy(out / "hw05.html", out / ".0123456789abcdef-77.partial")
    build([notes(tmp_path / "notes.py", "# Notes")], out)
    assert SECRET not in everything(out) and (out / "hw05.html").exists()


@pytest.mark.parametrize("name", ["hw05.html", "hw05 copy.html", "old/hw05.html"])
def test_solutions_that_are_the_users_stop_a_plain_build(solved, tmp_path, name):
    out = shutil.copytree(solved, tmp_path / "site")
    edited = (out / "hw05.html").read_bytes().replace(b"Rubric", b"Marks")
    (out / name).parent.mkdir(exist_ok=True)
    (out / name).write_bytes(edited)
    with pytest.raises(CourseError, match="hw05.*html holds solutions"):
        build([notes(tmp_path / "notes.py", "# Notes")], out)
    assert (out / name).read_bytes() == edited


def test_checks_once_withheld_stay_withheld(tmp_path):
    out = tmp_path / "site"

    def has_checks():
        return (
            b"only the form" not in (out / "notebooks/homework/hw05.ipynb").read_bytes()
        )

    build(["hw05"], out, checks=False)
    build(["hw05"], out)
    assert not has_checks()
    build(["hw05"], out, checks=True)
    assert has_checks()
    strict = unit(tmp_path, '"hw05", "hw01"', head="checks = false")
    build(["hw01"], out, unit=strict)
    assert not has_checks()


def test_with_an_address_each_notebook_installs_the_wheel_before_it_imports(tmp_path):
    head = 'start = ""\naddress = "https://example.org/stats"\nchecks = false'
    build([], tmp_path, unit=unit(tmp_path, '"01"', head=head))
    options = ["--plan", str(tmp_path / "unit.toml"), "--out", str(tmp_path / "set")]
    assert main(["assign", "hw05", *options]) == 0
    (wheel,) = tmp_path.glob("*.whl")
    for name in ("notebooks/01_logit_model.ipynb", "set/hw05.ipynb"):
        first = notebook.code_cells(nbformat.read(tmp_path / name, 4))[0].source
        assert first.endswith(f"install --quiet https://example.org/stats/{wheel.name}")
    assert b"only the form" in (tmp_path / "set/hw05.ipynb").read_bytes()


def test_a_reading_version_of_homework_keeps_its_given_code_and_outputs(tmp_path):
    build(["hw06"], tmp_path, code=False)
    shown = page(tmp_path / "hw06.html").main
    assert 'load("lizards")' in shown.text and "Your code here" not in shown.text
    assert shown.select("h3")[1].find_next(class_="output")


def given_after_a_solution(path):
    cells = [c for c in released(source.load(path), solutions=False) if c.is_code]
    first = next(cell.index for cell in cells if cell.has(Role.BLANK))
    return [
        c for c in cells if c.index > first and c.is_all_given and c.original.outputs
    ]


@pytest.mark.slow
@pytest.mark.parametrize("path", catalogue.homework(), ids=lambda path: path.stem)
def test_given_code_shows_nothing_that_a_solution_made(path):
    def texts(outputs):
        return [o.get("text") or o.data["text/plain"] for o in outputs]

    if cells := given_after_a_solution(path):
        blank = homework.blank_outputs(source.load(path))
        assert [texts(c.original.outputs) for c in cells] == [
            texts(blank[c.index]) for c in cells
        ]


def test_a_plan_releases_model_answers_week_by_week_without_rubrics(tmp_path):
    out, first = tmp_path / "site", '{page = "hw05", solutions = true}'
    build([], out, unit=unit(tmp_path, '"hw05"', head=""), solutions=True)
    assert b"Rubric" in everything(out)
    told = build(["hw01"], out, unit=unit(tmp_path, first, '"hw01"', head=""))
    assert "The plan releases the model answers of: hw05." in told
    build([notes(tmp_path / "extra.py", "# Extra")], out)
    assert SECRET in (out / "hw05.html").read_bytes() and b"Rubric" not in everything(
        out
    )
    assert "Model answer" not in page(out / "hw01.html").text
    assert "They are out for hw05" in page(out / "00_start_here.html").text

    slides([], out, unit=unit(tmp_path, '"hw05"', '"hw01"', head=""))
    assert SECRET not in everything(out) and b"They are out" not in everything(out)


@pytest.mark.parametrize(
    ("pages", "promise"),
    [
        ('"hw01", "hw02"', "checks that tell you at once"),
        ('{page = "hw01", checks = false}', "each set confirm only the form"),
        ('"hw01", {page = "hw02", checks = false}', "Those in hw02 confirm only"),
    ],
)
def test_the_start_page_fits_the_plan(tmp_path, pages, promise):
    build(["00"], tmp_path / "site", unit=unit(tmp_path, pages, head=""))
    text = page(tmp_path / "site/00_start_here.html").main.text
    assert promise in text and "Week 1" in text
    assert not re.search("--solutions|24 lessons|lossary", text)


@pytest.mark.parametrize("moment", range(1, 9))
def test_a_build_that_is_killed_at_any_moment_leaves_no_solution_behind(
    solved, tmp_path, monkeypatch, moment
):
    out = shutil.copytree(solved, tmp_path / "site")
    lesson, steps, real = notes(tmp_path / "a.py", "# A"), count(1), Path.replace

    def replace(path, target):
        if next(steps) == moment:
            raise KeyboardInterrupt
        return real(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", replace)
        build([lesson], out)
    build([lesson], out)
    assert SECRET not in everything(out)


@pytest.mark.parametrize("text", ["{", "[]", '{"format": 3}', '{"format": 9}'])
def test_a_manifest_that_cannot_be_read_stops_the_build(tmp_path, text):
    (tmp_path / MANIFEST).write_text(text)
    with pytest.raises(
        CourseError, match="newer version" if "9" in text else "damaged"
    ):
        build(["hw01"], tmp_path)


def test_maths_in_a_title_is_in_the_tab_and_every_heading_can_be_linked_to(tmp_path):
    text = "# The slope $\\beta$ here\n\n#### A small point\n\n# Part two"
    build([notes(tmp_path / "a.py", text)], tmp_path / "out")
    shown = page(tmp_path / "out/a.html")
    assert re.match("The slope (β|beta) here", shown.title.text)
    ids = [heading["id"] for heading in shown(["h1", "h4"])]
    assert ids == ["The-slope-here", "A-small-point", "Part-two"]


def test_a_mermaid_diagram_is_named(tmp_path):
    lesson = notes(tmp_path / "a.py", "# A\n\n```mermaid\ngraph LR; x --> y\n```")
    for command in (build, slides):
        assert re.match(
            "a.py, cell 1 .*Mermaid", command([lesson], tmp_path / "out")[0]
        )


def test_a_comment_about_a_starting_value_does_not_make_a_homework(tmp_path):
    lesson = notes(tmp_path / "a.py", "# A\n\n```\n# start solution at zero\n```")
    slides([], tmp_path / "out", unit=unit(tmp_path, f'"{lesson.name}"'))
    assert (tmp_path / "out/a.slides.html").exists()


@pytest.mark.parametrize(
    "line", ["x = 1  ### BEGIN SOLUTION", "# start solution", "### BEGIN SOLUTON here"]
)
def test_a_clumsy_marker_does(line):
    assert source.is_homework(notebook.assemble([new_code_cell(line)]))


@pytest.mark.slow
def test_what_a_build_leaves_out_of_the_outputs(tmp_path):
    (tmp_path / "a.py").write_text(
        "# %%\nimport warnings; warnings.warn('loud'.upper())\n"
        "print(list(range(100_000)))\n"
        "# %%\nimport matplotlib.pyplot as plt\nplt.ylabel('p')\n"
        "# %%\nimport pandas\npandas.DataFrame({'fee': ['$20 to $30', '$x^2$']})\n"
    )
    build([tmp_path / "a.py"], tmp_path / "out")
    slides([tmp_path / "a.py"], tmp_path / "out", quick=True)
    assert b"LOUD" not in everything(tmp_path / "out")
    shown = page(tmp_path / "out/a.html").main
    assert (
        "[0, 1, 2" in shown.text and "99999]" in shown.text and len(shown.text) < 10_000
    )
    for shown in map(page, (tmp_path / "out").glob("a.*html")):
        assert "Text(0" not in shown.text and "$20 to $30" in shown.text
        assert len(shown.select("td .maths")) == 1
