"""What the permutation test can draw from each sample's row, kept far smaller than samples × genes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genesift.genes.smoothing import Smoother

SMALLEST_PVALUE = 1e-300
ROWS_AT_ONCE = 64
LEVELS = 1024
# Below this damping, paths of two edges or more add under half a percent to the network's term.
FIRST_ORDER_DAMPING = 0.005


@dataclass(frozen=True)
class Draws:
    """Entries of (m + λ) X (m I + λL)⁻¹, sorted by row: the mutation's `value` plus the network's `spread`.

    `chance` sums to 1 in each row. `spread_error` bounds what a truncated series may have moved an entry by.
    """

    row: np.ndarray
    value: np.ndarray
    spread: np.ndarray
    chance: np.ndarray
    starts: np.ndarray
    spread_error: float

    @property
    def n_rows(self) -> int:
        return len(self.starts)

    def row_sums(self, entries: np.ndarray) -> np.ndarray:
        return np.add.reduceat(entries, self.starts)

    def row_maxima(self, entries: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(entries, self.starts)

    def moments(self, entries: np.ndarray, chance: np.ndarray) -> tuple[float, float]:
        """Mean and variance of the sum over rows."""
        means = self.row_sums(chance * entries)
        return float(means.sum()), float((chance * np.square(entries - means[self.row])).sum())

    def blocks(self) -> Iterator[slice]:
        edges = [*self.starts[::ROWS_AT_ONCE], len(self.row)]
        return map(slice, edges, edges[1:])


def histograms(group: np.ndarray, position: np.ndarray, chance: np.ndarray, bins: int) -> np.ndarray:
    """One histogram per group. An entry is shared between its two nearest bins, which keeps the mean."""
    position = np.minimum(position, bins)
    below = position.astype(np.intp)
    upper_share = chance * (position - below)
    width = bins + 2
    below += group * width
    cells = np.concatenate([below, below + 1])
    counts = np.bincount(cells, np.concatenate([chance - upper_share, upper_share]), (group.max() + 1) * width)
    return counts.reshape(-1, width)[:, :bins]


def collect_draws(rows: sparse.csr_array, smoother: Smoother) -> Draws:
    n_rows, n_genes = rows.shape
    damping = smoother.damping(n_rows)
    first_order = damping < FIRST_ORDER_DAMPING
    parts = []
    for start in range(0, n_rows, ROWS_AT_ONCE):
        block = rows[start : start + ROWS_AT_ONCE]
        spread = block @ smoother.walk
        if first_order:
            spread.data *= damping / (1 - damping)
        else:
            solved = smoother.solve(n_rows, np.ascontiguousarray(spread.T.toarray()), precision=1e-9)
            spread = sparse.csr_array(solved.T * smoother.strength)
        row, *columns = _pool(block, spread)
        parts.append((row + start, *columns))
    row, value, spreads, count = map(np.concatenate, zip(*parts, strict=True))
    error = damping * spreads.max() if first_order else 0.0
    return Draws(row, value, spreads, count / n_genes, np.searchsorted(row, np.arange(n_rows)), error)


def _pool(block: sparse.csr_array, spread: sparse.csr_array) -> list[np.ndarray]:
    """Row, value, spread and count: mutated entries singly, the others pooled at the mean of narrow levels."""
    n_rows, n_genes = block.shape
    mutated = block.tocoo()
    own_spread = spread[mutated.row, mutated.col] if mutated.nnz else np.zeros(0)
    # Levels are closer near zero, where nearly all entries lie. Level 0 holds the exact zeros.
    scale = (LEVELS - 2) ** 2 / (spread.data.max(initial=0) or 1)

    def tally(row: np.ndarray, entries: np.ndarray) -> np.ndarray:
        cell = row * LEVELS + np.ceil(np.sqrt(entries * scale)).astype(np.intp)
        return np.stack([np.bincount(cell, weights, n_rows * LEVELS) for weights in (None, entries)]).astype(float)

    count, total = tally(np.repeat(np.arange(n_rows), np.diff(spread.indptr)), spread.data) - tally(
        mutated.row, own_spread
    )
    count[::LEVELS] += n_genes - np.diff(spread.indptr)
    cells = np.flatnonzero(count)
    pooled = (cells // LEVELS, np.zeros(len(cells)), np.maximum(total[cells], 0) / count[cells], count[cells])
    single = (mutated.row, mutated.data, own_spread, np.ones(mutated.nnz))
    columns = [np.concatenate(pair) for pair in zip(pooled, single, strict=True)]
    order = np.argsort(columns[0], kind="stable")
    return [column[order] for column in columns]
