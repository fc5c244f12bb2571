"""The kernels that number rows and linked groups, against NumPy and SciPy."""

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from genesift.methods.mcgfinder.kernels.events import numbered
from genesift.methods.mcgfinder.kernels.linked import linked_groups


@pytest.mark.parametrize("n_links", [0, 5, 40, 200])
def test_linked_groups_are_scipys_components(n_links):
    first, second = np.random.default_rng(n_links).integers(60, size=(2, n_links))
    graph = sparse.coo_array((np.ones(n_links), (first, second)), shape=(60, 60))
    assert linked_groups(first, second, 60).tolist() == connected_components(graph, directed=False)[1].tolist()


@pytest.mark.parametrize("largest", [3, 2**31, 2**62])
def test_rows_are_numbered_in_sorted_order_however_large_their_values(largest):
    rng = np.random.default_rng(0)
    rows = rng.choice(rng.integers(-largest, largest, size=4), size=(300, 4))
    is_odd = rng.random(300) < 0.5
    expected = np.unique(np.column_stack([rows, is_odd]), axis=0, return_inverse=True)[1].ravel()
    assert numbered(*rows.T, is_odd).tolist() == expected.tolist()
