"""The ridge filter over samples: w = (C + αI)⁻¹ · the known genes' mean profile, each turned by its sign."""

import numpy as np

from genesift.methods.coca.kernels.batches import Grid, by_size
from genesift.methods.coca.kernels.filters import Filter, fold_masks, whiten
from genesift.methods.coca.kernels.profiles import Profiles
from genesift.methods.coca.kernels.ranking import KnownSet

# In mean eigenvalues of C; tuned on the recovery of hidden members.
RIDGE = 4.0
# The unscaled filter's ridge grows with the square of the number of samples, and is RIDGE from this many on: with few
# samples, the paper's simulations need C's full inverse.
FULL_RIDGE_SAMPLES = 44
# A held-out gene's filter then lacks only a tenth of the set.
N_FOLDS = 10
# Only the signs of the leading direction are needed, and these few steps settle them.
POWER_STEPS, SIGN_STEPS = 8, 3
# Most sets have one sign, so two must fit the held-out genes better by this many standard errors.
SIGN_MARGIN = 3


class LinearSpace:
    """Profiles have length 1 if `scaled`. Otherwise their size is the signal, and no set is taken to have one sign."""

    def __init__(self, profiles: Profiles, *, scaled: bool) -> None:
        self.rows, self._scaled = profiles.unit if scaled else profiles.coordinates, scaled
        if scaled:
            # Every axis is kept, since a small set's own direction is seldom a leading one.
            space = whiten(self.rows, RIDGE, most_axes=None)
        else:
            space = whiten(self.rows, RIDGE * min(1, self.rows.shape[1] / FULL_RIDGE_SAMPLES) ** 2)
        self._genes, self._axes, self._grid = space.genes, space.axes, Grid(space.genes)
        self._variances = np.einsum("ij,ij->j", self._genes, self._genes) / len(self._genes)

    def fit(self, sets: list[KnownSet]) -> tuple[list[np.ndarray], np.ndarray, list[np.ndarray]]:
        """Each set's signs, sets × genes of scores in standard deviations, and the known genes' when held out.

        Signs that were not given are found from the data where the genes clearly go both ways.
        """
        signs, held_out = [np.empty(0)] * len(sets), [np.empty(0)] * len(sets)
        for which, alike in by_size([each.genes for each in sets]):
            given = np.sign([sets[i].weights for i in which]).astype(np.float32)
            for i, *found in zip(which, *self._orient(self._genes[alike], given), strict=True):
                signs[i], held_out[i] = found
        sums = np.stack([turns @ self._genes[each.genes] for each, turns in zip(sets, signs, strict=True)])
        scores = self._grid.products(self._standardised(sums))
        for turns, row, own in zip(signs, scores, held_out, strict=True):
            for values in (row, own):
                values *= np.sign(values) if np.ptp(turns) or not self._scaled else turns[0]
        return signs, scores, held_out

    def filter(self, known: np.ndarray, signs: np.ndarray) -> Filter:
        """Its standard errors are over the known genes."""
        each = signs[:, None] * self._genes[known] @ self._axes.T
        weights = each.mean(axis=0)
        return Filter(weights, (each - weights) / (len(known) * (len(known) - 1)) ** 0.5).of_length_one()

    def _orient(self, known: np.ndarray, given: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`known` is sets × genes × axes. NumPy multiplies stacked matrices one by one, so no set affects another."""
        n_known = known.shape[1]
        masks = fold_masks(n_known, N_FOLDS)
        aligned = _aligned_signs(known, np.vstack([masks, np.ones(n_known)], dtype=np.float32))
        as_given, as_aligned = (
            np.sum(self._standardised(signs @ known) @ known.mT * ~masks, axis=1)
            for signs in (masks * given[:, None], aligned[:, :-1])
        )
        gain = np.mean(np.abs(as_aligned) - np.sqrt(2 / np.pi) - as_given, axis=1)
        found = aligned[:, -1] * np.where(aligned[:, -1].sum(axis=1, keepdims=True) < 0, np.float32(-1), np.float32(1))
        both_ways = np.ptp(found, axis=1).astype(bool) & (gain > SIGN_MARGIN / np.sqrt(n_known))
        turned = ((given > 0).all(axis=1) & (both_ways | (not self._scaled)))[:, None]
        return np.where(turned, found, given), np.where(turned, as_aligned, as_given)

    def _standardised(self, directions: np.ndarray) -> np.ndarray:
        """Directions along which all genes have a mean square of 1."""
        return directions / np.sqrt(np.sum(directions**2 * self._variances, axis=-1, keepdims=True) + 1e-30)


def _aligned_signs(known: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """For each set and mask, the signs that turn its genes along their leading direction, and 0 for the other genes."""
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
