"""The table that every estimate comes in, and the scale on which its interval is made."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.special import expit, logit


def is_ratio(quantity: Any) -> bool:
    """A table says what it holds in its corner, as `table.columns.name`."""
    return str(quantity).endswith("ratio")


def critical_value(level: float, df: Any = np.inf) -> Any:
    """From the t distribution, which is the normal one if `df` is infinite."""
    return stats.t.ppf((1 + level) / 2, df)


def band_table(
    quantity: Any,
    estimate: np.ndarray,
    se: np.ndarray,
    lower: Any,
    upper: Any,
    index: Any,
) -> pd.DataFrame:
    columns = {"estimate": estimate, "se": se, "lower": lower, "upper": upper}
    return pd.DataFrame(columns, index=index).rename_axis(columns=quantity)


def interval_table(
    quantity: Any, estimate: np.ndarray, se: np.ndarray, z: Any, index: pd.Index
) -> pd.DataFrame:
    """Go z standard errors each way, on a scale where no value is impossible."""
    margin = np.array([-z * se, z * se])
    if quantity == "probability":
        with np.errstate(invalid="ignore"):  # 0 / 0, if it has rounded to 0 or 1
            step = np.nan_to_num(margin / (estimate * (1 - estimate)))
        lower, upper = expit(logit(estimate) + step)
    elif quantity == "rate" or is_ratio(quantity):
        lower, upper = estimate * np.exp(margin / estimate)
    else:
        lower, upper = estimate + margin
    return band_table(quantity, estimate, se, lower, upper, index)
