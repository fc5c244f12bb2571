"""Linear filters over samples: the model that both presets share."""

from dataclasses import dataclass

import numpy as np

# Further axes cost time, and ranked no better.
N_AXES = 96
# In standard deviations. Lower limits cost precision on real data, and without one the tails of the null are too heavy.
SOFT_LIMIT = 3


@dataclass(frozen=True, eq=False)
class Filter:
    """A gene's participation is its profile times `weights`, and its standard error is by `deviations`."""

    weights: np.ndarray
    deviations: np.ndarray

    def times(self, factor: float) -> "Filter":
        return Filter(self.weights * factor, self.deviations * factor)

    def of_length_one(self) -> "Filter":
        return self.times(1 / max(float(np.linalg.norm(self.weights)), 1e-30))

    def variances(self, profiles: np.ndarray) -> np.ndarray:
        deviations = profiles @ self.deviations.T
        return np.einsum("ij,ij->i", deviations, deviations)


@dataclass(frozen=True, eq=False)
class Whitened:
    """`genes` is the profiles times `axes`: the product of two rows is x·(C + αI)⁻¹·y, along C's leading axes."""

    genes: np.ndarray
    axes: np.ndarray


def whiten(profiles: np.ndarray, ridge: float, most_axes: int | None = N_AXES) -> Whitened:
    """α is `ridge` times the mean variance along the axes kept.

    The largest variance among the axes left out is taken as noise, and each axis counts by its share above that.
    """
    variances, axes = np.linalg.eigh((profiles.T @ profiles).astype(float) / len(profiles))
    # Smaller variances are float32's rounding, such as along the constant direction of centred profiles.
    order = np.flatnonzero(variances > 1e-6 * variances[-1])[::-1]
    kept = order[:most_axes]
    noise = variances[order[len(kept)]] if len(order) > len(kept) else 0
    variances = variances[kept]
    axes = (axes[:, kept] * np.sqrt((1 - noise / variances) / (variances + ridge * variances.mean()))).astype(
        np.float32
    )
    return Whitened(profiles @ axes, axes)


def fold_masks(n_known: int, most_folds: int) -> np.ndarray:
    """Folds × genes: the genes that train when one fold is held out. Gene j is in fold j mod the number of folds."""
    n_folds = min(most_folds, n_known)
    return np.arange(n_known) % n_folds != np.arange(n_folds)[:, None]


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i->...", rows, rows)), 1e-30)[..., None]


def tempered(scores: np.ndarray) -> np.ndarray:
    """z-scores with their outlying values damped, so that no one sample makes a correlation."""
    return np.tanh(scores * (1 / SOFT_LIMIT))
