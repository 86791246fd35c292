"""Workbooks as markers really treat them. None may lose a mark or move it."""

import random
import shutil

import openpyxl
import pytest

from course_tools.errors import CourseError
from course_tools.grading import folder
from support.gradebooks import (
    edit_workbook,
    feedback,
    give,
    hand_in,
    key,
    record,
    result,
    settle,
    type_marks,
)

NAMES = ["Ann", "Bob", "Cy"]


@pytest.fixture
def out(tmp_path):
    for number, name in enumerate(NAMES, start=7):
        hand_in(tmp_path, name, result(f"{name} says so."), lms_id=f"00{number}")
    settle(tmp_path)
    return tmp_path


@pytest.fixture
def main(out):
    return out / "written_marks.xlsx"


@pytest.fixture
def copy(main, tmp_path_factory):
    """What a second marker took away before anything was marked."""
    return shutil.copy(main, tmp_path_factory.mktemp("away") / "written_marks_jo.xlsx")


def marks(out):
    return [row["cold"] for row in settle(out)[0].values()]


def test_two_markers_copies_are_merged_with_who_gave_each_mark(out, main, copy):
    type_marks(main, Ann=(1.5, "Très bien <b>"), Cy=(1, "Nearly."))
    type_marks(copy, Bob=0, Cy=(1, "Say why."))
    shutil.copy(copy, out)
    assert marks(out) == marks(out) == ["1.5", "0", "1"]
    assert "Très bien &lt;b&gt;" in feedback(out, "Ann")
    assert "Nearly.\n\nSay why." in feedback(out, "Cy")
    with folder.connected(out) as (book, _):
        (mark,) = book.marks(key("Bob"), "cold")
    assert mark.marker == "written_marks_jo.xlsx" and mark.at


@pytest.mark.parametrize("fate", ["moved", "saved over", "cleared", "new", "no rows"])
def test_a_missing_stale_or_blank_workbook_erases_nothing(out, main, copy, fate):
    type_marks(main, Ann=(2, "Good."))
    settle(out)
    if fate == "moved":
        main.unlink()
    elif fate == "saved over":
        shutil.copy(copy, main)
    elif fate == "cleared":
        type_marks(main, Ann=(None, None))
    elif fate == "new":
        openpyxl.Workbook().save(main)
    else:
        edit_workbook(main, lambda sheet: sheet.delete_rows(2, 3))
    assert marks(out) == ["2", "", ""] and "Good." in feedback(out, "Ann")
    assert openpyxl.load_workbook(main).active["E2"].value == 2


def test_a_stale_row_does_not_undo_a_later_mark(out, main, copy):
    type_marks(copy, Ann=1)
    shutil.copy(copy, out)
    settle(out)
    give(out, "Ann", "cold", 2)
    assert marks(out)[0] == "2"
    give(out, "Ann", "cold", "")
    assert marks(out)[0] == ""


def test_the_main_workbook_changes_a_mark_as_often_as_wanted(out, main):
    for points in (1, 2, 1, 2):
        type_marks(main, Ann=points)
        rows, told = settle(out)
        assert rows["Ann"]["cold"] == str(points)
    assert "Ann (007): cold 1 -> 2" in told


@pytest.mark.parametrize("first", ["page", "merged", "not yet merged"])
def test_two_different_marks_put_that_answer_in_the_queue(out, main, copy, first):
    if first == "page":
        give(out, "Bob", "cold", 1)
    else:
        type_marks(main, Bob=1)
    if first == "merged":
        settle(out)
    type_marks(copy, Ann=2, Bob=2)
    shutil.copy(copy, out)
    rows, told = settle(out)
    found = [(row["cold"], row["to_mark"]) for row in rows.values()]
    assert found == [("2", "0"), ("1", "1"), ("", "1")]
    assert "Bob (008): cold 1 -> the queue" in told
    sheet = openpyxl.load_workbook(main).active
    assert sheet["E3"].value is None and "jo.xlsx gave 2" in sheet["H3"].value
    assert "gave" not in feedback(out, "Bob")
    if first == "page":
        give(out, "Bob", "cold", 1)
    else:
        type_marks(main, Bob=1)
    for _ in range(2):
        assert marks(out) == ["2", "1", ""] and not record(out, "Bob").to_mark


def test_two_marks_for_different_submissions_go_to_the_queue_too(out, copy):
    hand_in(out, "Bob", result("Better."), lms_id="008")
    give(out, "Bob", "cold", 2)
    type_marks(copy, Bob=1)
    shutil.copy(copy, out)
    assert marks(out)[1] == "2" and record(out, "Bob").to_mark


def test_a_copy_cannot_overrule_a_mark_that_it_was_given(out, main):
    type_marks(main, Ann=1)
    settle(out)
    theirs = shutil.copy(main, out / "Copy of written_marks.xlsx")
    type_marks(theirs, Ann=2)
    assert marks(out)[0] == "1" and record(out, "Ann").to_mark
    type_marks(theirs, Ann=(1, "Agreed."))
    assert marks(out)[0] == "1" and not record(out, "Ann").to_mark


@pytest.mark.parametrize("copy_is", ["the first", "taken afresh"])
def test_a_markers_new_workbook_replaces_their_earlier_word(out, main, copy, copy_is):
    type_marks(copy, Ann=(1, "Too harsh."), Bob=(1, "Old words."), Cy=(2, "Oops."))
    here = shutil.copy(copy, out)
    settle(out)
    if copy_is == "taken afresh":
        shutil.copy(main, here)
    type_marks(here, Ann=(1, None), Bob=(2, "New words."), Cy=(None, None))
    rows, told = settle(out)
    assert [row["cold"] for row in rows.values()] == ["1", "2", ""]
    assert "Bob (008): cold 1 -> 2" in told and "Cy (009): cold 2 -> the queue" in told
    comments = [record(out, name).standings["cold"].comment for name in NAMES]
    assert comments == ["", "New words.", ""]
    type_marks(here, Bob=(1, "Old words."))
    assert marks(out)[1] == "1" and not record(out, "Bob").to_mark


def test_a_comment_in_a_copy_does_not_repeat_the_mark_that_it_showed(out, main, copy):
    give(out, "Ann", "cold", 1, "Pat's.")
    settle(out)
    shutil.copy(main, copy)
    give(out, "Ann", "cold", 2, "Pat's.")
    type_marks(copy, Ann=(1, "Pat's. And Jo's."))
    shutil.copy(copy, out)
    assert marks(out)[0] == "2" and not record(out, "Ann").to_mark
    assert record(out, "Ann").standings["cold"].comment == "Pat's. And Jo's."


def test_two_people_who_save_under_one_name_are_two_markers(out, main, copy):
    for author, points in [("Al", 2), ("Jo", 1)]:
        type_marks(copy, Ann=points)
        book = openpyxl.load_workbook(copy)
        book.properties.lastModifiedBy = author
        book.save(main)
        assert marks(out)[0] == "2"
    standing = record(out, "Ann").standings["cold"]
    assert "Jo in written_marks.xlsx gave 1" in standing.who_gave_what


@pytest.mark.parametrize("name", ["jo.xlsx", "jo.ods", "jo.csv"])
def test_a_table_that_gave_no_marks_is_named(out, copy, name):
    type_marks(copy, Ann=2)
    edit_workbook(copy, lambda sheet: sheet.cell(1, 5, "points"))
    shutil.copy(copy, out / name)
    assert f"No marks were read from {name}" in settle(out)[1]


def test_rows_sorted_without_their_keys_are_refused(out, main):
    def reverse(sheet):
        values = [[cell.value for cell in row[:6]] for row in list(sheet)[1:]]
        for row, moved in zip(list(sheet)[1:], values[::-1], strict=True):
            for cell, value in zip(row, moved, strict=False):
                cell.value = value

    type_marks(main, Ann=2, Cy=0)
    edit_workbook(main, reverse)
    with pytest.raises(CourseError, match="row 2: it names 'Cy 009'.*'Ann 007'.*row 4"):
        settle(out)


def test_a_sheet_may_be_rearranged_and_typed_in_any_locale(out, main):
    def rearrange(sheet):
        sheet["C2"], sheet["J1"], sheet["J2"] = 7, "mine", "keep me"
        sheet.move_range("A2:J2", rows=5)
        sheet.insert_cols(1)
        sheet.insert_rows(1, 2)
        sheet["A1"] = "Week 3"

    type_marks(main, Ann=" 1,5 ")
    edit_workbook(main, rearrange)
    hand_in(out, "=Di")
    assert marks(out) == ["1.5", "", "", ""]
    sheet = openpyxl.load_workbook(main).active
    assert (sheet["K9"].value, sheet["C10"].value) == ("keep me", "=Di")
    assert sheet["C10"].data_type == "s"
    assert len(list((out / "backups").iterdir())) == 1


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        ("good", "not a number"),
        ("nan", "not a number"),
        (3, "between 0 and 2"),
        ("=1+1", "no saved value"),
    ],
)
def test_a_bad_mark_stops_the_run_and_changes_nothing(out, main, mark, cause):
    type_marks(main, Ann=1, Bob=mark)
    before = {path: path.read_bytes() for path in (main, out / "grades.csv")}
    with pytest.raises(CourseError, match=f"row 3.*{cause}"):
        settle(out)
    assert {path: path.read_bytes() for path in before} == before


def test_a_row_for_an_automatic_question_is_an_override_and_needs_a_reason(out, main):
    def add(sheet):
        copied = sheet["G2"].value.replace("/cold/", "/ratio/")
        sheet.append(["ratio", "Ann", "007", 2, 0.5, None, copied])

    edit_workbook(main, add)
    with pytest.raises(CourseError, match="row 5: ratio is marked automatically"):
        settle(out)
    edit_workbook(main, lambda sheet: sheet.cell(5, 6, "Typed in."))
    assert settle(out)[0]["Ann"]["score"] == "0.5"


def test_a_copy_is_found_under_any_name_and_other_workbooks_are_let_be(out, copy):
    type_marks(copy, Ann="１．５")
    shutil.copy(copy, out / "From Jo.XLSX")
    roster = openpyxl.Workbook()
    roster.active.append(["student", "mark"])
    roster.save(out / "roster.xlsx")
    (out / "~$written_marks.xlsx").write_text("Excel's lock")
    assert marks(out) == ["1.5", "", ""]


def test_marks_saved_in_another_format_are_not_silently_missed(out):
    (out / "written_marks.csv").write_text("question,student")
    with pytest.raises(CourseError, match="written_marks.csv is not an .xlsx file"):
        settle(out)


def test_a_copy_still_merges_after_a_student_is_renamed(out, copy):
    type_marks(copy, Ann=2)
    shutil.copy(copy, out)
    hand_in(out, "Ann Roy", result("Ann says so."), lms_id="007", was="Ann")
    assert settle(out)[0]["Ann Roy"]["total"] == "4"


def test_a_mark_for_an_answer_since_replaced_goes_back_in_the_queue(out, main, copy):
    type_marks(copy, Ann=1)
    hand_in(out, "Ann", result("On reflection, no."), lms_id="007")
    shutil.copy(copy, out)
    row = settle(out)[0]["Ann"]
    assert (row["cold"], row["to_mark"]) == ("1", "1")
    assert "changed since" in openpyxl.load_workbook(main).active["H2"].value
    type_marks(main, Ann=(1, "Still 1."))
    assert settle(out)[0]["Ann"]["to_mark"] == "0"


@pytest.mark.slow
def test_any_order_of_edits_and_stale_copies_leaves_the_last_mark_given(out, main):
    rng, expected, old = random.Random(5), dict.fromkeys(NAMES, ""), []
    for _ in range(12):
        name, points = rng.choice(NAMES), rng.choice([0, 0.5, 1, 2])
        if rng.random() < 0.5:
            give(out, name, "cold", points)
        else:
            type_marks(main, **{name: points})
        expected[name] = f"{points:g}"
        old.append(main.read_bytes())
        settle(out)
        (out / rng.choice([main.name, "written_marks 2.xlsx"])).write_bytes(
            rng.choice(old)
        )
        assert marks(out) == list(expected.values())


def test_two_unsigned_copies_saved_over_the_main_one_are_two_markers(out, main, copy):
    second = shutil.copy(copy, copy.with_name("sam.xlsx"))
    type_marks(copy, Ann=(2, "From Jo."), Bob=1)
    type_marks(second, Ann=(2, "From Sam."), Bob=2)
    for returned in (copy, second):
        shutil.copy(returned, main)
        settle(out)
    assert "From Jo.\n\nFrom Sam." in feedback(out, "Ann")
    assert record(out, "Bob").standings["cold"].is_disputed
