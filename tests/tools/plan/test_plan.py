"""Reading a plan: its order, its needs, and the mistakes that people make in TOML."""

import re

import pytest

from course_tools.errors import CourseError
from course_tools.notebooks import catalogue
from course_tools.notebooks.catalogue import NOTEBOOKS
from course_tools.plan import plan
from support.classes import ROOT


def load(folder, text, encoding="utf-8"):
    (folder / "unit.toml").write_text(text, encoding=encoding)
    return plan.load(folder / "unit.toml")


def week(pages):
    return f'title = "Unit"\n[[week]]\npages = [{pages}]\n'


def test_the_outline_has_every_notebook():
    sources = {*NOTEBOOKS.glob("*.py"), *NOTEBOOKS.glob("homework/*.py")}
    sources |= {*catalogue.practice().values()}
    assert {entry.path for entry in plan.course().entries} == sources


@pytest.mark.parametrize(
    "path", [plan.OUTLINE, *plan.READY_MADE.glob("*.toml")], ids=lambda path: path.stem
)
def test_no_shipped_plan_puts_a_page_before_its_needs(path):
    assert not [line for line in plan.load(path).warnings() if "comes before" in line]


def test_the_manuals_plan_is_read_as_it_says(tmp_path):
    manual = (ROOT / "docs/plans.md").read_text(encoding="utf-8")
    for name in ("syllabus.pdf", "notes.ipynb", "assay.ipynb", "assay.csv"):
        (tmp_path / name).touch()
    text = re.search(r"```toml\n(.*?)```", manual, re.S)[1]
    unit = load(tmp_path, text, "utf-8-sig")  # as Notepad may save it
    assert [section.title for section in unit.sections] == [
        "Week 1. Odds",
        "Week 2. Does it fit?",
    ]
    entries = {entry.name: entry for entry in unit.taught}
    assert list(entries)[:3] == ["notes", "01_logit_model", "02_grouped_data"]
    assert entries["assay"].number == 5 and unit.entry("05") == entries["assay"]
    assert entries["hw01"].checks and not entries["hw05"].checks
    assert unit.address == "https://example.org/stat301/" and unit.warnings() == []


def test_a_plan_is_told_of_needs_that_come_late_or_never(tmp_path):
    assert load(tmp_path, week('1, "05", "02"')).warnings() == [
        "unit.toml: 05_budworm comes before 02_grouped_data, which it needs.",
        "unit.toml: 05_budworm needs 04_deviance, which the plan leaves out.",
    ]


def test_checks_are_decided_by_the_page_then_the_week_then_the_plan(tmp_path):
    text = "checks = false\n" + week('"hw01", {page = "hw02", checks = true}')
    unit = load(tmp_path, text + '[[week]]\nchecks = true\npages = ["hw03"]')
    assert [unit.entry(f"hw0{n}").checks for n in "1234"] == [False, True, True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("title = “Unit”", "not valid TOML.*straight quotes"),
        (week('"01"').replace("title", "titel"), "Did you mean title"),
        (week('"01"').replace("[[week]]", "[week]"), "double brackets"),
        (week('"01"') + 'address = "https://a.org"', "week 1 address does not belong"),
        (week('"01"') + 'checks = "no"', "week 1 checks: .*boolean"),
        (week('"01", "01_logit_model"'), "listed twice"),
        (week('"99"'), "Nothing is called '99'"),
        (week('"lost.ipynb"'), "no file .*lost.ipynb"),
        (week('"index.py"'), "Two pages would be called index.html"),
        (week('{page = "05", number = 1}'), "is lesson 5 wherever it comes"),
        ('files = ["data"]\n' + week(""), "no file .*data"),
        ('address = "example.org/my site"\n' + week(""), "address is"),
        ('title = "Unit"', r"\[\[week\]\]"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, cause):
    (tmp_path / "index.py").touch()
    with pytest.raises(CourseError, match=f"unit.toml.*{cause}"):
        load(tmp_path, text)
