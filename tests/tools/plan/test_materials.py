"""What goes to students with an instructor's notebook, and what must not."""

import io
import re
import sys
import zipfile
from itertools import pairwise

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_tools.errors import CourseError
from course_tools.homework import release, source
from course_tools.notebooks import catalogue, notebook, prose
from course_tools.plan import colab, copies, material, plan
from course_tools.plan.plan import PlannedPage
from support.classes import ROOT

COURSE = plan.course()


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook.dumps(notebook.assemble(list(cells))), encoding="utf-8")
    return PlannedPage(path)


def copy_of(entry, unit=COURSE):
    (copy,) = copies.lay_out([material.load(entry, unit, publish=False)], unit)
    return copy, nbformat.reads(copy.files[copy.notebook].decode(), 4)


@pytest.mark.parametrize("name", ["05", "12"])
def test_a_students_copy_is_no_source(name, tmp_path):
    _, nb = copy_of(COURSE.entry(name))
    with pytest.raises(CourseError, match=f"course adapt {name}_"):
        material.load(save(tmp_path / "mine.ipynb", *nb.cells), COURSE)


def test_a_students_copy_has_each_figures_caption_and_alt_text_under_it():
    _, nb = copy_of(COURSE.entry("05"))
    drawn = [(c, after) for c, after in pairwise(nb.cells) if "alt" in c.metadata]
    assert len(drawn) == 5
    for number, (cell, after) in enumerate(drawn, start=1):
        lead = "*Before you move a control:* " if "explore(" in cell.source else ""
        assert after.source.startswith(
            f"**Figure {number}.** {lead}{cell.metadata.caption}"
        )
        assert cell.metadata.alt in after.source


def test_an_instructors_numbers_need_no_markers():
    nb = notebook.assemble([new_markdown_cell("It is 2.5, and 0.4<!--= x -->.")])
    assert prose.notebook_problems(nb, {"x": 0.4}, strict=False) == []
    (problem,) = prose.notebook_problems(nb, {}, strict=False)
    assert "0.4" in problem and "NameError" in problem


@pytest.mark.slow
def test_linked_and_listed_files_go_along_and_a_file_only_read_is_named(tmp_path):
    for name in ("data/é 1.csv", "notes/listed.csv", "notes/marks.csv", "notes/aid.py"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("1")
    code = (
        "import aid\nfor name in ['marks', 'listed']:\n    open(f'{name}.csv').read()\n"
        "open('made.txt', 'w').close(); open('made.txt').read()"
    )
    text = "[Data](<../data/é 1.csv>), [fit](05_budworm.ipynb#Top), [later](x.ipynb)"
    path = tmp_path / "notes/week1.ipynb"
    save(path, new_markdown_cell(text), new_code_cell(code))
    loaded = material.load(
        PlannedPage(path, files=(tmp_path / "notes/listed.csv",)), COURSE
    )
    named = [re.search(r"(\w+\.\w+), which is left out", n)[1] for n in loaded.notices]
    assert named == ["aid.py", "marks.csv"]

    (copy,) = copies.lay_out([loaded], COURSE)
    assert set(copy.files) == {
        "week1/notes/week1.ipynb",
        "week1/notes/listed.csv",
        "week1/data/é 1.csv",
    }
    assert nbformat.reads(copy.files[copy.notebook].decode(), 4).cells[0].source == (
        "[Data](<../data/é 1.csv>), [fit](../../05_budworm.ipynb#Top), later"
    )


def test_solutions_cannot_go_out_as_a_page_or_as_a_file(tmp_path):
    homework = source.load(catalogue.find("hw05", catalogue.homework()))
    solved = save(tmp_path / "a.ipynb", *release.issue(homework, solutions=True).cells)
    with pytest.raises(CourseError, match="issued copy of a homework"):
        material.load(solved, COURSE)
    notes = save(tmp_path / "notes.ipynb", new_markdown_cell("[Answers](a.ipynb)"))
    assert material.load(notes, COURSE).files == []
    for file in (solved.path, homework.path):
        with pytest.raises(CourseError, match="may hold a homework's solutions"):
            material.load(PlannedPage(notes.path, files=(file,)), COURSE)


def test_the_wheel_holds_the_library_and_the_data_and_names_all_that_it_imports():
    with zipfile.ZipFile(io.BytesIO(colab.wheel())) as wheel:
        files = {name: wheel.read(name) for name in wheel.namelist()}
    assert {"course_lib/__init__.pyi", "course_lib/data/budworm.csv"} <= set(files)
    assert not [name for name in files if re.search(r"hw\d|\.ipynb|course_tools", name)]
    code = b"\n".join(data for name, data in files.items() if name.endswith(".py"))
    imports = re.findall(
        r"^ *(?:import (\w+)|from (\w+)\S* import )", code.decode(), re.M
    )
    others = {a or b for a, b in imports} - sys.stdlib_module_names
    required = {name.replace("-", "_") for name in colab.REQUIRES}
    assert others - required <= {"course_lib", "IPython"}  # ipywidgets brings IPython
    pinned = (ROOT / "tests/colab/requirements.txt").read_text(encoding="utf-8")
    assert all(f"\n{name}==" in pinned for name in colab.REQUIRES)
