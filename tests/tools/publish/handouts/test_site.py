"""A site over a term: plans that change, files that are copied, builds that are killed."""

import json
import shutil
import zipfile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_output

from course_tools import files
from course_tools.cli import main
from course_tools.errors import CourseError
from course_tools.homework import source
from course_tools.homework.cells import Role, released
from course_tools.notebooks import catalogue, notebook
from course_tools.plan import plan
from course_tools.publish.handouts import homework
from course_tools.publish.handouts.build import build, relink
from course_tools.publish.handouts.outputs import CellWriter
from course_tools.render.markup import Markup

SECRET = b"I would publish that"  # from a model answer of hw05


def page(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def everything(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def notes(path, text):
    lines = "".join(f"# {line}\n" for line in text.splitlines())
    path.write_text(f"# %% [markdown]\n{lines}", encoding="utf-8")
    return path


def unit(folder, *weeks, head=""):
    text = f'title = "Stat <301>"\nstart = ""\nreference = []\n{head}\n'
    text += "".join(f"[[week]]\npages = [{pages}]\n" for pages in weeks)
    (folder / "unit.toml").write_text(text, encoding="utf-8")
    return plan.load(folder / "unit.toml")


def copy_without_hidden_files(folder, to):
    return shutil.copytree(folder, to, ignore=shutil.ignore_patterns(".*"))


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

    (out / "b.slides.html").write_text("a deck")
    relink(out)
    assert page(out / "b.html").header.find("a", href="b.slides.html")
    with pytest.raises(CourseError, match="was built from unit.toml"):
        build([], out)

    out = copy_without_hidden_files(out, tmp_path / "copy")
    build(["hw01"], out, unit=unit(tmp_path, '"b.py", "hw01"'))
    assert links() == [] and not list(out.rglob("a.*")) + list(out.rglob("assay.csv"))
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
    (out / "index.html").unlink()  # it is written last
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


def test_a_page_that_only_the_hidden_files_describe_stays_in_the_index(tmp_path):
    listing = {"name": "old", "title": "Old", "summary": "", "minutes": "", "own": True}
    listing |= {"homework": False, "solutions": False, "code": True, "downloads": []}
    with files.Ledger(tmp_path / "site", "handouts") as ledger:
        ledger.write("old.html", "<h1>Old</h1>")
        ledger.write(".course-pages.json", json.dumps([listing]))
    for name in ("a.py", "b.py"):
        build([notes(tmp_path / name, "# New")], tmp_path / "site")
    assert page(tmp_path / "site/index.html").find("a", href="old.html")
    assert (tmp_path / "site/old.html").read_text() == "<h1>Old</h1>"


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
    head = 'address = "https://example.org/stats"\nchecks = false'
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


def test_warnings_are_left_out_and_a_long_output_is_cut(tmp_path):
    outputs = [
        new_output("stream", name="stderr", text="/home/ann/x.py:1: UserWarning"),
        new_output("stream", text=str(list(range(100_000)))),
    ]
    shown = CellWriter(Markup(tmp_path)).cell(new_code_cell(outputs=outputs))
    assert "/home/ann" not in shown and len(shown) < 10_000
    assert "[0, 1, 2" in shown and "left out" in shown and "99999]" in shown
