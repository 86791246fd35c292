"""An instructor's private set: how it is issued, and what stops it."""

import pytest

from course_tools.errors import CourseError
from course_tools.homework import source
from course_tools.publish import assign
from support.classes import course, quiz_source

pytestmark = pytest.mark.slow

#: The manual's example without statsmodels, which would slow each of these runs.
QUICK = (
    quiz_source()
    .replace("import statsmodels.formula.api as smf\n", "")
    .replace(
        'fit = smf.logit("failure ~ temperature", launches).fit(disp=False)', "b = -0.2"
    )
    .replace('fit.params["temperature"]', "b")
)


def issue(folder, text):
    (folder / "quiz.py").write_text(text, encoding="utf-8")
    return assign.assign(source.load(folder / "quiz.py"), folder / "out")


def test_the_manuals_example_is_issued_as_a_windows_editor_saves_it(tmp_path):
    path = tmp_path / "quiz.py"
    path.write_bytes(quiz_source().replace("\n", "\r\n").encode("utf-8-sig"))
    course("assign", path, "--out", tmp_path / "out")
    issued = (tmp_path / "out" / "quiz.ipynb").read_text(encoding="utf-8")
    assert "odds_ratio = ..." in issued and "2 points" in issued and "31 °F" in issued
    assert "extrapolation" not in issued and "np.exp" not in issued


def test_data_files_travel_with_the_set_and_edits_are_never_replaced(tmp_path):
    (tmp_path / "slope.txt").write_text("-0.2")
    text = QUICK.replace("b = -0.2", "b = float(open('slope.txt').read())")
    text = text.replace("import key\n", "import key\nkey.files('slope.txt')\n")
    issued, data = issue(tmp_path, text)
    assert data.read_text() == "-0.2"
    issued.write_text("my work")
    with pytest.raises(CourseError, match="was edited"):
        issue(tmp_path, text)
    assert issued.read_text() == "my work"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(b)\n### END SOLUTION", "(b)", r"cell 4 .*BEGIN SOLUTION has no END"),
        ("### BEGIN SOLUTION\nb =", "b =", r"cell 4 .*with no BEGIN"),
        ("(b)\n### END SOLUTION", "(b)\n### END KEY", r"cell 4 .*inside a solution"),
        ("### BEGIN SOLUTION\nb =", "### BEGIN SOLUTON\nb =", r"cell 4 .*not a marker"),
        (
            "Question `odds`",
            "Question `odds_ratio`",
            r"cell 6 .*'odds_ratio' is repeated",
        ),
        ('"cold", rubric', '"odds", rubric', r"cell 10 .*'odds' is repeated"),
        ("Question `cold`", "Question `score`", r"cell 9 .*cannot name a question"),
        ("Question `cold`", "Question `chill`", r"cell 10 .*no heading"),
        (
            "# %%\ndef odds",
            "# %%\nkey.files()\ndef odds",
            r"cell 7 .*outside a KEY block",
        ),
        ("np.exp(b)", "np.nan", r"cell 5 .*fails its own check"),
        ("    odds_ratio,\n", "    2 * odds_ratio,\n", r"cell 5 .*fails its own check"),
        ("np.exp(b)", "1 / 0", r"cell 4 .*ZeroDivisionError"),
        ("np.exp(b)", "b", r"cell 5 .*is not recognised"),
        (
            "np.exp(b)",
            "np.random.default_rng().uniform(1, 1e6) ** 9",
            r"cell 5 .*seeded",
        ),
        (
            "(b)\n### END SOLUTION",
            "(b)\n### END SOLUTION\nprint(b)",
            r"cell 4 .*blank copy",
        ),
        (
            "    ### BEGIN SOLUTION\n    return p / (1 - p)\n    ### END SOLUTION",
            "    return p / (1 - p)",
            r"cell 8 .*outside its SOLUTION markers",
        ),
    ],
)
def test_a_faulty_source_stops_the_release_and_names_the_cell(
    tmp_path, old, new, message
):
    assert old in QUICK
    with pytest.raises(CourseError, match=f"quiz.py, {message}"):
        issue(tmp_path, QUICK.replace(old, new))
    assert not (tmp_path / "out").exists()
