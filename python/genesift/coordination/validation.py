"""Nested cross-validation over a set's known genes: it chooses a model, and measures the choosing as well."""

import functools

import numpy as np

N_FOLDS = 5


class Folds:
    """Gene j is in fold j mod F. `masks` marks the training genes once any one or two folds are held out."""

    def __init__(self, n_known: int) -> None:
        n_folds = min(N_FOLDS, n_known)
        self.fold = np.arange(n_known) % n_folds
        first, second = np.triu_indices(n_folds)
        self.masks = ((self.fold != first[:, None]) & (self.fold != second[:, None])).astype(np.float32)
        pair = np.empty((n_folds, n_folds), int)
        pair[first, second] = pair[second, first] = np.arange(len(first))
        # For each outer fold and gene, the mask that holds out both that fold and the gene's own.
        self.held_out = pair[:, self.fold]
        self.is_inner = self.fold != np.arange(n_folds)[:, None]


@functools.lru_cache(maxsize=512)
def folds_for(n_known: int) -> Folds:
    return Folds(n_known)


def compare(
    known: np.ndarray, reference: np.ndarray, is_member: np.ndarray, folds: Folds, handicaps: np.ndarray
) -> tuple[np.ndarray, float]:
    """Each model's merit, and the AUC of genes that had no part in either the fit or the choice that scored them.

    `known` and `reference` are scores: models × masks × genes. The background is the reference less `is_member`.
    Merit is the mean of −log(share of the background above a held-out gene), which favours the top of the list,
    less the model's handicap in standard errors.
    """
    genes = np.arange(len(folds.fold))
    reference[..., is_member] = np.inf
    n_background = np.count_nonzero(~is_member)
    beaten = _n_below(known[:, folds.held_out, genes], reference, folds.held_out) / n_background
    gains = -np.log(1 + 0.5 / n_background - beaten)
    n_inner = folds.is_inner.sum(axis=1)
    inner = (gains * folds.is_inner).sum(axis=2) / n_inner - handicaps[:, None] / np.sqrt(n_inner)
    merits = gains[:, folds.fold, genes].mean(axis=1) - handicaps / np.sqrt(len(genes))
    return merits, float(beaten[inner.argmax(axis=0)[folds.fold], folds.fold, genes].mean())


def _n_below(scores: np.ndarray, reference: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """How many of its own row of the reference each score beats, by one search through all rows laid end to end."""
    n_models, n_masks, width = reference.shape
    ordered = np.sort(reference.reshape(-1, width), axis=1)
    rows = masks + n_masks * np.arange(n_models)[:, None, None]
    line = _sort_keys(ordered, np.arange(len(ordered))[:, None]).ravel()
    return np.searchsorted(line, _sort_keys(scores, rows)) - rows * width


def _sort_keys(scores: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Whole numbers that sort by row, then by score: a float32's bits do so, once a negative's are flipped."""
    bits = scores.view(np.int32)
    return (bits ^ ((bits >> 31) & 0x7FFFFFFF)) + (rows << 32)
