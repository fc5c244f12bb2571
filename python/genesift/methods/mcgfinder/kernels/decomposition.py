"""The paper's decomposition of a mutation matrix into subgroups of samples, each with its gene scores."""

import math
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genesift.genes.smoothing import Smoother

FEWEST_SAMPLES = 10
MOST_ROUNDS = 100
SETTLED = 0.01
MOST_POWER_STEPS = 1000
# Samples that tie in exact arithmetic must stay together, whatever the order of summation.
ROUNDING = 1e-13


@dataclass(frozen=True)
class Component:
    samples: np.ndarray
    scores: np.ndarray


def decompose(matrix: sparse.csr_array, smoother: Smoother, least_share: float, max_components: int) -> list[Component]:
    """Split the rows of a samples × genes matrix. `Component.samples` holds row numbers."""
    least = max(math.ceil(least_share * matrix.shape[0] * (1 - ROUNDING)), FEWEST_SAMPLES)
    components: list[Component] = []
    remaining = np.arange(matrix.shape[0])
    while len(remaining):
        rows = matrix[remaining]
        if len(remaining) >= least and len(components) < max_components - 1 and rows.count_nonzero():
            members, scores = _extract(rows, smoother, least)
        else:
            members, scores = np.ones(len(remaining), bool), smoother.solve(len(remaining), rows.sum(axis=0))
        components.append(Component(remaining[members], scores))
        remaining = remaining[~members]
    return components


def _extract(rows: sparse.csr_array, smoother: Smoother, least: int) -> tuple[np.ndarray, np.ndarray]:
    """Alternate the two updates. The scores returned precede the last update of the members, as published."""
    columns = rows.T
    members = _leading_direction(rows)
    scores = columns @ members
    for _ in range(MOST_ROUNDS):
        old_members, old_scores = members, scores
        scores = smoother.solve(members @ members, columns @ members)
        affinity = rows @ scores / np.square(scores).sum()
        cut = min(0.5, np.partition(affinity, -least)[-least])
        members = (affinity >= cut * (1 - ROUNDING)).astype(float)
        if _change(members, old_members) <= SETTLED and _change(scores, old_scores) <= SETTLED:
            break
    return members > 0, scores


def _leading_direction(rows: sparse.csr_array) -> np.ndarray:
    """The leading left singular vector, non-negative, with a maximum of 1.

    Power iteration from a flat start never leaves the non-negative vectors, and treats equal samples
    equally where the leading singular value is repeated, as in cohorts with few mutations.
    """
    columns = rows.T
    direction = np.ones(rows.shape[0])
    for _ in range(MOST_POWER_STEPS):
        previous, direction = direction, rows @ (columns @ direction)
        direction /= direction.max()
        if np.abs(direction - previous).max() < ROUNDING:
            break
    return direction


def _change(new: np.ndarray, old: np.ndarray) -> float:
    return float(np.square(new - old).sum() / np.square(old).sum())
