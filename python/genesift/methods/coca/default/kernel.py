"""How like the known genes each gene is, by a Gaussian kernel on its profile, its level and its spread.

The kernel lets a set have several clusters, and lets a profile count for more at the level where the known genes lie.
The broad score is a gene's mean similarity to the known genes, above its mean similarity to all. The fine score is
the ridge filter in the kernel's feature space, which also discounts what many genes share. That shared part is
smooth, so landmarks give it well, while the similarities themselves are exact.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import linalg, sparse, special

from genesift.core.threads import in_threads, pieces
from genesift.methods.coca.kernels.batches import Grid
from genesift.methods.coca.kernels.filters import tempered, unit_rows, whiten
from genesift.methods.coca.kernels.profiles import Profiles

# These five were tuned on the recovery of hidden members, which changes little over a factor of two in any of them.
SHARPNESS = 1.25
WHITENING_RIDGE = 1.0
LEVEL_WEIGHT, SPREAD_WEIGHT, REACH_WEIGHT = 0.25, 0.3, 0.15
# Over the number of known genes, as more of them can resolve finer directions; but not finer than the landmarks can,
# or the choice of those would show in the ranking.
FINE_RIDGE, LEAST_RIDGE = 0.05, 0.001
# Fewer landmarks, fewer rounds of k-means to place them, or softer clusters rank worse. More rank no better.
N_LANDMARKS, N_ROUNDS, CLUSTER_SHARPNESS = 384, 2, 30
# Landmarks that nearly coincide would make their similarities singular.
JITTER = 1e-4
# Points are whole multiples of its inverse, and shorter than 2 with their traits' normal scores held within this
# limit. So float32 holds their products exactly, and no set's result depends on another's genes.
RESOLUTION, TRAIT_LIMIT = 2048, 3.5
# Genes at a time: against the landmarks, and against all known genes. Each product then stays in the cache.
PIECE, NARROW_PIECE = 2048, 128


class KernelSpace:
    """The landmarks grow from the first genes of `order`."""

    def __init__(self, points: np.ndarray, order: np.ndarray, n_jobs: int) -> None:
        self._points, self._n_jobs = _on_lattice(points), n_jobs
        landmarks = _on_lattice(_cluster_centres(points, points[order[:N_LANDMARKS]], n_jobs))
        features = np.empty((len(points), len(landmarks)), np.float32)

        def for_pieces(work: Callable[[slice], np.ndarray]) -> np.ndarray:
            return np.sum(list(in_threads(work, pieces(len(points), PIECE), n_jobs)), axis=0) / len(points)

        def fill(part: slice) -> np.ndarray:
            features[part] = _similarity(self._points[part], landmarks)
            return features[part].sum(axis=0, dtype=float)

        def centre(part: slice) -> np.ndarray:
            features[part] -= mean
            return features[part].T @ features[part]

        def turn(part: slice) -> np.ndarray:
            features[part] = features[part] @ axes
            return np.einsum("ij,ij->j", features[part], features[part])

        mean = for_pieces(fill).astype(np.float32)
        axes = _principal_axes(for_pieces(centre), _similarity(landmarks, landmarks))
        # Nyström features, centred, whose covariance over the genes is diagonal.
        self._variances, self._features, self._grid = for_pieces(turn), features, Grid(features)
        # Each gene's mean similarity to all genes is `_usual` + `_crowding`.
        self._usual, self._crowding = float(np.sum((mean @ axes) ** 2)), self._features @ (mean @ axes)

    def mean_similarities(self, sets: list[np.ndarray]) -> np.ndarray:
        """Sets × genes. Sets share most of their genes, so that many sets at once cost little more than few."""
        genes, columns = np.unique(np.concatenate(sets), return_inverse=True)
        sizes = np.array([len(known) for known in sets])
        fading = _fading(self._points)
        shares = fading[genes[columns]] / np.repeat(sizes, sizes)
        members = sparse.csr_array((shares, columns, np.cumsum([0, *sizes])), dtype=np.float32)
        known, means = self._points[genes], np.empty((len(sets), len(self._points)), np.float32)

        def fill(part: slice) -> None:
            np.multiply(members @ _affinity(known, self._points[part]), fading[part], out=means[:, part])

        list(in_threads(fill, pieces(len(self._points), NARROW_PIECE), self._n_jobs))
        return means

    def scores(self, sets: list[np.ndarray], similarities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Broad and fine scores, sets × genes, in standard deviations. A known gene is scored by the others alone.

        It overwrites `similarities`.
        """
        features = [self._features[known] for known in sets]
        discounts = [self._variances / (self._variances + max(FINE_RIDGE / len(known), LEAST_RIDGE)) for known in sets]
        shared = np.stack([rows.mean(axis=0) * discount for rows, discount in zip(features, discounts, strict=True)])
        broad = similarities
        broad -= self._crowding
        broad -= broad.mean(axis=1, keepdims=True)
        fine = self._grid.products(-shared)
        fine += broad
        for i, known in enumerate(sets):
            to_itself = 1 - self._usual - 2 * self._crowding[known]
            _hold_out(broad[i], known, to_itself)
            _hold_out(fine[i], known, to_itself - features[i] ** 2 @ discounts[i])
        return broad, fine


def describe_genes(profiles: Profiles) -> np.ndarray:
    """The points on which the kernel works: the whitened profile's direction, and the ranks of three traits.

    A gene's reach is how much of it the whitened axes hold, which is little for a gene that is mostly noise.
    """
    shapes = whiten(_evened(profiles.unit) if profiles.is_exact else profiles.unit, WHITENING_RIDGE).genes
    typical = float(np.median(profiles.length))
    reach = np.linalg.norm(shapes, axis=1)
    traits = [
        LEVEL_WEIGHT * _normal_scores(profiles.level, typical / np.sqrt(len(profiles.basis))),
        SPREAD_WEIGHT * _normal_scores(profiles.length, typical),
        REACH_WEIGHT * _normal_scores(reach, float(reach.mean())),
    ]
    return np.column_stack([unit_rows(shapes), *traits]).astype(np.float32)


def _hold_out(scores: np.ndarray, known: np.ndarray, to_itself: np.ndarray) -> None:
    """Take each known gene's own part out of its score, and divide all by their spread."""
    scores[known] = (len(known) * scores[known] - to_itself) / (len(known) - 1)
    scores /= max(np.sqrt(np.einsum("i,i", scores, scores) / len(scores)), 1e-30)


def _evened(unit: np.ndarray) -> np.ndarray:
    """Noisy samples count for less, and so do a gene's outlying values. No quiet sample counts over threefold."""
    spread = np.sqrt(np.einsum("ij,ij->j", unit, unit))
    even = unit_rows(unit / np.maximum(spread, np.median(spread) / 3 + 1e-30))
    return unit_rows(tempered(even * unit.shape[1] ** 0.5))


def _normal_scores(values: np.ndarray, scale: float) -> np.ndarray:
    if values.std() < 1e-4 * scale:
        # The data came centred or standardised, and ranks would only order its rounding errors.
        return np.zeros(len(values))
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return special.ndtri((np.cumsum(counts) - counts / 2) / len(values)).clip(-TRAIT_LIMIT, TRAIT_LIMIT)[which]


def _principal_axes(covariance: np.ndarray, among_landmarks: np.ndarray) -> np.ndarray:
    """The generalised eigenproblem. Only its reduction to an ordinary one needs float64."""
    root = linalg.cholesky(among_landmarks + JITTER * np.eye(len(covariance)), lower=True, check_finite=False)
    reduced, _ = linalg.lapack.dsygst(covariance.astype(float), root, lower=True)
    _, axes = linalg.eigh(reduced.astype(np.float32), driver="evd", check_finite=False)
    axes = linalg.solve_triangular(root.astype(np.float32), axes, trans="T", lower=True, check_finite=False)
    return np.ascontiguousarray(axes)


def _cluster_centres(points: np.ndarray, centres: np.ndarray, n_jobs: int) -> np.ndarray:
    """Soft k-means from the given centres. With hard clusters, a slight change of the data can move them far."""
    points = np.column_stack([points, np.ones(len(points), np.float32)])

    def sums(part: slice, around: np.ndarray) -> np.ndarray:
        shares = points[part] @ around.T
        shares -= shares.max(axis=1, keepdims=True)
        # Far smaller shares would be subnormal, which is slow.
        np.exp(np.maximum(shares, -CLUSTER_SHARPNESS, out=shares), out=shares)
        return shares.T @ (points[part] / shares.sum(axis=1, keepdims=True))

    for _ in range(N_ROUNDS):
        work = partial(sums, around=CLUSTER_SHARPNESS * np.column_stack([centres, np.sum(centres**2, axis=1) / -2]))
        totals = np.sum(list(in_threads(work, pieces(len(points), PIECE), n_jobs)), axis=0)
        centres = totals[:, :-1] / totals[:, -1:]
    return centres


def _on_lattice(points: np.ndarray) -> np.ndarray:
    """√γ times the points, rounded."""
    return np.rint(RESOLUTION * SHARPNESS**0.5 * points) / RESOLUTION


def _fading(points: np.ndarray) -> np.ndarray:
    return np.exp(np.sum(points**2, axis=1) / -2)


def _affinity(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    exponents = points @ others.T
    return np.exp(exponents, out=exponents)


def _similarity(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """exp(−‖x − y‖²/2), as the product of exp(x·y) with a factor for each point."""
    return _affinity(points, others) * _fading(points)[:, None] * _fading(others)
