"""Preranked gene set enrichment analysis, on GSEApy's port of fgsea."""

from typing import Unpack

import numpy as np
import pandas as pd

from genesift.core.data import GeneSets, Seed
from genesift.core.errors import GenesiftError, InputError
from genesift.core.progress import track
from genesift.core.seeds import seed_from
from genesift.door import door

from .comparison import Entry, compare, stack
from .enrichment import read_symbol_sets, testable_sets, with_qvalues
from .options import GseaOptions, Rankings

PERMUTATIONS = 1000
SMALLEST_PVALUE = 1e-50
# GSEApy rounds weights to whole numbers that sum to 2³⁰, and crashes on a random set whose weights are all 0.
LEAST_WEIGHT = 2.0**-28


@door
def gsea(rankings: Rankings, gene_sets: GeneSets, *, rng: Seed = 0, **options: Unpack[GseaOptions]) -> pd.DataFrame:
    """Test whether each gene set lies toward either end of a ranking.

    P-values come from fgsea's multilevel sampling of random sets, down to 1e-50, and q-values from
    Benjamini-Hochberg over each ranking's sets. Needs the extra genesift[gsea]. Makes no network request.

    Parameters
    ----------
    rng
        The seed of the random sets, and of the order of tied genes.
    {options}

    Returns
    -------
    ranking, gene_set, n_known, es, nes, pvalue, qvalue, leading_edge; each ranking's best set first.
    A positive enrichment score (es; normalised, nes) means that the set lies toward the top. nes and pvalue are
    missing for a set where too few random sets have a score of its sign.
    """
    entries, sets = compare(rankings, options), read_symbol_sets(gene_sets)
    seed = seed_from(rng)
    tables = [
        _enrichment(entry, testable_sets(entry, sets, options), _weights(entry, options["weight"]), seed)
        for entry in track(entries, "GSEA", len(entries))
    ]
    return stack(entries, tables)


def _weights(entry: Entry, power: float | None) -> np.ndarray:
    """Each gene's step in the running sum."""
    if power == 0 or (power is None and not entry.ranking.merit_is_score):
        return np.ones(len(entry.merit))
    if not entry.ranking.merit_is_score:
        raise InputError(f"{entry.name} is not ranked by a score to weigh genes by. Set `column`, or `weight` to 0.")
    if not (np.abs(entry.merit) < np.finfo(float).max).all():
        raise InputError(f"Some genes of {entry.name} have no finite score to weigh them by. Set `weight` to 0.")
    weights = np.abs(entry.merit) ** (1 if power is None else power)
    return np.maximum(weights / (weights.sum() or 1), LEAST_WEIGHT)


def _enrichment(entry: Entry, members: dict[str, np.ndarray], weights: np.ndarray, seed: int) -> pd.DataFrame:
    try:
        import gseapy
    except ImportError as error:
        raise GenesiftError("GSEA needs GSEApy. Install it with: pip install 'genesift[gsea]'") from error

    # Names in a family are neighbours in the alphabet, so ties in name order would make false enrichment.
    order = np.lexsort((np.random.default_rng(seed).random(len(weights)), -entry.merit))
    # GSEApy sees positions only: it would change the case of names, and split sets' names at separators.
    fit = gseapy.Prerank(
        pd.DataFrame({"gene": [f"G{position}" for position in order], "weight": weights[order]}),
        {f"S{number}": [f"G{position}" for position in found] for number, found in enumerate(members.values())},
        min_size=1,
        max_size=len(order),
        permutation_num=PERMUTATIONS,
        ascending=None,
        no_plot=True,
        seed=seed,
        method="multilevel",
        eps=SMALLEST_PVALUE,
    )
    fit._logger.disabled = True
    fit.run()
    found = fit.res2d.set_index("Term").loc[[f"S{number}" for number in range(len(members))]]
    names = entry.genes["gene"].to_numpy()
    edges = [sorted(int(label[1:]) for label in labels.split(";") if label) for labels in found["Lead_genes"]]
    table = pd.DataFrame(
        {
            "gene_set": list(members),
            "n_known": [len(positions) for positions in members.values()],
            "es": found["ES"].to_numpy(dtype=float),
            "nes": found["NES"].to_numpy(dtype=float),
            "pvalue": found["NOM p-val"].to_numpy(dtype=float),
            "leading_edge": [", ".join(names[edge]) for edge in edges],
        }
    )
    return with_qvalues(table)
