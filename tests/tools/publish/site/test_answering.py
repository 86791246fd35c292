"""Lessons and practice reply to a student with a phone, from disk and from a host."""

import json
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from support.sites import build, slides, unit
from support.sites import page as parsed

pytestmark = pytest.mark.slow

ODDS = '[data-id="01_logit_model/from_probability_to_odds"]'
#: Answers every part within an element, from the page's own data.
ANSWER_RIGHTLY = """within => {
    for (const form of within.querySelectorAll("form")) {
        const {low, high} = form.querySelector("[data-verdict=right]")?.dataset ?? {};
        const field = form.querySelector(".typed > *");
        if (field) field.value = low ? (Number(low) + Number(high)) / 2 : "Because.";
        for (const box of form.querySelectorAll("[data-right] input, .rubric input"))
            box.checked = true;
        field?.dispatchEvent(new Event("input", {bubbles: true}));
        form.requestSubmit();
        if (!form.closest(".mock")) form.elements.mark?.click();
    }
}"""


@pytest.fixture(scope="module")
def site(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("réponses")
    build([], folder / "site", unit=unit(folder, '"01", "hw01"', '"05"'), quick=False)
    return folder / "site"


@pytest.fixture(scope="module")
def host(site):
    handler = partial(SimpleHTTPRequestHandler, directory=site)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def visit(browser, host):
    """Open a page in a new tab. A script's error or a stray request fails the test."""
    phone = browser.new_context(viewport={"width": 390, "height": 800})
    faults = []
    phone.on("weberror", lambda error: faults.append(error.error))
    ours = (host, "file:", "data:", "blob:")
    phone.on("request", lambda r: r.url.startswith(ours) or faults.append(r.url))

    def visit(name, at=host):
        page = phone.new_page()
        page.goto(f"{at}/{name}.html")
        return page

    yield visit
    phone.close()
    assert faults == []


def check(question, typed):
    question.get_by_label("Your answer").fill(typed)
    question.get_by_label("Your answer").press("Enter")
    return question.get_by_role("status").inner_text()


def progress(page):
    return page.evaluate("loadProgress()")


def test_a_mistake_is_named_and_gets_another_try_before_the_solution(visit):
    question = visit("01_logit_model").locator(ODDS)
    solution = question.get_by_text("for every four flights")
    assert "Type a number" in check(question, " ")
    assert "cannot be read" in check(question, "low")
    assert "against" in check(question, "4") and not solution.is_visible()
    assert "still the probability" in check(question, "0.2") and solution.is_visible()
    told = check(question, "0,25")
    assert told.startswith("Right.") and "read as 0.25" in told


def test_a_choice_can_be_made_by_keyboard(visit):
    page = visit("01_logit_model")
    question = page.locator(".checkpoint").first
    question.get_by_role("radio").first.press("Space")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(question.get_by_role("status")).to_contain_text("never levels off")
    expect(question.get_by_role("group").first).to_have_accessible_name(
        question.locator(".ask").inner_text()
    )


def test_numbers_are_read_as_people_type_them(visit):
    expected = {
        "0,25": [0.25],
        " .25 ": [0.25],
        "−1,5": [-1.5],
        "– 2": [-2],
        "－３": [-3],
        "25 %": [0.25, 25],
        "1/4": [0.25],
        "1 to 4": [0.25],
        "-1 / 4": [-0.25],
        "¼": [0.25],
        "2.5e-1": [0.25],
        "2.5 × 10^−1": [0.25],
        "1,250": [1.25, 1250],
        "0,250": [0.25],
        "1 250,5": [1250.5],
        "1,250.5": [1250.5],
        "1.250,5": [1250.5],
        **{bad: [] for bad in ["", "1/0", "1 1/2", "1½", "2 kg", "1.2.3", "3 4", "-"]},
    }
    read = "typed => typed.map(text => readings(text).map(found => found.value))"
    found = visit("review").evaluate(read, list(expected))
    assert dict(zip(expected, found, strict=True)) == expected


@pytest.mark.parametrize("where", ["disk", "host"])
def test_what_was_missed_waits_in_the_review(visit, site, host, where):
    at = site.as_uri() if where == "disk" else host
    review = visit("review", at)
    check(visit("01_logit_model", at).locator(ODDS), "4")
    visit("practice_05", at).locator("summary").first.click()
    expect(review.locator("#waiting")).to_have_text("2 questions are waiting.")

    review = visit("review", at)
    review.get_by_role("button", name="Start").click()
    for button in ("Next question", "Finish"):
        expect(review.get_by_role("button", name=button)).to_be_visible()
        assert "lesson" not in review.inner_text("#session").lower()
        review.locator("#asked").evaluate(ANSWER_RIGHTLY)
        assert review.locator("#asked .source a[href]").count()
        review.get_by_role("button", name=button).click()
    expect(review.locator("#waiting")).to_contain_text("Nothing is waiting")

    review.clock.set_fixed_time(review.evaluate("Date.now()") / 1000 + 25 * 60 * 60)
    review.reload()
    expect(review.locator("#waiting")).to_have_text("2 questions are waiting.")


def test_every_question_has_eight_draws_that_accept_their_answers(visit):
    page = visit("practice_01")
    for question in page.locator(".question").all():
        seen = set()
        for _ in range(8):
            seen.add(question.locator(".draw").inner_html())
            question.evaluate(ANSWER_RIGHTLY)
            assert (
                question.locator(".reply.right").count()
                == question.locator("form").count()
            )
            question.get_by_role("button", name="Another question").dispatch_event(
                "click"
            )
        assert len(seen) == 8
    assert {record["streak"] for record in progress(page).values()} == {8}
    count = page.locator(".question").count()
    expect(visit("review").locator("tbody td").nth(1)).to_have_text(str(count))


def test_the_same_answer_twice_in_a_day_is_not_mastery(visit):
    for _ in range(2):
        page = visit("01_logit_model")
        check(page.locator(ODDS), "0.25")
    assert [record["streak"] for record in progress(page).values()] == [1]


def test_progress_is_saved_cleared_and_opened_again(visit, tmp_path):
    check(visit("01_logit_model").locator(ODDS), "4")
    page = visit("review")
    before = progress(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save to a file").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").click()
    assert progress(page) == {}

    #: As release 0.5.0 wrote it.
    released = {"format": 1, "questions": {"gone": {"streak": 2, "at": 5, "draw": 1}}}
    for text, words in [
        (download.value.path().read_text(), "Added"),
        (json.dumps(released), "Added"),
        ("name,mark", "not a file that this page saved"),
        ('{"format": 1, "questions": {"a": {"streak": "x"}}}', "not a file"),
        ('{"format": 2}', "newer version"),
    ]:
        page.locator("#told").evaluate("told => told.textContent = ''")
        (tmp_path / "saved.json").write_text(text)
        page.set_input_files("#open", tmp_path / "saved.json")
        expect(page.locator("#told")).to_contain_text(words)
    assert progress(page) == before | released["questions"]


def test_a_mock_follows_the_plan_and_tells_nothing_until_the_end(visit):
    page = visit("mock_final")
    assert "lessons 1, 5" in page.inner_text("header")
    assert "See lesson" not in page.inner_text("main")
    for question in page.locator('[data-lessons="1"]').all():
        question.evaluate(ANSWER_RIGHTLY)
    page.locator("main").dispatch_event("input")
    assert "Right" not in page.inner_text("main")
    page.reload()
    page.get_by_role("button", name="Finish and mark").click()
    for button in page.locator('[data-lessons="1"] [name=mark]').all():
        button.click()

    def points(selector):
        return sum(
            int(f.get_attribute("data-points")) for f in page.locator(selector).all()
        )

    total = (
        f"""You have {points('[data-lessons="1"] form')} of {points("form")} points."""
    )
    expect(page.locator("#total")).to_have_text(total)
    weak = page.locator("#result li:visible")
    expect(weak).to_have_count(1)
    assert weak.locator("a").last.get_attribute("href") == "practice_05.html"


@pytest.mark.parametrize("name", ["practice_05", "mock_final"])
def test_questions_print_as_a_paper(visit, name):
    page = visit(name)
    page.locator("main").evaluate(ANSWER_RIGHTLY)
    page.emulate_media(media="print")
    text = page.inner_text("main")
    assert "Total: ___" in text and "Solution" not in text and "Right." not in text
    assert (
        max(room.bounding_box()["height"] for room in page.locator(".room").all()) > 80
    )


def test_output_and_figures_can_be_read_on_a_phone(visit):
    page = visit("practice_01")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    printed = page.locator(".draw pre").first
    expect(printed).to_have_css("white-space", "pre")
    assert printed.evaluate("pre => parseFloat(getComputedStyle(pre).fontSize)") > 11
    assert page.locator("summary").first.bounding_box()["height"] >= 40
    page = visit("practice_05")
    scales = page.evaluate("[...document.images].map(i => i.width / i.naturalWidth)")
    assert min(scales) * 9 * 150 / 72 > 10  # nine points, in pixels


def test_a_slider_moves_its_figure_and_says_what_the_caption_is_for(visit):
    page = visit("05_budworm")
    figure = page.locator("figure:has(.controls)")
    first = figure.locator("img:visible").get_attribute("src")
    assert "first setting" not in figure.inner_text()
    figure.get_by_role("slider").press("ArrowLeft")
    assert figure.locator("img:visible").get_attribute("src") != first
    assert figure.locator("output").inner_text() == "0.9"
    assert "At the first setting" in figure.inner_text()


@pytest.mark.parametrize("name", ["01_logit_model", "practice_05", "review"])
def test_axe_finds_nothing_serious_among_the_replies(visit, name):
    page = visit(name)
    page.locator("main").evaluate(ANSWER_RIGHTLY)
    page.evaluate(
        "document.querySelectorAll('pre.code').forEach(code => code.remove())"
    )
    found = Axe().run(page).response["violations"]
    assert [v["id"] for v in found if v["impact"] in ("serious", "critical")] == []


def test_next_leads_from_a_lesson_through_its_practice_and_homework(site):
    order = ["01_logit_model", "practice_01", "hw01", "05_budworm", "practice_05"]
    for name, following in zip(order, [*order[1:], "mock_final"], strict=True):
        assert (
            parsed(site / f"{name}.html").find(rel="next")["href"]
            == f"{following}.html"
        )
        assert (
            parsed(site / f"{following}.html").find(rel="prev")["href"]
            == f"{name}.html"
        )


def test_a_quick_page_has_no_frames_and_a_deck_draws_none_again(
    site, tmp_path, monkeypatch
):
    build(["05"], tmp_path, quick=True)
    assert not parsed(tmp_path / "05_budworm.html").find(class_="controls")
    monkeypatch.delattr("course_tools.notebooks.notebook.run")
    slides(["05"], tmp_path)
    assert parsed(tmp_path / "05_budworm.slides.html").find(class_="controls")
