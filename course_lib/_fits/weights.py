"""Tell weights that count individuals from a survey's sampling weights."""

import numpy as np

USE_SURVEY = (
    "Survey weights give no likelihood, and taking them as counts makes the intervals "
    "wrong. For those, use survey(formula, data, weights=, strata=, clusters=)."
)


def check_weights_are_counts(X: np.ndarray, y: np.ndarray, weights: np.ndarray) -> None:
    """For the weights of a response that is 0 or 1."""
    if (weights < 0).any() or not np.allclose(weights, weights.round(), rtol=0):
        raise ValueError(
            f"The weights must be whole numbers that count individuals. {USE_SURVEY}"
        )
    if _are_rounded_survey_weights(X, y, weights):
        raise ValueError(
            "The weights are large, but the rows do not form a table of counts, with one "
            "row for each outcome. So they look like rounded survey weights. "
            f"{USE_SURVEY} If they do count individuals, add them up for each covariate "
            "pattern, and write the response as 'r + I(n - r)'."
        )


def _are_rounded_survey_weights(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray
) -> bool:
    """In a table of large counts, each row of successes has its row of failures."""
    successes = y == 1
    if len(y) < 50 or successes.all() or not successes.any():
        return False
    if min(np.median(weights[successes]), np.median(weights[~successes])) < 10:
        return False
    pattern = np.unique(X, axis=0, return_inverse=True)[1].ravel()
    surplus = np.bincount(pattern, np.where(successes, 1, -1))
    # A few cells of a real table are empty, and their rows may have been left out.
    unpaired = np.abs(surplus).sum() / len(y)
    return bool(unpaired > 0.1 and (surplus[pattern] != 0).mean() > 0.75)
