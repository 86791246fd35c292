"""A student's work is shown whole, and none of it runs or fetches."""

import pandas as pd
import pytest
from bs4 import BeautifulSoup

from course_tools.grading.gradebook.summary import fingerprint
from course_tools.notebooks.outputs import Output
from course_tools.render.untrusted import Untrusted

CIRCLE = '<circle cx="5" cy="5" r="4"/>'
ACTIVE = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\">",
    f'<svg viewBox="0 0 9 9" onload="document.title = \'ran\'">{CIRCLE}</svg>',
    "<a href=\"javascript:document.title = 'ran'\">a</a> [b](data:text/html,x)",
    '<iframe src="page.html"></iframe><link rel=stylesheet href="a.css">',
    "<style>body { display: none }</style></div></main>",
    '<p id="save" style="position: fixed; background: url(a.png)">p</p>',
    "\" onload=\"document.title = 'ran'",
    r"$\href{javascript:document.title='ran'}{x}$",
]
KINDS = ["markdown", "html", "latex", "svg", "png", "text", "code", "error", "cut"]


def shown(kind, content):
    return BeautifulSoup(Untrusted().show(Output(kind, content)), "html.parser")


@pytest.mark.slow
def test_markdown_and_maths_are_typeset():
    page = shown("markdown", "**Bold** $\\hat\\beta <b$\n\n| a |\n|---|\n| $P(Y|X)$ |")
    assert page.strong.text == "Bold" and not page.details
    assert len(page.select("img.maths")) == 2 and page.select("td img.maths")


def test_a_styled_table_keeps_its_colours():
    table = pd.DataFrame({"p": [0.1, 0.9]}).style.highlight_max(color="gold").to_html()
    low, high = shown("html", table).select("td")
    assert "gold" in high["style"] and not low.get("style")


@pytest.mark.parametrize(
    "text",
    [
        "LT50<weeks tested and A>4 so no",
        "x<a or y>b",
        "<my answer>",
        "<p and q",
        "a</b",
    ],
)
def test_what_only_looks_like_a_tag_is_text(text):
    assert shown("markdown", text).text.strip() == text
    page = shown("markdown", f"<div>{text} <b>so</b></div>\n\n`{text}`")
    assert page.b.text == "so" and page.b.parent.text == f"{text} so"
    assert page.code.text == text


def test_what_cleaning_takes_away_can_be_opened():
    assert "my answer" in shown("markdown", "It is <!-- my answer -->.").details.text
    chart = shown("html", "<div></div><script>draw(1)</script>")
    assert "not run" in chart.text and "draw(1)" in chart.details.text


@pytest.mark.parametrize(
    "text", ["x" * 50_000, "".join(f"{n}\n" for n in range(81)) + "z"]
)
def test_long_output_is_folded_and_none_is_lost(text):
    page = shown("text", text)
    assert "".join(pre.text for pre in page("pre")) == text
    assert "more characters" in page.summary.text


def test_html_that_is_nested_without_end_is_still_shown():
    assert "deep" in shown("markdown", "<div>" * 3000 + "deep").text


def test_a_fingerprint_follows_the_answer_and_not_the_clock():
    def work(
        picture="AAAA", deviance="24.5", words="Yes", time="Thu, 01 Oct 2026 10:00:00"
    ):
        summary = Output("text", f"Date: {time}  Deviance: {deviance}")
        return fingerprint([Output("markdown", words), summary, Output("png", picture)])

    assert work() == work(time="Fri, 02 Oct 2026 11:30:05")
    assert (
        len({work(), work(picture="AAAB"), work(deviance="7.8"), work(words="No")}) == 4
    )


@pytest.mark.slow
def test_nothing_runs_or_is_fetched_even_with_no_policy(browser, tmp_path):
    body = "".join(
        Untrusted().show(Output(kind, text)) for kind in KINDS for text in ACTIVE
    )
    path = tmp_path / "work.html"
    path.write_text(f"<title>still</title><main>{body}</main>", "utf-8")
    page, fetched = browser.new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(path.as_uri())
    assert page.title() == "still" and page.is_visible("main")
    assert [url for url in fetched if not url.startswith("data:")] == [path.as_uri()]
    assert page.locator("main > .piece").count() == len(KINDS) * len(ACTIVE)
    assert not page.locator(
        "main :is(script, svg, iframe, [id], [href], [onload])"
    ).count()
    drawn = page.locator(
        ":is(.piece-html, .piece-markdown) [src^='data:image/svg']:not(.maths)"
    )
    assert drawn.evaluate_all("all => all.map(i => i.naturalWidth > 0)") == [True, True]
    page.close()
