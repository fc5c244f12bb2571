"""False discovery rates, without the cost of importing scipy.stats."""

import numpy as np


def benjamini_hochberg(pvalues: np.ndarray) -> np.ndarray:
    order = np.argsort(pvalues)[::-1]
    scaled = pvalues[order] * len(pvalues) / np.arange(len(pvalues), 0, -1)
    qvalues = np.empty(len(pvalues))
    qvalues[order] = np.minimum(np.minimum.accumulate(scaled), 1)
    return qvalues
