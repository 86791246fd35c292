"""Sites and working folders of earlier releases are taken over with nothing lost.

tests/stored/publishing holds what they wrote from its sources, less the course's data.
`site1` is from commit 51e45c4, and `site2` and `work2` are from d06424b.
"""

import shutil

import pytest

from course_tools.plan import plan
from course_tools.publish.workspace.prepare import prepare
from support.classes import ROOT
from support.sites import build, everything, notes, page, slides

STORED = ROOT / "tests/stored/publishing"
SECRET = b"(solutions)"


@pytest.fixture
def here(tmp_path):
    shutil.copytree(STORED / "in", tmp_path, dirs_exist_ok=True)
    shutil.copy(ROOT / "tests/stored/format1/quiz.py", tmp_path)
    return tmp_path


def test_a_site_of_the_first_release(here):
    out, old = here / "site1", (here / "site1/odds.html").read_bytes()
    assert SECRET in everything(out)
    for name in ("a.py", "b.py"):
        build([notes(here / name, "# New")], out)
    assert SECRET not in everything(out) and not list(out.glob(".*"))
    assert (out / "odds.html").read_bytes() == old and (
        out / "notebooks/odds.ipynb"
    ).exists()
    assert page(out / "index.html").select('[href="odds.html"], [href="hw01.html"]')[1]


@pytest.mark.parametrize("hidden_files", [True, False])
def test_a_site_of_the_second_release(here, hidden_files):
    out = here / "site2"
    for path in [] if hidden_files else out.glob(".*"):
        path.unlink()
    slides([here / "odds.py"], out)
    assert SECRET in everything(out)  # only `handouts` decides on a page for staff
    assert "Removed quiz.html." in build(["hw01"], out)
    assert SECRET not in everything(out) and not list(out.glob(".*"))
    index = [heading.text for heading in page(out / "index.html")(["h1", "h2", "h3"])]
    assert index[:4] == ["Stat 301", "Week 1. Doses", "Odds", "An assay"]
    assert page(out / "odds.html").main.a["href"] == "assay.html"
    assert [a.text for a in page(out / "index.slides.html")("a")] == [
        "Odds",
        "An assay",
    ]
    assert b"odds are even" in (out / "search.html").read_bytes()
    assert (out / "notebooks/assay/assay.csv").exists()

    (here / "unit.toml").write_text('title = "T"\n[[week]]\npages = ["odds.py"]')
    slides([], out, unit=plan.load(here / "unit.toml"))
    assert not list(out.rglob("assay.*"))


def test_an_edited_page_of_the_second_release_is_kept(here):
    edited = here / "site2/odds.html"
    edited.write_bytes(mine := edited.read_bytes().replace(b"are even", b"are mine"))
    build(["hw01"], here / "site2")
    assert edited.read_bytes() == mine
    assert page(here / "site2/index.html").find(href="odds.html")


@pytest.mark.slow
def test_a_working_folder_of_the_second_release(here):
    folder, work = here / "work2", here / "work2/homework/quiz.ipynb"
    record = folder / ".course-init.json"
    record.write_text(
        record.read_text().replace("PLAN", (here / "unit.toml").as_posix())
    )
    work.write_bytes(mine := work.read_bytes().replace(b"= ...", b"= 2"))
    notes(here / "odds.py", "# Odds\n\nNew words.")
    prepare(folder, None)
    assert (
        work.read_bytes() == mine and (folder / "updates/homework/quiz.ipynb").exists()
    )
    assert b"New words" in (folder / "odds.ipynb").read_bytes()
    assert not (folder / "01_logit_model.ipynb").exists()
