"""Gene networks, from any source, as one undirected graph."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from ..account import Account
from ..genes.network import Network, builtin_network
from ..options.reading import NetworkOptions


def read_network(source: Any, options: NetworkOptions, account: Account) -> Network:
    if isinstance(source, Network):
        return source
    if isinstance(source, str) and source == "builtin":
        return builtin_network()
    if options.network_index is not None:
        index = pd.read_csv(options.network_index, sep=r"\s+", header=None, index_col=0, keep_default_na=False)[1]
        edges = pd.read_csv(source, sep=r"\s+", header=None)
        first, second, names = edges[0].map(index), edges[1].map(index), set(index)
    else:
        edges = source if isinstance(source, pd.DataFrame) else pd.read_csv(source, sep="\t", keep_default_na=False)
        first, second = edges.iloc[:, 0], edges.iloc[:, 1]
        names = set(first) | set(second)
    account.read("network", "edges", len(edges))
    genes = pd.Index(sorted(names))
    row, column = genes.get_indexer(first), genes.get_indexer(second)
    adjacency = sparse.csr_array(((row != column).astype(float), (row, column)), shape=(len(genes), len(genes)))
    return Network(genes=np.array(genes, dtype=str), adjacency=(adjacency + adjacency.T).sign(), name="yours")
