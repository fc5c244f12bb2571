"""Whether called genes are enriched for a known list, or for gene sets: Fisher's exact test, one-sided."""

import logging
from typing import Unpack

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.data import GeneSets
from genesift.core.errors import InputError, examples
from genesift.core.fdr import benjamini_hochberg
from genesift.door import door
from genesift.genes.names import current_symbols
from genesift.io.gene_sets import read_known_sets

from .comparison import NAME_THE_UNIVERSE, Entry, compare, has_background, read_symbols, stack
from .options import CallOptions, FisherOptions, Known, OverRepresentationOptions, Rankings, SetOptions

logger = logging.getLogger("genesift")


@door
def fisher(rankings: Rankings, known: Known, **options: Unpack[FisherOptions]) -> pd.DataFrame:
    """Test whether the called genes hold more known genes than chance would put there.

    The calls are the first `top` genes, or the significant ones, or the whole of a bare list.

    Parameters
    ----------
    {options}

    Returns
    -------
    ranking, n_genes, n_called, n_known, n_found, expected, fold_enrichment, pvalue, genes.
    """
    entries, symbols = compare(rankings, options), read_symbols(known, "the known list")
    tables = [
        _tests(entry, called, [np.flatnonzero(entry.truth(symbols))])
        for entry, called in zip(entries, _calls(entries, options), strict=True)
    ]
    return stack(entries, tables)


@door
def over_representation(
    rankings: Rankings, gene_sets: GeneSets, **options: Unpack[OverRepresentationOptions]
) -> pd.DataFrame:
    """Test the called genes for each gene set, with Benjamini-Hochberg q-values over each ranking's sets.

    Parameters
    ----------
    {options}

    Returns
    -------
    ranking, gene_set, n_genes, n_called, n_known, n_found, expected, fold_enrichment, pvalue, qvalue, genes;
    each ranking's best set first.
    """
    entries, sets = compare(rankings, options), read_symbol_sets(gene_sets)
    tables = []
    for entry, called in zip(entries, _calls(entries, options), strict=True):
        members = testable_sets(entry, sets, options)
        table = _tests(entry, called, list(members.values()))
        table.insert(0, "gene_set", list(members))
        tables.append(with_qvalues(table))
    return stack(entries, tables)


def upper_tail(n_shared: np.ndarray, n_genes: float, n_first: np.ndarray, n_second: np.ndarray) -> np.ndarray:
    """The chance that two random draws from the genes share so many or more."""
    from scipy.stats import hypergeom

    return hypergeom.sf(n_shared - 1, n_genes, n_first, n_second)


def read_symbol_sets(source: GeneSets) -> dict[str, list[str]]:
    sets = read_known_sets(source, Account())
    names = list({gene for genes in sets.values() for gene in genes})
    symbol = dict(zip(names, current_symbols(names), strict=True))
    return {name: [symbol[gene] for gene in genes] for name, genes in sets.items()}


def testable_sets(entry: Entry, sets: dict[str, list[str]], options: SetOptions) -> dict[str, np.ndarray]:
    """The positions in the entry of the genes of each set that has a size to test."""
    entry.require_universe()
    position = {symbol: place for place, symbol in enumerate(entry.genes.index)}
    members = {name: sorted({position[gene] for gene in genes if gene in position}) for name, genes in sets.items()}
    largest = min(options["max_size"], len(position) - 1)
    kept = {name: np.array(found) for name, found in members.items() if options["min_size"] <= len(found) <= largest}
    if not kept:
        raise InputError(
            f"No set has {options['min_size']} to {largest} genes among those of {entry.name} "
            f"({examples(entry.genes['gene'])}); the most is {max(map(len, members.values()), default=0)}, and the "
            f"sets have names such as {examples(gene for genes in sets.values() for gene in genes)}. "
            "Check the species, or change `min_size` or `max_size`."
        )
    logger.info(
        f"{entry.name}: testing the {len(kept):,} of {len(sets):,} sets with {options['min_size']} to {largest} genes."
    )
    return kept


def with_qvalues(table: pd.DataFrame) -> pd.DataFrame:
    qvalues = benjamini_hochberg(table["pvalue"].to_numpy())
    table.insert(table.columns.get_loc("pvalue") + 1, "qvalue", qvalues)
    return table.sort_values(["pvalue", "gene_set"])


def _calls(entries: list[Entry], options: CallOptions) -> list[np.ndarray]:
    for entry in entries:
        entry.require_universe()
    calls = [entry.calls(options) for entry in entries]
    if not has_background(entries, calls):
        raise InputError(
            "Every listed gene is called, so the genes that were passed over are unknown. "
            f"Set `top` to call fewer, or {NAME_THE_UNIVERSE}."
        )
    return calls


def _tests(entry: Entry, called: np.ndarray, members: list[np.ndarray]) -> pd.DataFrame:
    names = entry.genes["gene"].to_numpy()
    found = [names[positions[called[positions]]] for positions in members]
    n_called, n_known, n_found = called.sum(), np.array(list(map(len, members))), np.array(list(map(len, found)))
    expected = n_called * n_known / len(names)
    return pd.DataFrame(
        {
            "n_genes": len(names),
            "n_called": n_called,
            "n_known": n_known,
            "n_found": n_found,
            "expected": expected,
            "fold_enrichment": n_found / expected if n_called else np.nan,
            "pvalue": upper_tail(n_found, len(names), n_known, n_called),
            "genes": [", ".join(genes) for genes in found],
        }
    )
