"""Work shared among threads, with results that do not depend on how many there are.

The runner holds BLAS to one thread, and work is cut into pieces by the size of the data alone.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from joblib import Parallel, delayed

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Two such numbers' product, summed up to 512 times, fits the 53 bits of a float64.
GRID_BITS = 22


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


def on_grid(rows: np.ndarray) -> np.ndarray:
    """Float32 rows, rounded to 22 bits of their largest entry, so that they multiply exactly in float64.

    BLAS rounds a row's products by its place in the matrix. Where nothing is rounded, sets can share one product.
    """
    _, exponents = np.frexp(np.maximum(rows.max(axis=1), -rows.min(axis=1)))
    shift = np.ldexp(np.float32(1.5), exponents + np.finfo(np.float32).nmant - GRID_BITS)[:, None]
    # Adding a large number pushes the low bits out.
    grid = rows + shift
    grid -= shift
    return grid


def exact_products(rows: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """`rows @ grid.T`, where no row's result depends on the other rows. `grid` comes from `on_grid`."""
    return (on_grid(rows).astype(float) @ grid.astype(float, copy=False).T).astype(np.float32)
