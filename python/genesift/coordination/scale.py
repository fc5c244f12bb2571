"""Whether values are counts, unlogged intensities or logs, and how they become logs."""

import math
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from .blocks import Block, Blocks, per_sample, stored, total

# No logarithm of expression comes near this.
LARGEST_LOG = 50
MOST_TOTAL = 1e6


@dataclass(frozen=True, eq=False)
class Survey:
    """`totals` and `n_missing` are per sample, and `kind` is the transform that the values call for."""

    totals: np.ndarray
    n_missing: np.ndarray
    has_negatives: bool
    mostly_zero: bool
    kind: str


@dataclass(frozen=True)
class Transform:
    kind: str
    target_total: float = 0.0

    def __call__(self, block: Block) -> Block:
        if self.kind == "none":
            return block
        values = stored(block)
        np.maximum(values, 0, out=values)
        if self.kind == "counts":
            totals = total(block, np.fmax(values, 0), axis=1)
            values *= per_sample(block, (self.target_total / totals).astype(np.float32))
        values += 1
        # NumPy vectorises log on more processors than log2.
        np.log(values, out=values)
        values *= 1 / math.log(2)
        return block

    def sentence(self) -> str:
        return {
            "counts": f"Each sample was scaled to a total of {self.target_total:,.0f}, and values became log2(x + 1).",
            "log": "Values became log2(x + 1), with negative values taken as 0.",
            "none": "Values were used on the scale given.",
        }[self.kind]


def survey(blocks: Blocks) -> Survey:
    totals, n_missing, counts = np.zeros(len(blocks.rows)), np.zeros(len(blocks.rows)), np.zeros(6)
    for part, (sums, missing, found) in blocks.map(_survey_block, "Checking values"):
        totals[part], n_missing[part] = sums, missing
        counts += found
    nonzero, negative, fractional, above_one, large, infinite = counts
    if infinite:
        raise InputError(
            f"The expression matrix holds {infinite:,.0f} infinite values, as the logarithm of 0 gives. "
            "Give the values before the logarithm, or use log(x + 1)."
        )
    unlogged = large > 0.001 * nonzero
    if not negative and (unlogged or (above_one and not fractional)):
        kind = "counts"
    else:
        # Background-corrected intensities dip below 0. Centred values do so half the time or more.
        kind = "log" if unlogged and negative < 0.4 * nonzero else "none"
    mostly_zero = nonzero + n_missing.sum() < len(blocks.rows) * len(blocks.columns) / 2
    return Survey(totals, n_missing, bool(negative), bool(mostly_zero), kind)


def transform_for(kind: str, totals: np.ndarray) -> Transform:
    """Counts per million for deep samples. For shallow ones such as cells, that would make one read look large."""
    median = float(np.median(totals))
    return Transform(kind, min(median, MOST_TOTAL) if median > LARGEST_LOG else MOST_TOTAL)


def _survey_block(block: Block) -> tuple[np.ndarray, np.ndarray, list[int]]:
    values = stored(block)
    missing = np.isnan(values)
    values[missing] = 0
    tests = [values != 0, values < 0, values != np.rint(values), values > 1, values > LARGEST_LOG, np.isinf(values)]
    n_missing = total(block, missing, axis=1) if missing.any() else np.zeros(block.shape[0])
    return total(block, np.abs(values), axis=1), n_missing, [int(np.count_nonzero(test)) for test in tests]
