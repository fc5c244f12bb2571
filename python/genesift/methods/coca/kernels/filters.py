"""Linear filters over samples: the model that both presets share."""

from dataclasses import dataclass

import numpy as np

N_AXES = 96
POWER_STEPS = 8
SIGN_STEPS = 3


@dataclass(frozen=True, eq=False)
class Filter:
    """A gene's participation is its profile, of length 1 if `scaled`, times `weights`.

    Its standard error is the norm of `deviations` times the profile. `activity` is the known genes' shared profile.
    """

    weights: np.ndarray
    deviations: np.ndarray
    activity: np.ndarray
    scaled: bool

    def times(self, factor: float) -> "Filter":
        return Filter(
            self.weights * factor, self.deviations * factor, self.activity * float(np.sign(factor)), self.scaled
        )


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
    order = np.flatnonzero(variances > 1e-6 * variances[-1])[::-1]
    kept = order[:most_axes]
    noise = variances[order[len(kept)]] if len(order) > len(kept) else 0
    variances = variances[kept]
    axes = (axes[:, kept] * np.sqrt((1 - noise / variances) / (variances + ridge * variances.mean()))).astype(
        np.float32
    )
    return Whitened(profiles @ axes, axes)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.sqrt(np.einsum("...i,...i->...", rows, rows)), 1e-30)[..., None]


def aligned_signs(known: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """For each mask, the signs that turn its genes along their leading direction, and 0 for the other genes.

    `known` is genes × axes, or a stack of such.
    """
    energy = np.einsum("...i,...i->...", known, known)[..., None, :]
    # With a total variance of 1, the few steps neither overflow nor vanish.
    known = known / np.sqrt(np.maximum(energy.sum(axis=-1, keepdims=True), 1e-30))
    gram = known @ known.mT if known.shape[-2] < 2 * known.shape[-1] else None
    loadings = (np.arange(masks.shape[1]) == np.argmax(masks * energy, axis=-1, keepdims=True)).astype(np.float32)
    for step in range(POWER_STEPS + SIGN_STEPS):
        loadings = masks * (loadings @ known @ known.mT if gram is None else loadings @ gram)
        if step >= POWER_STEPS:
            loadings = np.sign(loadings)
    return loadings


def ridge_filter(profiles: np.ndarray, space: Whitened, known: np.ndarray, *, signed: bool, scaled: bool) -> Filter:
    """w = (C + αI)⁻¹ · the known genes' mean, each first turned along their leading direction unless `signed`."""
    count = len(known)
    signs = np.ones(count, np.float32)
    if not signed:
        signs = aligned_signs(space.genes[known], signs[None])[0]
        loadings = space.genes[known] @ (signs @ space.genes[known])
        signs *= 1 if loadings.sum() >= 0 else -1
    each = signs[:, None] * space.genes[known] @ space.axes.T
    weights = each.mean(axis=0)
    found = Filter(weights, (each - weights) / (count * (count - 1)) ** 0.5, signs @ profiles[known] / count, scaled)
    return found.times(1 / max(float(np.linalg.norm(weights)), 1e-30))
