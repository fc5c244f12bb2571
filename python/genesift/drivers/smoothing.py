"""Smoothing of gene scores over the network: solving (c I + λL) g = b."""

import math

import numpy as np
from scipy import sparse

PRECISION = 1e-15


class Smoother:
    """The penalty λL, with L = I − W and W = D^-½ A D^-½. An isolated gene has a zero row in L."""

    def __init__(self, adjacency: sparse.csr_array, strength: float) -> None:
        degree = adjacency.sum(axis=1)
        isolated = degree == 0
        scale = sparse.diags_array(1 / np.sqrt(np.where(isolated, 1, degree)))
        self.walk = sparse.csr_array(scale @ adjacency @ scale + sparse.diags_array(isolated.astype(float)))
        self.strength = strength

    def damping(self, weight: float) -> float:
        """r in (weight I + λL)⁻¹ = Σₖ (rW)ᵏ / (weight + λ)."""
        return self.strength / (weight + self.strength)

    def solve(self, weight: float, values: np.ndarray, precision: float = PRECISION) -> np.ndarray:
        """(weight I + λL)⁻¹ values, for a vector or for each column of a matrix.

        Chebyshev iteration: the spectrum of I − rW is known to lie in [1 − r, 1 + r], so the number of sparse
        products is fixed beforehand. It is about five for the paper's λ, and grows with √λ.
        """
        r = self.damping(weight)
        current, previous, omega = values, np.zeros_like(values), 2.0
        contraction = r / (1 + math.sqrt(1 - r * r))
        for _ in range(math.ceil(math.log(precision / 2) / math.log(contraction)) - 1 if r else 0):
            omega = 1 / (1 - r * r * omega / 4)
            following = self.walk @ current
            following *= r
            following += values
            following *= omega
            following += (1 - omega) * previous
            current, previous = following, current
        return current / (weight + self.strength)
