"""The paper's semi-exact permutation test.

The null score of a component of m samples is the sum of one uniformly drawn entry from each of its rows of
X (m I + λL)⁻¹. Its upper tail is found by convolution, never by sampling.
"""

import numpy as np
from scipy import sparse

from genesift.genes.smoothing import Smoother

from .continuous import continuous_tail
from .draws import SMALLEST_PVALUE, collect_draws
from .lattice import lattice_step, lattice_tail, spread_stays_within

__all__ = ["permutation_pvalues"]


def permutation_pvalues(rows: sparse.csr_array, smoother: Smoother, scores: np.ndarray) -> np.ndarray:
    """P(null ≥ score) for each gene. Scores that the grid cannot tell apart count as ties, which errs upward."""
    if not rows.count_nonzero():
        return np.where(scores > 0, SMALLEST_PVALUE, 1.0)
    draws = collect_draws(rows, smoother)
    sums = scores * (rows.shape[0] + smoother.strength)
    step = lattice_step(draws)
    if step and spread_stays_within(draws, step):
        tail = lattice_tail(draws, step, sums)
    else:
        tail = continuous_tail(draws, step, sums)
    return np.clip(tail, SMALLEST_PVALUE, 1)
