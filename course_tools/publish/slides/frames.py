"""Runs in a lesson's kernel: draws for a projector, and at each stop of the controls."""

import itertools
import math
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import ipywidgets
import matplotlib.pyplot as plt
from IPython import get_ipython
from IPython.display import display
from PIL import Image

from course_lib import widgets

from ...notebooks.outputs import FRAMES
from .limits import DPI, FONT_SIZE, HANDOUT_DPI, MOST_FRAMES

#: A slider that has too many stops keeps every second one, or every fourth, and so on.
STRIDES = (2, 4, 5, 10)


@dataclass
class Control:
    name: str
    label: str
    #: Each position's label and value.
    stops: list[tuple[str, Any]]
    start: int
    is_slider: bool

    def thinned(self, stride: int) -> "Control":
        stops = self.stops[self.start % stride :: stride]
        return Control(
            self.name, self.label, stops, self.start // stride, self.is_slider
        )


def install(stops: Mapping[int, Mapping[str, list[str]]], budget: int) -> None:
    """Replace `explore` with one that draws all its frames, in `budget` bytes.

    `stops` holds the positions that an author chose, under their code cell's number.
    """
    shell, cells = get_ipython(), list[Any]()
    shell.run_line_magic("matplotlib", "inline")
    saving = {"bbox_inches": "tight", "dpi": DPI}
    shell.run_line_magic("config", f"InlineBackend.print_figure_kwargs = {saving}")
    shell.events.register("pre_run_cell", cells.append)
    # A legend keeps its size, since a larger one would cover the data.
    plt.rcParams.update({"font.size": FONT_SIZE, "legend.fontsize": "small"})

    def explore(draw: Callable[..., Any], **controls: ipywidgets.ValueWidget) -> None:
        first, frames = film(draw, controls, stops.get(len(cells), {}), budget)
        display({"image/png": first}, metadata={FRAMES: frames}, raw=True)

    widgets.explore = explore


def film(
    draw: Callable[..., Any],
    given: Mapping[str, ipywidgets.ValueWidget],
    chosen: Mapping[str, list[str]],
    budget: int,
) -> tuple[str, dict[str, Any]]:
    """The first picture, and a frame for each setting. The last control varies fastest."""
    for name in chosen.keys() - given.keys():
        raise ValueError(f"show gives stops for {name}, which is not a control here.")
    controls = [_control(name, given[name], chosen.get(name)) for name in given]

    def frame(values: tuple[Any, ...]) -> tuple[str, str]:
        setting, unpacked = dict(zip(given, values, strict=True)), {"compress_level": 0}
        return _shrunk(widgets.render(draw, setting, dpi=DPI, pil_kwargs=unpacked))

    first, _ = frame(tuple(control.stops[control.start][1] for control in controls))
    # Other frames may be busier than the first.
    controls = thin(controls, min(MOST_FRAMES, budget // (2 * len(first))))
    settings = itertools.product(*([value for _, value in c.stops] for c in controls))
    panel = [
        {"label": c.label, "stops": [label for label, _ in c.stops], "start": c.start}
        for c in controls
    ]
    large, small = zip(*map(frame, settings), strict=True)
    return first, {"controls": panel, "frames": large, "small": small}


def thin(controls: list[Control], most: int) -> list[Control]:
    """Drop stops evenly, sliders' before menus', until few enough settings are left."""
    kept = list(controls)
    strides = [
        (stride * 10**power for power in itertools.count() for stride in STRIDES)
        for _ in controls
    ]
    while math.prod(len(control.stops) for control in kept) > max(most, 1):
        sizes = [(c.is_slider and len(c.stops) > 5, len(c.stops)) for c in kept]
        i = sizes.index(max(sizes))
        kept[i] = controls[i].thinned(next(strides[i]))
    return kept


def _control(
    name: str, widget: ipywidgets.ValueWidget, chosen: list[str] | None
) -> Control:
    stops = _stops(widget)
    if chosen:
        by_label = dict(stops)
        for label in set(chosen) - by_label.keys():
            raise ValueError(
                f"{name} cannot stop at {label}, only {', '.join(by_label)}."
            )
        stops = [(label, by_label[label]) for label in chosen]
    values = [value for _, value in stops]
    start = values.index(widget.value) if widget.value in values else 0
    label = widget.description or name.replace("_", " ")
    return Control(name, label, stops, start, "Slider" in type(widget).__name__)


def _stops(widget: ipywidgets.ValueWidget) -> list[tuple[str, Any]]:
    value = widget.value
    if isinstance(value, bool):
        return [("no", False), ("yes", True)]
    if isinstance(getattr(widget, "index", None), int):  # a choice of one option
        return list(zip(widget._options_labels, widget._options_values, strict=True))
    if not (isinstance(value, int | float) and hasattr(widget, "max")):
        return [
            (str(value), value)
        ]  # such as a text box, which has no list of settings
    step = widget.step or (widget.max - widget.min) / 100
    step *= math.ceil((widget.max - widget.min) / step / 10_000) or 1
    count = math.floor((widget.max - widget.min) / step + 1e-9) + 1
    values = [round(widget.min + i * step, 10) + 0 for i in range(count)]
    if isinstance(widget, ipywidgets.FloatLogSlider):
        values = [widget.base**power for power in values]
    values = sorted({value, *(v for v in values if not math.isclose(v, value))})
    return [(f"{v:g}", v) for v in values]


def _shrunk(png: bytes) -> tuple[str, str]:
    """The picture for a deck, and for a handout."""
    large = Image.open(BytesIO(png)).convert("RGB")
    width, height = (round(side * HANDOUT_DPI / DPI) for side in large.size)
    small = large.resize((width, height), Image.Resampling.HAMMING)
    return _with_palette(large, 128), _with_palette(small, 32)


def _with_palette(picture: Image.Image, colours: int) -> str:
    """A plot has few colours, so a palette makes it a third of the size."""
    saved = BytesIO()
    picture.quantize(colours, Image.Quantize.MAXCOVERAGE).save(saved, "png")
    return b64encode(saved.getvalue()).decode()
