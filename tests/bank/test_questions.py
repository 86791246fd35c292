"""Every question in the bank is fair in every draw. `make bank` takes 200 draws of each."""

import os
import runpy
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from course_tools.bank import files
from course_tools.bank.selection import select
from course_tools.notebooks import catalogue
from course_tools.publish.exams import papers, request
from support import bank as reader

DRAWS = int(os.environ.get("BANK_DRAWS", 2))
BANK = files.read()
#: Drawing alone is quick, so what is measured over many draws always gets this many.
MANY = 200
#: The height that is left for questions on Letter paper, which is shorter than A4.
PAGE_PIXELS = (279.4 - 33) / 25.4 * 96

every_question = pytest.mark.parametrize("name", BANK.questions)


@cache
def draws(name):
    return BANK.questions[name].draws([2027], max(MANY, DRAWS))


@cache
def solvers():
    """Code that answers from the printed page, written without sight of the questions'."""
    files = sorted(Path(__file__).with_name("solvers").glob("*.py"))
    return {name: x for file in files for name, x in runpy.run_path(str(file)).items()}


def test_each_lesson_has_six_questions_of_every_kind_and_its_formulas():
    for number in range(1, len(catalogue.lessons())):
        own = BANK.on([number])
        kinds = {part.kind for q in own for part in draws(q.name)[0].parts}
        assert len(own) >= 6 and kinds == {"number", "choice", "several", "written"}
        assert BANK.formulas[number]
    assert sum(question.is_long for question in BANK.questions.values()) >= 6


def test_mid_terms_differ_and_each_has_calculations_and_writing():
    papers = [select(BANK.on(range(1, 13)), 50, [seed]) for seed in range(5)]
    assert len({question for paper in papers for question in paper}) > 25
    for paper in papers:
        points = Counter()
        for part in (part for q in paper for part in draws(q.name)[0].parts):
            points[part.kind] += part.points
        assert 0.35 < points["number"] / points.total() < 0.6 and points["written"] >= 4


@every_question
def test_draws_differ_and_none_is_ambiguous(name):
    assert len({reader.page(draw) for draw in draws(name)}) > 0.8 * len(draws(name))
    for parts in zip(*(draw.parts for draw in draws(name)), strict=True):
        for part in parts:
            assert len({option.text for option in part.options}) == len(part.options)
            right = sum(option.is_right for option in part.options)
            if part.kind == "choice":
                assert right == 1
            elif part.kind == "several":
                assert 0 < right < len(part.options)
            elif part.kind == "number":
                low, high = part.accepted
                assert not [
                    o
                    for o in part.options
                    if low <= round(o.value, part.digits) <= high
                ]
        if parts[0].kind == "number":
            commonest = Counter(part.answer for part in parts).most_common(1)[0][1]
            assert commonest < 0.4 * len(parts)


@every_question
def test_each_numeric_key_follows_from_the_page(name):
    for draw in draws(name):
        if not (keyed := list(reader.keyed_numbers(draw))):
            continue
        page = reader.page(draw)
        for (part, value), found in zip(keyed, solvers()[name](page), strict=True):
            if part.kind == "number":  # another route may use other rounded numbers
                assert abs(found - value) <= max(
                    part.tolerance / 2, 0.4 * (not part.digits)
                ), page
            else:
                nearest = min(
                    part.options, key=lambda option: abs(option.value - found)
                )
                assert nearest.is_right and found == pytest.approx(
                    value, 0.01, 0.006
                ), page


def test_no_way_of_guessing_beats_chance_by_ten_points():
    scores = defaultdict(list)
    for name in BANK.questions:
        for parts in zip(*(draw.parts for draw in draws(name)), strict=True):
            for way, score in reader.guessing(parts).items():
                scores[way].append(score)
    means = {way: round(100 * float(np.mean(x)), 1) for way, x in scores.items()}
    print("Points above chance:", means)
    assert len(means) == 5 and max(map(abs, means.values())) < 10


@pytest.mark.slow
@every_question
def test_each_draw_is_typeset_and_fits_a_page(name, page):
    question = BANK.questions[name]
    exam = request.Exam("Test", [question], 1, 1, 0, BANK.sheet([question]), [], [])
    some = tuple(draws(name)[:DRAWS])
    papers.Page(exam, some, "key")
    page.set_content(papers.Page(exam, some, "paper").html(version="A", code="0000"))
    heights, too_wide = page.evaluate(
        """[[...document.querySelectorAll(".question")].map(x => x.offsetHeight),
        document.body.scrollWidth > document.body.clientWidth]"""
    )
    assert max(heights) < PAGE_PIXELS and not too_wide


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page(viewport={"width": 800, "height": 600})
