"""Least squares on groups and covariates."""

import numpy as np
from scipy import sparse

# A column of which less than this share is left, after others are taken out, adds only rounding errors.
LEAST_LEFT = 1e-7


def group_means(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """The mean row of each group. Every code from 0 to the highest occurs."""
    if values.ndim == 1:
        return np.bincount(codes, values) / np.bincount(codes)
    shares = 1 / np.bincount(codes)[codes]
    return sparse.csr_array((shares, (codes, np.arange(len(codes))))) @ values


def centred_within(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    return values - group_means(values, codes)[codes]


def orthonormal(columns: np.ndarray, before: np.ndarray) -> np.ndarray:
    """A basis of `columns`, which are what is left of the columns `before`."""
    axes, sizes, _ = np.linalg.svd(columns / np.maximum(np.linalg.norm(before, axis=0), 1e-300), full_matrices=False)
    return axes[:, sizes > LEAST_LEFT]


def standardised(values: np.ndarray) -> np.ndarray:
    """Each row with mean 0 and standard deviation 1, or 0 if it is constant."""
    centred = values - values.mean(axis=-1, keepdims=True)
    return centred / np.maximum(np.sqrt(np.mean(centred**2, axis=-1, keepdims=True)), 1e-30)
