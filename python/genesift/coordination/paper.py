"""The paper preset: the objective maximised against bootstrap samples of the background, and averaged."""

import numpy as np

from ..options.coca import CocaOptions
from .filters import Filter, unit_rows, whiten
from .objective import Objective, climb_by_perturbation, climb_exactly
from .parallel import pieces
from .profiles import Profiles
from .ranking import SetFit
from .validation import Folds

# ρ, as a share of a typical gene's projection on a typical direction.
BOUND = 0.25
WHITENING_RIDGE = 0.5
VALIDATION_BOOTSTRAPS = 10
# Bootstraps climb together in groups whose background genes fit the processor's cache.
GROUP_VALUES = 250_000


class Bagging:
    def __init__(self, profiles: Profiles, options: CocaOptions, order: np.ndarray, seed: int) -> None:
        self._profiles, self._options, self._order, self._seed = profiles.coordinates, options, order, seed
        self._space = whiten(profiles.coordinates, WHITENING_RIDGE, most_axes=None)
        self._stretch = np.sum(self._space.axes**2, axis=0)
        typical = np.sum(self._profiles**2, axis=1, dtype=float) / len(self._stretch)
        self.bound = BOUND * float(np.mean(typical ** (options.norm / 2))) ** (1 / options.norm)

    def directions(self, known: np.ndarray, n_bootstraps: int, members: np.ndarray) -> np.ndarray:
        """Each bootstrap's w, of length 1 and on one side. No gene of `members` is drawn as background."""
        generator = np.random.default_rng(self._seed)
        is_background = np.ones(len(self._order), bool)
        is_background[members] = False
        pool = self._order[is_background[self._order]][: self._options.pool]
        draws = generator.choice(pool, (n_bootstraps, len(known)))
        genes, penalty = self._space.genes[known], self.bound**2 * self._stretch
        start = _principal_direction(self._profiles[known]) @ self._space.axes / self._stretch
        climbed = []
        for part in pieces(n_bootstraps, max(4, GROUP_VALUES // genes.size)):
            objective = Objective(genes, self._space.genes[draws[part]], penalty, self._options.norm)
            starts = np.tile(start, (len(draws[part]), 1))
            exact = self._options.solver == "exact"
            climbed.append(
                climb_exactly(objective, starts) if exact else climb_by_perturbation(objective, starts, generator)
            )
        directions = unit_rows(np.vstack(climbed) @ self._space.axes.T)
        # J cannot tell w from −w. Turn each to the side where the known genes' participations agree.
        participation = directions @ self._profiles[known].T
        common = _principal_direction(participation)
        agrees = participation @ common * (1 if common.sum() >= 0 else -1) >= 0
        return np.where(agrees[:, None], directions, -directions)

    def filter(self, known: np.ndarray) -> Filter:
        directions = self.directions(known, self._options.n_bootstraps, known)
        weights = directions.mean(axis=0)
        activity = np.sign(self._profiles[known] @ weights) @ self._profiles[known] / len(known)
        found = Filter(weights, (directions - weights) / (len(directions) - 1) ** 0.5, activity, scaled=False)
        return found.times(1 / max(float(np.linalg.norm(weights)), 1e-30))

    def held_out_auc(self, known: np.ndarray) -> float:
        folds = Folds(len(known))
        fold, trained = folds.fold, [known[training] for training in folds.is_inner]
        weights = np.stack([self.directions(each, VALIDATION_BOOTSTRAPS, known).mean(axis=0) for each in trained])
        scores = np.abs(weights @ self._profiles.T)
        others = np.sort(np.delete(scores, known, axis=1), axis=1)
        beaten = [np.searchsorted(others[held], scores[held, known[fold == held]]) for held in range(len(trained))]
        return float(np.concatenate(beaten).mean() / others.shape[1])


class PaperPreset:
    batch_size = 4

    def __init__(
        self, conditions: list[Profiles], pooled: Profiles, options: CocaOptions, order: np.ndarray, seed: int
    ) -> None:
        self._name = f"norm {options.norm}, {options.solver}"
        self._conditions = [Bagging(profiles, options, order, seed) for profiles in conditions]
        self._pooled = self._conditions[0] if len(conditions) == 1 else Bagging(pooled, options, order, seed)

    def fit(self, sets: list[np.ndarray]) -> list[SetFit]:
        return [
            SetFit(self._name, self._pooled.held_out_auc(known), [each.filter(known) for each in self._conditions])
            for known in sets
        ]


def _principal_direction(rows: np.ndarray) -> np.ndarray:
    """The first right singular vector, from the smaller of the two Gram matrices."""
    if len(rows) >= rows.shape[1]:
        return np.linalg.eigh(rows.T @ rows).eigenvectors[:, -1]
    return unit_rows(np.linalg.eigh(rows @ rows.T).eigenvectors[:, -1] @ rows)
