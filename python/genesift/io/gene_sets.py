"""Gene sets, from any source, as a mapping from names to genes."""

import os
import warnings
from collections.abc import Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.go import go_sets, names_go_sets
from genesift.genes.names import is_human_gene

from .set_layouts import SIGNS, GeneSet, open_sets, sets_in_file, sets_in_table
from .tables.axis_names import gene_share, usable_genes
from .tables.file_table import FileTable
from .tables.files import extension, is_path
from .tables.frame_table import FrameTable, is_frame
from .tables.headings import distinct_names
from .tables.text import as_names, as_text

# Each set's genes, with their weights.
WeightedSets = dict[str, dict[str, float]]

_UNNAMED = "genes"
# Real Entrez ids are nearly all known. Of the numbers up to 20,000 about half are.
_KNOWN_SHARE_OF_IDS = 0.9


def read_known_sets(source: Any, account: Account) -> dict[str, list[str]]:
    """The user's sets, or the built-in ones that `source` names."""
    return read_gene_sets(go_sets(source) if names_go_sets(source) else source, account)


def read_gene_sets(source: Any, account: Account) -> dict[str, list[str]]:
    return {name: list(genes) for name, genes in read_weighted_sets(source, account).items()}


def read_weighted_sets(source: Any, account: Account) -> WeightedSets:
    """Each set's distinct genes, as written. Of different sets with one name, the later get a number."""
    sets = _sets(source)
    account.read("gene sets", "sets", len(sets))
    members = pl.DataFrame(
        {
            "set": np.repeat(np.arange(len(sets)), [len(each.genes) for each in sets]),
            "gene": pl.Series([gene for each in sets for gene in each.genes], dtype=pl.String),
            "weight": pl.Series(
                [x for each in sets for x in each.weights or [1.0] * len(each.genes)], dtype=pl.Float64
            ),
        }
    )
    account.read("gene sets", "members", len(members))
    weight, member = pl.col("weight").fill_nan(None), ("set", "gene")
    faults = {"weight 0 or none": (weight == 0).fill_null(True) | weight.is_infinite()}
    if (members["weight"] != 1).any():
        faults["listed with both signs"] = ((weight < 0).any() & (weight > 0).any()).over(member)
        faults["listed again with more weight"] = weight.abs() < weight.abs().max().over(member)
    for reason, fault in (faults | {"listed twice in a set": ~pl.struct(member).is_first_distinct()}).items():
        is_faulty = members.select(fault).to_series()
        account.leave_out("gene sets", "members", reason, is_faulty.sum(), members["gene"].filter(is_faulty))
        members = members.filter(~is_faulty)
    counts = members["gene"].value_counts()
    usable = usable_genes(
        counts["gene"], account, "gene sets", "members", counts["count"].to_numpy(), not is_path(source)
    )
    kept = members.join(counts.filter(usable), on="gene", how="semi", maintain_order="left")
    grouped = kept.group_by("set", maintain_order=True).agg("gene", "weight").iter_rows()
    found = {at: dict(zip(genes, weights, strict=True)) for at, genes, weights in grouped}
    empty = [each.name for at, each in enumerate(sets) if at not in found]
    account.leave_out("gene sets", "sets", "no genes", len(empty), sorted(empty))
    if not found:
        raise InputError(
            f"There is no gene in {source if is_path(source) else 'the gene sets'}. Give a GMT file, a list of genes, "
            "or a table of sets and genes."
        )
    return _named_once([(sets[at].name, genes) for at, genes in found.items()], account)


def check_not_row_numbers(source: Any, known: pl.Series, genes: pd.Index) -> None:
    """Positions among the `genes` would pass for Entrez ids, and the chance matches be ranked."""
    numbers = known.cast(pl.Int64, strict=False)
    if numbers.has_nulls() or (numbers > len(genes)).any() or known.is_in(genes.tolist()).any():
        return
    lists = source.values() if isinstance(source, Mapping) else [source]
    are_text = any(np.asarray(each).dtype.kind not in "iuf" for each in lists)
    is_run = np.ptp(numbers.to_numpy()) == len(numbers) - 1
    if not are_text or is_run or is_human_gene(known).mean() < _KNOWN_SHARE_OF_IDS:
        raise InputError(
            f"The known genes are numbers ({examples(numbers.sort(), 3)}) that look like positions among the "
            f"{len(genes):,} genes of the data. Give the genes' names, or Entrez ids as text."
        )


def _named_once(sets: list[tuple[str, dict[str, float]]], account: Account) -> WeightedSets:
    versions: dict[str, list[dict[str, float]]] = {}
    for name, genes in sets:
        if genes in versions.setdefault(name, []):
            account.leave_out("gene sets", "sets", "given twice", 1, [name])
            account.leave_out("gene sets", "members", "of a set that is given twice", len(genes))
        else:
            versions[name].append(genes)
    shared = sorted(name for name, found in versions.items() if len(found) > 1)
    if shared:
        warnings.warn(
            f"Different gene sets have the same name: {examples(shared)}. All are kept, and numbered.",
            GenesiftWarning,
            stacklevel=3,
        )
    for name in shared:  # By content, so that the order of the lines does not decide which set keeps the name.
        versions[name].sort(key=lambda genes: sorted(genes.items()))
    sets = [(name, found[0]) for name, found in versions.items()]
    sets += [(name, genes) for name in shared for genes in versions[name][1:]]
    return dict(zip(distinct_names(name for name, _ in sets), (genes for _, genes in sets), strict=True))


def _sets(source: Any) -> list[GeneSet]:
    if isinstance(source, FileTable) or is_path(source):
        return sets_in_file(source if isinstance(source, FileTable) else open_sets(source))
    if is_frame(source):
        return sets_in_table(FrameTable(source), _UNNAMED)
    if isinstance(source, pd.Series) and not all(map(pd.api.types.is_scalar, source)):
        source = source.to_dict()
    if isinstance(source, Mapping) and not _holds_numbers_by_gene(source):
        return [_one_set(str(name), genes) for name, genes in source.items()]
    if not isinstance(source, Iterable):
        raise InputError(
            f"Gene sets must be a file, a table, a mapping or a list of genes, not {type(source).__name__}."
        )
    items = list(source)
    if items and all(isinstance(each, os.PathLike) or extension(each) in (".gmt", ".gmx") for each in items):
        return [found for each in items for found in _sets(each)]
    return [_one_set(_UNNAMED, source if isinstance(source, pd.Series | Mapping) else items)]


def _holds_numbers_by_gene(source: Mapping) -> bool:
    return bool(source) and all(isinstance(value, Real | np.bool_) for value in source.values())


def _one_set(name: str, genes: Any) -> GeneSet:
    if isinstance(genes, Mapping) and _holds_numbers_by_gene(genes):
        return GeneSet(name, as_names(genes.keys()).fill_null("").to_list(), list(map(float, genes.values())))
    if isinstance(genes, Mapping) and all(str(side).lower() in SIGNS for side in genes):
        signed = [(gene, SIGNS[side.lower()]) for side in genes for gene in _one_set(name, genes[side]).genes]
        return GeneSet(name, [gene for gene, _ in signed], [sign for _, sign in signed])
    # Counts or ranks of genes would pass for Entrez ids.
    if isinstance(genes, pd.Series) and genes.dtype.kind in "biuf":
        if (genes < 0).any():
            return GeneSet(name, as_names(genes.index).fill_null("").to_list(), genes.astype(float).tolist())
        if gene_share(as_text(genes.index)) > 0.5:
            genes = genes.index[genes.to_numpy(bool, na_value=False)] if genes.dtype.kind == "b" else genes.index
    genes = list(genes) if isinstance(genes, Iterable) and not isinstance(genes, str) else [genes]
    if all(type(gene) is str and gene.isascii() for gene in genes):
        return GeneSet(name, [clean for gene in genes if (clean := gene.strip())])
    return GeneSet(name, as_names(genes).drop_nulls().to_list())
