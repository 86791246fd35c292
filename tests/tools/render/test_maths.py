"""Formulas are found where JupyterLab finds them, and drawn as MathJax draws them."""

import asyncio
import base64
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from course_tools.notebooks.formulas import Maths, split
from course_tools.render.mathjax import MathsError, Typesetter
from course_tools.render.trusted import Trusted
from course_tools.render.untrusted import Untrusted


def page(markdown):
    return BeautifulSoup(Trusted(Path()).markdown(markdown), "html.parser")


def draw(tex):
    return Typesetter().typeset(tex, display=True)


def size(tex, side):
    return float(draw(tex).drawing.get(side).removesuffix("ex"))


@pytest.mark.parametrize(
    ("markdown", "spoken"),
    [
        (r"$\frac{\hat\beta_1}{x^2}$", ["(β hat sub 1) over (x squared)"]),
        (r"a 2$\times$2 table", ["×"]),
        ("10$^3$", ["to the power 3"]),
        (r"$\text{if $z > 0$}$", ["if z > 0"]),
        (r"$a \not= b$", ["a ≠ b"]),
        (r"$\widehat{\mathrm{Var}}$", ["Var hat"]),
        (r"$$\operatorname*{arg\,max}_b$$", ["arg max sub b"]),
        ("$$\na\n- b\n$$", ["a − b"]),
        (r"\begin{gather} a \\ b \end{gather}", ["a; b"]),
        (r"\begin{align} a &= 1 \\[4pt] b &= 2 \end{align}", ["a = 1; b = 2"]),
        (r"$$a \\ b$$", ["a; b"]),
        (r"$$a \tag{1}\label{x}$$ as in \eqref{x}", ["a labelled (1)", "(1)"]),
        (r"$\newcommand{\E}{\mathbb{E}}$ then $\E y$", ["E y"]),
        (r"\\(a_1\\) and \\[b_1\\]", ["a sub 1", "b sub 1"]),
        ("| a | b |\n|---|---|\n| $P(Y|X)$ | $c$ |", ["P ( Y | X )", "c"]),
        ("$a*b$ and $c*d$, $x<y$", ["a ∗ b", "c ∗ d", "x < y"]),
        ("`d$x` and `d$y`\n\n```r\nd$x + d$y\n```\n\n    d$x + d$y", []),
        ("It is $5.\n\nThis is $6.", []),
    ],
)
def test_each_formula_is_found_whole(markdown, spoken):
    assert [svg["aria-label"] for svg in page(markdown).select(".maths")] == spoken


def test_what_is_not_a_formula_keeps_its_dollar_signs():
    shown = page(r"\$5, \\$6 and [$x$](https://example.org/$a$)" "\n\n    d$x + d$y")
    assert "$5, $6" in shown.text and "d$x + d$y" in shown.pre.text
    assert shown.a["href"] == "https://example.org/$a$" and shown.a.svg


def test_spacing_bold_and_rules_are_drawn():
    rows = r"\begin{array}{c} a \\%s b \end{array}"
    # Ten points are one em, and TeX's x is 0.442 em high.
    extra = size(rows % "[10pt]", "height") - size(rows % "", "height")
    assert extra == pytest.approx(1 / 0.442, abs=0.15)
    named, plain = r"\operatorname*{arg\,max}_b x", r"\mathop{\mathrm{arg\,max}}_b x"
    assert size(named, "width") == size(plain, "width")
    assert list(draw(r"\mathbf{1}").glyphs) == [f"MJX-TEX-B-{ord('𝟏'):X}"]
    rule = draw(r"\begin{array}{c} a \\ \hline b \end{array}").drawing.find(".//line")
    assert float(rule.get("stroke-width")) > 0


def test_a_macro_stays_on_its_own_page():
    first, second = Typesetter(), Typesetter()
    first.typeset(r"\newcommand{\mine}{x}", display=False)
    with pytest.raises(MathsError, match=r"unknown command \\mine"):
        second.typeset(r"\mine", display=False)
    assert first.typeset(r"\mine", display=False).spoken == "x"


def test_a_label_can_be_drawn_twice_and_inside_an_event_loop():
    async def twice(typesetter):
        return [typesetter.typeset(r"a \tag{1}\label{a}", display=True) for _ in "12"]

    with ThreadPoolExecutor() as apart:  # a browser test may hold this thread's loop
        first, second = apart.submit(asyncio.run, twice(Typesetter())).result()
    assert first.spoken == second.spoken == "a labelled (1)"


@pytest.mark.slow
def test_python_exits_cleanly_after_a_passing_thread_has_typeset():
    script = (
        "import threading; from course_tools.render.untrusted import Untrusted\n"
        "threading.Thread(target=lambda: print(Untrusted().markdown('$x$'))).start()"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, timeout=120
    )
    assert done.returncode == 0 and b'alt="x"' in done.stdout


def test_splitting_loses_nothing():
    rng = random.Random(11)
    bits = ["$", "$$", "{", "}", "\\", "`", "\n", "a", r"\begin{x}", r"\end{x}", r"\\("]
    for _ in range(2000):
        text = "".join(rng.choices(bits, k=12))
        pieces = [p.source if isinstance(p, Maths) else p for p in split(text)]
        assert "".join(pieces) == text


def test_a_students_formulas_are_pictures_or_their_source():
    text = (
        r"$\beta$ $\fraction{<b>}$ $\href{https://example.org}{a}$ "
        r"$\style{position:fixed}{b}$ $\def\a{\a}\a$ <script>alert(1)</script>"
        '<a title="$x$">c</a>'
    )
    shown = BeautifulSoup(Untrusted().markdown(text), "html.parser")
    assert [image["alt"] for image in shown("img")] == ["β", "a", "b"]
    assert [code.text for code in shown("code")] == [
        r"$\fraction{<b>}$",
        r"$\def\a{\a}\a$",
    ]
    assert not shown.select("svg, script, style, b, [href], [style*=fixed]")
    assert shown.a.text == "c" and not shown.a.attrs.keys() - {"rel"}
    assert b"<path" in base64.b64decode(shown.img["src"].split(",")[1])


def test_a_formula_over_several_lines_of_a_quotation_has_no_quotation_signs():
    (found,) = [p for p in split("> $$\n> a\n> + b\n> $$") if isinstance(p, Maths)]
    assert found.tex.split() == ["a", "+", "b"]
