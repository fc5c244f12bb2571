"""Whether values are counts, unlogged intensities or logs, and how they become logs."""

import math
from dataclasses import dataclass

import numpy as np

from genesift.core.errors import InputError, examples
from genesift.io.tables.numbers import LARGEST_LOG

from .blocks import Block, Blocks, per_sample, stored, total

# Counts per million.
MOST_TOTAL = 1e6
# Mean square over squared mean, of the values that are not 0. It does not depend on the unit, and logs give 1 to 3.
MOST_SKEW_OF_LOGS = 6
# The mean of one sample of logs is never this many times that of another.
UNLOGGED_TIMES = 3
# Large values in over this share are no stray cells; in one sample, ten times the share is asked.
STRAY_SHARE = 0.001
# The least negative of the usual codes for a missing value.
MISSING_CODE = -99


@dataclass(frozen=True, eq=False)
class Survey:
    """`totals`, `n_missing` and `n_nonzero` are per sample, and `kind` is the transform that the values call for.

    `are_shares` says that the values are too small on average to be counts, as fractions and percentages are.
    """

    totals: np.ndarray
    n_missing: np.ndarray
    n_nonzero: np.ndarray
    has_negatives: bool
    has_fractions: bool
    mostly_zero: bool
    are_shares: bool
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
    by_sample, counts, lowest = np.zeros((3, len(blocks.rows))), np.zeros(6), 0.0
    for part, (sums, found, least) in blocks.map(_survey_block, "Checking values"):
        by_sample[:, part] = sums
        counts += found
        lowest = min(lowest, least)
    totals, n_missing, n_nonzero = by_sample
    nonzero = n_nonzero.sum()
    negative, fractional, above_one, large, infinite, squares = counts
    if infinite:
        raise InputError(
            f"The expression matrix holds {infinite:,.0f} infinite values, as the logarithm of 0 gives. "
            "Give the values before the logarithm, or use log(x + 1)."
        )
    if lowest <= MISSING_CODE and not large:
        raise InputError(
            f"The expression values go down to {lowest:g}, but none is above {LARGEST_LOG}. If that number stands for "
            "a missing value, leave those cells blank or write NA."
        )
    mostly_zero = nonzero + n_missing.sum() < len(blocks.rows) * len(blocks.columns) / 2
    unlogged = large > STRAY_SHARE * nonzero
    skewed = squares * nonzero > MOST_SKEW_OF_LOGS * totals.sum() ** 2
    if not negative and (unlogged or skewed or (above_one and not fractional)):
        kind = "counts"
    else:
        # Background-corrected intensities dip below 0. Centred values do so half the time or more.
        kind = "log" if unlogged and negative < 0.4 * nonzero else "none"
    are_shares = bool(totals.sum() < nonzero)
    return Survey(totals, n_missing, n_nonzero, bool(negative), bool(fractional), bool(mostly_zero), are_shares, kind)


def transform_for(kind: str, totals: np.ndarray, are_shares: bool) -> Transform:
    """Counts per million for deep samples. For shallow ones such as cells, that would make one read look large."""
    median = float(np.median(totals))
    return Transform(kind, min(median, MOST_TOTAL) if median > LARGEST_LOG and not are_shares else MOST_TOTAL)


def require_one_scale(blocks: Blocks, found: Survey, samples: np.ndarray) -> None:
    """No one transform suits logs beside unlogged values, or beside a column of lengths or row numbers."""
    n_values = np.maximum(len(blocks.columns) - found.n_missing, 1)
    means = found.totals / n_values
    if found.mostly_zero or not found.has_fractions or means.max() < UNLOGGED_TIMES * means.min():
        return
    large, fractional = np.zeros((2, len(samples)))
    for part, counts in blocks.map(_count_by_sample, "Checking samples"):
        large[part], fractional[part] = counts / n_values[part]
    # A shallow library has no large values either, but it has mostly zeros and whole numbers.
    logs = (large == 0) & (fractional > 0.5)
    if (
        logs.any()
        and (unlogged := (large > 10 * STRAY_SHARE) & (means > UNLOGGED_TIMES * np.median(means[logs]))).any()
    ):
        raise InputError(
            f"The samples are not on one scale: {logs.sum():,} look like logarithms ({examples(samples[logs], 3)}), "
            f"and {unlogged.sum():,} have values far above {LARGEST_LOG} ({examples(samples[unlogged], 3)}). Put all "
            "on one scale, and remove columns that are not samples. If they are on one, set `transform`."
        )


def _count_by_sample(block: Block) -> np.ndarray:
    values = np.nan_to_num(stored(block))
    return np.stack([total(block, test, axis=1) for test in (values > LARGEST_LOG, values != np.rint(values))])


def _survey_block(block: Block) -> tuple[list[np.ndarray], list[float], float]:
    values = stored(block)
    missing = np.isnan(values)
    values[missing] = 0
    tests = [values < 0, values != np.rint(values), values > 1, values > LARGEST_LOG, np.isinf(values)]
    n_missing = total(block, missing, axis=1) if missing.any() else np.zeros(block.shape[0])
    flat = values.ravel(order="K")
    counts = [*(float(np.count_nonzero(test)) for test in tests), float(flat @ flat)]
    sums = [total(block, np.abs(values), axis=1), n_missing, total(block, values != 0, axis=1)]
    return sums, counts, float(flat.min(initial=0))
