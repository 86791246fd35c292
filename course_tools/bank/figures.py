"""A question's figure, which is drawn in black and white, and only when it is shown."""

import io
from collections.abc import Callable
from functools import partial
from typing import Any

from ..questions.form import Figure

#: In inches. A figure with several panels is wider.
_WIDTH, _WIDE, _HEIGHT = 4.2, 6.2, 2.3
DOTS_AN_INCH = 150


def figure(draw: Callable[[Any], Any], *, alt: str, panels: int = 1) -> Figure:
    """`draw` is given Matplotlib axes, or an array of them. It must not use `rng`.

    `alt` describes what is drawn, for a reader who cannot see it, and must not answer.
    """
    width = round(96 * (_WIDTH if panels == 1 else _WIDE))
    return Figure(partial(_png, draw, panels, width), " ".join(alt.split()), width)


def _png(draw: Callable[[Any], Any], panels: int, width: int) -> bytes:
    import matplotlib.figure
    import matplotlib.style
    from matplotlib.rcsetup import cycler

    style = {
        "axes.prop_cycle": cycler(color=["black"]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 9,
        "font.size": 9,
        "legend.frameon": False,
        "lines.markersize": 4,
    }
    with matplotlib.style.context(["default", style]):
        picture = matplotlib.figure.Figure((width / 96, _HEIGHT), layout="constrained")
        draw(picture.subplots(1, panels))
        saved = io.BytesIO()
        picture.savefig(saved, dpi=DOTS_AN_INCH, metadata={"Software": None})
    return saved.getvalue()
