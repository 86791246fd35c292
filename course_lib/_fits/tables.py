"""The table that every estimate comes in, and the scale on which its interval is made."""

import re
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit


def corner(quantity: str, event: str) -> str:
    """What a table holds. It stands in the table's corner, as `table.columns.name`."""
    word = "of" if quantity in ("probability", "rate") else "for"
    return f"{quantity} {word} {event}"


def quantity_in(corner: Any) -> str:
    """The words before the event: "probability", "odds ratio" and so on."""
    return re.split(" of | for ", str(corner))[0]


def is_ratio(corner: Any) -> bool:
    return quantity_in(corner).endswith("ratio")


def critical_value(level: float, df: Any = np.inf) -> Any:
    """From the t distribution, which is the normal one if `df` is infinite."""
    return stats.t.ppf((1 + level) / 2, df)


def band_table(
    corner: Any,
    estimate: np.ndarray,
    se: np.ndarray,
    lower: Any,
    upper: Any,
    index: Any,
) -> pd.DataFrame:
    columns = {"estimate": estimate, "se": se, "lower": lower, "upper": upper}
    table = pd.DataFrame(columns, index=index).rename_axis(columns=corner)
    # Without a name of their own, the row labels would seem to be named by the corner.
    if corner and table.index.names == [None]:
        return table.rename_axis(index="row")
    return table


def interval_table(
    corner: Any, estimate: np.ndarray, se: np.ndarray, z: Any, index: pd.Index
) -> pd.DataFrame:
    """Go z standard errors each way, on a scale where no value is impossible."""
    margin = np.array([-z * se, z * se])
    if quantity_in(corner) == "probability":
        with np.errstate(invalid="ignore"):  # 0 / 0, if it has rounded to 0 or 1
            step = np.nan_to_num(margin / (estimate * (1 - estimate)))
        lower, upper = expit(logit(estimate) + step)
    elif quantity_in(corner) == "rate" or is_ratio(corner):
        lower, upper = estimate * np.exp(margin / estimate)
    else:
        lower, upper = estimate + margin
    return band_table(corner, estimate, se, lower, upper, index)
