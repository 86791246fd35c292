"""Firth's penalised logistic regression, whose estimates are always finite."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from patsy import EvalEnvironment
from scipy import linalg
from scipy.special import expit

from .._fits.fitted import Fitted, OwnFit
from .._fits.formulas import read_logistic
from .._maths.design import rank, whitener
from .._maths.likelihood import CountModel
from .._maths.newton import NoEstimate, Point, climb
from .._maths.predictions import Recentred
from .._maths.profiles import Landscape
from .._maths.sampling import Design


@dataclass(frozen=True)
class PenalisedLikelihood:
    """log L + log det(information) / 2, for a logistic model.

    Firth's estimate follows any linear change of covariates, so `model` has
    orthonormal ones.
    """

    model: CountModel

    def point(self, g: np.ndarray) -> Point:
        X, plain = self.model.X, self.model.point(g)
        variances, axes = np.linalg.eigh(plain.information)
        if not variances[0] > 1e-14 * variances[-1]:
            return plain._replace(height=-np.inf)
        p, q = expit(X @ g), expit(-X @ g)
        # The hat matrix is U @ U.T, and log w has the slope q - p in the predictor.
        U = np.sqrt(self.model.n * p * q)[:, None] * (X @ (axes / np.sqrt(variances)))
        leverage = (U**2).sum(axis=1)
        # How the information changes with each coefficient, relative to itself.
        changes = np.array([((U.T * ((q - p) * x)) @ U).ravel() for x in X.T])
        bend = (X.T * (leverage * (1 - 6 * p * q))) @ X - changes @ changes.T
        return Point(
            g,
            plain.height + np.log(variances).sum() / 2,
            plain.score + (leverage * (q - p)) @ X / 2,
            plain.information - bend / 2,
        )

    def _has_high_leverage(self) -> bool:
        """Whether any row could hold over 1% of the information in some direction."""
        r, n = self.model.r, self.model.n
        rarer_share = min(r.sum(), (n - r).sum()) / n.sum()
        leverages = (self.model.X**2).sum(axis=1) * n / n.mean()
        return bool(leverages.max() > 0.01 * rarer_share)

    def peaks(self) -> list[Point]:
        """The peaks that up to five climbs reach, highest first.

        A row of high leverage can give the penalised likelihood a second peak. So climb
        from zero, and from plain fits to counts with ever less padding added.
        """
        starts = [np.zeros(self.model.X.shape[1])]
        for padding in (1, 0.1, 0.02, 0.001) if self._has_high_leverage() else ():
            r, n = self.model.r + padding / 2, self.model.n + padding
            with suppress(NoEstimate):
                starts.append(climb(replace(self.model, r=r, n=n).point, starts[-1]).at)
        peaks: list[Point] = []
        for start in starts:
            with suppress(NoEstimate):  # a start too far out to use
                peak = climb(self.point, start)
                if not any(np.allclose(peak.at, old.at, atol=1e-6) for old in peaks):
                    peaks.append(peak)
        # Peaks can tie, and rounding error should not choose between them.
        return sorted(peaks, key=lambda peak: -round(peak.height, 8))


@dataclass(frozen=True, repr=False)
class FirthFit(OwnFit):
    """Estimates, and standard errors from the Fisher information at them."""

    def predict(self, newdata: Any = None) -> pd.Series:
        """The probability of success in each row of `newdata`, or of the fit's data."""
        rows = self.fitted.coding.table if newdata is None else newdata
        prediction = self.fitted.predict(rows)
        return pd.Series(prediction.mean, prediction.index)


def firth(formula: str, data: pd.DataFrame, *, weights: Any = None) -> FirthFit:
    """Maximise log L + log det(information) / 2, as R's brglm2 does.

    The penalty pulls predictions towards one half, which would inflate a rare event's
    probability. So `predict`, `standardise` and `delta_band` refit the intercept without
    the penalty. This is called FLIC. `params` holds Firth's own intercept.

    The response is 0/1, True/False, two columns (`r + I(n - r) ~ x`), or proportions
    with the numbers of trials as `weights`, which can name a column.

    >>> fit = firth("HG ~ NV + PI + EH", load("endometrial"))
    >>> fit.predict({"NV": [0, 1], "PI": 16, "EH": 1.64}).round(2).tolist()
    [0.26, 0.87]
    >>> profile_ci(fit).loc["NV"].round(2).tolist()
    [0.61, 7.85]
    """
    names = EvalEnvironment.capture(1)
    model, coding, event = read_logistic(formula, data, weights, names)
    T = whitener(model.X)
    likelihood = PenalisedLikelihood(replace(model, X=model.X @ T))
    peaks = likelihood.peaks()
    if not peaks:
        raise ValueError("Firth's fit did not converge. Drop near-collinear terms.")
    beta = T @ peaks[0].at
    information = likelihood.model.point(peaks[0].at).information
    cov = T @ np.linalg.solve(information, T.T)

    # With several peaks, a profile may have several ridges to search.
    restarts = [np.zeros(len(T)), *(peak.at for peak in peaks)]
    landscape = Landscape(model.terms, T, likelihood.point, peaks, restarts)
    design = Design.independent(model.n)
    fitted = Fitted.of_counts("FirthFit", model, coding, event, beta, cov, design)
    return FirthFit(
        params=pd.Series(beta, model.terms),
        bse=pd.Series(np.sqrt(np.diag(cov)), model.terms),
        cov=pd.DataFrame(cov, model.terms, model.terms),
        fitted=_with_refitted_intercept(replace(fitted, landscape=landscape), model),
    )


def _with_refitted_intercept(fitted: Fitted, model: CountModel) -> Fitted:
    """Keep Firth's slopes, and move every log-odds so that the events add up (FLIC)."""
    ones = np.ones((len(model.X), 1))
    has_intercept = rank(np.hstack([model.X, ones])) == len(model.terms)
    if not has_intercept or model.r.sum() in (0, model.n.sum()):
        return fitted
    eta = model.X @ fitted.params
    shift = climb(replace(model, X=ones, offset=eta).point, np.zeros(1)).at.item()

    # At the weighted mean of the covariates, the log-odds do not depend on the slopes.
    # Their variance there is one over the total weight.
    w = model.variances(expit(eta + shift))
    centre = w @ model.X / w.sum()
    return replace(
        fitted,
        params=np.append(fitted.params, centre @ fitted.params + shift),
        covariance=linalg.block_diag(fitted.covariance, 1 / w.sum()),
        predictor=Recentred(centre),
    )
