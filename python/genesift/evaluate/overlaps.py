"""What the calls of two or more methods, or the leading genes of several pathways, have in common."""

from itertools import combinations
from typing import Unpack

import numpy as np
import pandas as pd

from genesift.core.errors import InputError
from genesift.door import door

from .comparison import Entry, compare, has_background
from .enrichment import upper_tail
from .options import CallOptions, Rankings


@door
def overlap(rankings: Rankings, **options: Unpack[CallOptions]) -> pd.DataFrame:
    """The calls that each pair of rankings shares.

    The calls are the first `top` genes, or the significant ones, or the whole of a bare list.

    Parameters
    ----------
    {options}

    Returns
    -------
    first, second, n_first, n_second, n_shared, jaccard, expected, pvalue. The last two are for independent random
    calls, and are missing where the universe is unknown.
    """
    entries, calls = _called(rankings, options)
    symbols = {entry.name: set(entry.genes.index[called]) for entry, called in zip(entries, calls, strict=True)}
    rows = [(a, b, len(symbols[a]), len(symbols[b]), len(symbols[a] & symbols[b])) for a, b in combinations(symbols, 2)]
    table = pd.DataFrame(rows, columns=["first", "second", "n_first", "n_second", "n_shared"])
    n_first, n_second, n_shared = table["n_first"], table["n_second"], table["n_shared"]
    n_genes = len(entries[0].genes) if has_background(entries, calls) else np.nan
    return table.assign(
        jaccard=n_shared / (n_first + n_second - n_shared),
        expected=n_first * n_second / n_genes,
        pvalue=upper_tail(n_shared, n_genes, n_first, n_second),
    )


@door
def shared_genes(rankings: Rankings, **options: Unpack[CallOptions]) -> pd.DataFrame:
    """Which rankings call each gene. Counting the values of called_by gives the regions of a Venn diagram.

    Parameters
    ----------
    {options}

    Returns
    -------
    gene, n_rankings, called_by; the most widely shared first.
    """
    entries, calls = _called(rankings, options)
    rows = [entry.genes[called].assign(name=entry.name) for entry, called in zip(entries, calls, strict=True)]
    by_gene = pd.concat(rows).groupby(level=0)
    table = by_gene.agg(gene=("gene", "first"), n_rankings=("name", "size"), called_by=("name", " & ".join))
    return table.sort_values(["n_rankings", "called_by", "gene"], ascending=[False, True, True], ignore_index=True)


def _called(rankings: Rankings, options: CallOptions) -> tuple[list[Entry], list[np.ndarray]]:
    entries = compare(rankings, options)
    if len(entries) < 2:
        raise InputError(f"An overlap needs two rankings or more, and there is only {entries[0].name}.")
    return entries, [entry.calls(options) for entry in entries]
