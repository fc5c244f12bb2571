"""mCGfinder's simple rivals: mutation frequency, and two ways to spread it over a network.

The two diffusions are baselines in the manner of HotNet2 and ReMIC. They are not those tools: they rank single
genes, and search for no subnetworks and run no permutation test.
"""

import logging
from collections.abc import Callable
from typing import Unpack

import numpy as np
import pandas as pd
from anndata import AnnData
from scipy import sparse

from genesift.core.account import Account
from genesift.core.data import Mutations
from genesift.core.errors import InputError, examples
from genesift.door import door
from genesift.genes.names import match
from genesift.genes.smoothing import Smoother
from genesift.io.mutations.read import read_mutations
from genesift.io.networks.read import read_network
from genesift.io.options import MutationOptions

from .options import DiffusionOptions, HeatOptions, KernelOptions
from .scores import ranked

logger = logging.getLogger("genesift")


@door
def mutation_frequency(mutations: Mutations, **options: Unpack[MutationOptions]) -> pd.DataFrame:
    """Rank genes by the share of the samples sequenced for them that have a protein-changing mutation.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score, n_mutated. Tied genes share a rank.
    """
    return ranked(_frequencies(mutations, options))


@door
def heat_diffusion(mutations: Mutations, **options: Unpack[HeatOptions]) -> pd.DataFrame:
    """Rank genes by the heat that they hold after insulated diffusion: a baseline in the manner of HotNet2.

    The score is β (I − (1 − β) A D⁻¹)⁻¹ f, for mutation frequencies f and `restart` β.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score, n_mutated, for the genes of the data and the network. A gene without neighbours keeps f.
    """
    return _diffused(mutations, options, lambda adjacency, heat: insulated_heat(adjacency, heat, options["restart"]))


@door
def kernel_diffusion(mutations: Mutations, **options: Unpack[KernelOptions]) -> pd.DataFrame:
    """Rank genes by mutation frequency under a diffusion kernel: a baseline in the manner of ReMIC.

    The score is exp(−β (D − A)) f, for mutation frequencies f and `diffusion` β.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, rank, score, n_mutated, for the genes of the data and the network. A gene without neighbours keeps f.
    """
    return _diffused(mutations, options, lambda adjacency, heat: kernel_heat(adjacency, heat, options["diffusion"]))


def insulated_heat(adjacency: sparse.csr_array, heat: np.ndarray, restart: float) -> np.ndarray:
    # A D⁻¹ = D^½ W D^-½, and I − (1 − β) W = β I + (1 − β) L: the system that mCGfinder solves.
    degree = adjacency.sum(axis=1)
    root = np.sqrt(np.where(degree > 0, degree, 1))
    return restart * root * Smoother(adjacency, 1 - restart).solve(restart, heat / root)


def kernel_heat(adjacency: sparse.csr_array, heat: np.ndarray, diffusion: float) -> np.ndarray:
    from scipy.sparse.linalg import expm_multiply

    return expm_multiply(diffusion * (adjacency - sparse.diags_array(adjacency.sum(axis=1))), heat)


def _diffused(
    mutations: Mutations, options: DiffusionOptions, spread: Callable[[sparse.csr_array, np.ndarray], np.ndarray]
) -> pd.DataFrame:
    genes = _frequencies(mutations, options)
    network = read_network(options["network"], options, Account())
    node = match(genes["gene"], network.genes)
    inside = node >= 0
    if not inside.any():
        raise InputError(
            f"No gene of the mutations ({examples(genes['gene'])}) is in the network ({examples(network.genes)}). "
            "Give a `network` of the same species, and `network_index` if its nodes are numbers."
        )
    logger.info(f"{inside.sum():,} of {len(genes):,} genes are in the network; the others keep their frequency.")
    heat = spread(network.adjacency, np.bincount(node[inside], genes["score"][inside], len(network.genes)))
    genes.loc[inside, "score"] = heat[node[inside]]
    unmutated = pd.DataFrame({"gene": network.genes, "score": heat, "n_mutated": 0}).drop(index=node[inside])
    return ranked(pd.concat([genes, unmutated]))


def _frequencies(mutations: Mutations, options: MutationOptions) -> pd.DataFrame:
    adata = read_mutations(mutations, options)
    n_mutated = (sparse.csr_array(adata.X) > 0).sum(axis=0)
    share = n_mutated / np.maximum(_n_sequenced(adata), np.maximum(n_mutated, 1))
    return pd.DataFrame({"gene": adata.var_names, "score": share, "n_mutated": n_mutated})


def _n_sequenced(adata: AnnData) -> np.ndarray:
    if "panel" not in adata.obs or "panels" not in adata.uns:
        return np.full(adata.n_vars, adata.n_obs)
    sizes = adata.obs["panel"].astype(str).value_counts()
    counts = np.full(adata.n_vars, sizes.get("", 0))
    for panel, genes in adata.uns["panels"].groupby("panel", observed=True)["gene"]:
        counts[match(adata.var_names, genes) >= 0] += sizes.get(panel, 0)
    return counts
