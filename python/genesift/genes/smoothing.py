"""Smoothing of gene scores over the network: solving (c I + λL) g = b."""

import numpy as np
from scipy import sparse

PRECISION = 1e-15


class Smoother:
    """The penalty λL, with L = I − W and W = D^-½ A D^-½. An isolated gene has a zero row in L."""

    def __init__(self, adjacency: sparse.csr_array, strength: float) -> None:
        degree = adjacency.sum(axis=1)
        isolated = degree == 0
        scale, walk = 1 / np.sqrt(np.where(isolated, 1, degree)), adjacency.astype(float)
        walk.data = np.repeat(scale, np.diff(walk.indptr)) * walk.data * scale[walk.indices]
        self.walk = sparse.csr_array(walk + sparse.diags_array(isolated.astype(float)))
        self.strength = strength

    def damping(self, weight: float) -> float:
        """r in (weight I + λL)⁻¹ = Σₖ (rW)ᵏ / (weight + λ)."""
        return self.strength / (weight + self.strength)

    def solve(self, weight: float, values: np.ndarray, precision: float = PRECISION) -> np.ndarray:
        """(weight I + λL)⁻¹ values, for a non-negative vector or for each column of such a matrix.

        Conjugate gradients on I − rW: about five sparse products for the paper's λ, and at most a few hundred.
        """
        r, values = self.damping(weight), values.astype(float, copy=False)
        solution, residual, direction = np.zeros_like(values), values.copy(), values.copy()
        size = _dots(residual, residual)
        enough = size * (precision * (1 - r)) ** 2
        while (is_open := size > enough).any():
            image = direction - r * (self.walk @ direction)
            step = size * is_open / np.where(is_open, _dots(direction, image), 1)
            solution += step * direction
            residual -= step * image
            size, old_size = _dots(residual, residual), size
            direction = residual + size * is_open / np.where(is_open, old_size, 1) * direction
        return np.maximum(solution, 0) / (weight + self.strength)


def _dots(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    # Not BLAS, whose order of summation depends on the number of threads.
    return np.einsum("i...,i...->...", first, second)
