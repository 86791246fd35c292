"""How a total varies from sample to sample, given how the rows were drawn."""

from typing import NamedTuple

import numpy as np


class Design(NamedTuple):
    """Clusters were drawn independently, within strata.

    Row i is in cluster[i], and cluster c is in stratum[c]. A cluster may have no rows.
    Where a row stands for several individuals, its cluster stands for copies[c] equal
    clusters, which share the row's total. If `may_be_cells`, we know only that the rows
    are independent. They may be a sample, or the cells of a table that holds everyone.
    """

    cluster: np.ndarray
    stratum: np.ndarray
    copies: np.ndarray
    may_be_cells: bool = False

    @classmethod
    def independent(cls, copies: np.ndarray) -> "Design":
        """Row i stands for copies[i] individuals, each drawn separately."""
        return cls(np.arange(len(copies)), np.zeros(len(copies), int), copies)

    @classmethod
    def clustered(cls, labels: np.ndarray) -> "Design":
        present, cluster = np.unique(labels, return_inverse=True)
        return cls(cluster, np.zeros(len(present), int), np.ones(len(present)))

    def covariance(self, contributions: np.ndarray) -> np.ndarray:
        """The covariance of the column totals of a (rows, columns) array.

        In a stratum with C clusters, it is C times the sample covariance of their
        totals. A stratum with one cluster has no sample covariance, so its total is
        compared with zero. That is the mean of all the totals, for a score or a
        centred value, and it makes the standard errors a little too large.
        """
        totals = _sums(contributions, self.cluster, len(self.stratum))
        C = np.bincount(self.stratum, self.copies)
        means = _sums(totals, self.stratum, len(C)) / C[:, None]
        alone = C <= 1
        means[alone] = 0
        factor = C / np.where(alone, C, C - 1)
        deviations = totals / self.copies[:, None] - means[self.stratum]
        return (deviations.T * self.copies * factor[self.stratum]) @ deviations

    @property
    def df(self) -> int:
        """Clusters minus strata, counting only those that have rows."""
        present = np.unique(self.cluster)
        return len(present) - len(np.unique(self.stratum[present]))


def _sums(values: np.ndarray, group: np.ndarray, groups: int) -> np.ndarray:
    return np.column_stack([np.bincount(group, column, groups) for column in values.T])
