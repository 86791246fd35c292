"""The marking page, used by keyboard in Chromium, and its server's refusals."""

import re
import subprocess
import sys
import time
import urllib.request
from types import SimpleNamespace

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from course_lib.homework.judge import NOT_ANSWERED, Verdict
from course_tools.grading.marking import pages, server
from course_tools.grading.results import Automatic, CellError
from course_tools.notebooks.outputs import Output
from support.classes import COURSE, grades
from support.gradebooks import (
    collect,
    entry,
    feedback,
    give,
    hand_in,
    key,
    record,
    result,
    settle,
    sheet,
    type_marks,
)

SCRIPT = "document.title = 'ran'"
HOSTILE = [
    Output("markdown", f'**Bold** $x^2$ <img alt=x src=x onerror="{SCRIPT}">'),
    Output("html", f"<script>{SCRIPT}</script><form id=mark><b>table</b></form>"),
    Output(
        "svg", f'<svg width="30" height="30" onload="{SCRIPT}"><circle r="9"/></svg>'
    ),
    Output("text", "wide " * 80),
    Output("cut", "12 figures were left out."),
]


@pytest.fixture
def out(tmp_path):
    aside = [Output("markdown", "An aside.")]
    hand_in(tmp_path, "Ann", result(HOSTILE, ratio=1.25, unplaced=aside))
    hand_in(tmp_path, "Bob", result(ratio=1.2500001, file="Bob.ipynb"), result(ratio=9))
    hand_in(tmp_path, "Cy", result(ratio=-0.2))
    hand_in(tmp_path, "Di")
    return tmp_path


@pytest.fixture
def marker(browser, out):
    settle(out)
    with server.serving(out, "Pat", 0, print) as address, browser.new_context() as tabs:
        page, asked, errors = tabs.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        expect.set_options(timeout=20_000)
        yield SimpleNamespace(page=page, address=address)
        assert not errors and all(url.startswith((address, "data:")) for url in asked)


def press(page, *keys):
    """The last key leads to another page."""
    with page.expect_navigation():
        for name in keys:
            page.keyboard.press(name)


def assert_accessible(page):
    found = Axe().run(page)
    assert not found.violations_count, found.generate_report()


@pytest.mark.slow
def test_a_question_is_marked_across_the_class_by_keyboard(marker, out):
    page = marker.page
    page.goto(marker.address)
    assert_accessible(page)
    page.get_by_role("link", name="2. cold").click()
    for text in ("Why distrust", "No earlier day", "12 figures were left out"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.locator(".work strong")).to_have_text("Bold")
    assert page.locator(".work .piece-markdown img[src*=svg]").count() == 1
    assert page.locator(".piece-svg img").evaluate("image => image.naturalWidth") == 30
    page.keyboard.press("u")
    expect(page.get_by_text("An aside.")).to_be_visible()
    assert page.title() != "ran"
    assert_accessible(page)

    page.keyboard.type("1cGive the range, 1 to 5.")
    expect(page.get_by_role("status")).to_have_text("Saved.")
    expect(page.get_by_text("1 of 4 marked")).to_be_visible()
    press(page, "Control+Enter")
    press(page, "j")
    press(page, "2", "r", "1", "Enter")
    press(page, "m", "1", ",", "2", "Enter")
    expect(page.get_by_role("link", name="Bob")).to_be_visible()  # who was skipped
    press(page, "f", "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Every answer is marked")

    deadline = time.monotonic() + 30
    while [row["cold"] for row in grades(out)] != ["1.5", "2", "0.5", "1.2"]:
        assert time.monotonic() < deadline, grades(out)
        time.sleep(0.1)
    assert "Give the range, 1 to 5." in feedback(out, "Cy")

    hand_in(out, "Cy", result("Now I see.", ratio=-0.2))
    page.goto(f"{marker.address}question/cold")
    expect(page.get_by_text("cold has changed since it was marked")).to_be_visible()
    expect(page.get_by_role("checkbox", name="Names the range")).to_be_checked()
    press(page, "s", "Enter")
    assert not record(out, "Cy").to_mark


@pytest.mark.slow
def test_a_group_gets_partial_credit_and_a_student_a_penalty(marker, out):
    page = marker.page
    page.goto(f"{marker.address}question/ratio")
    for text in ("2 students with this answer", "ratio = 1.2500001"):
        expect(page.get_by_text(text)).to_be_visible()
    assert_accessible(page)
    page.keyboard.type("m1\n")
    expect(page.get_by_role("status")).to_contain_text("Not saved: give a reason")
    page.get_by_label("Reason").fill("Only the sign is wrong.")
    press(page, "Control+Enter")
    assert [record(out, name).score for name in ("Ann", "Bob", "Cy")] == [1, 1, 0]

    page.goto(f"{marker.address}student/{key('Bob')}")
    assert_accessible(page)
    page.get_by_label("Points to add").fill("-0.5")
    page.get_by_label("Reason").fill("Late.")
    press(page, "Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Bob: 0.5 of 4")
    page.get_by_role("button", name="Count this one").click()
    expect(page.get_by_text("ratio has changed since it was marked")).to_be_visible()
    page.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Bob: withdrawn")


@pytest.mark.slow
def test_one_key_chooses_between_a_mark_and_a_row_that_waits(marker, out):
    jo, sam = sheet(out), sheet(out, "Sam")
    for name in ("Ann", "Bob", "Cy"):
        give(out, name, "cold", 2, "Good.")
    type_marks(jo, Ann=(1, "Say <b>why</b>."), Bob=(0, "No."), Cy=1)
    type_marks(sam, Cy=(0.5, "Sam's."))
    collect(out, jo, sam)
    page = marker.page
    page.goto(f"{marker.address}question/cold")
    for text in (
        "Now, from Pat",
        "Good.",
        "the sheet of Jo",
        "1 of 2. Say <b>why</b>.",
    ):
        expect(page.locator("#doubt")).to_contain_text(text)
    assert_accessible(page)
    for choice in "tsy":
        press(page, choice, "Enter")
    assert [entry(out, name) for name in ("Ann", "Bob", "Cy")] == [
        (1, "Say <b>why</b>.", False),
        (2, "Good.", False),
        (0.5, "Sam's.", False),
    ]
    page.goto(f"{marker.address}student/{key('Bob')}")
    expect(page.get_by_text('cold, sent to the queue: 0, "No."')).to_be_visible()


@pytest.mark.slow
def test_a_reload_after_a_stale_tab_keeps_what_was_typed(marker, out):
    page = marker.page
    page.on("dialog", lambda dialog: dialog.accept())
    page.goto(f"{marker.address}question/cold")
    give(out, "Ann", "cold", 1, "From the other tab.")
    page.keyboard.type("fcA long comment.")
    expect(page.get_by_role("status")).to_contain_text("changed elsewhere")
    page.reload()
    expect(page.locator("#draft")).to_contain_text("2. A long comment.")
    expect(page.locator("textarea")).to_have_value("From the other tab.")
    press(page, "d", "Enter")
    assert entry(out, "Ann") == (2, "A long comment.", False)


@pytest.mark.slow
def test_the_marking_pages_fit_a_phone(marker, out):
    hand_in(out, "Ann", result(HOSTILE, file=f"{'long' * 30}.ipynb"))
    give(out, "Ann", "cold", 1, "See " + "w" * 200)
    marker.page.set_viewport_size({"width": 320, "height": 640})
    for path in ("", f"student/{key('Ann')}", f"question/cold?student={key('Ann')}"):
        marker.page.goto(marker.address + path)
        assert marker.page.evaluate("document.documentElement.scrollWidth") <= 320, path


@pytest.mark.slow
def test_feedback_fits_a_phone_and_runs_nothing(browser, out):
    give(out, "Ann", "cold", 1, "See " + "w" * 200)
    settle(out)
    with browser.new_page(viewport={"width": 320, "height": 640}) as page:
        answers = sheet(out).with_name("Jo_answers") / "cold.html"
        for name in (record(out, "Ann").page, answers, "instructor.html"):
            page.goto((out / name).as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 320, name
            assert page.title() != "ran"
            assert_accessible(page)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send this signal")
def test_the_command_serves_until_it_is_stopped_and_then_writes_the_reports(out):
    command = [*COURSE, "mark", out, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = re.search(r"http://127\.0\.0\.1\S+", process.stdout.readline())[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            assert b"4 answers to mark" in direct.open(address).read()
            give(out, "Ann", "cold", 2)
        finally:
            process.terminate()
        assert "3 answer(s) still to mark" in process.stdout.read()
    assert process.returncode == 0
    assert grades(out)[0]["cold"] == "2"


@pytest.fixture
def client(out):
    return pages.create_app(
        pages.MarkingSession(out, "Pat", token="secret")
    ).test_client()


def test_nothing_is_served_without_the_token_or_under_another_host(client):
    for path in ("/", "/wrong/", "/question/cold", "/static/marking.js"):
        assert client.get(path).status_code == 404
    assert client.get("/secret/", headers={"Host": "example.test"}).status_code == 400
    policy = client.get("/secret/").headers["Content-Security-Policy"]
    assert "default-src 'none'; script-src 'self'" in policy


def test_a_students_file_is_only_ever_a_download(client):
    reply = client.get("/secret/file/1/0")
    assert (reply.data[:3], reply.mimetype) == (b"<p>", "application/octet-stream")
    assert reply.headers["Content-Disposition"].startswith("attachment")


def test_code_is_folded_only_beside_prose(client, out):
    plot = [Output("code", "# It is too cold."), Output("text", "0.8")]
    hand_in(out, "Ed", result(plot))
    hand_in(out, "Flo", result([*plot, Output("markdown", "See above.")]))
    for name, folded in (("Ed", False), ("Flo", True)):
        text = client.get(f"/secret/question/cold?student={key(name)}").text
        assert ("data-code" in text) == folded


def test_a_reason_with_no_adjustment_is_not_dropped(client):
    form = {"action": "adjust", "adjustment": "0", "reason": "A day late", "seen": ""}
    text = client.post(f"/secret/student/{key('Di')}", data=form).text
    assert "Not saved: give the points" in text and "A day late" in text


@pytest.mark.slow
def test_a_comments_maths_is_typeset_and_the_page_to_project_names_nobody(out):
    give(
        out,
        "Di",
        "cold",
        1,
        "LT$_{50}$, R$^2$ or $x^2$, not b0*x + b1*z <b>. $5 or $6, d$x or d$y",
    )
    settle(out)
    page = feedback(out, "Di")
    assert (
        page.count('class="maths"') == 3
        and "b0*x + b1*z &lt;b&gt;. $5 or $6, d$x or d$y" in page
    )
    shown = (out / "mistakes.html").read_text(encoding="utf-8")
    assert "(1 of 4)" in shown and "Bob" not in shown and "href" not in shown


def test_hidden_names_show_nowhere(client, out):
    client.post("/secret/names", data={"hide": "yes", "back": "/secret/"})
    bob = key("Bob")
    notes = [
        "Also handed in, and to be opened from the download: Bob_7.pdf",
        "Handed in as Bob.png:",
    ]
    hand_in(out, "Bob", result([], unplaced=[Output("note", note) for note in notes]))
    for path in (
        "",
        f"question/cold?student={bob}",
        "question/ratio",
        f"student/{bob}",
    ):
        text = client.get(f"/secret/{path}", follow_redirects=True).text
        assert "Student " in text and "Bob" not in text


def test_a_bad_mark_or_one_from_a_stale_tab_is_refused(client, out):
    def save(points):
        mark = {"answers": answers, "points": points, "comment": "", "ticks": []}
        return client.post("/secret/question/cold", json=mark).json.get("problem")

    ann = record(out, "Ann")
    answers = {key("Ann"): pages.actions.state(ann, ann.assignment.tasks["cold"])}
    for points in ("3", "-1", "nan", "one"):
        assert "from 0 to 2" in save(points)
    assert save("1") is None and "changed elsewhere" in save("2")
    assert record(out, "Ann").marks["cold"].points == 1


def test_a_decision_from_a_stale_tab_is_refused_and_its_text_kept(client, out):
    def post(points, reason, seen=""):
        form = {
            "action": "adjust",
            "adjustment": points,
            "reason": reason,
            "seen": seen,
        }
        return client.post(f"/secret/student/{key('Di')}", data=form)

    assert post("-2", "Late.").status_code == 303
    page = post("+1", "A bonus.").text
    assert (
        "Pat has changed this" in page
        and 'value="A bonus."' in page
        and "Late." in page
    )
    assert record(out, "Di").adjusted_by == -2
    post("-1", "Both.", re.search(r'name="seen" value="(.*?)"', page)[1])
    assert record(out, "Di").adjusted_by == -1


def test_a_crash_and_a_blank_are_two_groups_and_the_error_is_shown(client, out):
    blank = {"ratio": Automatic(NOT_ANSWERED, [], "ratio = f(x)")}
    errors = [CellError(3, "ratio = f(x)", "NameError: no f", "ratio")]
    hand_in(out, "Ed", result(automatic=blank, errors=errors))
    for name in ("Flo", "Gus"):
        hand_in(out, name, result(automatic=blank))
    crashed, empty = (
        client.get(f"/secret/question/ratio?student={key(name)}").text
        for name in ("Ed", "Flo")
    )
    assert "NameError: no f" in crashed and "Flo" not in crashed
    assert "2 students with this answer" in empty and "NameError" not in empty


def test_the_overview_does_not_call_all_marked_while_a_pdf_waits(client, out):
    hand_in(out, "Ed", graded=False)
    for name in ("Ann", "Bob", "Cy", "Di", "Ed"):
        give(out, name, "cold", 1)
    assert "1 total is not final" in client.get("/secret/").text
    give(out, "Ed", "ratio", 0)
    assert "Every answer is marked" in client.get("/secret/").text


@pytest.mark.slow
def test_a_hints_maths_is_typeset(out):
    hint = Automatic(Verdict("mistake", "That is the LT$_{50}$."), [], "")
    hand_in(out, "Di", result(automatic={"ratio": hint}))
    settle(out)
    for page in (feedback(out, "Di"), (out / "mistakes.html").read_text("utf-8")):
        assert 'class="maths"' in page and "$_" not in page


@pytest.mark.slow
def test_no_key_gives_a_mark_by_accident(marker, out):
    page = marker.page
    page.goto(f"{marker.address}question/cold")
    page.keyboard.type("r1")
    expect(page.get_by_role("checkbox", name="Calls it")).not_to_be_checked()
    for name in ("m", "2", "Tab"):
        page.keyboard.press(name)
    page.keyboard.type("Well put.")
    press(page, "Control+Enter")
    standing = record(out, "Ann").standings["cold"]
    assert (standing.points, standing.comment) == (2, "Well put.")


@pytest.mark.slow
def test_untouched_answers_and_late_work_take_one_action_each(marker, out):
    for name in ("Ed", "Flo", "Gus"):
        hand_in(out, name, result([], late=name != "Gus"))
    hand_in(out, "Hal", result([], unplaced=[Output("markdown", "It is up here.")]))
    page = marker.page
    page.goto(f"{marker.address}question/cold?student={key('Ed')}")
    expect(page.get_by_text("3 students who wrote nothing here")).to_be_visible()
    press(page, "0", "Enter")
    page.goto(marker.address)
    page.get_by_label("Points to add").fill("-10%")
    page.get_by_label("Reason").fill("Late.")
    press(page, "Enter")
    theirs = [record(out, name) for name in ("Ed", "Flo", "Gus", "Hal")]
    assert [(r.total, r.to_mark) for r in theirs] == [
        (1.8, 0),
        (1.8, 0),
        (2, 0),
        (2, 1),
    ]
