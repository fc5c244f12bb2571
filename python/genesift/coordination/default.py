"""The default preset: regularised filters, of which cross-validation on the known genes picks one for each set."""

from dataclasses import dataclass

import numpy as np

from .filters import Whitened, aligned_signs, ridge_filter, whiten
from .kernel import KernelSpace, describe_genes
from .parallel import LANES
from .profiles import Profiles, side_by_side
from .ranking import SetFit
from .validation import compare, folds_for

N_REFERENCE = 256
SCALED_RIDGE = 4.0
UNSCALED_RIDGE = 0.25
KERNEL_RIDGES = {"kernel, weak ridge": 0.5, "kernel, strong ridge": 5.0}
HANDICAP = 2.0


@dataclass(frozen=True)
class Linear:
    name: str
    signed: bool
    scaled: bool


LINEAR = (Linear("signed", True, True), Linear("unsigned", False, True), Linear("unsigned, unscaled", False, False))


class DefaultPreset:
    """What all sets share. `order` is a random order of the genes, which each set's genes follow.

    The best linear model gives the participation, and ranks the genes unless a kernel model is better. Two
    conditions are compared by participation, so they have no kernel models.
    """

    batch_size = LANES

    def __init__(
        self, conditions: list[Profiles], sets: list[np.ndarray], order: np.ndarray, *, center: bool, n_jobs: int
    ) -> None:
        self._conditions = conditions
        pooled = side_by_side(conditions)
        spaces = _spaces(pooled)
        self._reference = _spread_over(pooled.level)
        self._features = [spaces[model.scaled].genes for model in LINEAR]
        self._names = [model.name for model in LINEAR]
        # A few genes are a noisy guide, so the kind of model that usually wins has to be clearly beaten.
        # Data whose level is the signal is the paper's setting, and there the paper's kind usually wins.
        self._handicaps = np.array([0, HANDICAP, HANDICAP] if center else [HANDICAP, HANDICAP, 0])
        self._kernel = None
        if len(conditions) == 2:
            self._spaces = [_spaces(each) for each in conditions]
        else:
            self._spaces = [spaces]
            needed = np.unique(np.concatenate([self._reference, *sets]))
            self._kernel = KernelSpace(describe_genes(pooled, SCALED_RIDGE), order, needed, n_jobs)
            self._precisions = np.stack([self._kernel.precision(ridge) for ridge in KERNEL_RIDGES.values()])
            self._features.append(self._kernel.features)
            self._names += KERNEL_RIDGES
            kernel_handicap = -HANDICAP / 2 if center else HANDICAP
            self._handicaps = np.append(self._handicaps, [kernel_handicap] * len(KERNEL_RIDGES))
        self._background = [np.ascontiguousarray(features[self._reference].T) for features in self._features]

    def fit(self, sets: list[np.ndarray]) -> list[SetFit]:
        trials = [self._cross_validate(known) for known in sets]
        best = [int(merits.argmax()) for merits, _ in trials]
        scores = {}
        if self._kernel and (by_kernel := [i for i, model in enumerate(best) if model >= len(LINEAR)]):
            precisions = self._precisions[[best[i] - len(LINEAR) for i in by_kernel]]
            scores = dict(zip(by_kernel, self._kernel.scores([sets[i] for i in by_kernel], precisions), strict=True))
        fits = []
        for i, (known, (merits, auc)) in enumerate(zip(sets, trials, strict=True)):
            linear = LINEAR[merits[: len(LINEAR)].argmax()]
            signed, scaled = linear.signed, linear.scaled
            filters = [
                ridge_filter(profiles.rows(scaled), spaces[scaled], known, signed=signed, scaled=scaled)
                for profiles, spaces in zip(self._conditions, self._spaces, strict=True)
            ]
            fits.append(SetFit(self._names[best[i]], auc, filters, signed, scores.get(i)))
        return fits

    def _cross_validate(self, known: np.ndarray) -> tuple[np.ndarray, float]:
        folds = folds_for(len(known))
        features = [each[known] for each in self._features]
        weights = [
            (folds.masks if model.signed else aligned_signs(own, folds.masks)) @ own
            for model, own in zip(LINEAR, features, strict=False)
        ]
        if self._kernel:
            weights.append(np.vstack(folds.masks @ features[-1] * self._precisions[:, None]))
        own_scores, background = (
            np.vstack([weight @ genes for weight, genes in zip(weights, each, strict=True)]).reshape(
                len(self._names), len(folds.masks), -1
            )
            for each in ([own.T for own in features], self._background)
        )
        for number, model in enumerate(LINEAR):
            if not model.signed:
                own_scores[number], background[number] = np.abs(own_scores[number]), np.abs(background[number])
        is_known = np.zeros(len(self._features[0]), bool)
        is_known[known] = True
        return compare(own_scores, background, is_known[self._reference], folds, self._handicaps)


def _spaces(profiles: Profiles) -> dict[bool, Whitened]:
    return {True: whiten(profiles.unit, SCALED_RIDGE), False: whiten(profiles.coordinates, UNSCALED_RIDGE)}


def _spread_over(levels: np.ndarray) -> np.ndarray:
    """Genes that stand for all others in cross-validation, evenly spaced in level."""
    count = min(N_REFERENCE, len(levels))
    return np.argsort(levels, kind="stable")[((np.arange(count) + 0.5) * len(levels) / count).astype(int)]
