"""Links are what the Markdown parser takes for links, and nothing else."""

import random

import pytest

from course_tools.notebooks import links

LINKS = {
    "[a](b.ipynb#Top)": "b.ipynb#Top",
    '[a [b] $[0, 1)$](c(1).csv "title")': "c(1).csv",
    "![a](<my plot.png>)": "my plot.png",
    "> - [two\n>   lines](b.py)": "b.py",
    "| a |\n|---|\n| [x \\| y](b.csv) |": "b.csv",
    "<img width=9 src='a b.png'>": "a b.png",
    "[a][1]\n\n[1]: b.csv": "b.csv",
}
NO_LINKS = [
    "$E[Y](1-E[Y])$",
    "`f[0](x)`",
    "```\n[a](b)\n```",
    "text\n\n    [a](indented)",
    "<!-- [a](b) -->",
    "\\[a](b)",
    "write src='a.png' there",
    "[a](two words)",
]


@pytest.mark.parametrize("seed", range(20))
def test_only_true_links_are_found_and_moved(seed):
    blocks = random.Random(seed).sample([*LINKS, *NO_LINKS], 8)
    text = "\n\n".join(blocks)
    found = [link.address for link in links.find(text)]
    assert found == [LINKS[block] for block in blocks if block in LINKS]
    moved = [b.replace(LINKS[b], f"up/{LINKS[b]}") if b in LINKS else b for b in blocks]
    assert links.rewrite(text, lambda link: f"up/{link.address}") == "\n\n".join(moved)


def test_a_link_that_is_taken_away_leaves_its_words_and_its_picture():
    def move(link):
        return "new.png" if link.is_picture else None

    text = 'See [$[0, 1)$ and ![a](old.png)](b.ipynb "title").'
    assert links.rewrite(text, move) == "See $[0, 1)$ and ![a](new.png)."
