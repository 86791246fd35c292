"""`course init` updates what was only read, and never loses a student's work."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from course_tools import cli
from course_tools.errors import CourseError
from course_tools.notebooks import catalogue, notebook
from course_tools.publish.workspace.update import update

RELEASED = Path(__file__).parents[3] / "stored" / "workspace1" / "in"


def page(text):
    cells = [new_markdown_cell(text), new_code_cell("x = 1"), new_code_cell("x")]
    return notebook.dumps(notebook.assemble(cells)).encode()


def resave(path, edit=lambda cells: None):
    """Run and save a notebook as an editor would, after an edit if one is given."""
    nb = nbformat.read(path, 4)
    nb.metadata.language_info["version"] = "3.12.1"
    edit(nb.cells)
    for cell in notebook.code_cells(nb):
        cell.outputs = [new_output("stream", text="1\n")]
        cell.execution_count = 7
        cell.metadata.update(scrolled=True, editable=True)
    nb.cells.append(new_code_cell(""))
    nbformat.write(nb, path)
    return path.read_bytes()


def add_note(cells):
    cells.append(new_markdown_cell("my note"))


EDITS = {
    "added": add_note,
    "changed": lambda cells: cells[-1].update(source="x + 1"),
    "deleted": lambda cells: cells.pop(),
    "moved": lambda cells: cells.reverse(),
    "tagged": lambda cells: cells[0].metadata.update(tags=["revise"]),
    "pasted": lambda cells: cells[0].update(attachments={"a": {"image/png": "AA=="}}),
}


@pytest.mark.slow
def test_students_get_lessons_with_outputs_and_no_markers(tmp_path):
    assert cli.main(["init", str(tmp_path)]) == 0
    for script in catalogue.lessons():
        text = (tmp_path / f"{script.stem}.ipynb").read_text(encoding="utf-8")
        assert '"output_type"' in text
        assert not re.search(r'jupytext|<!--=|<!-- given|"slide"', text)
    for script in catalogue.homework():
        text = (tmp_path / f"homework/{script.stem}.ipynb").read_text(encoding="utf-8")
        assert "BEGIN SOLUTION" not in text and "progress()" in text
    assert not [*tmp_path.rglob("*.py"), *tmp_path.rglob("jupytext*")]


def test_a_page_that_was_only_run_keeps_its_outputs_until_there_is_a_new_one(tmp_path):
    path = tmp_path / "a.ipynb"
    update(tmp_path, [("a.ipynb", page("1"))])
    saved = resave(path)
    assert update(tmp_path, [("a.ipynb", page("1"))]).notice is None
    assert path.read_bytes() == saved
    assert update(tmp_path, [("a.ipynb", page("2"))]).updated == ["a.ipynb"]
    assert path.read_bytes() == page("2")

    path.write_bytes(saved)  # from a tab that was open all along
    update(tmp_path, [("a.ipynb", page("2"))])
    assert path.read_bytes() == page("2")


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_any_edit_is_kept(edit, tmp_path):
    update(tmp_path, [("a.ipynb", page("1"))])
    work = resave(tmp_path / "a.ipynb", edit)
    assert not update(tmp_path, [("a.ipynb", page("1"))]).offers
    changes = update(tmp_path, [("a.ipynb", page("2"))])
    assert changes.offers == {"a.ipynb": "updates/a.ipynb"}
    assert (tmp_path / "a.ipynb").read_bytes() == work
    assert "(updates/a.ipynb)" in (tmp_path / changes.notice).read_text()


def test_damaged_and_foreign_files_are_kept(tmp_path):
    (tmp_path / "a.csv").write_text("mine")
    (tmp_path / "a.ipynb").write_text('{"cells": [')
    update(tmp_path, [("a.csv", b"1"), ("a.ipynb", page("1"))])
    assert (tmp_path / "a.csv").read_text() == "mine"
    assert (tmp_path / "a.ipynb").read_text() == '{"cells": ['
    (tmp_path / ".course-init.json").write_text("[1]")
    with pytest.raises(CourseError, match="damaged"):
        update(tmp_path, [])


def test_work_in_updates_stays_where_it_is(tmp_path):
    def start(version):
        return update(tmp_path, [("a.ipynb", page(version))])

    start("1")
    resave(tmp_path / "a.ipynb", add_note)
    start("2")
    work = resave(tmp_path / "updates/a.ipynb", add_note)
    assert start("2").lines() == [f"{tmp_path} is ready."]
    assert start("3").offers == {"a.ipynb": "updates/a-2.ipynb"}

    (tmp_path / "updates/a-2.ipynb").unlink()
    assert not start("3").offers and not (tmp_path / "what_changed.ipynb").exists()
    start("4")
    (tmp_path / "a.ipynb").rename(tmp_path / "mine.ipynb")
    assert start("4").added == ["a.ipynb"]
    left = {path.name: path.read_bytes() for path in (tmp_path / "updates").iterdir()}
    assert left == {"a.ipynb": work}


def test_links_in_an_update_reach_the_same_places(tmp_path):
    name = "homework/a.ipynb"
    kept = "[c](#Top) [d](https://example.org/a) `f[0](x)` $E[Y](1-E[Y])$"
    new = page(f'[a](../b.ipynb#Top) <img src="c.png"> {kept}')
    update(tmp_path, [(name, page("1"))])
    resave(tmp_path / name, add_note)
    offer = tmp_path / update(tmp_path, [(name, new)]).offers[name]
    assert notebook.read(offer).cells[0].source == (
        f'[a](../../b.ipynb#Top) <img src="../../homework/c.png"> {kept}'
    )
    offer.replace(tmp_path / name)
    update(tmp_path, [(name, new)])
    assert (tmp_path / name).read_bytes() == new


@pytest.mark.parametrize("name", ["00_start_here.ipynb", "homework/hw05.ipynb"])
@pytest.mark.parametrize("use", ["untouched", "run", "edited"])
def test_a_folder_of_format_1_goes_on_updating(name, use, tmp_path):
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    expected = page("new")
    if use == "run":
        resave(tmp_path / name)
    elif use == "edited":
        expected = resave(tmp_path / name, EDITS["deleted"])
    update(tmp_path, [(name, page("new"))])
    assert (tmp_path / name).read_bytes() == expected
    assert (tmp_path / "updates" / name).exists() == (use == "edited")


def test_a_link_that_comes_or_goes_is_no_news_and_costs_no_output(tmp_path):
    before, after = page("See the fit."), page("See [the fit](b.ipynb).")
    update(tmp_path, [("run.ipynb", before), ("edited.ipynb", before)])
    resave(tmp_path / "run.ipynb")
    resave(tmp_path / "edited.ipynb", add_note)
    for _ in range(2):
        changes = update(tmp_path, [("run.ipynb", after), ("edited.ipynb", after)])
        assert changes.lines() == [f"{tmp_path} is ready."] and not changes.notice
        text, code, _ = notebook.read(tmp_path / "run.ipynb").cells
        assert "b.ipynb" in text.source and code.execution_count == 7


def test_files_that_leave_the_plan_and_come_back_are_as_they_were(tmp_path):
    whole = [(f"{n}.ipynb", page(f"Page {n}")) for n in range(12)]
    update(tmp_path, whole)
    edited = resave(tmp_path / "1.ipynb", add_note)
    ran = resave(tmp_path / "2.ipynb")
    assert len(update(tmp_path, whole[:1]).left) == 11
    assert update(tmp_path, whole[:1]).left == []
    changes = update(tmp_path, whole)
    assert changes.offers == {} and changes.updated == []
    assert (tmp_path / "1.ipynb").read_bytes() == edited
    assert (tmp_path / "2.ipynb").read_bytes() == ran
    assert "These are new: 11 files, listed in what_changed.ipynb." in changes.lines()
    assert notebook.read(tmp_path / changes.notice).cells[0].source.count("\n- [") == 11
