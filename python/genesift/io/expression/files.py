"""Expression tables in text: plain, GCT 1.2 and 1.3, and GEO's series matrix."""

from pathlib import Path
from typing import Any

import polars as pl

from genesift.core.account import Account
from genesift.core.errors import InputError
from genesift.io.tables.file_table import FileTable
from genesift.io.tables.layout import is_gct
from genesift.io.tables.matrix import Matrix, read_matrix
from genesift.io.tables.numbers import typed
from genesift.io.tables.text import clean_rows


def read_expression_file(path: Path, decimal: str | None, account: Account) -> tuple[Matrix, dict[str, Any]]:
    """The values, and the annotation of their columns."""
    table = FileTable(path)
    if is_gct(table.preamble):
        found = _gct(table, decimal)
    elif any(row[0].lower().startswith("!series_matrix_table_begin") for row in table.preamble):
        found = _series_matrix(table, decimal)
    else:
        found = read_matrix(table, decimal, as_sparse=False), {}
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
    n_samples = len(matrix.columns)
    columns: dict[str, list[str]] = {}
    for heading, *cells in clean_rows(table.preamble):
        name, cells = heading.removeprefix("!Sample_"), cells[:n_samples]
        if name.startswith("characteristics"):  # "tissue: liver", on a line that differs from sample to sample.
            for at, cell in enumerate(cells):
                trait, colon, value = cell.partition(":")
                if cell:
                    columns.setdefault(trait if colon else name, [""] * n_samples)[at] = (
                        value.strip() if colon else cell
                    )
        elif name in ("title", "source_name_ch1", "platform_id") and len(cells) == n_samples:
            columns[name] = cells
    return matrix, {name: _column(cells) for name, cells in columns.items()}


def _column(cells: list[str]) -> Any:
    return typed(pl.Series([cell or None for cell in cells], dtype=pl.String))
