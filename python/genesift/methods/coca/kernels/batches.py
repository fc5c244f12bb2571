"""Many sets in one array operation, with no set's result depending on the others."""

from collections.abc import Iterator

import numpy as np

# Two such numbers' product, summed up to 512 times, fits the 53 bits of a float64.
GRID_BITS = 22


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
