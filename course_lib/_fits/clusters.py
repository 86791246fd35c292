"""Match the user's labels for clusters to the rows that a fit used."""

from typing import Any

import numpy as np
import pandas as pd


def read_clusters(fit: Any, clusters: Any) -> tuple[np.ndarray, pd.Index]:
    """The number of each fitted row's cluster, and the clusters' sorted labels."""
    data, n = fit.model.data, len(fit.model.exog)
    frame = getattr(data, "frame", {})
    if isinstance(clusters, str):
        if clusters not in frame:
            raise ValueError(
                f"The fit's data have no column {clusters!r}. Pass clusters as one "
                "label for each row."
            )
        clusters = frame[clusters]
    if np.ndim(clusters) != 1:
        raise ValueError("clusters must be one label for each row, or a column's name.")

    # Follow the rows that the fit used: statsmodels drops those with missing values.
    by_index = isinstance(clusters, pd.Series) and data.row_labels is not None
    dropped = getattr(data, "missing_row_idx", [])
    clusters = pd.Series(clusters)
    if by_index and clusters.index.is_unique:
        clusters = clusters.reindex(data.row_labels)
    elif len(clusters) == n + len(dropped):
        clusters = clusters.iloc[np.delete(np.arange(len(clusters)), dropped)]
    if len(clusters) != n or clusters.isna().any():
        raise ValueError(
            f"clusters needs a label for each of the fit's {n} rows, but gives "
            f"{clusters.notna().sum()}. Take it from the table that you fitted."
        )
    unit, labels = pd.factorize(clusters, sort=True)
    if len(labels) < 2:
        raise ValueError("clusters must hold at least two different labels.")
    return unit, labels
