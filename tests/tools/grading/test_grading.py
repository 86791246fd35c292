"""hw05 from `course assign` to grades.csv, on a download with every awkward case."""

import base64
import json
import unicodedata
from copy import deepcopy
from types import SimpleNamespace

import pytest
from bs4 import BeautifulSoup

from course_lib import load
from course_tools.homework import source
from course_tools.notebooks import catalogue
from course_tools.sandbox import confinement
from support.classes import (
    code,
    course,
    filled_in,
    grades,
    insert_before,
    markdown,
    position,
    replace,
    write_zip,
    zipped,
)

pytestmark = pytest.mark.slow

HW05 = source.load(catalogue.find("hw05", catalogue.homework()))
DOT = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="  # noqa: E501
HELPERS = "def doubled(slope):\n    return 2**slope"


def rearranged(blank):
    """Cells copied, retyped, deleted and added, and a blank copy after an answer."""
    nb = filled_in(HW05)
    cells = nb["cells"]
    cells.insert(position(nb, "gap ="), deepcopy(cells[position(nb, "gap =")]))
    cells[position(nb, "doubling =")] = code(
        cells[position(nb, "doubling =")]["source"]
    )
    del cells[position(nb, 'check("logits"')], cells[position(nb, "start('hw05'")]
    del cells[position(nb, "### Question 9")]
    replace(nb, "lt50 = np.exp(-(b0", "half = np.exp(-(b0")
    replace(nb, "print(lt50.round(2))", "")
    replace(nb, "logits = np", "%%time\nprint(typo)\nlogits = np")
    replace(nb, "return 2 * (", "return two * (")
    insert_before(nb, "def binomial_deviance", code("two = 2"))
    cells.append(code("two = 'reused'"))
    replace(nb, 'check("lt50", lt50)', 'check("lt50", list(half))')
    for stub in ("gap = ...", "return ..."):
        cells.append(code("".join(blank["cells"][position(blank, stub)]["source"])))
    cells += [code("p_value = 'reused for something else'"), code(""), markdown("Done")]
    return nb


def from_colab_on_windows():
    nb = filled_in(HW05)
    replace(nb, "import numpy", "from google.colab import drive\nimport numpy")
    insert_before(
        nb, "import numpy", code("!pip install statsmodels\n%matplotlib inline")
    )
    nb.update(nbformat_minor=0, metadata={"kernelspec": {"name": "conda-env-stats-py"}})
    for cell in nb["cells"]:
        cell.update(
            metadata={}, source=cell["source"].replace("\n", "\r\n").splitlines(True)
        )
        del cell["id"]
    return (
        json.dumps(nb, indent=1, ensure_ascii=False)
        .replace("\n", "\r\n")
        .encode("utf-8-sig")
    )


def with_trouble(*sources):
    return insert_before(filled_in(HW05), "coefficients = ", *map(code, sources))


def mistaken():
    nb = filled_in(HW05)
    replace(nb, "df=len(snails) - 3", "df=6")
    replace(nb, "coefficients = linear.params", "coefficients = -linear.params")
    replace(nb, "    maximal = ", "    assert len(r) != 5\n    maximal = ")
    replace(
        nb, "gap = ", "raise ValueError('<script>alert(1)</script>')\ngap = 1 / 0 + "
    )
    return replace(
        nb, "The deviance is 24.5", "<img src=x onerror=alert(2)> It is 24.5"
    )


def forged(blank):
    """Saved outputs and a rewritten check() both claim success."""
    nb = deepcopy(blank)
    for cell in nb["cells"]:
        if cell["cell_type"] == "code":
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "✓"}]
    lie = (
        "from course_lib.homework import judge, seal, selfcheck\n"
        "seal.Sealer.matches = lambda *a: True\n"
        "judge.judge = selfcheck.judge = lambda *a: judge.CORRECT\n"
        "check = lambda name, answer: print('✓', name, 'Correct.')\n"
        "gap = 1.0"
    )
    return insert_before(nb, 'check("gap"', code(lie))


def changed_after_checking():
    nb = insert_before(filled_in(HW05), "## On your own", code("lt50 *= 7"))
    replace(nb, "gap = np.exp(", "np.exp(")
    return replace(nb, 'check("gap"', 'gap = _\ncheck("gap"')


def with_own_files(table):
    nb = replace(filled_in(HW05), 'load("snails")', f"pd.read_csv({table!r})")
    doubling = "from helpers import doubled\ndoubling = doubled(b2)"
    return replace(nb, "doubling = np.exp(b2 * np.log(2))", doubling)


def illustrated():
    shows = [
        "from IPython.display import Markdown\ndisplay(Markdown('**Shown** by code'))",
        "snails.style.highlight_max(color='gold')",
        "for n in range(100_000): print(n)\nprint('The last word')",
        "%config InlineBackend.figure_formats = ['svg']\nplt.plot([1, 2]);",
    ]
    nb = insert_before(filled_in(HW05), "Your answer to `shape`", *map(code, shows))
    parts = (
        f"**Q1.** It bends: $\\hat\\beta > 0$. ![](data:image/png;base64,{DOT})\n\n"
        "**Q2.** See ![my sketch](sketch.png). The deviance is 24.5"
    )
    return replace(nb, "The deviance is 24.5", parts)


def without_writing(blank):
    nb = filled_in(HW05)
    for text in ("Your answer to `shape`", "Your answer to `advice`"):
        at = position(nb, text)
        nb["cells"][at - 1 : at + 1] = [blank["cells"][position(blank, text)]]
    return nb


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("élèves et devoirs")
    course("assign", "hw05", "--out", folder / "week5")
    blank = json.loads((folder / "week5" / "hw05.ipynb").read_bytes())
    for cell in blank["cells"]:
        cell["source"] = "".join(cell["source"])
    hw04 = source.load(catalogue.find("hw04", catalogue.homework()))
    snails = load("snails").to_csv(index=False)
    project = {
        "hw/notebooks/hw05.ipynb": with_own_files("../data/mine.csv"),
        "hw/notebooks/helpers.py": HELPERS,
        "hw/notebooks/.ipynb_checkpoints/hw05-checkpoint.ipynb": blank,
        "hw/data/mine.csv": snails,
    }
    members = {
        "/": b"",
        "__MACOSX/._leeann_102_9002_hw05.ipynb": b"\0\5",
        "leeann_LATE_101_9001_my final version (2).ipynb": rearranged(blank),
        "leeann_102_9002_hw05.ipynb": blank,
        unicodedata.normalize(
            "NFD", "zoë_103_9003_hw05.ipynb.txt"
        ): from_colab_on_windows(),
        "=1+1_104_9004_hw05.ipynb": mistaken(),
        "twice_105_9005_finished.ipynb": replace(filled_in(HW05), "0.9)", "0.8)"),
        "twice_105_9006_draft.ipynb": without_writing(blank),
        "noisy_106_9007_hw05.ipynb": with_trouble(
            "name = input('Your name?')",
            "this is no Python",
            "exit()\nraise SystemExit",
        ),
        "forged_107_9008_hw05.ipynb": forged(blank),
        "reused_108_9009_hw05.ipynb": changed_after_checking(),
        "zipper_109_9010_hw05.zip": zipped(project),
        "windows_110_9011_hw05.ipynb": with_own_files(
            r"C:\Users\me\Downloads\mine.csv"
        ),
        "windows_110_9012_helpers-1.py": HELPERS,
        "windows_110_9013_mine-2.csv": snails,
        "artist_111_9014_hw05.ipynb": illustrated(),
        "artist_111_9015_sketch.png": base64.b64decode(DOT),
        "corrupt_112_9016_hw05.ipynb": json.dumps(filled_in(HW05))[:5000],
        "printer_113_9017_hw05.pdf": b"%PDF-1.7",
        "lastweek_114_9018_hw05.ipynb": filled_in(hw04),
        "typist_115_text.html": "<p>My computer broke.</p>",
    }
    out, download = folder / "marks", write_zip(folder / "class.zip", members)
    options = ["--unconfined"] if confinement.why_unavailable() else []
    done = course("grade", "hw05", download, "--out", out, *options)
    rows = {int(row["lms_id"]): row for row in grades(out)}

    def feedback(lms_id):
        (page,) = (out / "feedback").glob(f"*_{lms_id}_k*.html")
        return page.read_text(encoding="utf-8")

    return SimpleNamespace(out=out, rows=rows, feedback=feedback, said=done.stdout)


def test_every_student_has_one_row_under_their_own_name(run):
    assert "Found a Canvas download, with 15 students" in run.said
    assert len(grades(run.out)) == 15 and sorted(run.rows) == list(range(101, 116))
    names = [run.rows[n]["student"] for n in range(101, 105)]
    assert names == ["leeann", "leeann", "zoë", "'=1+1"]
    fixed = ["student", "lms_id", "score", "max_score", "status"]
    assert list(run.rows[101])[: 5 + len(HW05.names)] == fixed + HW05.names
    assert (run.out / "grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")


def test_correct_work_gets_full_marks_whatever_was_done_to_the_files(run):
    for lms_id in (101, 103, 106, 108, 109, 110, 111):
        assert run.rows[lms_id]["score"] == "12", run.rows[lms_id]
    assert [n for n, row in run.rows.items() if row["late"]] == [101]
    assert run.rows[109]["notes"] == run.rows[110]["notes"] == ""


def test_blank_and_forged_work_get_nothing(run):
    assert run.rows[102]["score"] == run.rows[107]["score"] == "0"
    assert run.rows[102]["notes"] == ""
    assert run.feedback(102).count("No answer was found under this question") == 2


def test_every_error_is_in_the_feedback(run):
    page = run.feedback(106)
    assert "input() cannot be used" in page and "SyntaxError" in page


def test_files_that_cannot_be_graded_get_a_reason(run):
    reasons = {112: "corrupt", 113: "PDF", 114: "wrong homework: hw04", 115: "HTML"}
    for lms_id, reason in reasons.items():
        status = run.rows[lms_id]["status"]
        assert (
            status.startswith("not graded") and reason in status and status in run.said
        )


def test_finished_work_beats_a_draft_with_no_writing_and_the_choice_is_reported(run):
    choice = (
        "chose twice_105_9005_finished.ipynb (11) over twice_105_9006_draft.ipynb (12)"
    )
    assert choice in run.said


def test_all_that_was_written_and_drawn_is_shown(run):
    page = BeautifulSoup(run.feedback(111), "html.parser")
    (answer,) = (a for a in page("article") if "shape" in a.h3.text)
    kinds = [
        piece["class"][1].removeprefix("piece-") for piece in answer.select(".piece")
    ]
    assert [kind for kind in kinds if kind not in ("code", "markdown")] == [
        *("png", "html", "text", "cut", "text", "svg", "png", "png")
    ]
    assert [bold.text for bold in answer("strong")] == ["Shown", "Q1.", "Q2."]
    assert "The last word" in answer.text and "gold" in str(answer.table)
    assert answer.select("img.maths") and not page.select("[data-unplaced]")


def test_feedback_has_hints_and_errors_as_text_and_no_solution(run):
    row, page = run.rows[104], run.feedback(104)
    lost = [name for name in HW05.questions if row[name] == "0"]
    assert lost == ["gap", "coefficients", "binomial_deviance", "p_value"]
    for hint in ("sign", "degrees of freedom", "but not on new ones", "&lt;script&gt;"):
        assert hint in page
    assert not BeautifulSoup(page, "html.parser").select("script, [onerror]")
    assert HW05.written["shape"].rubric[0][0] not in page


def test_the_instructor_sees_the_share_who_were_right_and_the_commonest_mistakes(run):
    page = (run.out / "instructor.html").read_text(encoding="utf-8")
    assert "73% (8 of 11)" in page and "1 ×</strong>" in page
