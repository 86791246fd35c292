"""Frames cover a slider's range evenly, keep its start, and stay within their budget."""

import ipywidgets as widgets
import matplotlib.pyplot as plt
import pytest

from course_tools.publish.slides import frames
from course_tools.publish.slides.limits import MOST_FRAMES


@pytest.fixture
def film(monkeypatch):
    """Frames that hold their own settings, in place of a picture."""
    monkeypatch.setattr(frames.widgets, "render", lambda draw, values, **_: values)
    monkeypatch.setattr(
        frames, "_shrunk", lambda values: (f"{[*values.values()]!s:99}", "")
    )

    def make(chosen=None, budget=10**6, **controls):
        return frames.film(plt.plot, controls, chosen or {}, budget)[1]

    return make


def test_a_fine_slider_is_thinned_before_a_menu(film):
    made = film(
        vowel=widgets.Dropdown(options=[(f"v{i}", i) for i in range(11)], value=2),
        x=widgets.FloatSlider(-0.1, min=-1, max=0.2, step=0.01),
    )
    menu, slider = made["controls"]
    assert len(menu["stops"]) == 11 and len(made["frames"]) <= MOST_FRAMES
    assert slider["stops"] == ["-0.9", "-0.7", "-0.5", "-0.3", "-0.1", "0.1"]
    at_start = menu["start"] * len(slider["stops"]) + slider["start"]
    assert made["frames"][at_start].strip() == "[2, -0.1]"


@pytest.mark.parametrize("budget", [200, 1000, 5000])
def test_frames_fit_their_budget(film, budget):
    made = film(budget=budget, n=widgets.IntSlider(5, max=500), on=widgets.Checkbox())
    assert 0 < sum(map(len, made["frames"])) <= budget


def test_an_author_can_choose_the_stops(film):
    level = widgets.FloatSlider(0.95, min=0.5, max=0.99, step=0.01)
    (control,) = film({"level": ["0.8", "0.95"]}, level=level)["controls"]
    assert (control["stops"], control["start"]) == (["0.8", "0.95"], 1)
    with pytest.raises(ValueError, match="cannot stop at 2"):
        film({"level": ["2"]}, level=level)
