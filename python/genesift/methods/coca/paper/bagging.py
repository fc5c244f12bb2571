"""The objective maximised against bootstrap samples of the background, and averaged."""

import numpy as np

from genesift.core.threads import pieces
from genesift.methods.coca.kernels.filters import Filter, fold_masks, unit_rows, whiten
from genesift.methods.coca.kernels.profiles import Profiles
from genesift.methods.coca.options import CocaOptions

from .objective import Objective, climb_by_perturbation, climb_exactly

# ρ, as a share of a typical gene's projection on a typical direction.
BOUND = 0.25
# It only conditions the climb: the maximum is the same for any value.
WHITENING_RIDGE = 0.5
# The AUC then costs less than a third of the fit.
N_FOLDS, VALIDATION_BOOTSTRAPS = 5, 6
# Bootstraps climb together in groups whose background genes fit the processor's cache.
GROUP_VALUES = 1_000_000


class Bagging:
    def __init__(self, profiles: Profiles, options: CocaOptions, order: np.ndarray, seed: int) -> None:
        self._profiles, self._options, self._order, self._seed = profiles.coordinates, options, order, seed
        self._space = whiten(profiles.coordinates, WHITENING_RIDGE, most_axes=None)
        self._stretch = np.sum(self._space.axes**2, axis=0)
        typical = np.sum(self._profiles**2, axis=1, dtype=float) / len(self._stretch)
        self.bound = BOUND * float(np.mean(typical ** (options["norm"] / 2))) ** (1 / options["norm"])

    def filter(self, known: np.ndarray) -> Filter:
        (directions,) = self.directions(known, np.ones((1, len(known)), bool), self._options["n_bootstraps"])
        weights = directions.mean(axis=0)
        return Filter(weights, (directions - weights) / (len(directions) - 1) ** 0.5).of_length_one()

    def held_out_auc(self, known: np.ndarray) -> float:
        masks = fold_masks(len(known), N_FOLDS)
        scores = np.abs(self.directions(known, masks, VALIDATION_BOOTSTRAPS).mean(axis=1) @ self._profiles.T)
        others = np.sort(np.delete(scores, known, axis=1), axis=1)
        beaten = [np.searchsorted(others[fold], scores[fold, known[~mask]]) for fold, mask in enumerate(masks)]
        return float(np.concatenate(beaten).mean() / others.shape[1])

    def directions(self, known: np.ndarray, masks: np.ndarray, n_bootstraps: int) -> np.ndarray:
        """Masks × bootstraps × coordinates: each w, of length 1, fitted to the known genes that the mask marks."""
        generator = np.random.default_rng(self._seed)
        is_background = np.ones(len(self._order), bool)
        is_background[known] = False
        pool = self._order[is_background[self._order]][: self._options["pool"]]
        draws = generator.choice(pool, (len(masks) * n_bootstraps, len(known)))
        trained = [self._profiles[known[mask]] for mask in masks]
        principal = np.stack([_principal_direction(rows) for rows in trained])
        starts = np.repeat(principal @ self._space.axes / self._stretch, n_bootstraps, axis=0)
        shares = np.repeat(masks / masks.sum(axis=1, keepdims=True), n_bootstraps, axis=0).astype(np.float32)
        genes, penalty = self._space.genes[known], self.bound**2 * self._stretch
        climbed = []
        for part in pieces(len(draws), max(8, GROUP_VALUES // genes.size)):
            objective = Objective(genes, shares[part], self._space.genes[draws[part]], penalty, self._options["norm"])
            if self._options["solver"] == "exact":
                climbed.append(climb_exactly(objective, starts[part]))
            else:
                climbed.append(climb_by_perturbation(objective, starts[part], generator))
        directions = np.split(unit_rows(np.vstack(climbed) @ self._space.axes.T), len(masks))
        return np.stack([_on_one_side(each, rows) for each, rows in zip(directions, trained, strict=True)])


def _on_one_side(directions: np.ndarray, known: np.ndarray) -> np.ndarray:
    """J cannot tell w from −w. Turn each so that the known genes' participations agree, and are mostly positive."""
    participation = directions @ known.T
    common = _principal_direction(participation)
    agrees = participation @ common * (1 if common.sum() >= 0 else -1) >= 0
    return np.where(agrees[:, None], directions, -directions)


def _principal_direction(rows: np.ndarray) -> np.ndarray:
    """The first right singular vector, from the smaller of the two Gram matrices."""
    if len(rows) >= rows.shape[1]:
        return np.linalg.eigh(rows.T @ rows).eigenvectors[:, -1]
    return unit_rows(np.linalg.eigh(rows @ rows.T).eigenvectors[:, -1] @ rows)
