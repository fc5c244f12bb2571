"""Network files and tables as rows of two nodes and a weight: edge lists, STRING, BioGRID and SIF."""

import logging
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError, examples
from genesift.io.tables.axis_names import gene_share
from genesift.io.tables.files import read_lines
from genesift.io.tables.frame_table import FrameTable
from genesift.io.tables.headings import find, is_heading
from genesift.io.tables.layout import split_lines
from genesift.io.tables.numbers import Numbers, is_number
from genesift.io.tables.read import Table, clean_columns

# A node without edges is a row whose second node is null.
SCHEMA = {"first": pl.String, "second": pl.String, "weight": pl.Float64}
# What STRING calls high confidence.
STRING_CUT_OFF = 700

_BIOGRID = {
    "first": ("Official Symbol Interactor A",),
    "second": ("Official Symbol Interactor B",),
    "kind": ("Experimental System Type",),
    "first_species": ("Organism ID Interactor A", "Organism Interactor A"),
    "second_species": ("Organism ID Interactor B", "Organism Interactor B"),
}
_PAIRS = (
    ("preferredName_A", "preferredName_B"),
    ("source_genesymbol", "target_genesymbol"),
    *(
        (f"{word}{a}", f"{word}{b}")
        for word in ("gene", "symbol", "protein", "node", "interactor")
        for a, b in ("ab", "12")
    ),
    ("source", "target"),
    ("from", "to"),
)
_WEIGHTS = ("combined_score", "weight", "score", "confidence")
_RELATION = re.compile(r"p[pdrm]|gl|[a-z]+([- ][a-z]+)+|interacts|binds|activates|inhibits")


def is_database_header(row: Sequence[str]) -> bool:
    """BioGRID and STRING's web pages start their header with #, as if it were a comment."""
    return find(row, "combined_score", *_BIOGRID["first"]) is not None


def is_string(table: Table) -> bool:
    return find(table.header, "combined_score") is not None


def read_edges(table: Table, min_score: float | None, account: Account) -> pl.DataFrame:
    if find(table.header, *_BIOGRID["first"]) is not None:
        edges = pl.concat(_biogrid(table, account))
    elif is_string(table):
        edges = pl.concat(_string(table, STRING_CUT_OFF if min_score is None else min_score, account))
    else:
        edges = _plain(table, min_score, account)
    table.count(account, "network")
    return edges


def above(edges: pl.DataFrame, min_score: float | None, account: Account) -> pl.DataFrame:
    if min_score is None:
        return edges
    # A negative weight stays, to be refused.
    return without(edges, pl.col("weight").is_between(0, min_score, "left"), f"score below {min_score:g}", account)


def read_sif(path: Path, account: Account) -> pl.DataFrame:
    """A line is a node, a relation and any number of targets. If the file has a tab, only tabs part them."""
    lines = [line for line in read_lines(path) if not line.startswith("#")]
    rows = split_lines(lines, "\t" if any("\t" in line for line in lines) else " ")
    edges: list[tuple[str, str | None, float]] = []
    for node, *rest in ([cell for cell in row if cell] or [""] for row in rows):
        if len(rest) == 1:
            raise InputError(
                f"{path} has a line with two cells ({node}, {rest[0]}), but SIF needs a node, a relation and a target. "
                "If it is a list of pairs, rename it to end in .txt; otherwise it is cut off."
            )
        edges += [(node, target, 1.0) for target in rest[1:]] or [(node, None, 1.0)]
    account.read("network", "rows", len(edges))
    return pl.DataFrame(edges, SCHEMA, orient="row")


def without(edges: pl.DataFrame, fault: pl.Expr, reason: str, account: Account) -> pl.DataFrame:
    kept = edges.filter(~fault.fill_null(False))
    account.leave_out("network", "rows", reason, len(edges) - len(kept))
    return kept


def _named_pair(header: Sequence[str]) -> tuple[int, int] | None:
    for names in _PAIRS:
        first, second = (find(header, name) for name in names)
        if first is not None and second is not None:
            return first, second
    return None


def _biogrid(table: Table, account: Account) -> Iterator[pl.DataFrame]:
    found = {field: find(table.header, *names) for field, names in _BIOGRID.items()}
    if missing := [_BIOGRID[field][0] for field, at in found.items() if at is None]:
        raise InputError(f"{table.name} lacks BioGRID's columns {examples(missing)}. Download the TAB3 format.")
    for edges in clean_columns(table, {field: at for field, at in found.items() if at is not None}):
        is_human = pl.col("first_species").eq_missing("9606") & pl.col("second_species").eq_missing("9606")
        edges = without(edges, ~is_human, "not between human genes", account)
        edges = without(edges, pl.col("kind").str.to_lowercase().ne_missing("physical"), "not physical", account)
        yield edges.select("first", "second", weight=1.0)


def _string(table: Table, cut_off: float, account: Account) -> Iterator[pl.DataFrame]:
    """STRING's downloads score to 1000 and its web pages to 1. An edge that passes the cut-off has weight 1."""
    cut_off = round(cut_off * 1000, 6) if cut_off <= 1 else cut_off
    weight = pl.col("weight")
    for edges in _weighted(table, _named_pair(table.header) or (0, 1), find(table.header, "combined_score")):
        edges = edges.with_columns(weight=pl.when(weight.max() <= 1).then(weight * 1000).otherwise(weight).round(6))
        yield above(edges, cut_off, account).with_columns(weight.sign())


def _weighted(table: Table, pair: tuple[int, int], weight: int | None, min_cells: int = 0) -> Iterator[pl.DataFrame]:
    numbers = Numbers(table.name)
    positions = {"first": pair[0], "second": pair[1], "weight": pair[0] if weight is None else weight}
    for edges in clean_columns(table, positions, min_cells):
        if weight is None:
            yield edges.with_columns(weight=1.0)
        else:
            values = numbers.parse(edges["weight"], lambda at, nodes=edges["first"]: f"as a weight of {nodes[at]}")  # type: ignore[misc]
            yield edges.with_columns(weight=pl.Series(values).fill_nan(None))


def _plain(table: Table, min_score: float | None, account: Account) -> pl.DataFrame:
    header, rows = table.header, table.first_rows()
    if len(header) < 2:
        raise InputError(f"{table.name} has one column ({header[0][:40]}). An edge list has two genes in each row.")
    filled = [at for at in range(len(header)) if any(row[at] for row in rows or [header])]
    numeric = [at for at in filled if 2 * sum(is_number(row[at]) or not row[at] for row in rows) > len(rows)]
    text = [at for at in filled if at not in numeric]
    has_header = isinstance(table, FrameTable) or _is_header(header, rows, numeric)
    if has_header and not header[0] and len(filled) > 2:  # Row names, from R or pandas.
        filled, numeric, text = ([at for at in each if at] for each in (filled, numeric, text))
    if len(text) > 2 and all(_RELATION.fullmatch(row[text[1]]) for row in rows if row[text[1]]):
        del text[1]
    first, second = (has_header and _named_pair(header)) or (text if len(text) > 1 else [*filled, 1, 1])[:2]
    spare = [at for at in numeric if at not in (first, second)]
    weight = find(header, *_WEIGHTS) if has_header else None
    if weight is None and spare:
        if len(filled) == 3 and (not has_header or not header[spare[0]] or header[spare[0]] in ("2", "V3")):
            weight = spare[0]
        else:
            logging.getLogger("genesift").info("No column of the network is named weight; every edge has weight 1.")
    if weight is None and min_score is not None:
        raise InputError(f"`min_score` is set, but {table.name} has no column named weight or score.")
    if not has_header:
        table.treat_header_as_row()
    edges = pl.concat(_weighted(table, (first, second), weight, min_cells=1))
    if mixed := edges.filter(pl.col("second").is_null(), pl.col("first").str.contains(r"[\s,;]"))["first"].to_list():
        raise InputError(f"{table.name} has a line that is not parted as the others are: {mixed[0][:60]}. Correct it.")
    return above(edges, min_score, account)


def _is_header(first: list[str], rows: list[list[str]], numeric: list[int]) -> bool:
    """A first line is an edge unless it has words above numbers, or names that head columns and are no nodes."""
    if not first[0] or any(first[at] and not is_number(first[at]) for at in numeric):
        return True
    nodes = {cell for row in rows for cell in row}
    if nodes.intersection(first[:2]) or numeric[2:] or (numeric and numeric[0] > 1 and first[numeric[0]]):
        return False
    words = [re.sub(r"(?<=[a-z])[ABab12]$|[_ .][ABab12]$", "", cell) for cell in first[:2]]
    are_words = any(map(str.islower, words)) and gene_share(pl.Series(first[:2])) < 0.5 < gene_share(
        pl.Series(list(nodes), dtype=pl.String)
    )
    return _named_pair(first) is not None or (not numeric and (are_words or any(map(is_heading, words))))
