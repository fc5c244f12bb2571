"""Gene networks, and the one that is built in."""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

NETWORK_FILE = Path(__file__).parent / "data" / "network.npz"


@dataclass(frozen=True, eq=False)
class Network:
    """An undirected network. `adjacency` is symmetric with a zero diagonal, its rows in the order of `genes`."""

    genes: np.ndarray
    adjacency: sparse.csr_array
    name: str


@functools.cache
def builtin_network() -> Network:
    """Human genes linked by shared, specific Gene Ontology annotations (scripts/build_network.py)."""
    with np.load(NETWORK_FILE) as stored:
        genes = stored["genes"].astype(str).astype(object)
        later, starts = (stored[name].astype(np.int32) for name in ("later_neighbours", "starts"))
    upper = sparse.csr_array((np.ones(len(later)), later, starts), shape=(len(genes), len(genes)))
    return Network(genes, sparse.csr_array(upper + upper.T), "builtin")
