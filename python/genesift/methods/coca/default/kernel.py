"""The default's kernel model: the ridge filter, in the feature space of a Gaussian kernel.

A gene is described by its whitened profile, its mean level and its spread. The kernel lets a set have several
clusters, and lets a profile count for more at the level where the known genes lie.
"""

import numpy as np
from scipy import linalg, sparse, special

from genesift.core.threads import in_threads, pieces
from genesift.methods.coca.kernels.batches import exact_products, on_grid
from genesift.methods.coca.kernels.filters import unit_rows, whiten
from genesift.methods.coca.kernels.profiles import Profiles

N_LANDMARKS = 384
SHARPNESS = 0.75
LEVEL_WEIGHT = 0.2
# In standard deviations of a gene.
SOFT_LIMIT = 2
JITTER = 1e-4
PIECE = 2048


class KernelSpace:
    """Nyström features φ, turned so that their covariance over genes is diag(`variances`).

    Turning every gene would cost more than the rest of a one-set run, so only those in `needed` have features.
    """

    def __init__(self, points: np.ndarray, order: np.ndarray, needed: np.ndarray, n_jobs: int) -> None:
        landmarks = _cluster_centres(points, points[order[:N_LANDMARKS]])
        similarity = np.empty((len(points), len(landmarks)), np.float32)
        self._grids = [similarity[part] for part in pieces(len(points), PIECE)]
        mean = _similarity(points[order[:PIECE]], landmarks).mean(axis=0)

        def fill(part: slice) -> np.ndarray:
            centred = _similarity(points[part], landmarks) - mean
            similarity[part] = on_grid(centred)
            return centred.T @ centred

        def turn(part: slice) -> np.ndarray:
            return exact_products(similarity[needed[part]], turning)

        covariance = np.sum(list(in_threads(fill, pieces(len(points), PIECE), n_jobs)), axis=0) / len(points)
        self.variances, axes = _principal_axes(covariance, _similarity(landmarks, landmarks))
        self._axes, turning = on_grid(axes), on_grid(axes.T)
        self._features = np.vstack(list(in_threads(turn, pieces(len(needed), PIECE), n_jobs)))
        self._row = np.zeros(len(points), int)
        self._row[needed] = np.arange(len(needed))

    def features(self, genes: np.ndarray) -> np.ndarray:
        return self._features[self._row[genes]]

    def precision(self, ridge: float) -> np.ndarray:
        """The diagonal of (C + αI)⁻¹."""
        return 1 / (self.variances + ridge * self.variances.mean() + 1e-12)

    def scores(self, sets: list[np.ndarray], precisions: np.ndarray) -> np.ndarray:
        """Sets × genes, in standard deviations of all genes. A known gene is scored by the other known genes."""
        weights = np.stack([self.features(known).mean(axis=0) for known in sets]) * precisions
        on_landmarks = exact_products(weights, self._axes)
        scores = np.hstack([exact_products(on_landmarks, grid) for grid in self._grids])
        for row, known, precision, weight in zip(scores, sets, precisions, weights, strict=True):
            row[known] = (len(known) * row[known] - self.features(known) ** 2 @ precision) / (len(known) - 1)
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


def _principal_axes(covariance: np.ndarray, among_landmarks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The generalised eigenproblem. Only its reduction to an ordinary one needs float64."""
    root = linalg.cholesky(among_landmarks + JITTER * np.eye(len(covariance)), lower=True, check_finite=False)
    reduced, _ = linalg.lapack.dsygst(covariance.astype(float), root, lower=True)
    variances, axes = linalg.eigh(reduced.astype(np.float32), driver="evd", check_finite=False)
    axes = linalg.solve_triangular(root.astype(np.float32), axes, trans="T", lower=True, check_finite=False)
    return np.maximum(variances, 0), np.ascontiguousarray(axes)


def _cluster_centres(points: np.ndarray, seeds: np.ndarray) -> np.ndarray:
    """One round of k-means. Further rounds rank no better."""
    nearest = np.concatenate([_log_kernel(points[part], seeds).argmax(axis=1) for part in pieces(len(points), PIECE)])
    members = sparse.csr_array((np.ones(len(points), np.float32), (nearest, np.arange(len(points)))))
    sizes = members.sum(axis=1)
    return (members @ points)[sizes > 0] / sizes[sizes > 0, None]


def _log_kernel(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    """−γ‖x − y‖²/2, as one matrix product."""
    left = np.column_stack([points, (points**2).sum(axis=1), np.ones(len(points), np.float32)])
    right = np.column_stack([landmarks, np.full(len(landmarks), -0.5, np.float32), (landmarks**2).sum(axis=1) / -2])
    return left @ (SHARPNESS * right.T)


def _similarity(points: np.ndarray, landmarks: np.ndarray) -> np.ndarray:
    exponents = _log_kernel(points, landmarks)
    return np.exp(exponents, out=exponents)
