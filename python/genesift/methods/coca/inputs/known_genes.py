"""The user's gene sets, found among the data's genes."""

import warnings
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from anndata import AnnData

from genesift.core.account import Account
from genesift.core.data import Table
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.names import match
from genesift.io.gene_sets import WeightedSets
from genesift.methods.coca.kernels.ranking import KnownSet
from genesift.methods.coca.options import BY_NAME

from .orthologues import counterparts

# With fewer other genes, there is nothing for a set to stand out from.
LEAST_BACKGROUND = 10
# Of the known genes, in data of a whole genome. Data with fewer genes is held to less.
LOW_OVERLAP = 0.2
GENOME = 15_000
# A `.raw` with this many times the known genes is worth a hint.
RAW_TIMES = 2
UNUSABLE = "constant, mostly missing or seldom detected"


@dataclass(frozen=True, eq=False)
class KnownGenes:
    """`table` has a row for every set: gene_set, n_known, n_found, skipped. `sets` are the usable ones."""

    table: pd.DataFrame
    sets: list[KnownSet]

    @property
    def positions(self) -> list[np.ndarray]:
        return [each.genes for each in self.sets]


def hint_at_raw(sets: WeightedSets, adata: AnnData) -> None:
    """A subset of variable genes lacks most known genes, which scanpy keeps in `.raw`."""
    if "raw_genes" not in adata.uns:
        return
    names = list(dict.fromkeys(chain.from_iterable(sets.values())))
    here, in_raw = (int(np.sum(match(names, genes) >= 0)) for genes in (adata.var_names, adata.uns["raw_genes"]))
    if in_raw >= RAW_TIMES * max(here, 1):
        message = f"The data has {here:,} of the known genes, and its .raw has {in_raw:,}. Set `use_raw` to rank those."
        warnings.warn(message, GenesiftWarning, stacklevel=3)


def find_known(
    sets: WeightedSets,
    genes: np.ndarray,
    all_genes: np.ndarray,
    min_genes: int,
    account: Account,
    orthologues: "Table | None" = None,
) -> KnownGenes:
    """`genes` are the usable ones among `all_genes`, so that a constant gene is never mistaken for its synonym."""
    codes, names = pd.factorize(np.array(list(chain.from_iterable(sets.values())), dtype=object))
    pairs = counterparts(names, all_genes, orthologues)
    absent = ~np.isin(np.arange(len(names)), pairs["name"])
    pairs = pairs.assign(gene=pd.Index(genes).get_indexer(all_genes)[pairs["gene"]]).query("gene >= 0")
    unusable = ~absent & ~np.isin(np.arange(len(names)), pairs["name"])
    account.read("known genes", "genes", len(names))
    lacking = "not in the data" if orthologues is None else "no orthologue in the data"
    account.leave_out("known genes", "genes", lacking, absent.sum(), names[absent])
    account.leave_out("known genes", "genes", UNUSABLE, unusable.sum(), names[unusable])

    sizes = [len(members) for members in sets.values()]
    weights = [weight for members in sets.values() for weight in members.values()]
    members = pd.DataFrame({"set": np.repeat(np.arange(len(sets)), sizes), "name": codes, "weight": weights})
    # Two names of one gene share their weight, and cancel if they go opposite ways.
    members = members.merge(pairs).groupby(["set", "gene"], as_index=False)["weight"].mean().query("weight != 0")
    n_found = np.bincount(members["set"], minlength=len(sets))
    by_set = (np.split(members[column].to_numpy(), np.cumsum(n_found)[:-1]) for column in ("gene", "weight"))
    found = list(map(KnownSet, *by_set))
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
        if orthologues is None and _differ_in_case(names, absent, all_genes):
            raise InputError(_overlap(names, absent, unusable, all_genes))
        warnings.warn(_overlap(names, absent, unusable, all_genes), GenesiftWarning, stacklevel=3)
    return KnownGenes(table, [each for each, reason in zip(found, skipped, strict=True) if not reason])


def _differ_in_case(names: np.ndarray, absent: np.ndarray, genes: np.ndarray) -> bool:
    return len({name.upper() for name in names[absent]} & {gene.upper() for gene in genes}) > np.sum(~absent)


def _overlap(names: np.ndarray, absent: np.ndarray, unusable: np.ndarray, genes: np.ndarray) -> str:
    n_shared = int((~absent).sum())
    text = f"The data has {n_shared:,} of the {len(names):,} known genes"
    text += f", and {unusable.sum():,} of those are {UNUSABLE}. " if unusable.any() else ". "
    if not absent.any():
        return text + f"They are {examples(names)}; the data has {examples(genes)}. Check the sets, and `min_genes`."
    text += f"The sets name {examples(names[absent])}; the data has {examples(genes)}. "
    if _differ_in_case(names, absent, genes):
        return text + (
            "Many differ only in letter case, as mouse and human symbols do. Use sets of the data's species, or set "
            f"`orthologues` to {BY_NAME} or to a table."
        )
    return (
        text
        + "Check that both are of one species, and if the data's rows are probes, set `gene_column` or `probe_map`."
    )
