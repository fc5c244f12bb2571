"""The default's kernel model: the ridge filter, in the feature space of a Gaussian kernel.

A gene is described by its whitened profile, its mean level and its spread. The kernel lets a set
have several clusters, and lets a profile count for more at the level where the known genes lie.
"""

import numpy as np
from scipy import linalg, sparse, special

from .filters import unit_rows, whiten
from .parallel import LANES, in_threads, pieces, times_each
from .profiles import Profiles

N_LANDMARKS = 576
LANDMARK_ROUNDS = 2
SHARPNESS = 0.75
LEVEL_WEIGHT = 0.2
# In standard deviations of a gene.
SOFT_LIMIT = 2
JITTER = 1e-4
PIECE = 2048


class KernelSpace:
    """Nyström features φ, turned so that their covariance over all genes is diag(`variances`).

    Turning every gene costs more than the rest of a one-set run, so `features` holds only the rows in `needed`.
    """

    def __init__(self, points: np.ndarray, order: np.ndarray, needed: np.ndarray, n_jobs: int) -> None:
        landmarks = _landmarks(points, order, n_jobs)
        parts = pieces(len(points), PIECE)
        self._similarity = np.empty((len(points), len(landmarks)), np.float32)
        sums = in_threads(
            lambda part: _similarity(points[part], landmarks, self._similarity[part]).sum(0), parts, n_jobs
        )
        self._similarity -= sum(sums) / len(points)
        moments = sum(in_threads(lambda part: self._similarity[part].T @ self._similarity[part], parts, n_jobs))
        among_landmarks = _similarity(landmarks, landmarks).astype(float) + JITTER * np.eye(len(landmarks))
        variances, axes = linalg.eigh(moments.astype(float) / len(points), among_landmarks, check_finite=False)  # type: ignore[attr-defined]
        self.variances = np.maximum(variances, 0).astype(np.float32)
        self._axes = np.ascontiguousarray(axes, np.float32)
        self.features = np.zeros(self._similarity.shape, np.float32)

        def turn(part: slice) -> None:
            self.features[needed[part]] = times_each(self._axes.T, self._similarity[needed[part]])

        list(in_threads(turn, pieces(len(needed), 16 * LANES), n_jobs))

    def precision(self, ridge: float) -> np.ndarray:
        """The diagonal of (C + αI)⁻¹."""
        return 1 / (self.variances + ridge * self.variances.mean() + 1e-12)

    def scores(self, sets: list[np.ndarray], precisions: np.ndarray) -> np.ndarray:
        """Sets × genes, in standard deviations of all genes. A known gene is scored by the other known genes."""
        weights = np.stack([self.features[known].mean(axis=0) for known in sets]) * precisions
        scores = times_each(self._similarity, times_each(self._axes, weights))
        for row, known, precision, weight in zip(scores, sets, precisions, weights, strict=True):
            row[known] = (len(known) * row[known] - self.features[known] ** 2 @ precision) / (len(known) - 1)
            row /= max(np.sqrt(np.sum(weight**2 * self.variances)), 1e-30)
        return scores


def describe_genes(profiles: Profiles, ridge: float) -> np.ndarray:
    """The points on which the kernel works."""
    shapes = whiten(_tempered(profiles.unit) if profiles.is_exact else profiles.unit, ridge).genes
    shapes /= np.sqrt(np.sum(shapes**2) / len(shapes))
    typical = float(np.median(profiles.length)) / np.sqrt(len(profiles.basis))
    traits = [_normal_scores(profiles.level, typical), _normal_scores(np.log(profiles.length), 1)]
    return np.column_stack([shapes, *(LEVEL_WEIGHT * trait.astype(np.float32) for trait in traits)])


def _tempered(unit: np.ndarray) -> np.ndarray:
    """Noisy samples count for less, and so do a gene's outlying values."""
    spread = np.sqrt(np.einsum("ij,ij->j", unit, unit))
    even = unit_rows(unit / np.maximum(spread, np.median(spread) / 3 + 1e-30))
    return unit_rows(np.tanh(even * (unit.shape[1] ** 0.5 / SOFT_LIMIT)))


def _normal_scores(values: np.ndarray, scale: float) -> np.ndarray:
    if values.std() < 1e-4 * scale:
        # The data came centred or standardised, and ranks would only order its rounding errors.
        return np.zeros(len(values))
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return special.ndtri((np.cumsum(counts) - counts / 2) / len(values))[which]


def _landmarks(points: np.ndarray, order: np.ndarray, n_jobs: int) -> np.ndarray:
    """Random genes, moved by a few rounds of k-means."""
    landmarks = points[order[:N_LANDMARKS]]
    for _ in range(LANDMARK_ROUNDS):
        parts = [(points[part], landmarks) for part in pieces(len(points), PIECE)]
        nearest = np.concatenate(list(in_threads(lambda pair: _log_kernel(*pair).argmax(axis=1), parts, n_jobs)))
        members = sparse.csr_array((np.ones(len(points), np.float32), (nearest, np.arange(len(points)))))
        sizes = members.sum(axis=1)
        landmarks = (members @ points)[sizes > 0] / sizes[sizes > 0, None]
    return landmarks


def _log_kernel(points: np.ndarray, landmarks: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """−γ‖x − y‖²/2, as one matrix product."""
    left = np.column_stack([points, (points**2).sum(axis=1), np.ones(len(points), np.float32)])
    right = np.column_stack([landmarks, np.full(len(landmarks), -0.5, np.float32), (landmarks**2).sum(axis=1) / -2])
    return np.matmul(left, SHARPNESS * right.T, out=out)


def _similarity(points: np.ndarray, landmarks: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    exponents = _log_kernel(points, landmarks, out)
    return np.exp(exponents, out=exponents)
