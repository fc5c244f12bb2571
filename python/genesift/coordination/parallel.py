"""Work shared among threads, with results that do not depend on how many there are.

The runner holds BLAS to one thread, and work is cut into pieces by the size of the data alone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

LANES = 64


def in_threads(work: Callable[[Item], Outcome], items: Sequence[Item], n_jobs: int) -> Iterator[Outcome]:
    """The outcomes, in the order of the items."""
    if n_jobs == 1 or len(items) < 2:
        return map(work, items)
    return Parallel(n_jobs, require="sharedmem", return_as="generator")(delayed(work)(item) for item in items)


def pieces(count: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


def by_size(sets: list[np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The sets of each size: their positions, and their genes as one array. Few large calls free the GIL."""
    sizes = np.array([len(each) for each in sets])
    for size in np.unique(sizes):
        which = np.flatnonzero(sizes == size)
        yield which, np.stack([sets[i] for i in which])


def times_each(matrix: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """`vectors @ matrix.T`, where no row's rounding depends on the other rows.

    BLAS picks its kernels by shape, so every call gets the same shape, with the vectors in whole SIMD lanes.
    """
    products = np.empty((len(vectors), len(matrix)), matrix.dtype)
    for piece in pieces(len(vectors), LANES):
        width = piece.stop - piece.start
        lanes = np.zeros((matrix.shape[1], LANES), matrix.dtype)
        lanes[:, :width] = vectors[piece].T
        products[piece] = (matrix @ lanes)[:, :width].T
    return products
