"""The units that a test of change compares, and their linear model under the real and under shuffled conditions.

A unit is a block's samples in one condition: a sample, or a donor's cells. Blocks that lie in one condition trade
labels with each other. A block that spans several trades them among its own units.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesift.methods.coca.kernels.regression import LEAST_LEFT, centred_within, orthonormal

# Shuffles of more units cost more, and give the same null or a slightly narrower one.
MOST_SHUFFLED = 1000


@dataclass(frozen=True, eq=False)
class Units:
    """Each unit's condition, block and row of covariates."""

    conditions: np.ndarray
    blocks: np.ndarray
    covariates: np.ndarray

    def __getitem__(self, which: np.ndarray) -> "Units":
        return Units(self.conditions[which], self.blocks[which], self.covariates[which])

    @cached_property
    def n_conditions(self) -> int:
        return int(self.conditions.max()) + 1

    @cached_property
    def strata(self) -> np.ndarray:
        """Labels are traded within these."""
        spans = np.bincount(self.blocks)[self.blocks] > 1
        return np.unique(np.where(spans, self.blocks, -1), return_inverse=True)[1]

    @cached_property
    def freedom(self) -> int:
        """The degrees of freedom left by strata, covariates and conditions."""
        return len(self.blocks) - int(self.strata.max()) - self._nuisance.shape[1] - self.n_conditions

    @cached_property
    def contrasts(self) -> np.ndarray:
        """Contrasts × units, for the real conditions."""
        return self.contrasts_of(self.conditions[None])[0]

    @property
    def is_testable(self) -> bool:
        return self.freedom > 0 and bool(self.contrasts.any(axis=1).all())

    def residuals(self, values: np.ndarray) -> np.ndarray:
        """Units × columns, less what strata and covariates explain."""
        values = centred_within(values, self.strata)
        return values - self._nuisance @ (self._nuisance.T @ values)

    def contrasts_of(self, labels: np.ndarray) -> np.ndarray:
        """Labellings × contrasts × units: an orthonormal basis of what each adds to strata and covariates."""
        marks = labels[:, None] == np.arange(1, self.n_conditions)[:, None]
        left = self.residuals(np.vstack(marks).T.astype(float)).T.reshape(marks.shape)
        sizes, axes = np.linalg.eigh(left @ left.mT)
        return (axes * (sizes > LEAST_LEFT)[:, None] / np.sqrt(np.maximum(sizes, LEAST_LEFT))[:, None]).mT @ left

    def shuffles(self, count: int, generator: np.random.Generator) -> np.ndarray:
        """Up to `count` labellings. Those that only rename the real conditions show the effect, not the null."""
        labels = np.empty((count, len(self.blocks)), np.int16)
        drawn = np.argsort(self.strata + generator.random(labels.shape), axis=1)
        labels[:, np.argsort(self.strata, kind="stable")] = self.conditions[drawn]
        first = np.unique(self.conditions, return_index=True)[1]
        return labels[(labels != labels[:, first[self.conditions]]).any(axis=1)]

    def few(self, generator: np.random.Generator) -> np.ndarray:
        """The units to shuffle: all, or whole blocks from each condition."""
        if len(self.blocks) <= MOST_SHUFFLED:
            return np.arange(len(self.blocks))
        lots = generator.permutation(self.blocks.max() + 1)[self.blocks]
        each = MOST_SHUFFLED // self.n_conditions
        drawn = [np.sort(lots[self.conditions == code])[:each] for code in range(self.n_conditions)]
        return np.flatnonzero(np.isin(lots, np.concatenate(drawn)))

    @cached_property
    def _nuisance(self) -> np.ndarray:
        return orthonormal(centred_within(self.covariates, self.strata), self.covariates)


def units_of(conditions: np.ndarray, blocks: np.ndarray, covariates: np.ndarray) -> tuple[Units, np.ndarray]:
    """The units, and each sample's. They keep the covariates that are the same in all of a unit's samples."""
    pairs = blocks * (conditions.max() + 1) + conditions
    _, first, of_sample = np.unique(pairs, return_index=True, return_inverse=True)
    shared = (covariates == covariates[first][of_sample]).all(axis=0)
    return Units(conditions[first], blocks[first], covariates[first][:, shared]), of_sample


def extremes(by_condition: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The conditions that a change is measured from and to: first and second, or of more the lowest and highest."""
    if len(by_condition) == 2:
        return np.zeros(by_condition.shape[1], int), np.ones(by_condition.shape[1], int)
    return by_condition.argmin(axis=0), by_condition.argmax(axis=0)
