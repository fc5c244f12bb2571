"""The user's gene sets, found among the data's genes."""

import warnings
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.names import match

LEAST_BACKGROUND = 10
# Of the known genes, in data of a whole genome. Data with fewer genes is held to less.
LOW_OVERLAP = 0.2
GENOME = 15_000


@dataclass(frozen=True, eq=False)
class KnownGenes:
    """`table` has a row for every set: gene_set, n_known, n_found, skipped. `positions` are the usable sets' genes."""

    table: pd.DataFrame
    positions: list[np.ndarray]


def find_known(
    sets: dict[str, list[str]], genes: np.ndarray, all_genes: np.ndarray, min_genes: int, account: Account
) -> KnownGenes:
    """`genes` are the usable ones among `all_genes`, so that a constant gene is never mistaken for its synonym."""
    codes, names = pd.factorize(np.array(list(chain.from_iterable(sets.values())), dtype=object))
    in_data = match(names, all_genes)
    position = np.append(pd.Index(genes).get_indexer(all_genes), -1)[in_data]
    absent, unusable = in_data < 0, (in_data >= 0) & (position < 0)
    account.read("known genes", "genes", len(names))
    account.leave_out("known genes", "genes", "not in the data", absent.sum(), names[absent])
    account.leave_out("known genes", "genes", "constant or mostly missing", unusable.sum(), names[unusable])

    sizes = [len(members) for members in sets.values()]
    found = [np.unique(each[each >= 0]) for each in np.split(position[codes], np.cumsum(sizes)[:-1])]
    n_found = np.array([len(each) for each in found])
    reasons = {
        f"fewer than {min_genes} of its genes are in the data and vary": n_found < min_genes,
        "it holds most of the data's genes, which leaves no background": len(genes) - n_found
        < max(LEAST_BACKGROUND, len(genes) // 4),
    }
    skipped = np.select(list(reasons.values()), list(reasons), "")
    table = pd.DataFrame({"gene_set": list(sets), "n_known": sizes, "n_found": n_found, "skipped": skipped})
    for reason in reasons:
        left_out = table.loc[skipped == reason, "gene_set"]
        account.leave_out("gene sets", "sets", reason, len(left_out), left_out)

    if (skipped != "").all():
        best = table.iloc[int(n_found.argmax())]
        raise InputError(
            f"No gene set can be ranked. The best covered, {best['gene_set']}, has {best['n_found']:,} usable genes "
            f"of {best['n_known']:,}: {best['skipped']}. {_overlap(names, absent, unusable, all_genes)}"
        )
    if 1 - absent.mean() < LOW_OVERLAP * min(1, len(all_genes) / GENOME):
        # A few symbols, such as C3, are the same in mouse and human. A ranking from those alone would mislead.
        if _differ_in_case(names, absent, all_genes):
            raise InputError(_overlap(names, absent, unusable, all_genes))
        warnings.warn(_overlap(names, absent, unusable, all_genes), GenesiftWarning, stacklevel=3)
    return KnownGenes(table, [each for each, reason in zip(found, skipped, strict=True) if not reason])


def _differ_in_case(names: np.ndarray, absent: np.ndarray, genes: np.ndarray) -> bool:
    return len({name.upper() for name in names[absent]} & {gene.upper() for gene in genes}) > np.sum(~absent)


def _overlap(names: np.ndarray, absent: np.ndarray, unusable: np.ndarray, genes: np.ndarray) -> str:
    n_shared = int((~absent).sum())
    text = f"The data has {n_shared:,} of the {len(names):,} known genes"
    text += f", and {unusable.sum():,} of those are constant or mostly missing. " if unusable.any() else ". "
    if not absent.any():
        return text + f"They are {examples(names)}; the data has {examples(genes)}. Check the sets, and `min_genes`."
    text += f"The sets name {examples(names[absent])}; the data has {examples(genes)}. "
    if _differ_in_case(names, absent, genes):
        return text + "Many differ only in letter case, as mouse and human symbols do: use sets of the data's species."
    return (
        text
        + "Check that both are of one species, and if the data's rows are probes, set `gene_column` or `probe_map`."
    )
