"""A page and its deck are published, rebuilt and withdrawn together."""

import zipfile

import pytest
from bs4 import BeautifulSoup

from course_tools import cli
from course_tools.errors import CourseError
from support import sites
from support.sites import build, everything, notes, page, unit


@pytest.fixture
def slides(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("zeta", "alpha"):
        (tmp_path / f"{name}.py").write_text(
            f"# %% [markdown]\n# # On {name}\n# Words.\n"
        )

    def build(*pages):
        plan = f'title = "STAT 301"\n[[week]]\npages = {list(pages)}\n'
        (tmp_path / "unit.toml").write_text(plan)
        return cli.main(["slides", "--plan", "unit.toml", "--out", "site"])

    return build


def test_decks_follow_the_plan(slides, tmp_path):
    def listed():
        index = (tmp_path / "site/index.slides.html").read_text(encoding="utf-8")
        return [link.text for link in BeautifulSoup(index, "html.parser")("a")]

    assert slides("zeta.py", "hw05", "alpha.py") == 0
    assert listed() == ["On zeta", "On alpha"]
    deck = tmp_path / "site/zeta.slides.html"
    assert "STAT 301 · Week 1" in deck.read_text(encoding="utf-8")
    assert slides("alpha.py") == 0
    assert listed() == ["On alpha"] and not deck.exists()


@pytest.mark.slow
def test_a_stale_number_on_a_slide_stops_the_build(slides, tmp_path, capsys):
    source = '# %% slide="Odds" say="They are 2.5<!--= odds -->"\nodds = 3\n'
    (tmp_path / "zeta.py").write_text(source)
    assert slides("zeta.py") == 1
    assert "2.5" in capsys.readouterr().err


@pytest.mark.parametrize("order", [("slides", "handouts"), ("handouts", "slides")])
def test_a_handout_links_to_its_deck(order, slides, tmp_path):
    for command in order:
        assert cli.main([command, "zeta.py", "--out", "site"]) == 0
    assert page(tmp_path / "site/zeta.html").find(href="zeta.slides.html")


BOTH = pytest.mark.parametrize("command", [build, sites.slides], ids=["pages", "decks"])


def both(names, out, **options):
    build(names, out, **options)
    return sites.slides(names, out, **options)


def drawn(told):
    return sorted(line.split()[1].split(".")[0] for line in told if line[:4] == "Drew")


@BOTH
def test_a_week_leaves_whole_even_from_a_copy_without_hidden_files(command, tmp_path):
    notes(tmp_path / "a.py", "# First")
    notes(tmp_path / "b.py", "# Zebra\n\nStripes.")
    both([], tmp_path / "site", unit=unit(tmp_path, '"a.py"', '"b.py"'))
    out = sites.copy_without_hidden_files(tmp_path / "site", tmp_path / "copy")
    told = command([], out, unit=unit(tmp_path, '"a.py"'))
    assert {"Removed b.html.", "Removed b.slides.html."} <= set(told)
    assert b"Zebra" not in everything(out) and not list(out.rglob("b.*"))


@BOTH
def test_the_folders_plan_holds(command, tmp_path):
    out = tmp_path / "site"
    notes(tmp_path / "a.py", "# First\n\nSee [the fit](05_budworm.ipynb).")
    notes(tmp_path / "assay.py", "# Assay")
    weeks = '"a.py"', '{page = "assay.py", replaces = "05"}'
    both([], out, unit=unit(tmp_path, *weeks))
    before = sites.snapshot(out)
    with pytest.raises(CourseError, match="where assay needs your own files"):
        command(["05"], out)
    command([tmp_path / "assay.py"], out)
    assert sites.snapshot(out) == before
    assert page(out / "a.html").main.a["href"] == "assay.html"
    assert page(out / "assay.slides.html").p.text == "Stat <301> · Week 2"


TAGGED = """# %% [markdown]
# # Notes

# %% [markdown]{0}
# Secret prose, and [the marks](marks.csv).

# %%{0}
hidden = "Secret code"
print(hidden)

# %%{1}
print(len("Secret input") * 1111)

# %%{2}
print(hidden[:7] + "output")
"""


@BOTH
@pytest.mark.slow
def test_a_cell_that_is_tagged_later_leaves_every_part_of_the_site(command, tmp_path):
    out, lesson = tmp_path / "site", tmp_path / "a.py"
    (tmp_path / "marks.csv").write_text("Secret marks")
    lesson.write_text(TAGGED.format("", "", ""))
    both([lesson], out)
    assert b"Secret output" in (out / "a.slides.html").read_bytes()
    tags = [f' tags=["remove-{part}"]' for part in ("cell", "input", "output")]
    lesson.write_text(TAGGED.format(*tags))
    command([lesson], out)
    with zipfile.ZipFile(out / "notebooks/a.zip") as download:
        assert b"Secret" not in everything(out) + b"".join(
            map(download.read, download.namelist())
        )
    for name in ("a.html", "a.slides.html", "notebooks/a.ipynb"):
        assert b"13332" in (out / name).read_bytes()


def test_only_a_changed_deck_is_drawn_again(tmp_path):
    out = tmp_path / "site"
    notes(tmp_path / "a.py", "# A\n\n![A plot](plot.png)")
    notes(tmp_path / "b.py", "# B")
    (tmp_path / "plot.png").write_text("first")
    assert drawn(sites.slides([], out, unit=unit(tmp_path, '"a.py", "b.py"'))) == [
        "a",
        "b",
    ]
    later = unit(tmp_path, '"a.py"', '"b.py"')
    assert drawn(sites.slides([], out, unit=later)) == []
    assert page(out / "b.slides.html").p.text.endswith("Week 2")
    (tmp_path / "plot.png").write_text("second")
    assert drawn(sites.slides([], out, unit=later)) == ["a"]
    (out / "b.slides.html").unlink()
    assert drawn(sites.slides([], out, unit=later, quick=True)) == ["b"]
    assert drawn(sites.slides([], out, unit=later)) == ["b"]


@pytest.mark.slow
def test_a_deck_follows_the_table_that_it_reads_and_names_no_private_file(tmp_path):
    out, lesson = tmp_path / "site", tmp_path / "a.py"
    lesson.write_text("# %%\nprint(open('assay.csv').read())")
    for dose, expected in [("1", ["a"]), ("1", []), ("2", ["a"])]:
        (tmp_path / "assay.csv").write_text(dose)
        assert drawn(sites.slides([lesson], out, quick=True)) == expected
    (tmp_path / "Ann Lee.txt").write_text("private")
    lesson.write_text(
        "# %%\nimport glob\nprint([len(open(f).read()) for f in glob.glob('*.txt')])"
    )
    for _ in range(2):
        assert drawn(sites.slides([lesson], out, quick=True)) == ["a"]
    assert b"Ann Lee" not in everything(out)


def test_a_deck_that_fails_does_not_cost_those_before_it(tmp_path, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
    lessons = [
        notes(tmp_path / "a.py", "# A"),
        notes(tmp_path / "b.py", "# B\n\n$\\oops$"),
    ]
    with pytest.raises(CourseError, match="b.py, cell 1"):
        sites.slides(lessons, tmp_path / "site")
    assert drawn(sites.slides(lessons[:1], tmp_path / "site")) == []


def test_a_bar_in_a_formula_does_not_break_a_tables_header(tmp_path):
    text = "# A\n\n| x | $P(Y=1|x)$ |\n|---|---|\n| 1 | 0.5 |"
    sites.slides([notes(tmp_path / "a.py", text)], tmp_path / "out")
    assert page(tmp_path / "out/a.slides.html").select(".body th .maths")
