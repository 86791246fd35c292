"""What the library knows of any fit: all that is needed to report it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from statsmodels.genmod.families import links

from .._maths.design import RESCALE, is_badly_scaled
from .._maths.likelihood import CountModel
from .._maths.predictions import Linear, Predictor, inverse_link, steepness
from .._maths.profiles import Landscape
from .._maths.sampling import Design
from .coding import Coding
from .refusals import refusal
from .validation import finite_array

_RATIOS = {
    ("binomial", "logit"): "odds ratio",
    ("binomial", "log"): "risk ratio",
    ("binomial", "cloglog"): "hazard ratio",
    ("Poisson", "log"): "rate ratio",
}


class Prediction(NamedTuple):
    """`eta` is each row's mean on the link's scale. `gradient` is its slope in params."""

    eta: np.ndarray
    gradient: np.ndarray
    link: links.Link
    index: pd.Index
    event: str

    def inverse(self, eta: np.ndarray) -> np.ndarray:
        return inverse_link(self.link, eta)

    @property
    def mean(self) -> np.ndarray:
        return self.inverse(self.eta)

    @property
    def steepness(self) -> np.ndarray:
        """The slope of the mean in eta."""
        return steepness(self.link, self.eta)


class Sample(NamedTuple):
    """The rows that count. `used` marks them among the rows of the design matrix.

    A row's `size` is its trials or its exposure, so that grouping changes nothing.
    """

    used: np.ndarray
    size: np.ndarray
    offset: np.ndarray
    design: Design

    @classmethod
    def of_counts(cls, model: CountModel, design: Design) -> "Sample":
        size, offset = model.n * model.copies, model.offset
        if model.family == "Poisson" and model.link_name == "log":
            size, offset = size * np.exp(offset), np.zeros(len(offset))
        return cls(model.used, size, offset, design)


@dataclass(frozen=True)
class Fitted:
    """Estimates, their covariance and degrees of freedom, and a way to predict.

    kind         the name of the model or its family, which a refusal gives
    event        what its ratios are for, such as "low = 1"
    params       the coefficients, equation by equation, and then any other parameters
    quantity     what it predicts: "probability" or "rate"
    ratio        what exp(coefficient) is, such as "odds ratio", if it is anything
    classes      for a response with several classes, the event that each label names
    comparisons  what each equation compares, if there are several equations
    landscape    the likelihood to take limits from, where Wald's would be poor
    """

    kind: str
    event: str
    params: np.ndarray
    covariance: np.ndarray
    coding: Coding
    sample: Sample
    predictor: Predictor | None
    quantity: str = "probability"
    ratio: str | None = "odds ratio"
    df: float = np.inf
    classes: dict[Any, str] = field(default_factory=dict)
    comparisons: list[str] = field(default_factory=list)
    landscape: Landscape | None = None

    @classmethod
    def of_counts(
        cls,
        kind: str,
        model: CountModel,
        coding: Coding,
        event: str,
        params: Any,
        cov: Any,
        design: Design,
    ) -> "Fitted":
        """For a binomial or Poisson mean, with one linear predictor."""
        return cls(
            kind,
            event,
            params,
            cov,
            coding,
            Sample.of_counts(model, design),
            Linear(model.link),
            quantity="probability" if model.family == "binomial" else "rate",
            ratio=_RATIOS.get((model.family, model.link_name)),
        )

    @property
    def cov(self) -> np.ndarray:
        """The covariance of `params`, unless it cannot be trusted."""
        if is_badly_scaled(self.coding.X):
            raise ValueError(f"The fit's covariance is spoilt by rounding. {RESCALE}")
        return finite_array(self.covariance, "The fit's covariance")

    def choose(self, outcome: Any) -> tuple[str, np.ndarray]:
        """Name the event that `outcome` asks for, and mark its classes."""
        labels = list(self.classes)
        if not labels:
            own = (None, 1, self.event.partition(" = ")[2])
            if np.ndim(outcome) or outcome not in own:
                raise ValueError(
                    f"This fit has only one event, {self.event}, so leave outcome out; "
                    f"got {outcome!r}."
                )
            return self.event, np.array([], bool)
        if outcome is None:
            raise ValueError(f"Say which class with outcome=, one of {labels}.")
        wanted = list(outcome) if np.ndim(outcome) else [outcome]
        for label in wanted:
            if label not in labels:
                raise ValueError(
                    f"Unknown outcome {label!r}. The classes are {labels}."
                )
        chosen = np.array([label in wanted for label in labels])
        if chosen.all() or not chosen.any():
            raise ValueError(
                f"outcome must name some of the classes {labels}, not all."
            )
        first, *others = (label for label in labels if label in wanted)
        return " or ".join([self.classes[first], *map(str, others)]), chosen

    def predict(
        self, rows: Any, outcome: Any = None, offset: Any = None, what: str = "newdata"
    ) -> Prediction:
        """For each row of a table, which messages call `what`."""
        if self.predictor is None:
            raise refusal("a fit that gives probabilities", self.kind)
        event, chosen = self.choose(outcome)
        X = self.coding.apply(rows, what)
        offset = self.new_offset(offset, X.index)
        eta, gradient = self.predictor(self.params, X.to_numpy(), offset, chosen)
        prediction = Prediction(eta, gradient, self.predictor.link, X.index, event)
        mean, most = prediction.mean, 1 if self.quantity == "probability" else np.inf
        if mean.min() < 0 or mean.max() > most:
            raise ValueError(
                f"With the {type(prediction.link).__name__.lower()} link, the fit "
                f"predicts an impossible {self.quantity} for some rows of {what}. Stay "
                "nearer to the data, or use the default link."
            )
        return prediction

    def new_offset(self, offset: Any, index: pd.Index) -> np.ndarray:
        if offset is None and self.sample.offset.any():
            raise ValueError(
                "The fit has an offset or an exposure, so the new rows need one too. Give "
                "offset=, as one number or one for each row. For an exposure, give its log."
            )
        if isinstance(offset, pd.Series) and not offset.index.equals(index):
            raise ValueError(
                "offset and newdata have different indexes. Take both from one."
            )
        offset = finite_array(0 if offset is None else offset, "offset")
        if offset.shape not in [(), (len(index),)]:
            raise ValueError(
                f"offset needs one number, or one for each of {len(index)} rows."
            )
        if self.comparisons and offset.any():
            raise ValueError("An mnlogit fit has no offset, so leave offset out.")
        return offset


@dataclass(frozen=True, repr=False)
class OwnFit:
    """A fit that the library made. It carries its own adapter, as `fitted`."""

    params: pd.Series
    bse: pd.Series
    cov: pd.DataFrame
    fitted: Fitted

    def __repr__(self) -> str:
        return repr(pd.DataFrame({"estimate": self.params, "se": self.bse}).round(4))
