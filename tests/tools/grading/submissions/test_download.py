"""Whose file is whose, and which downloads are refused."""

import io
import random
import zipfile
from contextlib import contextmanager

import pytest

from course_tools.errors import CourseError, NeedsAnswer
from course_tools.grading.submissions.download import read
from course_tools.grading.submissions.uploads import Unusable, listed
from support.classes import write_zip, zipped

WHEN = "attempt_2026-10-01-12-00-00"
MOODLE = "assignsubmission_file"


@contextmanager
def collect(source, homework, out, layout=None, known=()):
    with listed(source, out) as uploads:
        yield read(source, uploads, homework, layout, known)


def found(source, layout=None, known=()):
    with collect(source, "hw05", source.parent / "out", layout, known) as download:
        return download


def files(source, layout=None):
    return {
        (s.student.name, s.student.lms_id): sorted(u.name for u in s.uploads)
        for s in found(source, layout).deliveries
    }


@pytest.fixture
def download(tmp_path):
    def make(*paths, name="submissions.zip"):
        members = paths[0] if isinstance(paths[0], dict) else dict.fromkeys(paths, "x")
        return write_zip(tmp_path / name, members)

    return make


@pytest.fixture
def students(download):
    def make(*paths, known=(), layout=None, **options):
        submissions = found(download(*paths, **options), layout, known).deliveries
        return [submission.student for submission in submissions]

    return make


#: Each path, with the name and id of its student and the name that they gave the file.
LAYOUTS = {
    "canvas": {
        "all/o_brien_LATE_7_70_hw_5_1.ipynb": "o_brien|7|hw_5_1.ipynb",
        "all/o_brien_7_71_my.csv": "o_brien|7|my.csv",
        "all/li_8_72_5_hw.ipynb": "li|8|5_hw.ipynb",
        "all/li_9_text.html": "li|9|text.html",
    },
    "canvas, anonymous": {
        "anon_aB3xZ_70_hw05.ipynb": "anon_aB3xZ|anon_aB3xZ|hw05.ipynb",
        "anon_aB3xZ_71_my.csv": "anon_aB3xZ|anon_aB3xZ|my.csv",
        "LATE_anon_12345_72_hw05.ipynb": "anon_12345|anon_12345|hw05.ipynb",
    },
    "canvas, groups": {
        "team_7_1041_9001_hw05.ipynb": "team_7|1041|hw05.ipynb",
        "team_8_LATE_1052_9002_hw05.ipynb": "team_8|1052|hw05.ipynb",
        "team_9_1063_9003_2_b.ipynb": "team_9|1063|2_b.ipynb",
    },
    "canvas, groups alone": {
        "team_7_1041_9001_hw05.ipynb": "team_7|1041|hw05.ipynb",
        "team_8_1052_9002_hw05.ipynb": "team_8|1052|hw05.ipynb",
    },
    "canvas, in sections, with an emailed file": {
        "Smith/ann_1_70_hw05.ipynb": "ann|1|hw05.ipynb",
        "Jones/bo_2_71_hw05.ipynb": "bo|2|hw05.ipynb",
        "Jones/cy_3_72_hw05.ipynb": "cy|3|hw05.ipynb",
        "Hal.ipynb": "Hal||Hal.ipynb",
        "HW_5_2023_Ida.ipynb": "HW_5_2023_Ida||HW_5_2023_Ida.ipynb",
    },
    "moodle": {
        f"A/Li Na_3_{MOODLE}_/a_1_2_b.ipynb": "Li Na|3|a_1_2_b.ipynb",
        f"A/Li Na_3_{MOODLE}_/data/d.csv": "Li Na|3|data/d.csv",
        "A/Li Na_3_assignsubmission_onlinetext/t.html": "Li Na|3|t.html",
        f"B/Li Na_4_{MOODLE}_x.ipynb": "Li Na|4|x.ipynb",
        f"B/Participant_5_{MOODLE}/x.ipynb": "Participant 5|5|x.ipynb",
        f"Default group_{MOODLE}/x.ipynb": "Default group||x.ipynb",
    },
    "moodle, blind and in German": {
        f"Teilnehmerin_51_{MOODLE}/a.ipynb": "Teilnehmerin 51|51|a.ipynb",
        f"Teilnehmerin_52_{MOODLE}/a.ipynb": "Teilnehmerin 52|52|a.ipynb",
    },
    "blackboard, with no receipts": {
        f"HW_5_a_lee_{WHEN}_hw_5_1_a.ipynb": "a_lee|a_lee|hw_5_1_a.ipynb",
        f"HW_5_a_lee_{WHEN}_my.csv": "a_lee|a_lee|my.csv",
        f"HW_5_b_lee_{WHEN}_hw05.ipynb": "b_lee|b_lee|hw05.ipynb",
    },
    "brightspace": {
        "11-90 - Ann Lee-Wu - Sep 24, 2026 926 PM/a - b.ipynb": "Ann Lee-Wu|11|a - b.ipynb",
        "11-90 - Ann Lee-Wu - Sep 25, 2026 126 AM/c.ipynb": "Ann Lee-Wu|11|c.ipynb",
        "12-90 - Bo - Sep 24, 2026 1026 PM - hw-2026.ipynb": "Bo|12|hw-2026.ipynb",
        "13-90 - Cy Wu- Sep 24, 2026 926 PM - a.ipynb": "Cy Wu|13|a.ipynb",
        "index.html": None,
    },
    "folders": {
        "class/week/Åsa/deep/hw05.ipynb": "Åsa||deep/hw05.ipynb",
        "class/week/Åsa/hw05 (2).ipynb": "Åsa||hw05 (2).ipynb",
        "class/week/Åsa/data/my.csv": "Åsa||data/my.csv",
        "class/week/Bo/hw_2026_10_final.ipynb": "Bo||hw_2026_10_final.ipynb",
        "class/week/Cy/scan.pdf": "Cy||scan.pdf",
        "class/roster.csv": None,
        ".DS_Store": None,
    },
    "one folder": {
        "Åsa/hw05.ipynb": "Åsa||hw05.ipynb",
        "Åsa/Åsa draft.ipynb": "Åsa||Åsa draft.ipynb",
    },
    "files": {
        "stats 101/J. Doe.ipynb": "J. Doe||J. Doe.ipynb",
        "stats 101/J. Doe.pdf": "J. Doe||J. Doe.pdf",
        "stats 101/Bo.ipynb.txt": "Bo||Bo.ipynb.txt",
        "stats 101/Bo_snails.csv": "Bo||Bo_snails.csv",
        "stats 101/Bo Li.pdf": "Bo Li||Bo Li.pdf",
        "stats 101/hw05.ipynb": "hw05||hw05.ipynb",
        "stats 101/late/Hal.ipynb": "Hal||Hal.ipynb",
        "stats 101/late/Ida.ipynb": "Ida||Ida.ipynb",
        "stats 101/README.txt": None,
    },
    "files that look like Canvas's": {
        "HW_5_20231234_Ann.ipynb": "HW_5_20231234_Ann||HW_5_20231234_Ann.ipynb",
        "HW_5_20239999_Bob.ipynb": "HW_5_20239999_Bob||HW_5_20239999_Bob.ipynb",
        "stats_2026_10_Cy.ipynb": "stats_2026_10_Cy||stats_2026_10_Cy.ipynb",
    },
    "sections": {
        "Section A/Ann/hw05.ipynb": "Ann||hw05.ipynb",
        "Section A/Bo/hw05.ipynb": "Bo||hw05.ipynb",
        "Section A/late/Bo.ipynb": "Bo||Bo.ipynb",
        "Section B/Cy.ipynb": "Cy||Cy.ipynb",
        "Section B/20231234.ipynb": "20231234||20231234.ipynb",
    },
}


@pytest.mark.parametrize("as_folder", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_file_goes_to_its_student(tmp_path, download, layout, as_folder):
    source, expected = download(*LAYOUTS[layout]), {}
    for name, lms_id, file in (x.split("|") for x in LAYOUTS[layout].values() if x):
        expected[name, lms_id] = sorted([*expected.get((name, lms_id), []), file])
    if as_folder:
        zipfile.ZipFile(source).extractall(source := tmp_path / "unzipped")
    assert files(source) == expected


def test_any_class_comes_back_whole_from_any_layout(download):
    rng = random.Random(10)
    forms = [
        "{name}_{id}_{file_id}_{file}",
        "{name}_LATE_{id}_{file_id}_{file}",
        "{name}_{id}_" + MOODLE + "/{file}",
        "Week_5_u{id}_" + WHEN + "_{file}",
        "{id}-77 - {name} - Oct 1, 2026 905 AM - {file}",
        "{name} {id}/{file}",
    ]
    names = ["ann", "lee", "o_brien", "zoë", "李娜", "new"]
    own = ["hw05.ipynb", "hw_5_1_final.ipynb", "5_2026_a.ipynb", "my data (1).ipynb"]
    for _ in range(120):
        form, wrapper = rng.choice(forms), rng.choice(["", "x/", "Section {n}/"])
        expected = [
            {
                (wrapper + form).format(
                    name=name,
                    id=1000 + i,
                    file_id=90_000 + 9 * i + j,
                    file=file,
                    n=i % 2,
                )
                for j, file in enumerate(
                    [rng.choice(own), "my.csv"][: rng.randint(1, 2)]
                )
            }
            for i, name in enumerate(
                ["bo", "cy", *rng.choices(names, k=rng.randint(0, 4))]
            )
        ]
        if form.startswith("{name} {id}/") and "5_2026_a" in str(expected):
            continue  # that is a question for --layout
        submissions = found(download(*set().union(*expected))).deliveries
        groups = [{upload.path for upload in s.uploads} for s in submissions]
        assert sorted(map(sorted, groups)) == sorted(map(sorted, expected))


def test_blackboards_receipts_give_names_and_the_newest_attempt_is_known(download):
    source = download(
        {
            f"HW_5_s_1_{WHEN}.txt": "Name: Ann Lee (s_1)\r\nAssignment: HW_5",
            f"HW_5_s_1_{WHEN}_b.ipynb": "x",
            "HW_5_s_1_attempt_2026-09-30-23-00-00_c.ipynb": "x",
            f"HW_5_s_2_{WHEN}.txt": "Name: Bo (B.) Li (s_2)\nAssignment: HW_5",
        }
    )
    ann, bo = found(source).deliveries
    assert (ann.student.name, ann.student.lms_id) == ("Ann Lee", "s_1")
    assert [upload.name for upload in ann.uploads] == ["c.ipynb", "b.ipynb"]
    assert (bo.student.name, bo.uploads) == ("Bo (B.) Li", [])


def test_brightspaces_attempts_are_in_order_of_time(download):
    times = ["Sep 24, 2026 126 PM", "Sep 24, 2026 1015 PM", "Oct 1, 2026 900 AM"]
    (ann,) = found(download(*(f"1-2 - Ann - {t}/a.ipynb" for t in times))).deliveries
    assert [u.path for u in ann.uploads] == [f"1-2 - Ann - {t}/a.ipynb" for t in times]


@pytest.mark.parametrize(
    ("paths", "readings"),
    [
        (
            ["stats_5_20231234_Ann.ipynb", "stats_5_20239999_Bob.ipynb"],
            {
                "canvas": ["stats"],
                "files": ["stats_5_20231234_Ann", "stats_5_20239999_Bob"],
            },
        ),
        (
            ["Smith/Ann.ipynb", "Smith/Bo.ipynb", "Jones/Cy.ipynb"],
            {"folders": ["Jones", "Smith"], "files": ["Ann", "Bo", "Cy"]},
        ),
        (
            ["Smith/Ann/hw05.ipynb", "Smith/Bo/hw05.ipynb", "Jones/Cy.ipynb"],
            {"folders": ["Jones", "Smith"], "sections": ["Ann", "Bo", "Cy"]},
        ),
        (["Ann.ipynb", "Ann (1).ipynb"], {"files": ["Ann", "Ann (1)"]}),
        (["hw05.ipynb", "hw05 (1).ipynb"], {"files": ["hw05", "hw05 (1)"]}),
        (
            [f"Ann_1_{MOODLE}/a.ipynb", "bo_2_70_a.ipynb"],
            {"moodle": ["Ann", "bo_2_70_a"]},
        ),
    ],
)
def test_two_readings_stop_and_ask(students, paths, readings):
    with pytest.raises(NeedsAnswer) as asked:
        students(*paths)
    for layout, names in readings.items():
        assert ["--layout", layout] in asked.value.ways.values()
        assert [student.name for student in students(*paths, layout=layout)] == names


def test_a_late_file_is_not_taken_for_canvass_in_a_class_of_plain_files(students):
    with pytest.raises(NeedsAnswer, match="by Canvas"):
        students("stats_5_20239999_Bob.ipynb", known=students("Ann.ipynb"))


def test_a_class_is_not_one_student_because_of_the_name_of_its_zip(students):
    name = "stats_5_2026_autumn.zip"
    assert len(students("ann_1_70_a.ipynb", "bo_2_71_a.ipynb", name=name)) == 2
    with pytest.raises(NeedsAnswer, match="by Canvas"):
        students("Ann.ipynb", "Bo.ipynb", name=name)
    assert [student.lms_id for student in students("hw05.ipynb", name=name)] == ["5"]


def test_a_layout_that_fits_nothing_is_refused(students):
    with pytest.raises(CourseError, match="No file is named as in a Moodle"):
        students("Ann.ipynb", layout="moodle")


def test_what_was_found_is_said(download):
    source = download("ann_1_70_a.ipynb", "bo_2_71_a.ipynb", "Hal.ipynb", "class.csv")
    assert found(source).found == (
        "Found a Canvas download, with 3 students: ann, bo, Hal. "
        "Left out, as no student's: class.csv."
    )


def test_one_students_several_drafts_do_not_stop_the_class(students):
    drafts = [f"Ann/{name}.ipynb" for name in ("draft", "final", "hw05 copy")]
    found = students(*drafts, "Bo/hw05.ipynb", "Cy/hw05.ipynb")
    assert [student.name for student in found] == ["Ann", "Bo", "Cy"]


def test_one_late_file_is_named_by_itself_or_by_its_folder(tmp_path):
    def put(path):
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).touch()
        return tmp_path / path

    assert files(put("Zoë.ipynb")) == {("Zoë", ""): ["Zoë.ipynb"]}
    assert files(put(f"Bo_2_{MOODLE}/a.ipynb")) == {("Bo", "2"): ["a.ipynb"]}
    assert found(put("late/Ida.ipynb")).deliveries[0].uploads[0].late
    nameless = put("Hal/hw05.ipynb")
    hal = {("Hal", ""): ["hw05.ipynb"]}
    assert files(nameless, "folders") == files(nameless.parent) == hal


def test_a_students_own_zip_is_opened(download):
    own = zipped({"p/hw05.ipynb": "nb", "p/d/my.csv": "1", "__MACOSX/p/._x": ""})
    inside = ["w.zip/p/d/my.csv", "w.zip/p/hw05.ipynb"]
    assert files(download({"ann_1_70_w.zip": own})) == {("ann", "1"): inside}
    source = download({"Ann.zip": own, "Bo.zip": own})
    with collect(source, "hw05", source.parent / "out") as both:
        assert [s.student.name for s in both.deliveries] == ["Ann", "Bo"]
        assert {u.content() for u in both.deliveries[1].uploads} == {b"1", b"nb"}


def test_a_zip_of_a_whole_section_is_not_one_student(download):
    sections = {
        "Section A.zip": zipped({"Ann.ipynb": "x", "Bo.ipynb": "x"}),
        "Section B.zip": zipped({"Cy/hw05.ipynb": "x"}),
    }
    assert [name for name, _ in files(download(sections))] == ["Ann", "Bo", "Cy"]


def claiming_to_hold(size):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("Ann.ipynb", "x")
        archive.infolist()[0].file_size = size
    return content.getvalue()


@pytest.mark.parametrize(
    ("own", "reason"),
    [
        (zipped({"../x.ipynb": "x"}), "leaves its folder"),
        (claiming_to_hold(10**9), "limit is 200 MB"),
        (b"PK\3\4", "not a zip"),
    ],
)
def test_a_bad_zip_of_one_students_costs_only_them(download, own, reason):
    source = download({"ann_1_70_w.zip": own, "bo_2_71_a.ipynb": "x"})
    with collect(source, "hw05", source.parent / "out") as both:
        ann, bo = both.deliveries
        assert bo.uploads[0].content() == b"x"
        with pytest.raises(Unusable, match=reason):
            ann.uploads[0].content()


def test_a_link_out_of_the_download_is_not_followed(tmp_path):
    (tmp_path / "key.py").write_text("secret")
    (tmp_path / "class" / "Ann").mkdir(parents=True)
    (tmp_path / "class" / "Ann" / "hw05.ipynb").symlink_to(tmp_path / "key.py")
    with pytest.raises(Unusable, match="a link"):
        found(tmp_path / "class").deliveries[0].uploads[0].content()


def test_a_folder_that_holds_only_clutter_is_still_a_student(download):
    source = download(
        "/", "Åsa/hw05.ipynb", "Bo/.ipynb_checkpoints/hw05-checkpoint.ipynb"
    )
    assert files(source) == {("Åsa", ""): ["hw05.ipynb"], ("Bo", ""): []}


def test_results_inside_the_submissions_folder_are_not_a_student(tmp_path):
    (tmp_path / "marks" / "hw05").mkdir(parents=True)
    (tmp_path / "marks" / "hw05" / "instructor.html").touch()
    (tmp_path / "Ann.ipynb").touch()
    with collect(tmp_path, "hw05", tmp_path / "marks" / "hw05") as download:
        assert [s.student.name for s in download.deliveries] == ["Ann"]


@pytest.mark.parametrize(
    "name", ["../x.ipynb", "a/../../x", "/etc/x", "C:\\x", "a\\..\\..\\x"]
)
def test_a_path_that_leaves_the_zip_is_refused(download, name):
    with pytest.raises(CourseError, match="leaves its folder"):
        found(download("Ann.ipynb", name))


def test_a_huge_zip_is_refused_from_its_directory_alone(tmp_path):
    (tmp_path / "class.zip").write_bytes(claiming_to_hold(3 * 10**9))
    with pytest.raises(CourseError, match="3,000 MB.*limit is 2,000 MB"):
        found(tmp_path / "class.zip")


def test_a_broken_or_empty_zip_says_so(tmp_path, download):
    (tmp_path / "half.zip").write_bytes(b"PK\3\4")
    with pytest.raises(CourseError, match="not a whole zip"):
        found(tmp_path / "half.zip")
    with pytest.raises(CourseError, match="no submissions"):
        found(download("__MACOSX/._x"))
