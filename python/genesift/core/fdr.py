"""False discovery rates, without the cost of importing scipy.stats."""

import numpy as np


def benjamini_hochberg(pvalues: np.ndarray) -> np.ndarray:
    """As R's p.adjust: a missing p-value is no test, and has no q-value."""
    order = np.argsort(pvalues)[: np.count_nonzero(~np.isnan(pvalues))][::-1]
    scaled = pvalues[order] * len(order) / np.arange(len(order), 0, -1)
    qvalues = np.full(len(pvalues), np.nan)
    qvalues[order] = np.minimum(np.minimum.accumulate(scaled), 1)
    return qvalues
