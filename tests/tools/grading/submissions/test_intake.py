"""Which set it is, and which work is the later. No slip may change a mark in silence."""

import dataclasses

import pytest

from course_tools.grading import folder, runs
from course_tools.grading.marking import pages
from course_tools.homework.editions import edition
from support.classes import code, filled_in, insert_before, position, replace
from support.gradebooks import decide, feedback, give, record, sheet
from support.instructor import moodle, quiz, reworded, work
from support.platforms import canvas_roster, moodle_roster

ANN, BO = moodle("Ann Lee", 51), moodle("Bo Roy", 52)
FIRST = {ANN: work("First.", right=False), BO: work("Bo's.")}
SECOND = FIRST | {ANN: work("Second.")}


def last_weeks(words="Last week's."):
    homework = reworded("odds_ratio", "risk_ratio", name="week4")
    homework.names = ["risk_ratio", *homework.names[1:]]
    homework.questions["risk_ratio"] = homework.questions["odds_ratio"]
    return replace_all(work(words, homework=homework), "odds_ratio", "risk_ratio")


def replace_all(nb, old, new):
    for cell in nb["cells"]:
        cell["source"] = cell["source"].replace(old, new)
    return nb


def test_the_wrong_editions_key_stops_before_marking_and_leaves_no_folder(instructor):
    adapted = reworded()
    download = instructor.zip("class.zip", {ANN: work(homework=adapted)})
    said = instructor.is_stopped(download)
    assert f"another edition of the set, {edition(adapted)}" in said
    assert not instructor.out.exists()
    instructor.homework = adapted
    instructor.grade(download)
    assert instructor.column() == {"Ann Lee": "3"}


@pytest.mark.parametrize("lost", ["nothing", "the set-up cell", "the metadata"])
def test_a_copy_of_another_edition_is_held_until_it_is_called_the_same(
    instructor, lost
):
    other = work(homework=reworded())
    if lost == "the set-up cell":
        del other["cells"][position(other, "start(")]
    elif lost == "the metadata":
        other["metadata"] = {}
    said = instructor.grade(instructor.zip("class.zip", {ANN: other, BO: work()}))
    stamp = edition(reworded())
    assert "Ann Lee (51): held: quiz.ipynb is of another edition" in said
    assert (
        f"--same-set {stamp}" in said and record(instructor.out, "Ann Lee").unfinished
    )
    instructor.grade("--same-set", stamp)
    instructor.grade(instructor.file("Bo Roy.ipynb", work("New.", False, reworded())))
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "1"}


def test_the_smaller_of_two_versions_can_be_graded_from_one_download(instructor):
    others = {
        moodle(f"B{x}", n): work(x, homework=reworded()) for n, x in enumerate("xy")
    }
    said = instructor.is_stopped(instructor.zip("class.zip", others | {ANN: work()}))
    instructor.answer(said, "--hold")
    assert [s[:4] for s in instructor.column("status").values()] == [
        "grad",
        "held",
        "held",
    ]


def test_a_reworded_source_needs_a_word_once_and_a_corrected_key_none(instructor):
    instructor.grade(instructor.zip("class.zip", FIRST))
    give(instructor.out, "Ann Lee", "cold", 2)
    instructor.homework = reworded("Calls it", "Names it as")  # which is in a KEY block
    instructor.grade()
    instructor.homework = reworded()
    instructor.answer(instructor.is_stopped(), f"--same-set {edition(reworded())}")
    instructor.grade("class.zip")
    assert instructor.column("total") == {"Ann Lee": "3", "Bo Roy": "3"}
    instructor.homework = reworded(name="week4")
    assert "holds the marks for quiz" in instructor.is_stopped()


def test_a_copy_with_no_stamp_is_graded_and_noted_among_stamped_ones(instructor):
    old = work("Last year's.") | {"metadata": {}}
    del old["cells"][position(old, "start(")]
    said = instructor.grade(instructor.zip("class.zip", {ANN: old, BO: work()}))
    assert "Ann Lee (51): unlike others, it has no edition stamp" in said
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "3"}


def test_last_weeks_download_is_refused_whole(instructor):
    wrong = instructor.zip("week4.zip", {ANN: last_weeks(), BO: last_weeks("Bo's")})
    assert "wrong homework: week4, not quiz" in instructor.is_stopped(wrong)
    instructor.grade(instructor.zip("class.zip", FIRST))
    instructor.is_stopped(wrong)
    instructor.is_stopped(instructor.file("Ann Lee.ipynb", last_weeks()))


@pytest.mark.parametrize("content", ["%PDF-1.7", '{"cells": [', "wrong homework"])
def test_a_file_that_cannot_be_graded_goes_beside_one_that_could(instructor, content):
    instructor.grade(instructor.zip("class.zip", SECOND))
    give(instructor.out, "Ann Lee", "cold", 2)
    name = "late.pdf" if "PDF" in content else "quiz.ipynb"
    content = last_weeks() if "wrong" in content else content
    later = instructor.zip(
        "later.zip", {moodle("Ann Lee", 51, name): content, BO: FIRST[BO]}
    )
    assert "added to their others" in instructor.grade(later)
    for download in ("class.zip", later):
        instructor.grade(download)
        assert instructor.column("total")["Ann Lee"] == "5"
        assert f"not used: {name}" in instructor.column("notes")["Ann Lee"]
    assert not record(instructor.out, "Ann Lee").unfinished


def test_a_late_pdf_reopens_an_answer_that_it_may_hold(instructor):
    instructor.grade(instructor.zip("class.zip", {ANN: filled_in(quiz(), False)}))
    give(instructor.out, "Ann Lee", "cold", 0)
    instructor.grade(instructor.file("Ann Lee.pdf", "%PDF-1.7"))
    assert record(instructor.out, "Ann Lee").unfinished == "1 answer to mark"
    assert "Ann Lee.pdf" in feedback(instructor.out, "Ann Lee")


@pytest.mark.parametrize(
    "again", [ANN, f"deeper/{ANN}", moodle("Ann Wu", 51, "mine.ipynb")]
)
def test_old_work_under_any_path_does_not_replace_an_emailed_file(instructor, again):
    instructor.grade(instructor.zip("class.zip", FIRST))
    instructor.grade(instructor.file("Ann Lee.ipynb", SECOND[ANN]))
    said = instructor.grade(
        instructor.zip("again.zip", {again: FIRST[ANN], BO: FIRST[BO]})
    )
    assert "kept their later work" in said and set(instructor.column().values()) == {
        "3"
    }


@pytest.mark.parametrize(("option", "score"), [("--keep", "3"), ("--replace", "1")])
def test_a_download_may_be_older_than_an_emailed_file(instructor, option, score):
    instructor.grade(instructor.file("Ann Lee.ipynb", SECOND[ANN]))
    said = instructor.is_stopped(instructor.zip("class.zip", FIRST))
    instructor.answer(said, option)
    instructor.grade("class.zip")
    assert instructor.column()["Ann Lee"] == score


def test_work_that_was_kept_aside_can_be_chosen_later(instructor):
    instructor.grade(instructor.file("Ann Lee.ipynb", SECOND[ANN]))
    instructor.grade(instructor.zip("class.zip", FIRST), "--keep")
    decide(instructor.out, "Ann Lee", action="choose 2 0")
    assert "waiting" in record(instructor.out, "Ann Lee").unfinished
    instructor.grade()
    assert instructor.column()["Ann Lee"] == "1"


def test_moodle_cannot_tell_work_that_is_handed_in_again_from_an_old_download(
    instructor,
):
    for name, files in [("1.zip", FIRST), ("2.zip", SECOND)]:
        instructor.grade(instructor.zip(name, files))
    assert instructor.column()["Ann Lee"] == "3"
    instructor.answer(
        instructor.is_stopped(instructor.zip("3.zip", FIRST)), "--replace"
    )
    assert instructor.column()["Ann Lee"] == "1"


def test_an_earlier_moodle_download_that_was_never_graded_is_asked_about(instructor):
    first, second = instructor.zip("1.zip", FIRST), instructor.zip("2.zip", SECOND)
    instructor.grade(second)
    assert "Ann Lee (51)" in instructor.is_stopped(first)


@pytest.mark.parametrize(
    "path",
    [
        "leeann_101_900{}_quiz.ipynb",
        "Quiz_alee_attempt_2026-10-0{}-12-00-00_quiz.ipynb",
        "101-77 - Ann Lee- Oct {}, 2026 926 PM - quiz.ipynb",
    ],
)
def test_an_lms_that_numbers_its_attempts_settles_their_order(instructor, path):
    def take(attempt, files):
        instructor.grade(
            instructor.zip("class.zip", {path.format(attempt): files[ANN]})
        )
        return list(instructor.column().values())

    assert take(2, SECOND) == take(1, FIRST) == ["3"]
    assert take(3, FIRST) == take(2, SECOND) == ["1"]


def test_a_renamed_helper_is_new_work(instructor):
    for name in ("helper.py", "helpers.py"):
        files = {ANN: work(), moodle("Ann Lee", 51, name): "x = 1"}
        instructor.grade(instructor.zip("class.zip", files))
    assert len(record(instructor.out, "Ann Lee").submissions) == 2


def test_an_emailed_file_leaves_late_work_late(instructor):
    instructor.grade(
        instructor.zip("class.zip", {"leeann_LATE_101_9001_q.ipynb": FIRST[ANN]})
    )
    instructor.grade(instructor.file("Lee, Ann.ipynb", SECOND[ANN]))
    assert instructor.column("late") == {"leeann": "late"}


def test_work_that_is_moved_into_a_folder_called_late_becomes_late(instructor):
    instructor.grade(instructor.file("Ann.ipynb", FIRST[ANN]))
    instructor.grade(instructor.file("late/Ann.ipynb", FIRST[ANN]))
    assert instructor.column("late") == {"Ann": "late"}


def test_the_folder_keeps_its_limits(instructor):
    greedy = replace(
        work(), "odds_ratio = ", "assert limits.memory_mb > 3000\nodds_ratio = "
    )
    instructor.grade(instructor.zip("class.zip", {ANN: greedy}), "--memory-mb", 4000)
    instructor.grade(instructor.zip("late.zip", {BO: work()}), "--cell-seconds", 9)
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "3"}
    assert "Ann Lee (51): -2" in instructor.grade("--memory-mb", 2000)


def test_a_change_of_software_lowers_no_mark_unless_it_is_asked_to(
    instructor, monkeypatch
):
    needy = replace(work(), "odds_ratio = ", "open('installed').close()\nodds_ratio = ")
    instructor.grade(instructor.zip("class.zip", {ANN: needy}))
    package = instructor.file("installed", "")
    monkeypatch.setattr(runs, "environment", lambda: "with the package")
    assert "Ann Lee (51): +2" in instructor.grade()
    package.unlink()
    monkeypatch.setattr(runs, "environment", lambda: "without it")
    assert "earlier result stands, unless you add --rerun" in instructor.grade()
    assert instructor.column() == {"Ann Lee": "3"}
    assert "Ann Lee (51): -2" in instructor.grade("--rerun")


@pytest.mark.parametrize("hidden_by", ["the source", "the copy", "a deleted set-up"])
def test_a_hidden_question_counts_one_value(instructor, hidden_by):
    homework = instructor.homework = reworded("", "")
    if hidden_by == "the source":
        shown = homework.questions["odds_ratio"]
        homework.questions["odds_ratio"] = dataclasses.replace(shown, hidden=True)

    def guesses(checked, final):
        nb = filled_in(quiz(), checks=hidden_by != "the copy")
        if hidden_by == "a deleted set-up":
            del nb["cells"][position(nb, "start(")]
        replace(nb, "-1 / 5", checked)
        return insert_before(nb, "Your progress", code(f"odds_ratio = np.exp({final})"))

    files = {ANN: guesses("-1 / 5", "1 / 5"), BO: guesses("1 / 5", "-1 / 5")}
    instructor.grade(instructor.zip("class.zip", files))
    assert instructor.column("odds_ratio") == {"Ann Lee": "2", "Bo Roy": "0"}


def test_a_question_with_a_self_check_may_be_corrected_below_it(instructor):
    nb = insert_before(
        work(right=False), "Your progress", code("odds_ratio = np.exp(-0.2)")
    )
    instructor.grade(instructor.zip("class.zip", {ANN: nb}))
    assert instructor.column("odds_ratio") == {"Ann Lee": "2"}


def test_a_notebook_past_the_limits_of_size_is_its_students_problem(instructor):
    huge = work()
    huge["cells"] += [code("1")] * 2000
    instructor.grade(instructor.zip("class.zip", {ANN: huge, BO: work()}))
    assert "over the limit of 2,000 cells" in instructor.column("status")["Ann Lee"]
    assert instructor.column()["Bo Roy"] == "3"


def test_an_unpacked_moodle_download_is_not_later_for_being_unpacked_later(instructor):
    instructor.grade(instructor.zip("new.zip", {moodle("Ann Lee", 51): work()}))
    instructor.file(f"old/{moodle('Ann Lee', 51)}", work(right=False))
    assert "nothing shows which is the later" in instructor.is_stopped("old")


def test_a_notebook_that_is_sent_again_keeps_its_table(instructor):
    instructor.file("class/Ann Lee_doses.csv", b"1")
    instructor.file("class/Ann Lee.ipynb", work("See doses.csv.", right=False))
    instructor.grade("class")
    instructor.grade(instructor.file("class/Ann Lee.ipynb", work("See doses.csv.")))
    with folder.connected(instructor.out) as (book, _):
        (ann,) = book.records()
        assert sorted(u.suffix for u in book.uploads(ann.latest)) == [".csv", ".ipynb"]


def marking_page(instructor, path=""):
    session = pages.MarkingSession(instructor.out, "Pat", token="t")
    client = pages.create_app(session).test_client()
    return client.get(f"/t/{path}", follow_redirects=True).text


def test_a_held_copy_is_called_that_everywhere_with_both_ways_on(instructor):
    files = {ANN: work(homework=reworded()), BO: work()}
    said = instructor.grade(instructor.zip("class.zip", files))
    key = record(instructor.out, "Ann Lee").student.key
    paths = ["", f"student/{key}", f"question/cold?student={key}", "question/odds"]
    answers = sheet(instructor.out).with_name("Jo_answers") / "cold.html"
    texts = [marking_page(instructor, path) for path in paths]
    for text in [said, answers.read_text(encoding="utf-8"), *texts]:
        assert "held" in text and "No answer was found" not in text
        assert f"--same-set {edition(reworded())}" in text
        assert "its own source into another folder" in text
    page = feedback(instructor.out, "Ann Lee")
    assert "Your copy is held" in page and "No answer was found" not in page


def test_a_document_that_changes_reopens_an_answer_that_it_may_hold(instructor):
    def hand_in(pdf):
        files = {ANN: filled_in(quiz(), False), moodle("Ann Lee", 51, "a.pdf"): pdf}
        instructor.grade(instructor.zip("class.zip", files))

    hand_in("%PDF one")
    give(instructor.out, "Ann Lee", "cold", 1)
    hand_in("%PDF two")
    assert record(instructor.out, "Ann Lee").unfinished == "1 answer to mark"


@pytest.mark.parametrize(("action", "late"), [("punctual", ""), ("late", "late")])
def test_a_flag_that_canvas_has_dropped_is_named_until_it_is_settled(
    instructor, action, late
):
    def download(flag):
        return instructor.zip("c.zip", {f"leeann{flag}_101_9001_q.ipynb": work()})

    doubt = "Canvas no longer calls this work late, but it counts as late"
    roster = instructor.roster(canvas_roster({101: "Lee, Ann"}, "quiz", out_of=5))
    instructor.grade(download("_LATE"))
    assert doubt in instructor.grade(download(""))
    assert doubt not in instructor.grade(download("_LATE"))
    assert doubt in instructor.grade(download("")) and doubt in marking_page(instructor)
    give(instructor.out, "leeann", "cold", 2)
    assert doubt in instructor.run("export", "marks", roster, "--out", "up")[1]
    assert doubt not in feedback(instructor.out, "leeann")
    decide(instructor.out, "leeann", action=action)
    assert doubt not in instructor.grade(download(""))
    assert instructor.column("late") == {"leeann": late}


@pytest.mark.parametrize("command", ["grade", "export"])
def test_work_that_moodles_worksheet_calls_late_is_named(instructor, command):
    rows = moodle_roster({51: "Ann Lee", 52: "Bo Roy"}, out_of=5)
    download = instructor.zip("class.zip", FIRST)
    instructor.grade(download, "--roster", instructor.roster(rows))
    give(instructor.out, "Ann Lee", "cold", 2)
    rows[1][3] = "Submitted for grading - 1 day 2 hours late"
    roster = instructor.roster(rows)
    if command == "grade":
        said = instructor.grade("--roster", roster)
    else:
        said = instructor.run("export", "marks", roster, "--out", "up")[1]
    doubt = "Ann Lee (51): Moodle says that this work was 1 day 2 hours late, but it"
    assert doubt in said and said.count("Moodle says") == 1
    assert doubt in instructor.grade(download)
    decide(instructor.out, "Ann Lee", action="late")
    assert "Moodle says" not in marking_page(instructor)
