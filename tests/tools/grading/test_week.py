"""A class goes from its download, through marking, to files that the LMS would take."""

import pytest

from course_tools import cli
from course_tools.grading import grade
from course_tools.homework import source
from support import platforms
from support.classes import filled_in, grades, quiz_source, replace, write_zip
from support.gradebooks import decide, give, type_marks

pytestmark = pytest.mark.slow

CLASS = {11: "Ann", 12: "Bo", 13: "Cy", 14: "Di"}
RIGHT, SLIP = 'np.exp(fit.params["temperature"])', 'np.exp(-fit.params["temperature"])'


@pytest.mark.parametrize(
    ("path", "roster", "upload"),
    [
        (
            "{name}_{id}_90{id}_quiz.ipynb",
            platforms.canvas_roster(CLASS, "Quiz", out_of=5),
            platforms.canvas_upload,
        ),
        (
            "{name}_{id}_assignsubmission_file/quiz.ipynb",
            platforms.moodle_roster(CLASS, out_of=5),
            platforms.moodle_upload,
        ),
    ],
    ids=["canvas", "moodle"],
)
def test_two_markers_a_late_file_and_a_corrected_key(
    tmp_path, runner, capsys, monkeypatch, path, roster, upload
):
    monkeypatch.chdir(tmp_path)
    out = tmp_path / "marks"
    (tmp_path / "roster.csv").write_bytes(platforms.as_csv(roster).encode())

    def set_key(answer):
        text = quiz_source().replace(RIGHT, answer)
        (tmp_path / "quiz.py").write_text(text, encoding="utf-8")
        return source.load(tmp_path / "quiz.py")

    def take_in(name, answers):
        members = {
            path.format(name=CLASS[n], id=n): replace(filled_in(mistaken), SLIP, answer)
            for n, answer in answers.items()
        }
        run(mistaken, write_zip(tmp_path / name, members))

    def run(homework, download):
        told = []
        grade.grade(homework, download, out, runner, grade.Options(2), told.extend)
        return "\n".join(told)

    def export():
        assert cli.main(["export", "marks", "roster.csv", "--out", "upload"]) == 0
        return *upload(tmp_path / "upload"), capsys.readouterr().out

    mistaken = set_key(SLIP)
    take_in("class.zip", {11: RIGHT, 12: SLIP})
    assert cli.main(["sheet", "marks", "--marker", "Jo", "--out", "sheets"]) == 0
    give(out, "Ann", "cold", 2, "Well put.")
    take_in("late.zip", {13: RIGHT})
    type_marks("sheets/Jo.xlsx", Bo=(0.5, "Say why."))
    assert cli.main(["collect", "marks", "sheets/Jo.xlsx"]) == 0

    marks, pages, said = export()
    assert marks == {11: 3, 12: 3.5} and len(pages) == 2
    assert "Cy (13): 1 answer to mark" in said and "as they are (1): Di (14)" in said

    give(out, "Cy", "cold", 1.5)
    decide(out, "Cy", action="adjust", adjustment="-1", reason="A day late")
    # Cy is not in this download, and must get the corrected key all the same.
    said = run(set_key(RIGHT), tmp_path / "class.zip")
    assert "Marks changed for 3" in said and "Bo (12): -2, for a total of 1.5" in said

    marks, pages, _ = export()
    assert marks == {11: 5, 12: 1.5, 13: 3.5}
    assert marks == {int(row["lms_id"]): float(row["total"]) for row in grades(out)}
    comments = ["Well put.", "Say why.", "A day late"]
    for page, total, comment in zip(
        pages.values(), marks.values(), comments, strict=True
    ):
        assert f"{total:g} of 5 points" in page.decode() and comment in page.decode()
