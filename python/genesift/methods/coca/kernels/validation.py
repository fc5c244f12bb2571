"""Nested cross-validation over a set's known genes: it chooses a model, and measures the choosing as well."""

import numpy as np

N_FOLDS = 5
TAIL = 8
# Being among the best 1 in 8,000 is as good as being first.
MOST_GAIN = 9.0


class Folds:
    """Gene j is in fold j mod F. `masks` marks the training genes once any one or two folds are held out."""

    def __init__(self, n_known: int) -> None:
        n_folds = min(N_FOLDS, n_known)
        self.fold = np.arange(n_known) % n_folds
        self.is_inner = self.fold != np.arange(n_folds)[:, None]
        first, second = np.triu_indices(n_folds)
        self.masks = (self.is_inner[first] & self.is_inner[second]).astype(np.float32)
        pair = np.empty((n_folds, n_folds), int)
        pair[first, second] = pair[second, first] = np.arange(len(first))
        # For each outer fold and gene, the mask that holds out both that fold and the gene's own.
        self.held_out = pair[:, self.fold]


def compare(
    known: np.ndarray, background: np.ndarray, folds: Folds, handicaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each set's merit of each model, and its AUC over genes that had no part in the fit or choice that scored them.

    `known` and `background` are float32 scores: sets × models × masks × genes, with −inf for a background gene that
    is in the set. Merit is the mean of −log(share of the background above a held-out gene), which favours the top of
    the list, less the model's handicap in standard errors.
    """
    genes = np.arange(len(folds.fold))
    scores = np.ascontiguousarray(known[..., folds.held_out, genes])
    ordered = np.sort(background, axis=3)
    n_background = np.isfinite(ordered[:, :1, :1]).sum(axis=3, keepdims=True)
    above = (ordered.shape[3] - _n_below(scores, ordered, folds.held_out)) / n_background
    # The background is a sample, too small to tell rank 1 from rank 100. Its tail is continued as an exponential.
    edge = ordered[..., -TAIL - 1]
    decay = np.maximum(ordered[..., -TAIL:].mean(axis=3) - edge, 1e-20)
    beyond = (scores - edge[..., folds.held_out]) / decay[..., folds.held_out]
    gains = -np.log(np.maximum(above, TAIL / n_background)) + np.maximum(beyond, 0)
    gains = np.ascontiguousarray(np.minimum(gains, MOST_GAIN))
    n_inner = folds.is_inner.sum(axis=1)
    inner = (gains * folds.is_inner).sum(axis=3) / n_inner - handicaps[:, None] / np.sqrt(n_inner)
    merits = (gains * ~folds.is_inner).sum(axis=2).mean(axis=2) - handicaps / np.sqrt(len(genes))
    chosen = inner.argmax(axis=1)[:, folds.fold]
    return merits, 1 - np.ascontiguousarray(above[np.arange(len(known))[:, None], chosen, folds.fold, genes]).mean(
        axis=1
    )


def _n_below(scores: np.ndarray, ordered: np.ndarray, masks: np.ndarray) -> np.ndarray:
    """How many of its own sorted row each score beats: a binary search of all rows at once."""
    n_sets, n_models, n_masks, width = ordered.shape
    ordered = ordered.ravel()
    starts = (masks + n_masks * np.arange(n_sets * n_models).reshape(n_sets, n_models, 1, 1)) * width
    at = starts.copy()
    while width > 1:
        half = width // 2
        at += half * (ordered[half - 1 :].take(at) < scores)
        width -= half
    return at - starts + (ordered.take(at) < scores)
