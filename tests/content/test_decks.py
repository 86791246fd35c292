"""Every lesson's deck fits a projector, and can be read from the back of the room."""

import pytest

from course_tools.plan import plan
from course_tools.publish.slides import deck
from support.decks import problems

LESSONS = [entry for entry in plan.course().entries if entry.number]


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page(viewport={"width": 1280, "height": 720})


@pytest.mark.slow
@pytest.mark.parametrize("entry", LESSONS, ids=lambda entry: entry.name)
def test_each_slide_fits_and_is_legible(entry, page, tmp_path):
    saved = tmp_path / "deck.html"
    _, made, _ = deck.make(entry, plan.course(), quick=True)
    saved.write_text(made.text, encoding="utf-8")
    page.goto(saved.as_uri())
    assert problems(page, quick=True) == []
