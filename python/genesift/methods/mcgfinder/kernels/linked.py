"""Connected components, without the twentieth of a second that importing scipy.sparse.csgraph takes."""

import numpy as np


def linked_groups(first: np.ndarray, second: np.ndarray, count: int) -> np.ndarray:
    """The group of each of `count` items, numbered in order of appearance. `first[i]` is linked to `second[i]`."""
    lowest = np.arange(count)
    while (lowest[first] != lowest[second]).any():
        np.minimum.at(lowest, first, lowest[second])
        np.minimum.at(lowest, second, lowest[first])
    return np.unique(lowest, return_inverse=True)[1]
