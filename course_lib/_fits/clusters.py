"""Which of a fit's rows were sampled together."""

from typing import Any

import numpy as np
import pandas as pd

from .._maths.likelihood import CountModel
from .._maths.sampling import Design


def read_design(fit: Any, model: CountModel) -> Design:
    """How the rows were drawn, as far as the fit's own covariance says."""
    if clusters := own_clusters(fit, model.used):
        return clusters
    trials_are_independent = fit.cov_type == "nonrobust" and fit.scale == 1
    if model.family == "binomial" and trials_are_independent:
        return Design.independent(model.n * model.copies)
    return Design.independent(model.copies)._replace(may_be_cells=_has_counts(model))


def _has_counts(model: CountModel) -> bool:
    return model.family == "Poisson" or bool((model.n > 1).any())


def own_clusters(fit: Any, used: np.ndarray) -> Design | None:
    """Those of a GEE, or of a fit with cov_type="cluster"."""
    groups = (getattr(fit, "cov_kwds", None) or {}).get("groups")
    if hasattr(fit.model, "cov_struct"):
        groups = fit.model.groups
    if groups is None:
        return None
    # Of two ways of clustering, take the one with fewer clusters.
    ways = [pd.factorize(way)[0] for way in np.reshape(groups, (len(used), -1)).T]
    return Design.clustered(min(ways, key=np.max)[used])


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
