"""Each gene's profile over the samples."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Profiles:
    """The prepared matrix of genes × samples is `coordinates @ basis.T`, or close to it where samples are many.

    `basis` has orthonormal columns. `length` is each whole profile's norm, and `level` its mean before centring.
    """

    coordinates: np.ndarray
    basis: np.ndarray
    length: np.ndarray
    level: np.ndarray

    @property
    def is_exact(self) -> bool:
        """Whether the coordinates are the samples themselves."""
        return len(self.basis) == self.coordinates.shape[1]

    @cached_property
    def unit(self) -> np.ndarray:
        """Profiles of length 1, whose products are correlations."""
        return self.coordinates * inverse(self.length)[:, None]


def side_by_side(conditions: list[Profiles]) -> Profiles:
    """The conditions' samples as one data set, each centred on its own. It serves for choices, and has no basis."""
    if len(conditions) == 1:
        return conditions[0]
    first, second = conditions
    coordinates = np.hstack([first.coordinates, second.coordinates])
    return Profiles(coordinates, np.empty(0), np.hypot(first.length, second.length), (first.level + second.level) / 2)


def inverse(length: np.ndarray) -> np.ndarray:
    """0 for 0: a gene may be constant in one condition."""
    return np.divide(1, length, out=np.zeros_like(length), where=length > 0)
