"""The default preset: regularised filters, of which cross-validation on the known genes picks one for each set."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from genesift.core.progress import track
from genesift.core.threads import in_threads
from genesift.methods.coca.kernels.batches import by_size, exact_products, on_grid
from genesift.methods.coca.kernels.filters import Whitened, aligned_signs, ridge_filter, whiten
from genesift.methods.coca.kernels.profiles import Profiles
from genesift.methods.coca.kernels.ranking import SetFit
from genesift.methods.coca.kernels.validation import Folds, compare

from .kernel import KernelSpace, describe_genes

N_REFERENCE = 256
MOST_VALIDATED = 300
RIDGE = 4.0
# The unscaled filter's ridge grows with the square of the number of samples, and is RIDGE from this many on.
FULL_RIDGE_SAMPLES = 44
KERNEL_RIDGES = {"kernel, weak ridge": 0.5, "kernel, strong ridge": 5.0}


@dataclass(frozen=True)
class Linear:
    name: str
    signed: bool
    scaled: bool


LINEAR = (Linear("signed", True, True), Linear("unsigned", False, True), Linear("unsigned, unscaled", False, False))
# A few genes are a noisy guide, so the kind of model that usually wins has to be beaten by some standard errors.
# Uncentred data, whose level is the signal, is the paper's setting, and there the paper's kind usually wins.
CENTRED_HANDICAPS = {"signed": 1, "unsigned": 3, "unsigned, unscaled": 2} | dict.fromkeys(KERNEL_RIDGES, 0)
UNCENTRED_HANDICAPS = dict.fromkeys(CENTRED_HANDICAPS, 2) | {"unsigned, unscaled": 0}


class DefaultPreset:
    """What all sets share. `order` is a random order of the genes, which each set's genes follow.

    The best linear model gives the participation, and ranks the genes unless a kernel model is better. Two
    conditions are compared by participation, so they have no kernel models.
    """

    batch_size = 96

    def __init__(
        self,
        conditions: list[Profiles],
        pooled: Profiles,
        sets: list[np.ndarray],
        order: np.ndarray,
        *,
        center: bool,
        n_jobs: int,
    ) -> None:
        self._conditions = conditions
        data_sets = [pooled] if len(conditions) == 1 else [pooled, *conditions]
        jobs: list[Callable[[], Any]] = [
            partial(_space, each, scaled) for each in data_sets for scaled in (True, False)
        ]
        if len(conditions) == 1:
            # The longest job goes first, so that the others fit beside it.
            jobs.insert(0, partial(describe_genes, pooled, RIDGE))
        made = list(track(in_threads(lambda job: job(), jobs, n_jobs), "Preparing filters", len(jobs)))
        points = made.pop(0) if len(conditions) == 1 else None
        spaces = [{True: made[2 * i], False: made[2 * i + 1]} for i in range(len(data_sets))]
        self._pooled, self._spaces = spaces[0], spaces[-len(conditions) :]
        self._reference = _spread_over(pooled.level)
        self._names = [model.name for model in LINEAR]
        self._kernel = None
        if points is not None:
            needed = np.unique(np.concatenate([self._reference, *sets]))
            self._kernel = KernelSpace(points, order, needed, n_jobs)
            self._precisions = np.stack([self._kernel.precision(ridge) for ridge in KERNEL_RIDGES.values()])
            self._weighted_reference = on_grid(
                np.vstack(self._kernel.features(self._reference) * self._precisions[:, None])
            ).astype(float)
            self._names += KERNEL_RIDGES
        self._handicaps = np.array(
            [(CENTRED_HANDICAPS if center else UNCENTRED_HANDICAPS)[name] for name in self._names]
        )

    def fit(self, sets: list[np.ndarray]) -> list[SetFit]:
        merits, aucs = np.empty((len(sets), len(self._names))), np.empty(len(sets))
        is_member = np.zeros((len(sets), len(self._pooled[True].genes)), bool)
        for row, known in zip(is_member, sets, strict=True):
            row[known] = True
        is_member = is_member[:, self._reference]
        for which, alike in by_size([known[:MOST_VALIDATED] for known in sets]):
            merits[which], aucs[which] = self._cross_validate(alike, is_member[which])
        best = merits.argmax(axis=1)
        scores = {}
        if self._kernel and len(by_kernel := np.flatnonzero(best >= len(LINEAR))):
            precisions = self._precisions[best[by_kernel] - len(LINEAR)]
            scores = dict(zip(by_kernel, self._kernel.scores([sets[i] for i in by_kernel], precisions), strict=True))
        fits = []
        for i, known in enumerate(sets):
            linear = LINEAR[merits[i, : len(LINEAR)].argmax()]
            signed, scaled = linear.signed, linear.scaled
            filters = [
                ridge_filter(profiles.rows(scaled), spaces[scaled], known, signed=signed, scaled=scaled)
                for profiles, spaces in zip(self._conditions, self._spaces, strict=True)
            ]
            name = self._names[best[i]]
            if i in scores and not signed:
                name += f"; participation {linear.name}"
            fits.append(SetFit(name, aucs[i], filters, signed, scores.get(i)))
        return fits

    def _cross_validate(self, sets: np.ndarray, is_member: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`sets` is sets × genes. NumPy multiplies stacked matrices one by one, so no set affects another."""
        folds = Folds(sets.shape[1])
        shape = (len(sets), len(self._names), len(folds.masks))
        own, background = (np.empty((*shape, n), np.float32) for n in (sets.shape[1], len(self._reference)))
        for number, model in enumerate(LINEAR):
            genes = self._pooled[model.scaled].genes
            known = genes[sets]
            weights = (folds.masks if model.signed else aligned_signs(known, folds.masks)) @ known
            for scores, scored in ((own, known), (background, genes[self._reference])):
                scores[:, number] = weights @ scored.mT if model.signed else np.abs(weights @ scored.mT)
        if self._kernel:
            # A mask's score is the sum of its folds' scores, and the folds are fewer.
            known, n_folds = self._kernel.features(sets), len(folds.is_inner)
            sums, in_mask = ~folds.is_inner @ known, folds.masks[:, :n_folds]
            own[:, len(LINEAR) :] = in_mask @ ((sums[:, None] * self._precisions[:, None]) @ known[:, None].mT)
            by_fold = exact_products(np.vstack(sums), self._weighted_reference).reshape(len(sets), n_folds, -1)
            background[:, len(LINEAR) :] = in_mask @ np.stack(np.split(by_fold, len(KERNEL_RIDGES), axis=2), axis=1)
        which, member = is_member.nonzero()
        background[which, :, :, member] = -np.inf
        return compare(own, background, folds, self._handicaps)


def _space(profiles: Profiles, scaled: bool) -> Whitened:
    if scaled:
        # Every axis is kept, since a small set's own direction is seldom a leading one.
        return whiten(profiles.unit, RIDGE, most_axes=None)
    return whiten(profiles.coordinates, RIDGE * min(1, profiles.coordinates.shape[1] / FULL_RIDGE_SAMPLES) ** 2)


def _spread_over(levels: np.ndarray) -> np.ndarray:
    """Genes that stand for all others in cross-validation, evenly spaced in level."""
    count = min(N_REFERENCE, len(levels))
    return np.argsort(levels, kind="stable")[((np.arange(count) + 0.5) * len(levels) / count).astype(int)]
