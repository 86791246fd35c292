"""A plan selects and orders the decks in a folder."""

import pytest
from bs4 import BeautifulSoup

from course_tools import cli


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
    page = (tmp_path / "site/zeta.html").read_text(encoding="utf-8")
    assert 'href="zeta.slides.html"' in page
