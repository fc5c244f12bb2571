"""Where to cut: how much likelier than a random gene the gene at each rank is to be a member.

That is the density of the held-out known genes' ranks among the other genes, over a flat density. It is fitted as a
mixture of the flat one with exponentials of every width, which is smooth and never rises with rank.
"""

from dataclasses import dataclass

import numpy as np

# In ranks. A narrower peak would rest on one or two known genes.
NARROWEST = 10
# Imagined known genes of random rank, which keep a small set's claim modest.
PRIOR_GENES = 3
# The fit has then settled to a few percent, and further steps sharpen it on noise.
N_STEPS = 20
# Tenfold is about one member in twenty candidates, for a usual pathway.
USUAL_ENRICHMENT = 10
# Among few genes none can be that much likelier than the rest: with 50 members unknown, the number of genes over 50
# is the most. A quarter of that is asked, and never less than threefold.
GENES_PER_FOLD, LEAST_ENRICHMENT = 200, 3


@dataclass(frozen=True, eq=False)
class Recovery:
    """`others` are the scores of the genes that are not known, in rising order, and `curve` the enrichment by rank."""

    others: np.ndarray
    curve: np.ndarray
    auc: float

    def enrichment(self, scores: np.ndarray) -> np.ndarray:
        return self.curve[_places(self.others, scores, len(self.curve))]

    def lowest_score(self, enrichment: float) -> float:
        """The lowest score that is that much enriched."""
        count = -(-np.count_nonzero(self.curve >= enrichment) * len(self.others) // len(self.curve))
        return self.others[-count] if count else np.inf


class RankDensities:
    def __init__(self, n_genes: int) -> None:
        widths = NARROWEST * 2.0 ** np.arange(np.log2(n_genes / NARROWEST))
        shapes = np.exp(-np.arange(n_genes) / np.append(widths, np.inf)[:, None])
        # Far tails would be subnormal in float32, which is slow.
        self._shapes = np.maximum(shapes / shapes.mean(axis=1, keepdims=True), 1e-9).astype(np.float32)

    def recoveries(self, scores: list[np.ndarray], sets: list[np.ndarray], own: list[np.ndarray]) -> list[Recovery]:
        """Each set has `scores` of all genes, and `own` scores of its genes when held out."""
        others = [np.sort(np.delete(row, known)) for row, known in zip(scores, sets, strict=True)]
        places = [_places(*pair, self._shapes.shape[1]) for pair in zip(others, own, strict=True)]
        return [
            Recovery(rest, shares @ self._shapes, _auc(rest, held_out))
            for rest, held_out, shares in zip(others, own, self._mixtures(places), strict=True)
        ]

    def _mixtures(self, places: list[np.ndarray]) -> np.ndarray:
        """Each set's share of each shape, by expectation maximisation."""
        sizes = np.array([len(each) for each in places])
        densities = np.ascontiguousarray(self._shapes.T[np.concatenate(places)])
        shares = np.ones((len(places), len(self._shapes)), np.float32)
        for _ in range(N_STEPS):
            joint = densities * np.repeat(shares, sizes, axis=0)
            shares = np.add.reduceat(joint / joint.sum(axis=1, keepdims=True), np.cumsum(sizes) - sizes)
            shares[:, -1] += PRIOR_GENES
            shares = np.maximum(shares / shares.sum(axis=1, keepdims=True), 1e-9)
        return shares


def usual_enrichment(n_genes: int) -> float:
    """What a candidate needs, unless the user says."""
    return float(np.clip(n_genes / GENES_PER_FOLD, LEAST_ENRICHMENT, USUAL_ENRICHMENT))


def _places(others: np.ndarray, scores: np.ndarray, n_places: int) -> np.ndarray:
    """The share of the others that lie above each score, as one of `n_places`."""
    above = len(others) - np.searchsorted(others, scores, side="right")
    return np.minimum(above * n_places // len(others), n_places - 1)


def _auc(others: np.ndarray, scores: np.ndarray) -> float:
    below = np.searchsorted(others, scores) + np.searchsorted(others, scores, side="right")
    return float(below.mean() / 2 / len(others))
