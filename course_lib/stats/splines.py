"""A natural cubic spline for a formula, with its knots at quantiles of the covariate."""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula

#: For each number of knots, the share of the data that lies below the first one.
OUTER_SHARE = {3: 0.1, 4: 0.05, 5: 0.05, 6: 0.05, 7: 0.025}


def spline(x: Any, knots: Any = 4) -> pd.DataFrame:
    """A smooth curve in x, which is straight beyond its outer knots, as R's `ns`.

    Write `spline(x)` in a formula. The fit remembers the knots, and uses them for new
    data. `knots` is a list of places, or their number, from 3 to 7. Four go at the 5th,
    35th, 65th and 95th percentiles. A spline has one column fewer than it has knots,
    and the first is x itself. A missing x gives a missing row.

    >>> fit = smf.logit("low ~ spline(lwt)", load("birthwt")).fit(disp=False)
    >>> delta_band(fit, {"lwt": [100, 150]})["estimate"].round(2).tolist()
    [0.44, 0.27]
    """
    if np.ndim(knots) == 0:
        # In a formula, patsy calls _Remembered instead, but only under a bare name.
        options = getattr(statsmodels.formula, "options", None)
        if getattr(options, "formula_engine", "patsy") != "patsy":
            raise ValueError(
                "spline needs patsy to read the formula, and statsmodels is set to use "
                "formulaic. Run this, and fit again:\n\n"
                "from statsmodels.formula import options\n"
                "options.formula_engine = 'patsy'"
            )
        raise ValueError(
            "Use `from course_lib import spline`, and write spline(x) in a formula with "
            "nothing before it, so that the fit remembers its knots. Anywhere else, give "
            "their places, as in spline(x, knots=[20, 35, 50])."
        )
    t = np.unique(_numbers(knots))
    if len(t) != len(knots) or len(t) < 3 or np.isnan(t).any():
        raise ValueError(f"A spline needs 3 or more different knots; got {knots}.")

    values = _numbers(x)
    cubes = np.maximum(values[:, None] - t, 0) ** 3 / (t[-1] - t[0]) ** 2
    # Taking away these multiples of the last two cubes leaves a line on the right.
    reach = (t[-1] - t[:-2]) / (t[-1] - t[-2])
    bends = cubes[:, :-2] - cubes[:, [-2]] * reach + cubes[:, [-1]] * (reach - 1)
    index = x.index if isinstance(x, pd.Series) else None
    return pd.DataFrame(np.column_stack([values, bends]), index)


def place_knots(x: Any, count: int = 4) -> np.ndarray:
    """Evenly spaced quantiles of x. If ties make two equal, each value counts once."""
    if count not in OUTER_SHARE:
        raise ValueError(
            f"knots must be from 3 to 7, or a list of places; got {count}."
        )
    x = _numbers(x)
    x = x[~np.isnan(x)]
    if len(np.unique(x)) < count:
        raise ValueError(
            f"A spline with {count} knots needs {count} different values, but this "
            f"covariate has {len(np.unique(x))}. Use fewer knots, or make it a factor."
        )
    shares = np.linspace(OUTER_SHARE[count], 1 - OUTER_SHARE[count], int(count))
    knots = np.quantile(x, shares)
    return knots if (np.diff(knots) > 0).all() else np.quantile(np.unique(x), shares)


def _numbers(x: Any) -> np.ndarray:
    try:
        values = pd.Series(x).to_numpy(dtype=float, na_value=np.nan)
    except (TypeError, ValueError) as error:
        raise ValueError(f"A spline needs one column of numbers ({error}).") from None
    if np.isinf(values).any():
        raise ValueError("A spline cannot take an infinite value. Look for a log(0).")
    return values


class _Remembered:
    """What patsy calls a stateful transform: it learns from the data that are fitted."""

    def memorize_chunk(self, x: Any, knots: Any = 4) -> None:
        self.knots = knots if np.ndim(knots) else place_knots(x, knots)

    def memorize_finish(self) -> None:
        """statsmodels gives all the data as one chunk, so nothing is left to do."""

    def transform(self, x: Any, knots: Any = 4) -> pd.DataFrame:
        return spline(x, self.knots)


spline.__patsy_stateful_transform__ = _Remembered  # type: ignore[attr-defined]
