"""An expression matrix, read a block of samples at a time: dense, sparse, on disk, or in Dask."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

import numpy as np
from joblib import effective_n_jobs
from scipy import sparse

from genesift.core.progress import track
from genesift.core.threads import in_threads, pieces

Outcome = TypeVar("Outcome")
# Samples × genes in float32, an ndarray or a csc_array. It is a copy, and may be changed.
Block = Any

# 8 MB: enough to hide the cost of a call, and little enough to stay in the processor's cache.
BLOCK_VALUES = 2_000_000
# Each thread holds a few copies of a block.
MOST_THREADS = 4
# A transformed copy of up to 64 MB is kept.
HELD_BLOCKS = 8
# Enough chunks at once to keep a small cluster busy.
DASK_WAVE = 16


@dataclass(frozen=True, eq=False)
class Blocks:
    """The chosen rows of `matrix` with all its columns, in the given orders, each block passed through `transform`."""

    matrix: Any
    rows: np.ndarray
    columns: np.ndarray
    n_jobs: int = 1
    transform: Callable[[Block], Block] | None = None

    def map(self, work: Callable[..., Outcome], step: str, *along: np.ndarray) -> Iterator[tuple[np.ndarray, Outcome]]:
        """For each block, its positions in `rows`, and what `work` makes of it and of its rows of each `along`."""
        task = partial(_work_on, work=work, columns=self.columns, transform=self.transform)
        if _is_dask(self.matrix):
            edges = np.cumsum([0, *self.matrix.chunks[0]])
            chunks = self._by_chunk(edges)
            parts = list(chunks.values())
            wanted = {i: (self.rows[part] - edges[i], *(each[part] for each in along)) for i, part in chunks.items()}
            outcomes = _on_dask(self.matrix, task, wanted)
        else:
            n_rows = len(self.rows)
            in_memory = isinstance(self.matrix, np.ndarray) or sparse.issparse(self.matrix)
            order = np.arange(n_rows) if in_memory else np.argsort(self.rows)
            parts = [order[piece] for piece in pieces(n_rows, self._block_rows())]
            read = self.matrix.__getitem__ if in_memory else self._read_span
            threads = min(effective_n_jobs(self.n_jobs), MOST_THREADS)
            outcomes = in_threads(
                lambda part: task(read(self.rows[part]), *(each[part] for each in along)), parts, threads
            )
        return zip(parts, track(outcomes, step, len(parts)), strict=True)

    def held(self) -> "Blocks":
        """A small dense matrix is worth keeping in its transformed state, since several passes follow."""
        if not isinstance(self.matrix, np.ndarray) or self.matrix.size > HELD_BLOCKS * BLOCK_VALUES:
            return self
        matrix = np.empty((len(self.matrix), len(self.columns)), np.float32)
        for part, block in self.map(lambda block: block, "Transforming values"):
            matrix[self.rows[part]] = block
        return Blocks(matrix, self.rows, np.arange(len(self.columns)), self.n_jobs)

    def _block_rows(self) -> int:
        n_rows, n_columns = self.matrix.shape
        if sparse.issparse(self.matrix):
            n_columns = self.matrix.nnz / n_rows
        # Neither very wide nor nearly empty rows may make a block of a size that costs more than it saves.
        return max(16, int(BLOCK_VALUES / max(n_columns, 100)))

    def _by_chunk(self, edges: np.ndarray) -> dict[int, np.ndarray]:
        chunk = np.searchsorted(edges, self.rows, side="right") - 1
        return {int(number): np.flatnonzero(chunk == number) for number in np.unique(chunk)}

    def _read_span(self, rows: np.ndarray) -> Any:
        """Files are fast only for runs of rows, and the rows between the wanted ones may be many."""
        chunk = rows // self._block_rows()
        runs = np.split(rows, np.flatnonzero(np.diff(chunk)) + 1)
        read = [self.matrix[run[0] : run[-1] + 1][run - run[0]] for run in runs]
        return sparse.vstack(read) if sparse.issparse(read[0]) else np.vstack(read)


def by_rows(matrix: Any) -> Any:
    """The matrix in a form whose rows can be read quickly."""
    if _is_dask(matrix):
        return matrix.rechunk({0: "auto", 1: -1}) if matrix.numblocks[1] > 1 else matrix
    if hasattr(matrix, "to_memory") and matrix.format == "csc":
        matrix = matrix.to_memory()
    return matrix.tocsr() if sparse.issparse(matrix) else matrix


def stored(block: Block) -> np.ndarray:
    """The values that a block holds, to read or change in place."""
    return block.data if sparse.issparse(block) else block


def per_sample(block: Block, numbers: np.ndarray) -> np.ndarray:
    """Each stored value's sample's number."""
    return numbers[block.indices] if sparse.issparse(block) else numbers[:, None]


def per_gene(block: Block, numbers: np.ndarray) -> np.ndarray:
    """Each stored value's gene's number."""
    return np.repeat(numbers, np.diff(block.indptr)) if sparse.issparse(block) else numbers


def as_table(block: Block) -> np.ndarray:
    return block.toarray() if sparse.issparse(block) else block


def total_of_squares(block: Block) -> np.ndarray:
    """Each gene's sum of squares, in float64."""
    if sparse.issparse(block):
        return total(block, block.data.astype(float) ** 2, axis=0)
    return np.einsum("ij,ij->j", block, block, dtype=float)


def total(block: Block, values: np.ndarray, axis: int) -> np.ndarray:
    """Sums in float64 of `values`, which has an entry for each stored value."""
    if sparse.issparse(block):
        return sparse.csc_array((values.astype(float), block.indices, block.indptr), block.shape).sum(axis=axis)
    return values.sum(axis=axis, dtype=float)


def _work_on(
    values: Any,
    *along: np.ndarray,
    work: Callable[..., Outcome],
    columns: np.ndarray,
    transform: Callable[[Block], Block] | None,
) -> Outcome:
    """`values` is a copy, and `columns` an order of all its columns."""
    if sparse.issparse(values):
        block = sparse.csc_array(values, dtype=np.float32)[:, columns]
        block.sum_duplicates()
    else:
        block = np.ascontiguousarray(values, dtype=np.float32)
        if (np.diff(columns) < 0).any():
            block = block.take(columns, axis=1)
    return work(transform(block) if transform else block, *along)


def _is_dask(matrix: Any) -> bool:
    return hasattr(matrix, "__dask_graph__")


def _on_dask(matrix: Any, task: Callable[..., Outcome], wanted: dict[int, tuple[np.ndarray, ...]]) -> Iterator[Outcome]:
    """Runs on the current scheduler or client, in waves, so that outcomes never pile up."""
    import dask

    chunks = matrix.to_delayed().ravel()
    shared = dask.delayed(task, traverse=False)
    tasks = [dask.delayed(_on_chunk)(shared, chunks[number], *arrays) for number, arrays in wanted.items()]
    # The task carries a table of genes × directions, which every worker needs. Setting this key before `distributed`
    # is imported would hide its other defaults.
    quiet = {"distributed.admin.large-graph-warning-threshold": "100MB"} if "distributed" in sys.modules else {}
    for wave in pieces(len(tasks), DASK_WAVE):
        with dask.config.set(quiet):
            outcomes = dask.compute(*tasks[wave])
        yield from outcomes


def _on_chunk(task: Callable[..., Outcome], chunk: Any, rows: np.ndarray, *along: np.ndarray) -> Outcome:
    return task(by_rows(chunk)[rows], *along)
