"""Many sets in one array operation, with no set's result depending on the others."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

import numpy as np

from genesift.core.progress import track
from genesift.core.threads import in_threads, pieces

Outcome = TypeVar("Outcome")

# Two whole-number vectors of this length multiply within the 24 bits of a float32, in whatever order.
GRID_LENGTH = 4000


class Grid:
    """Rows as whole numbers times a step, which changes a product of two by about 1 in 10,000 of their lengths'.

    BLAS rounds a row's products by its place in the matrix. Where nothing is rounded, sets can share one product.
    """

    def __init__(self, rows: np.ndarray) -> None:
        rows = np.ascontiguousarray(rows, np.float32)
        self._steps = np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-30) / GRID_LENGTH
        self._whole = np.rint(rows / self._steps[:, None])

    def products(self, rows: np.ndarray) -> np.ndarray:
        """`rows` × this grid's rows, where no row's result depends on the other rows."""
        other = Grid(rows)
        products = other._whole @ self._whole.T
        products *= other._steps[:, None]
        products *= self._steps
        return products


def by_size(sets: list[np.ndarray]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The sets of each size: their positions, and their genes as one array. Few large calls free the GIL."""
    sizes = np.array([len(each) for each in sets])
    for size in np.unique(sizes):
        which = np.flatnonzero(sizes == size)
        yield which, np.stack([sets[i] for i in which])


def in_batches(work: Callable[[np.ndarray], list[Outcome]], sizes: list[int], count: int, n_jobs: int) -> list[Outcome]:
    """`work` on the positions of `count` sets at a time, with the outcomes in the sets' order.

    Sets of one size share their array operations, and with the largest first the threads end together.
    """
    order = np.argsort(np.negative(sizes), kind="stable")
    batches = in_threads(work, [order[part] for part in pieces(len(sizes), count)], n_jobs)
    outcomes = list(track(chain.from_iterable(batches), "Ranking gene sets", len(sizes)))
    return [outcomes[place] for place in np.argsort(order)]
