"""The steps of the chain. Each draws one column from its regression on the others."""

from functools import reduce

import numpy as np

from .._maths.newton import Point
from .._maths.tilting import Tilting
from .columns import Column
from .terms import Form, Terms


class Step:
    """The regression of one column on all the others, except those `left_out`."""

    def __init__(self, column: Column, terms: Terms, left_out: set[Column]) -> None:
        self.column = column
        # Split each term into a function of this column, and a function of the others.
        self._parts: dict[tuple[Form, ...], list[tuple[list[Form], float]]] = {}
        self.predictors: set[Column] = set()
        for term, sd in terms.items():
            own = tuple(form for form in term if form.column is column)
            others = [form for form in term if form.column is not column]
            if own and not any(form.column in left_out for form in others):
                self._parts.setdefault(own, []).append((others, sd))
                self.predictors |= {form.column for form in others}

        self._seen = column.candidates()
        counts = np.bincount(self._seen)
        self._donors = column.recorded[np.argsort(self._seen, kind="stable")]
        self._first_donor = counts.cumsum() - counts
        S: list[np.ndarray] = []
        own_of: list[int] = []
        for own, partners in self._parts.items():
            width = sum(
                np.prod([len(f.values) for f in forms]) for forms, _ in partners
            )
            for values in _product(list(own), column.recorded):
                own_of += [len(S)] * int(width)
                S.append(np.bincount(self._seen, values) / counts)
        self._model = Tilting(counts, np.transpose(S), np.array(own_of))
        self._peak: Point | None = None
        #: Whether the recorded rows hold drawn values, so that the fit changes.
        self._moves = any((c.missing & ~column.missing).any() for c in self.predictors)
        self._check_enough_rows()

    def draw(self, rng: np.random.Generator) -> None:
        """Give each missing row the value of a recorded row."""
        column, model = self.column, self._model
        missing = np.flatnonzero(column.missing)
        W = self._others(np.concatenate([column.recorded, missing]))
        W_recorded, W_missing = np.hsplit(W, [len(column.recorded)])
        if self._peak is None or self._moves:
            self._peak = model.fit(W_recorded, self._seen, self._peak)
        theta = model.draw_theta(self._peak, W_recorded, self._seen, rng)
        picked = model.draw(theta, W_missing, rng)
        within = rng.integers(model.counts[picked])
        column.donor[missing] = self._donors[self._first_donor[picked] + within]

    def _others(self, rows: np.ndarray) -> np.ndarray:
        """W, with one row for each coefficient. The recorded rows come first in `rows`."""
        recorded = len(self.column.recorded)
        centred: dict[tuple[Form, ...], np.ndarray] = {(): np.ones((1, len(rows)))}
        W, filled = np.empty((len(self._model.own), len(rows))), 0
        for own, partners in self._parts.items():
            for _ in range(np.prod([len(form.values) for form in own])):
                for forms, sd in partners:
                    if (key := tuple(forms)) not in centred:
                        values = _product(forms, rows)
                        values -= values[:, :recorded].mean(axis=1, keepdims=True)
                        centred[key] = values
                    block = W[filled : filled + len(centred[key])]
                    np.multiply(centred[key], sd, out=block)
                    filled += len(block)
        return W

    def _check_enough_rows(self) -> None:
        column = self.column
        slopes = sum(c.codes.max() if c.numbers is None else 1 for c in self.predictors)
        if column.numbers is not None and len(column.recorded) <= slopes + 3:
            raise ValueError(
                f"Column {column.names[0]!r} has only {len(column.recorded)} recorded "
                "values, too few for its regression. Use fewer columns, or larger groups."
            )


def plan_round(columns: list[Column], terms: Terms, first: bool) -> list[Step]:
    """The steps of one round. In the first, a column is used only once it has been drawn.

    BMI is missing whenever weight is. If each were drawn from the other, neither could
    move from its first value. So weight is drawn without BMI, which is then out of date.
    It is drawn again before any other column uses it.
    """
    order = [c for c in columns if c.missing.any() and c.codes.max() > 0]
    order.sort(key=lambda column: column.missing.sum())
    followers = {
        column: {
            later for later in order[i + 1 :] if later.missing[column.missing].all()
        }
        for i, column in enumerate(order)
    }
    steps, out_of_date = [], set(order) if first else set()
    for column in order:
        needed = set() if first else out_of_date - followers[column] - {column}
        for drawn in [*(c for c in order if c in needed), column]:
            out_of_date = (out_of_date | followers[drawn]) - {drawn}
            steps.append(Step(drawn, terms, out_of_date))
    return steps


def must_settle(steps: list[Step]) -> bool:
    """Whether a step uses a column's draws from the round before."""
    drawn = [step.column for step in steps]
    return any(
        column in drawn and column not in drawn[:i]
        for i, step in enumerate(steps)
        for column in step.predictors
    )


def _product(forms: list[Form], rows: np.ndarray) -> np.ndarray:
    """Every product of one function from each form: (functions, rows)."""
    return reduce(
        lambda A, B: (A[:, None] * B[None, :]).reshape(-1, len(rows)),
        [form.now(rows) for form in forms],
    )
