"""Expression tables in text: plain, GCT 1.2 and 1.3, and GEO's series matrix."""

from pathlib import Path
from typing import Any

import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.headings import distinct_names
from genesift.io.tables.layout import is_gct
from genesift.io.tables.matrix import Matrix, read_matrix
from genesift.io.tables.numbers import typed
from genesift.io.tables.text import clean_rows


def read_expression_file(path: Path, decimal: str | None, account: Account) -> tuple[Matrix, dict[str, Any] | None]:
    """The values, and the annotation of their columns if the format has any."""
    table = FileTable(path)
    found: tuple[Matrix, dict[str, Any] | None]
    if is_gct(table.preamble):
        found = _gct(table, decimal)
    elif any(row[0].lower().startswith("!series_matrix_table_begin") for row in table.preamble):
        found = _series_matrix(table, decimal)
    else:
        found = read_matrix(table, decimal, as_sparse=False), None
    table.count(account, "expression")
    return found


def _gct(table: FileTable, decimal: str | None) -> tuple[Matrix, dict[str, Any]]:
    """The second line counts rows and samples, and in 1.3 the annotation's columns and rows."""
    sizes = [size for row in table.preamble[1:2] for size in " ".join(row).split()]
    is_old = "1.2" in table.preamble[0][0]
    if len(sizes) != (2 if is_old else 4) or not "".join(sizes).isdecimal():
        example = "20000 48" if is_old else "20000 48 1 0"
        raise InputError(f"The second line of {table.name} must give a GCT's sizes, such as {example}. Add them.")
    n_rows, n_samples, n_side, n_top = [*map(int, sizes), 1, 0][:4]
    found = sum(map(bool, table.header[n_side + 1 :]))
    matrix = read_matrix(table, decimal, as_sparse=False, n_side=n_side + 1, n_top=n_top) if found else None
    if matrix is None or (len(matrix.rows), found) != (n_rows, n_samples):
        raise InputError(
            f"{table.name} announces {n_rows:,} rows and {n_samples:,} samples, but has "
            f"{len(matrix.rows) if matrix else 0:,} rows and {found:,} samples. "
            "If the file is whole, correct its second line."
        )
    top = clean_rows(table.top[len(table.preamble) + 1 :][:n_top])
    return matrix, {row[0]: _column(row[n_side + 1 :][:n_samples]) for row in top}


def _series_matrix(table: FileTable, decimal: str | None) -> tuple[Matrix, dict[str, Any]]:
    if not table.first_rows():
        raise InputError(
            f"{table.name} describes {len(table.header) - 1:,} samples but its table has no rows. GEO keeps the values "
            "of sequencing studies in the series' supplementary files: download the table from there."
        )
    matrix = read_matrix(table, decimal, as_sparse=False, n_side=1)
    if not any("series_matrix_table_end" in line.lower() for line in table.comments):
        raise InputError(f"{table.name} is cut off: its last line must be !series_matrix_table_end. Download it again.")
    return matrix, _geo_annotation(clean_rows(table.preamble), len(matrix.columns))


def _geo_annotation(rows: list[list[str]], n_samples: int) -> dict[str, Any]:
    """Titles and characteristics. A second channel's end in _ch2, and those that a sample has twice are numbered."""
    traits: list[list[tuple[str, str]]] = [[] for _ in range(n_samples)]
    for heading, *cells in rows:
        name = heading.removeprefix("!Sample_")
        if name.startswith(("characteristics", "title", "source_name", "platform_id")) and heading != name:
            # "tissue: liver", on a line that differs from sample to sample.
            is_tagged = name.startswith("characteristics") and any(":" in cell for cell in cells)
            for of_sample, cell in zip(traits, cells, strict=False):
                tag, colon, value = cell.partition(":")
                if is_tagged and colon:
                    of_sample.append((tag.strip() + "_ch2" * name.endswith("_ch2"), value.strip()))
                elif cell or not is_tagged:
                    of_sample.append((name, cell))
    samples = [dict(zip(distinct_names(tag for tag, _ in each), (x for _, x in each), strict=True)) for each in traits]
    names = dict.fromkeys(name for sample in samples for name in sample)
    return {name: _column([sample.get(name, "") for sample in samples]) for name in names}


def _column(cells: list[str]) -> Any:
    return typed(pl.Series([cell or None for cell in cells], dtype=pl.String))
