"""The ways in which a file or a table lays out gene sets: in rows, in columns, as a matrix, or as a long list."""

import logging
import re
import warnings
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from genesift.core.errors import GenesiftWarning, InputError, examples
from genesift.genes.names import current_symbols, is_human_gene

from .tables.axis_names import check_genes, gene_share, is_numbering, warn_of_lookalikes
from .tables.file_table import LIST_SEPARATORS, FileTable
from .tables.files import FilePath, extension, plain_name
from .tables.headings import find, find_gene, is_heading, key
from .tables.layout import SAMPLED_ROWS, extent, is_comment, split_lines
from .tables.numbers import Numbers, is_number, looks_numeric
from .tables.read import Table, whole
from .tables.text import as_names

SIGNS = {"up": 1.0, "+": 1.0, "down": -1.0, "dn": -1.0, "-": -1.0}

_SET_HEADINGS = (
    "gene_set",
    "gs_name",
    "set",
    "set_name",
    "pathway",
    "term",
    "term_name",
    "source",
    "panel",
    "ont",
    "tf",
)
_MEMBER_HEADINGS = ("target", "member")
_WEIGHT_HEADINGS = ("weight", "mor", "direction", "sign")
# Where several columns group the genes, their headings tell what makes sets from what only describes genes.
_GROUPING = re.compile(r"cluster|module|group|celltype|signature|program|pathway|geneset")
_DESCRIBING = re.compile(r"chr|strand|(bio|gene|locus)type|species|organism|tax|^p$|pval|padj|fdr|^n$|^num|count")
_FLAGS = {"true": "1", "false": "0", "yes": "1", "no": "0", "x": "1"}
_DESCRIPTION = re.compile(r"(?i)|n/?a|null|https?:.*")
_BETWEEN_GENES = r"\s*[,;/|]\s*"
# Numbers count half as genes, so a column of ranks stays below this.
_COLUMN_OF_GENES = 0.6
# Genes for each label. Fewer are repeats by chance, though a column that is alone has little else to be.
_SMALLEST_GROUP, _SMALLEST_LONE_GROUP = 3, 1.5


class GeneSet(NamedTuple):
    """Without `weights`, every gene has weight 1."""

    name: str
    genes: Sequence[str]
    weights: Sequence[float | None] | None = None


def open_sets(path: FilePath) -> FileTable:
    separators = "" if extension(path) == ".gmt" else LIST_SEPARATORS
    return FileTable(path, lambda row: None not in (find(row, *_SET_HEADINGS), _gene_position(row)), separators)


def sets_in_file(table: FileTable) -> list[GeneSet]:
    if extension(table.name) == ".gmt" or _is_gmt(table):
        return _in_rows(table.name, table.lines())
    return sets_in_table(table, plain_name(table.name).stem)


def sets_in_table(table: Table, name: str) -> list[GeneSet]:
    """`name` is that of the one set which a list of genes is."""
    gene, rows = _gene_position(table.header), table.first_rows()
    if gene is None and _has_sets_in_columns(table, rows):
        return _in_columns(table.header, whole(table))
    if gene is None and _is_row_of_data(table.header, rows):
        table.treat_header_as_row()
    header, columns = table.header, whole(table)
    shares = {at: gene_share(column.unique()) for at, column in enumerate(columns) if column.count()}
    if not shares:
        return []
    of_genes = [at for at, share in shares.items() if share > _COLUMN_OF_GENES]
    if gene is None and len(columns[0]) == 1 and not any(header):  # All on one line.
        return [GeneSet(name, [columns[at][0] for at in shares if not is_number(columns[at][0]) or len(of_genes) != 1])]
    if gene is None:
        # Of a regulator and its targets, it is the regulator that repeats.
        gene = max(
            shares, key=lambda at: (at in of_genes or shares[at], not is_numbering(columns[at]), columns[at].n_unique())
        )
    check_genes(columns[gene], table.name)
    others = {at: columns[at] for at in shares if at != gene}
    weight = next((at for at, column in others.items() if _are_directions(column)), find(header, *_WEIGHT_HEADINGS))
    weights = _weights(table.name, others.pop(weight), columns[gene]) if weight in others else None
    group = _grouping(table, others, columns[gene], gene)
    if group is None and weights is None and (found := _in_matrix(table.name, header, others, columns[gene])):
        return found
    if group is None and any(not _are_same_genes(columns[gene], columns[at]) for at in of_genes) and not header[gene]:
        raise InputError(f"{table.name} has several columns of genes. Add a first line that names each column's set.")
    return _in_long_table(table.name, name if group is None else columns[group], columns[gene], weights)


def _gene_position(header: Sequence[str]) -> int | None:
    return find_gene(header, *_MEMBER_HEADINGS)


def _is_row_of_data(header: list[str], rows: list[list[str]]) -> bool:
    """A header has a blank corner or a known heading, or no gene, and words above numbers or above other repeats."""
    if not header[0] or any(map(is_heading, header)):
        return False
    below = [
        (name, cells) for name, *cells in zip(header, *rows, strict=True) if name and not is_number(name) and cells
    ]
    if any(all(map(is_number, cells)) for _, cells in below):
        return False
    is_new = any(name not in cells and 2 * len(set(cells)) <= len(cells) for name, cells in below)
    return not is_new or gene_share(as_names(header)) > 0


def _is_gmt(table: FileTable) -> bool:
    """Under another name a GMT shows by its descriptions, or by genes where a list of them has further columns."""
    rows = [row[: extent(row)] for row in table.top if not is_comment(row[0]) and extent(row) > 2]
    if table.separator != "\t" or not rows or _gene_position(table.header) is not None:
        return False
    names = as_names([row[0] for row in rows])
    members = as_names([cell.partition(",")[0] for cell in rows[0][2:]])
    is_described = all(_DESCRIPTION.fullmatch(row[1]) for row in rows) and not looks_numeric(members).any()
    is_long = max(map(len, rows)) == 3 and names.is_duplicated().any()
    is_matrix = len(rows) > 1 and looks_numeric(as_names(rows[1][1:])).all()
    return not is_long and not is_matrix and gene_share(names) < max(gene_share(members), 0.5 * is_described)


def _in_rows(path: str, lines: Iterable[str]) -> list[GeneSet]:
    """A GMT line is a name, a description, and the genes, parted by tabs alone."""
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
    if len(described) and is_gene.mean() > 0.8:  # A few descriptions are genes' names by chance.
        raise InputError(
            f"The second cell of a GMT line is a description, but in {path} it is a gene ({described[0][1]}), which "
            "would be lost. Put a description, or na, after each set's name."
        )
    return [_weighted_line(row[0], list(filter(None, row[2:]))) for row in rows]


def _weighted_line(name: str, cells: list[str]) -> GeneSet:
    """Enrichr writes a number after each gene: TP53,1.0. They are weights if some are negative."""
    if "," not in "".join(cells):
        return GeneSet(name, cells)
    found = [re.fullmatch(r"(.*?)(?:, *([-+]?\d*\.?\d+(?:e[-+]?\d+)?))?", cell, re.I) for cell in cells]
    genes, weights = [each[1] for each in found if each], [float(each[2] or 1) for each in found if each]
    return GeneSet(name, genes, weights if min(weights) < 0 else None)


def _has_sets_in_columns(table: Table, rows: list[list[str]]) -> bool:
    """As in a GMX file: under each name a description or none, and then genes, which are not the next column's."""
    if extension(table.name) == ".gmx":
        return True
    columns = [as_names(cells).replace("NA", None) for name, *cells in zip(table.header, *rows, strict=True) if name]
    if len(columns) < 2 or not rows or any(2 * column.drop_nulls().n_unique() < column.count() for column in columns):
        return False
    if all(cell and _DESCRIPTION.fullmatch(cell) for name, cell in zip(table.header, rows[0], strict=True) if name):
        return True
    is_named = gene_share(as_names(table.header)) < _COLUMN_OF_GENES or not isinstance(table, FileTable)
    shares = [gene_share(column.tail(-1) if column.count() > 1 else column) for column in columns]
    # Another species' genes show less, but alike in each column. An id beside a name is neither a third nor shorter.
    are_names = not any(column.str.contains(r"\s").any() or not _are_words(column) for column in columns)
    are_many = len(columns) > 2 or (columns[0][-1] is None) != (columns[1][-1] is None)
    are_genes = min(shares) > _COLUMN_OF_GENES or (are_names and are_many and np.ptp(shares) < 0.5)
    return is_named and are_genes and not _are_same_genes(columns[0], columns[1])


def _are_same_genes(first: pl.Series, second: pl.Series) -> bool:
    """Whether two columns spell most rows' genes in two ways, as symbols and ids or for two species."""
    pairs = pl.DataFrame({"first": first, "second": second}).drop_nulls()
    ours, theirs = (np.array(current_symbols(column.str.to_uppercase())) for column in pairs)
    are_ids = [column.str.contains(r"^(ENS[A-Z]*G)?\d+(\.\d+)?$").all() for column in pairs]
    return are_ids[0] != are_ids[1] or 2 * (ours == theirs).sum() > len(pairs)


def _in_columns(header: list[str], columns: list[pl.Series]) -> list[GeneSet]:
    named = {name: column for name, column in zip(header, columns, strict=True) if name}
    firsts = as_names([column[0] for column in named.values() if len(column)]).fill_null("")
    below = gene_share(pl.concat([column.slice(1) for column in named.values()]))
    is_described = all(_DESCRIPTION.fullmatch(cell) or " " in cell for cell in firsts) or gene_share(firsts) < below / 2
    pairs = zip(header, columns, strict=True)
    return [GeneSet(name, column.slice(int(is_described)).drop_nulls().to_list()) for name, column in pairs if name]


def _in_matrix(source: str, header: list[str], others: dict[int, pl.Series], labels: pl.Series) -> list[GeneSet]:
    """Genes along one side and sets along the other, with flags between them, or weights that are mostly 0."""
    numeric = {header[at]: _as_flags(column) for at, column in others.items() if header[at] and not _are_words(column)}
    if not numeric:
        return []
    cells = pl.concat(numeric.values())
    distinct = cells.unique()
    is_word = cells.is_in(distinct.filter(~looks_numeric(distinct)).implode()).fill_null(False)
    values = Numbers(source).parse(cells.set(is_word, "1"), str).reshape(len(numeric), -1)
    values[np.isnan(values)] = 0
    are_flags = np.isin(values, (-1, 0, 1)).all() and (values == 0).any()
    if not (are_flags or (len(values) > 1 and (values == 0).mean() >= 0.5)) or len(values) == 1 < len(others):
        return []
    if is_word.any():
        at = is_word.arg_true()[0]
        raise InputError(f"{source} holds {cells[at]!r} for {labels[at % len(labels)]}. Write 1, 0 or a weight.")
    names, genes = as_names(list(numeric)), labels.fill_null("")
    if gene_share(names) > max(gene_share(genes), _COLUMN_OF_GENES):
        names, genes, values = genes, names, values.T
    sets = zip(names, values, strict=True)
    return [GeneSet(name, genes.filter(row != 0).to_list(), row[row != 0].tolist()) for name, row in sets]


def _are_directions(cells: pl.Series) -> bool:
    return cells.str.contains(r"(?i)^(up|down)([-_ ]?regulated)?$").all()


def _weights(source: str, cells: pl.Series, genes: pl.Series) -> pl.Series:
    cells = cells.str.to_lowercase().str.replace(r"[-_ ]?regulated$", "").replace(SIGNS)
    return pl.Series(Numbers(source).parse(cells, lambda at: f"as the weight of {genes[at]}")).fill_nan(None)


def _grouping(table: Table, others: dict[int, pl.Series], genes: pl.Series, gene: int) -> int | None:
    """The column that gives each row's set: by its heading, or as the one that sorts the genes into groups."""
    if (named := find(table.header, *_SET_HEADINGS)) in others:
        return named
    headings = {at: key(table.header[at]) for at in others}
    words = {at for at, column in others.items() if _are_words(column)}
    if _lists_genes(genes):
        return min((at for at in words if others[at].is_unique().all()), default=None)
    labels = {at: column for at, column in others.items() if at in words or _are_codes(column)}
    repeating = [at for at, column in labels.items() if column.n_unique() < len(column)]
    groups = [at for at in repeating if _GROUPING.search(headings[at])] or [
        at
        for at in repeating
        if not _DESCRIBING.search(headings[at])
        and _makes_groups(labels[at], at in words, is_alone=len(others) == 1, is_first=at < gene)
    ]
    if not groups:
        return None
    # Several columns may name the same groups, as an id and a title do.
    if pl.DataFrame([others[at] for at in groups]).n_unique() > min(others[at].n_unique() for at in groups):
        message = (
            f"In {table.name}, several columns could give each gene's set: "
            f"{examples(table.header[at] for at in groups)}. Name the right one gene_set, or keep only the genes."
        )
        if genes.drop_nulls().is_duplicated().any():
            raise InputError(message)
        warnings.warn(f"{message} All genes are taken for one set.", GenesiftWarning, stacklevel=2)
        return None
    if heading := table.header[groups[0]]:
        logging.getLogger("genesift").info("Taking the column %s for each gene's set.", heading)
    return groups[0]


def _makes_groups(labels: pl.Series, are_words: bool, is_alone: bool, is_first: bool) -> bool:
    """Of a column that repeats. `is_alone` if it is the only one beside the genes, `is_first` if it precedes them."""
    n_groups = labels.drop_nulls().n_unique()
    if not are_words:  # Numbers may be counts or ranks, and 0 and 1 are flags.
        return is_alone and not labels.is_in(["0", "1"]).all() and len(labels) >= _SMALLEST_GROUP * n_groups
    if is_alone and is_first:
        return labels[0] is not None
    return n_groups > 1 and labels.count() >= (_SMALLEST_LONE_GROUP if is_alone else _SMALLEST_GROUP) * n_groups


def _as_flags(cells: pl.Series) -> pl.Series:
    return cells.str.to_lowercase().replace(_FLAGS)


def _are_words(cells: pl.Series) -> bool:
    is_numeric = looks_numeric(_as_flags(cells.drop_nulls().head(SAMPLED_ROWS)))
    return 2 * is_numeric.sum() <= is_numeric.count()


def _are_codes(cells: pl.Series) -> bool:
    """Whole numbers from 0 or 1, as clustering gives them."""
    return is_numbering(cells.drop_nulls())


def _lists_genes(cells: pl.Series) -> bool:
    """Enrichment tools write all of a set's genes in one cell."""
    return 2 * cells.str.contains(_BETWEEN_GENES).sum() > len(cells) and not cells.str.contains("///").any()


def _in_long_table(source: str, sets: str | pl.Series, genes: pl.Series, weights: pl.Series | None) -> list[GeneSet]:
    rows = genes.to_frame("gene").with_columns(set=pl.lit(sets), weight=pl.lit(1.0 if weights is None else weights))
    if _lists_genes(genes):
        rows = rows.with_columns(pl.col("gene").str.replace_all(_BETWEEN_GENES, ",").str.split(",")).explode("gene")
    if nameless := rows.filter(pl.col("set").is_null())["gene"].drop_nulls().to_list():
        raise InputError(f"{source} lists genes without a set: {examples(nameless)}. Name the set in every row.")
    warn_of_lookalikes(rows["set"].drop_nulls().unique(), "the gene sets")
    members = pl.col("gene", "weight").filter(pl.col("gene").is_not_null())
    return [
        GeneSet(*row) for row in rows.drop_nulls("set").group_by("set", maintain_order=True).agg(members).iter_rows()
    ]
