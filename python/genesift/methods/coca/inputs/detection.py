"""What was detected: in how many samples each gene, and how deeply each sample was sequenced."""

import math

import numpy as np
from scipy import sparse

from .blocks import Block, Blocks, as_table, per_gene, stored, total
from .scale import Survey, Transform

# Fewer values make no profile.
LEAST_DETECTED = 3
# Totals that differ by less, relatively, have been scaled to one value.
SCALED_TOTALS = 1e-3


def seldom_detected(blocks: Blocks, needed: int | None) -> tuple[np.ndarray, int]:
    """Which genes are detected in too few samples, and the number needed.

    A gene is detected where it lies above its lowest value, so that a shifted or scaled 0 is still none.
    """
    lowest, n_lowest, n_values = np.full(len(blocks.columns), np.inf), *np.zeros((2, len(blocks.columns)))
    for _, (least, n_least, n_present) in blocks.map(_at_lowest, "Counting detections"):
        n_lowest = n_lowest * (lowest <= least) + n_least * (least <= lowest)
        lowest, n_values = np.minimum(lowest, least), n_values + n_present
    counts = n_values - n_lowest
    if needed is None:
        average = counts.sum() / max(np.count_nonzero(counts), 1)
        # The root asks for a tenth of 100 bulk samples, and still keeps a rare cell type's markers in an atlas.
        needed = min(max(math.ceil(math.sqrt(average)), LEAST_DETECTED), len(blocks.rows) // 2)
    return counts < needed, needed


def depth_measures(found: Survey, kept: np.ndarray, transform: Transform) -> np.ndarray:
    """Samples × those measures that vary: the number of genes detected, and for counts the log of the total."""
    measures = []
    if not found.has_negatives and np.ptp((found.n_nonzero + found.n_missing)[kept]):
        measures.append(found.n_nonzero[kept])
    if transform.kind == "counts" and np.ptp(logs := np.log(found.totals[kept])) > SCALED_TOTALS:
        measures.append(logs)
    return np.reshape(measures, (len(measures), kept.sum())).T


def _at_lowest(block: Block) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each gene's lowest value, how many samples have that, and how many have any."""
    values = stored(block)
    missing = np.isnan(values)
    values[missing] = np.inf
    least = as_table(block.min(axis=0)).ravel()
    n_least = total(block, values == per_gene(block, least), axis=0)
    if sparse.issparse(block):
        n_least += (least == 0) * (block.shape[0] - np.diff(block.indptr))
    n_missing = total(block, missing, axis=0) if missing.any() else np.zeros(block.shape[1])
    return least, n_least, block.shape[0] - n_missing
