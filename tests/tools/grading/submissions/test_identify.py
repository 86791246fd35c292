"""Whose work it is: grading knows, or it stops and gives the command that goes on."""

import pytest

from support.gradebooks import give, record
from support.instructor import moodle, work
from support.platforms import canvas_roster, moodle_roster

CANVAS = {
    "leeann_101_9001_quiz.ipynb": work("Ann's.", right=False),
    "roybo_102_9002_quiz.ipynb": work("Bo's.", right=False),
}
MOODLE = {
    moodle("Ann Lee", 51): work("Ann's.", right=False),
    moodle("Bo Roy", 52): work("Bo's.", right=False),
}


def plain(instructor, *names):
    files = {f"{name}.ipynb": work(name, right=False) for name in names}
    instructor.grade(instructor.zip("class.zip", files))


@pytest.mark.parametrize(
    "late", ["jose  nunez", "JOSÉ_NÚÑEZ", "Jose\u0301Nu\u0301n\u0303ez"]
)
def test_case_accents_and_spacing_make_no_other_student(instructor, late):
    plain(instructor, "José Núñez", "Zed")
    instructor.grade(instructor.file(f"{late}.ipynb", work()))
    assert instructor.column() == {"José Núñez": "3", "Zed": "1"}


def test_names_that_differ_only_in_a_vowel_sign_are_two_students(instructor):
    plain(instructor, "राम", "रमा", "かき", "がき")
    assert len(instructor.column()) == 4


@pytest.mark.parametrize(
    ("known", "late"),
    [
        ("Priya", "Priya V"),
        ("Wei Li", "Li Wei"),
        ("Mary Ann Smith-Jones", "Mary Smith-Jones"),
        ("Katherine", "Katharine"),
        ("Ann Lee", "quiz Ann Lee final"),
    ],
)
@pytest.mark.parametrize("same", [True, False])
def test_a_similar_name_is_asked_about(instructor, known, late, same):
    plain(instructor, known, "Zed")
    said = instructor.is_stopped(instructor.file(f"{late}.ipynb", work()))
    assert f"{late} may be {known}." in said
    instructor.answer(
        said, f"{known}'" if same and " " in known else known if same else "--new"
    )
    expected = {known: "3"} if same else {known: "1", late: "3"}
    assert instructor.column() == expected | {"Zed": "1"}


def test_a_typed_id_renames_nobody(instructor):
    plain(instructor, "Wei Li", "Zed")
    said = instructor.is_stopped(instructor.file("Li Wei id=777.ipynb", work()))
    instructor.answer(said, "--new")
    assert instructor.column("lms_id") == {"Li Wei": "777", "Wei Li": "", "Zed": ""}


def test_a_typed_id_under_another_name_is_asked_about(instructor):
    instructor.grade(instructor.zip("class.zip", CANVAS))
    said = instructor.is_stopped(instructor.file("Cy id=101.ipynb", work()))
    assert "Cy (101) has the id of leeann (101)" in said and "--new" not in said
    instructor.grade(instructor.file("Ann Lee id=101.ipynb", work()))
    assert instructor.column() == {"leeann": "3", "roybo": "1"}


def test_a_new_name_joins_a_class_of_names_and_is_announced(instructor):
    plain(instructor, "Ann", "Zed")
    assert "Hal is a new student" in instructor.grade(
        instructor.file("Hal.ipynb", work())
    )


def test_in_a_class_with_ids_a_nickname_makes_no_second_student(instructor):
    instructor.grade(instructor.zip("class.zip", CANVAS))
    late = instructor.file("Nan.ipynb", work())
    assert "--student ID" in instructor.is_stopped(late)
    instructor.grade(late, "--student", 101)
    instructor.grade(instructor.file("Hal.ipynb", work()), "--student", 104)
    assert instructor.column() == {"Hal": "3", "leeann": "3", "roybo": "1"}
    assert instructor.column("lms_id")["Hal"] == "104"
    instructor.is_stopped(instructor.file("Nan.ipynb", work("Another Nan's.")))


def test_a_file_that_names_nobody_is_never_anyones_by_habit(instructor):
    instructor.grade(instructor.file("quiz.ipynb", work("The first.")))
    instructor.grade("quiz.ipynb")
    late = instructor.file("quiz.ipynb", work("Another's.", right=False))
    instructor.is_stopped(late)
    instructor.grade(late, "--student", "Bo Roy")
    assert instructor.column() == {"Bo Roy": "1", "quiz": "3"}


def test_student_names_one_file_and_not_a_class(instructor):
    download = instructor.zip("class.zip", CANVAS)
    assert "--student NAME=ID" in instructor.is_stopped(download, "--student", 101)


def test_several_doubts_get_one_command_and_its_answers_are_remembered(instructor):
    instructor.grade(instructor.zip("class.zip", CANVAS))
    for name in ("Ann Lee", "Bo Roy"):
        instructor.file(f"emailed/{name}.ipynb", work(name))
    said = instructor.is_stopped("emailed")
    instructor.answer(said, "--student 'Ann Lee=101' --student 'Bo Roy=102'")
    instructor.grade("emailed")
    assert instructor.column() == {"leeann": "3", "roybo": "3"}


def test_a_roster_is_remembered_and_settles_names_logins_and_newcomers(instructor):
    names = {
        101: "Lee, Ann",
        102: "Roy, Bo",
        103: "Li, Wei",
        104: "Wei, Li",
        105: "Wu, Cy",
    }
    roster = instructor.roster(canvas_roster(names))
    instructor.grade(instructor.zip("class.zip", CANVAS), "--roster", roster)
    roster.unlink()
    for name in ("Ann Lee", "u102", "cy wu"):
        instructor.grade(instructor.file(f"{name}.ipynb", work(name)))
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "3", "Cy Wu": "3"}
    said = instructor.is_stopped(instructor.file("Li Wei.ipynb", work()))
    assert "Wei Li (103)" in said and "Li Wei (104)" in said
    instructor.answer(said, "104")
    assert instructor.column("lms_id")["Li Wei"] == "104"
    assert "not in the roster" in instructor.is_stopped(
        "Li Wei.ipynb", "--student", 140
    )


@pytest.mark.parametrize(
    "rows",
    [
        [["name"], ["Ann Lee"], ["Bo Roy"]],
        [["Stats 101"], [], ["ID", "Name"], ["s1", "Lee, Ann"], ["s2", "Roy, Bo"]],
        [
            ["First name", "Last name", "Email"],
            ["Ann", "Lee", "a@x.edu"],
            ["Bo", "Roy", ""],
        ],
    ],
)
def test_a_plain_list_of_names_is_a_roster_too(instructor, rows):
    download = instructor.zip(
        "c.zip", {"ann lee.ipynb": work(), "Bob Roy.ipynb": work("B")}
    )
    said = instructor.is_stopped(download, "--roster", instructor.roster(rows))
    assert "Bob Roy may be Bo Roy" in said
    instructor.answer(said, "=s2'" if "s2" in rows[-1] else "=Bo Roy'")
    assert list(instructor.column()) == ["Ann Lee", "Bo Roy"]


def test_a_roster_gives_ids_to_those_graded_before_it(instructor):
    plain(instructor, "Ann Lee", "Bobby")
    roster = instructor.roster(canvas_roster({7: "Wu, Cy", 8: "Fox, Di"}))
    assert "None of the students" in instructor.is_stopped("--roster", roster)
    roster = instructor.roster(canvas_roster({101: "Lee, Ann", 102: "Roy, Robert"}))
    assert "Ann Lee is Ann Lee (101)" in instructor.grade("--roster", roster)
    assert "two rows" in instructor.is_stopped("--student", "Bobby=101")
    instructor.grade("--student", "Bobby=102")
    assert instructor.column("lms_id") == {"Ann Lee": "101", "Robert Roy": "102"}


@pytest.mark.parametrize("download", [CANVAS, MOODLE], ids=["canvas", "moodle"])
def test_work_that_came_by_email_first_keeps_its_marks(instructor, download):
    instructor.grade(instructor.file("Ann Lee.ipynb", work("Ann's.", right=False)))
    give(instructor.out, "Ann Lee", "cold", 2)
    path = instructor.zip("class.zip", download)
    if download is CANVAS:  # which writes the surname first
        instructor.answer(instructor.is_stopped(path), "--student 'Ann Lee=101'")
    instructor.grade(path)
    assert list(instructor.column("total").values()) == ["3", "1"]


def test_an_emailed_file_may_be_either_namesakes(instructor):
    instructor.grade(instructor.file("Ann Lee.ipynb", work("Second.")))
    namesakes = {
        moodle("Ann Lee", 51): work("First."),
        moodle("Ann Lee", 52): work("Second."),
    }
    download = instructor.zip("class.zip", namesakes)
    assert "Ann Lee (52) may be Ann Lee" in instructor.is_stopped(download)
    instructor.grade(download, "--student", "Ann Lee=52")
    said = instructor.is_stopped(instructor.file("Ann Lee.ipynb", work("Third.")))
    assert "--student 51" in said and "--student 52" in said


@pytest.mark.parametrize("name", ["Cy Wu", "Cy Lee"])
def test_a_moodle_id_under_another_name_stops(instructor, name):
    instructor.grade(instructor.zip("class.zip", MOODLE))
    give(instructor.out, "Ann Lee", "cold", 2)
    later = {
        moodle(name, 51): work(),
        moodle("Bo Roy", 52): MOODLE[moodle("Bo Roy", 52)],
    }
    said = instructor.is_stopped(instructor.zip("later.zip", later))
    assert f"{name} (51) has the id of Ann Lee (51)" in said
    instructor.answer(said, f"'{name}=51'")
    assert instructor.column("total")[name] == "5"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["leeann_101_9001_a"], ["wuann_LATE_101_9007_b"]),
        (["anon_aB3xZ_9001_a"], ["leeann_101_9001_a"]),
        (["leeann_101_9001_a"], ["anon_aB3xZ_9001_a"]),
        (["team_101_9001_a"], ["team_102_9001_a"]),
        ([moodle("Participant", 51, "a")], [moodle("Ann Lee", 51, "a")]),
        ([moodle("Ann Lee", 51, "a")], [moodle("Ann Wu", 51, "a")]),
        (
            [moodle("Teilnehmerin", n, "a") for n in (51, 52)],
            [moodle("Ann Lee", 51, "a"), moodle("Bo Roy", 52, "a")],
        ),
        (["Section A/Hal/quiz"], ["late/Hal"]),
    ],
)
def test_a_returning_student_keeps_their_row_and_marks(instructor, before, after):
    def take(paths):
        files = {f"{path}.ipynb": work(f"Work {n}.") for n, path in enumerate(paths)}
        instructor.grade(instructor.zip("class.zip", files))
        return instructor.column("total")

    give(instructor.out, next(iter(take(before))), "cold", 2)
    for paths in (after, before, after):
        totals = list(take(paths).values())
        assert totals[0] == "5" and len(totals) == len(before)


def test_anonymous_work_finds_its_row_of_the_roster_once_it_is_named(instructor):
    roster = instructor.roster(canvas_roster({101: "Lee, Ann", 102: "Roy, Bo"}))
    hidden = dict(
        zip(
            ["anon_aaaaa_9001_q.ipynb", "anon_bbbbb_9002_q.ipynb"],
            CANVAS.values(),
            strict=True,
        )
    )
    instructor.grade(instructor.zip("hidden.zip", hidden), "--roster", roster)
    give(instructor.out, "anon_aaaaa", "cold", 2)
    for _ in range(2):
        instructor.grade(instructor.zip("named.zip", CANVAS))
        assert list(instructor.column("total").values()) == ["3", "1"]


def test_namesakes_in_two_sections_stay_apart(instructor):
    files = {f"Section {x}/Ann.ipynb": work(x, right=False) for x in "AB"}
    instructor.grade(instructor.zip("class.zip", files))
    said = instructor.is_stopped(instructor.file("Ann.ipynb", work()))
    instructor.answer(said, "'Ann (Section B)'")
    instructor.grade("class.zip")
    assert instructor.column() == {"Ann (Section A)": "1", "Ann (Section B)": "3"}


def test_another_classs_download_is_asked_about(instructor):
    instructor.grade(instructor.zip("class.zip", MOODLE))
    others = {moodle("Cy Wu", 61): work("C"), moodle("Di Fox", 62): work("D")}
    said = instructor.is_stopped(instructor.zip("other.zip", others))
    assert "another class's" in said
    instructor.answer(said, "--new")
    assert len(instructor.column()) == 4


def test_a_moodle_group_is_not_the_participant_with_its_number(instructor):
    rows = moodle_roster({1: "Ann Lee", 2: "Bo Roy", 3: "Cy Wu"})
    for row, group in zip(rows, ["Group", "Team A", "Team B", "Team B"], strict=True):
        row.insert(4, group)
    teams = {moodle("Team A", 2): work("A"), moodle("Team B", 1): work("B")}
    for _ in range(2):
        instructor.grade(
            instructor.zip("c.zip", teams), "--roster", instructor.roster(rows)
        )
        assert instructor.column("lms_id") == {"Team A": "2", "Team B": "1"}


def test_a_file_that_was_added_to_a_download_joins_its_student(instructor):
    instructor.grade(instructor.zip("class.zip", MOODLE | {"ann lee.ipynb": work()}))
    instructor.grade(instructor.zip("fresh.zip", MOODLE))
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "1"}
    assert len(record(instructor.out, "Ann Lee").summary.notebooks) == 2


def test_a_name_in_moodles_worksheet_is_no_group(instructor):
    instructor.grade(instructor.zip("class.zip", MOODLE))
    twins = [("Ann Lee", 51), ("Bo Roy", 52), ("Wei Li", 53), ("Wei Li", 54)]
    instructor.grade("--roster", instructor.roster(worksheet(twins)))
    said = instructor.is_stopped(instructor.file("Wei Li.ipynb", work()))
    assert "Wei Li (53)" in said and "Wei Li (54)" in said

    others = {moodle("Ann Lee", 41): work(), moodle("Bo Roy", 42): work()}
    assert "another assignment's" in instructor.is_stopped(
        instructor.zip("b.zip", others)
    )
    wrong = instructor.roster(worksheet([("Ann Lee", 41), ("Bo Roy", 42)]))
    assert "None of the students" in instructor.is_stopped(
        "class.zip", "--roster", wrong
    )
    assert instructor.run("export", "marks", wrong, "--out", "up")[0] == 1


def worksheet(people):
    headings = ["Identifier", "Full name", "Email address", "Grade", "Maximum Grade"]
    rows = [
        [f"Participant {n}", name, f"u{n}@example.org", "", "5.00"]
        for name, n in people
    ]
    return [headings, *rows]


@pytest.mark.parametrize(
    ("download", "late"),
    [
        (MOODLE, "Joanna Leeson id=51.ipynb"),
        (CANVAS, "Joanna Leeson id=101.ipynb"),
        (CANVAS, "Lee Ann.ipynb"),  # whom Canvas would call annlee
    ],
)
def test_a_name_that_only_has_the_same_letters_is_asked_about(
    instructor, download, late
):
    instructor.grade(instructor.zip("class.zip", download))
    instructor.is_stopped(instructor.file(late, work()))
    assert "In place of ID" in instructor.is_stopped(late, "--student", "ID")


EMAILS = [["name", "email"], ["Ann Lee", "al@x.edu"], ["Bo Roy", "br@x.edu"]]
NUMBERS = [["name", "id"], ["Ann Lee", "20260001"], ["Roy,\xa0Bo", "20260002"]]
LMS_IDS = [["name", "id"], ["Ann Lee", "101"], ["Bo Roy", "102"]]


@pytest.mark.parametrize(
    "rows", [EMAILS, NUMBERS, LMS_IDS], ids=["email", "number", "id"]
)
@pytest.mark.parametrize("first", ["both", "download", "email"])
def test_a_plain_roster_is_matched_with_a_canvas_download(instructor, rows, first):
    roster, download = instructor.roster(rows), instructor.zip("class.zip", CANVAS)
    if first == "download":
        instructor.grade(download)
    elif first == "email":
        early = instructor.file("Bo Roy.ipynb", CANVAS["roybo_102_9002_quiz.ipynb"])
        instructor.grade(early, "--roster", roster)
    instructor.grade(download, "--roster", roster)
    instructor.grade(instructor.file("Ann Lee.ipynb", work()))
    instructor.grade(download)
    assert instructor.column("lms_id") == {"Ann Lee": "101", "Bo Roy": "102"}
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "1"}


def test_a_universitys_number_still_names_its_student(instructor):
    roster = instructor.roster(NUMBERS)
    instructor.grade(instructor.zip("class.zip", MOODLE), "--roster", roster)
    instructor.grade(instructor.file("quiz.ipynb", work()), "--student", "20260002")
    instructor.grade(instructor.file("Ann Lee id=20260001.ipynb", work("Ann's new.")))
    assert instructor.column() == {"Ann Lee": "3", "Bo Roy": "3"}
    assert instructor.column("lms_id") == {"Ann Lee": "51", "Bo Roy": "52"}


@pytest.mark.parametrize(
    ("others", "question", "answer"),
    [
        (["Robert Wu"], "wubob (103) may be Robert Wu", "'Robert Wu=103'"),
        (["Bob Wu", "Wu Bob"], "may be", "'Bob Wu=103'"),
        (["Bob Wu", "Bob Wu"], "Bob Wu (n0)", "n1=103"),
    ],
)
def test_a_row_that_is_not_certain_is_asked_about_once(
    instructor, others, question, answer
):
    rows = [*EMAILS, *([name, f"n{n}@x.edu"] for n, name in enumerate(others))]
    download = instructor.zip("c.zip", CANVAS | {"wubob_103_9003_q.ipynb": work("Wu")})
    said = instructor.is_stopped(download, "--roster", instructor.roster(rows))
    assert question in said
    instructor.answer(said, answer)
    instructor.grade(download)
    login = "n1" if "n1" in answer else "n0"
    instructor.grade(
        instructor.file(f"{login}@x.edu.ipynb", work("Later.", right=False))
    )
    assert instructor.column("lms_id")[others[0]] == "103"
    assert list(instructor.column().values()) == ["1", "1", "1"]


def test_a_student_whom_a_plain_roster_lacks_is_asked_about(instructor):
    roster = instructor.roster([*EMAILS, ["Zed Fox", ""]])
    download = instructor.zip("c.zip", CANVAS | {"daykim_103_9003_q.ipynb": work("K")})
    assert "NAME=103" in instructor.is_stopped(download, "--roster", roster)
    instructor.grade(download, "--roster", roster, "--student", "Zed Fox=103")
    assert list(instructor.column()) == ["Ann Lee", "Bo Roy", "Zed Fox"]


def test_a_roster_whose_names_do_not_match_is_told_which_column_it_needs(instructor):
    roster = instructor.roster([["name", "id"], ["李安", "7001"], ["罗波", "7002"]])
    said = instructor.is_stopped(instructor.zip("c.zip", CANVAS), "--roster", roster)
    assert "a column headed id with the LMS's own ids" in said


@pytest.mark.parametrize("name", ["Chen, Bo", "Chen Bo"])
def test_the_rosters_name_is_shown_and_not_the_files(instructor, name):
    download = instructor.zip("c.zip", {"chenbo_101_9001_q.ipynb": work()})
    instructor.grade(download)
    instructor.grade("--roster", instructor.roster(canvas_roster({101: name})))
    instructor.grade(download)
    assert list(instructor.column()) == ["Bo Chen" if "," in name else "Chen Bo"]
