"""Gene sets, from any source, as a mapping from names to genes."""

import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from genesift.core.account import Account
from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.go import go_sets, names_go_sets
from genesift.genes.names import is_human_gene

from .tables.axis_names import gene_share, is_numbering, usable_genes
from .tables.file_table import LIST_SEPARATORS, FileTable
from .tables.files import as_path, extension, is_path, plain_name, read_lines
from .tables.frame_table import FrameTable, is_frame
from .tables.headings import distinct_names, find, find_gene, is_heading
from .tables.layout import split_lines
from .tables.numbers import is_number
from .tables.read import Table, whole
from .tables.text import as_names, as_text

Sets = list[tuple[str, list[str]]]

_SET_HEADINGS = ("gene_set", "gs_name", "set", "set_name", "pathway", "term", "term_name", "source", "panel", "ont")
_MEMBER_HEADINGS = ("target", "member")
_UNNAMED = "genes"


def read_known_sets(source: Any, account: Account) -> dict[str, list[str]]:
    """The user's sets, or the built-in ones that `source` names."""
    return read_gene_sets(go_sets(source) if names_go_sets(source) else source, account)


def read_gene_sets(source: Any, account: Account) -> dict[str, list[str]]:
    """Each set's distinct genes, as written. Of different sets with one name, the later get a number."""
    sets = _sets(source)
    account.read("gene sets", "sets", len(sets))
    members = pl.DataFrame(
        {
            "set": [at for at, (_, genes) in enumerate(sets) for _ in genes],
            "gene": [gene for _, genes in sets for gene in genes],
        },
        schema={"set": pl.Int64, "gene": pl.String},
    )
    account.read("gene sets", "members", len(members))
    distinct = members.unique(maintain_order=True)
    account.leave_out("gene sets", "members", "listed twice in a set", len(members) - len(distinct))
    counts = distinct["gene"].value_counts()
    usable = usable_genes(
        counts["gene"], account, "gene sets", "members", counts["count"].to_numpy(), not is_path(source)
    )
    kept = distinct.join(counts.filter(usable), on="gene", how="semi", maintain_order="left")
    genes = dict(kept.group_by("set", maintain_order=True).agg("gene").iter_rows())
    empty = [name for at, (name, _) in enumerate(sets) if at not in genes]
    account.leave_out("gene sets", "sets", "no genes", len(empty), sorted(empty))
    if not genes:
        raise InputError(
            f"There is no gene in {source if is_path(source) else 'the gene sets'}. Give a GMT file, a list of genes, "
            "or a table of sets and genes."
        )
    return _named_once([(sets[at][0], found) for at, found in genes.items()], account)


def _named_once(sets: Sets, account: Account) -> dict[str, list[str]]:
    versions: dict[str, dict[tuple[str, ...], list[str]]] = {}
    for name, genes in sets:
        of_name = versions.setdefault(name, {})
        if (content := tuple(sorted(genes))) in of_name:
            account.leave_out("gene sets", "sets", "given twice", 1, [name])
            account.leave_out("gene sets", "members", "of a set that is given twice", len(genes))
        of_name.setdefault(content, genes)
    # Numbered by content, so that the order of the lines does not decide which set keeps the name.
    ordered = {name: [of_name[content] for content in sorted(of_name)] for name, of_name in versions.items()}
    later = [(name, genes) for name in sorted(ordered) for genes in ordered[name][1:]]
    if later:
        warnings.warn(
            f"Different gene sets have the same name: {examples(dict(later))}. All are kept, and numbered.",
            GenesiftWarning,
            stacklevel=3,
        )
    sets = [(name, found[0]) for name, found in ordered.items()] + later
    return dict(zip(distinct_names(name for name, _ in sets), (genes for _, genes in sets), strict=True))


def open_sets(path: Path) -> FileTable:
    return FileTable(path, lambda row: _long_columns(row) is not None, LIST_SEPARATORS)


def _sets(source: Any) -> Sets:
    if isinstance(source, FileTable):
        return _in_file(source)
    if is_path(source):
        path = as_path(source)
        return _gmt(str(path), read_lines(path)) if extension(path) == ".gmt" else _in_file(open_sets(path))
    if is_frame(source):
        return _in_table(FrameTable(source), _UNNAMED)
    if isinstance(source, pd.Series) and not all(map(pd.api.types.is_scalar, source)):
        source = source.to_dict()
    if isinstance(source, Mapping):
        return [(str(name), _genes(genes)) for name, genes in source.items()]
    if not isinstance(source, Iterable):
        raise InputError(
            f"Gene sets must be a file, a table, a mapping or a list of genes, not {type(source).__name__}."
        )
    items = list(source)
    if items and all(isinstance(each, os.PathLike) or extension(each) == ".gmt" for each in items):
        return [found for each in items for found in _sets(each)]
    return [(_UNNAMED, _genes(source if isinstance(source, pd.Series) else items))]


def _genes(genes: Any) -> list[str]:
    # Counts or ranks of genes would pass for Entrez ids.
    if isinstance(genes, pd.Series) and genes.dtype.kind in "biuf" and gene_share(as_text(genes.index)) > 0.5:
        genes = genes.index[genes.to_numpy(bool, na_value=False)] if genes.dtype.kind == "b" else genes.index
    genes = list(genes) if isinstance(genes, Iterable) and not isinstance(genes, str) else [genes]
    if all(type(gene) is str for gene in genes):
        return [name for gene in genes if (name := gene.strip())]
    return as_names(genes).drop_nulls().to_list()


def _in_file(table: FileTable) -> Sets:
    # Under another name a GMT shows by having genes where a list of them has further columns.
    first, rest = as_names(table.header[:1]), as_names([_unweighted(cell) for cell in table.header[2:]])
    has_header = find_gene(table.header, *_MEMBER_HEADINGS) is not None
    if table.separator == "\t" and not has_header and gene_share(rest) > gene_share(first):
        return _gmt(table.name, table.lines())
    return _in_table(table, plain_name(table.name).stem)


def _gmt(path: str, lines: Iterable[str]) -> Sets:
    """A line is a name, a description, and the genes, parted by tabs alone."""
    rows = split_lines(list(lines), "\t")
    if rows and max(map(len, rows)) < 3:
        raise InputError(
            f"{path} is not a GMT file, whose lines hold a name, a description and genes, parted by tabs. Its first "
            f"line starts with {rows[0][0][:40]!r}. Save it as tab-separated text."
        )
    described = [row for row in rows if len(row) > 2]
    is_gene = is_human_gene(
        row[1] if row[1] not in (row[0], *row[2:]) and not is_number(row[1]) else "" for row in described
    )
    if len(described) and is_gene.mean() > 0.8:
        raise InputError(
            f"The second cell of a GMT line is a description, but in {path} it is a gene ({described[0][1]}), which "
            "would be lost. Put a description, or na, after each set's name."
        )
    return [(row[0], [_unweighted(gene) for gene in row[2:] if gene]) for row in rows]


def _unweighted(cell: str) -> str:
    """Enrichr writes a weight after each gene: TP53,1.0."""
    gene, _, weight = cell.partition(",")
    return gene if weight and is_number(weight) else cell


def _long_columns(header: Any) -> tuple[int, int] | None:
    name, gene = find(header, *_SET_HEADINGS), find_gene(header, *_MEMBER_HEADINGS)
    return None if name is None or gene is None else (name, gene)


def _in_table(table: Table, name: str) -> Sets:
    """A row for each set and gene, or a list of genes with or without further columns."""
    positions, gene = _long_columns(table.header), find_gene(table.header, *_MEMBER_HEADINGS)
    if gene is None and table.header[0] and not any(map(is_heading, table.header)):
        table.treat_header_as_row()
    columns = whole(table)
    shares = {at: gene_share(column) for at, column in enumerate(columns) if column.count()}
    if not shares:
        return []
    of_genes = [at for at, share in shares.items() if share > 0.6] if gene is None else [gene]
    if gene is None and len(columns[0]) == 1 and not any(table.header):  # All on one line.
        return [(name, [columns[at][0] for at in shares if not is_number(columns[at][0]) or len(of_genes) != 1])]
    # The names of sets repeat. Row numbers and ids beside a list do not.
    repeats = columns[0].is_duplicated().any() and columns[0].n_unique() < columns[-1].n_unique()
    if positions is None and list(shares) == [0, 1] and repeats and (1 in of_genes or not of_genes):
        positions = (0, 1)
    if positions is None and len(of_genes) > 1:
        raise InputError(
            f"{table.name} has several columns of genes. Name one of them gene, or give the sets as a GMT file."
        )
    if positions is None:
        gene = of_genes[0] if of_genes else max(shares, key=lambda at: (shares[at], not is_numbering(columns[at])))
        return [(name, columns[gene].drop_nulls().to_list())]
    pairs = pl.DataFrame({"set": columns[positions[0]], "gene": columns[positions[1]]})
    if nameless := pairs.filter(pl.col("set").is_null())["gene"].drop_nulls().to_list():
        raise InputError(f"{table.name} lists genes without a set: {examples(nameless)}. Name the set in every row.")
    return list(
        pairs.drop_nulls("set").group_by("set", maintain_order=True).agg(pl.col("gene").drop_nulls()).iter_rows()
    )
