"""What is known about samples: which were sequenced, their clinical annotation, and their conditions."""

import re
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from genesift.core.account import Account
from genesift.core.barcodes import most_specific
from genesift.core.errors import GenesiftWarning, InputError, examples

from .tables.axis_names import warn_of_lookalikes
from .tables.file_table import LIST_SEPARATORS, FileTable
from .tables.files import extension, is_path, read_lines
from .tables.frame_table import as_frame, is_frame
from .tables.headings import ROW_NUMBERS, SAMPLE_HEADINGS, distinct_names, find, is_heading
from .tables.numbers import typed, typed_columns
from .tables.read import filled_columns, open_table, read_names, read_table
from .tables.text import as_index, as_names, as_series, as_text

_CLS_START = re.compile(r"#numeric\b|\d+ +\d+ +1 +#")
# A column with more is free text.
_MOST_LABELS = 20
_NO_SAMPLE = "not a sample of the data"


def read_properties(source: Path | FileTable) -> dict[str, list[str]]:
    """cBioPortal's "name: value" lines, each value split at tabs."""
    pairs = (line.partition(":") for line in (source.lines() if isinstance(source, FileTable) else read_lines(source)))
    return {name.strip(): [part.strip() for part in value.strip().split("\t")] for name, _, value in pairs}


def read_samples(source: Any) -> list[str]:
    """Sample names from a list, a table, or cBioPortal's case lists."""
    if is_path(source):
        source = FileTable(source, separators=LIST_SEPARATORS)
        if any(row[0].startswith("case_list_ids:") for row in source.top):
            return [name for names in read_properties(source)["case_list_ids"] for name in names.split()]
    return read_names(source, SAMPLE_HEADINGS)


def annotation(columns: Mapping[Any, Any], n_rows: int) -> pd.DataFrame:
    """Columns in the forms that h5ad can store: text as categories, and no slash in a name."""
    names = distinct_names(str(name).replace("/", "_") or "unnamed" for name in columns)
    table = pd.DataFrame(dict(zip(names, columns.values(), strict=True)), index=range(n_rows))
    for name in table:
        if table[name].dtype.kind not in "biuf" and not isinstance(table[name].dtype, pd.CategoricalDtype):
            table[name] = pd.Categorical(as_text(table[name]).to_list())
    return table


def read_by_sample(source: Any, samples: Sequence[str], what: str, account: Account | None = None) -> pd.DataFrame:
    """A table's row for each sample, NaN where it has none. The column that names most samples is the key."""
    headings, columns, labels = _columns(source, samples)
    matches = [np.array(most_specific(samples, names), np.int64) for names in labels]
    named = find(headings, *SAMPLE_HEADINGS)
    key = max(range(len(matches)), key=lambda at: (len(set(matches[at]) - {-1}), at == named), default=0)
    if not matches or (matches[key] < 0).all():
        offered = labels[named or 0] if labels else []
        raise InputError(
            f"The {what} table names none of the samples. It has {examples(offered) or 'no rows'}; the data has "
            f"{examples(samples)}. Use the same names in both."
        )
    # Row numbers would be drawn and tested as a measurement.
    first = next(at for at in range(key + 1) if at == key or not _are_row_numbers(headings[at], labels[at]))
    kept = [at for at in range(first, len(headings)) if at != key]
    others = distinct_names(headings[at] for at in kept)
    table = annotation({name: columns[at] for name, at in zip(others, kept, strict=True)}, len(labels[key]))
    names = pd.Index(labels[key])
    used = names.isin(names[matches[key][matches[key] >= 0]])
    conflicts = names[used & names.duplicated() & ~table.set_index(names).reset_index().duplicated().to_numpy()]
    if len(conflicts):
        raise InputError(f"The {what} table has different rows for {examples(conflicts.unique())}. Keep one for each.")
    for name, column in table[used].select_dtypes("category").items():
        if column.nunique() <= _MOST_LABELS:
            warn_of_lookalikes(map(str, column.dropna()), f"the {what} table's column {name}")
    if account is not None:
        account.read(what, "rows", len(table))
        account.leave_out(what, "rows", _NO_SAMPLE, (~used).sum(), sorted(names[~used]))
        account.leave_out(what, "rows", "repeated", (used & names.duplicated()).sum())
    table = table.astype({name: "boolean" for name in table if table[name].dtype == bool and -1 in matches[key]})
    return table.reindex(matches[key]).set_axis(as_index(samples))


def read_conditions(source: Any, samples: Sequence[str]) -> pd.Series:
    """Each sample's condition or time, NaN where it has none. A CLS file and a plain list follow the samples' order."""
    samples = [str(sample) for sample in samples]
    if is_path(source):
        file = FileTable(source, _is_header)
        start = " ".join(cell for row in file.top[:2] for cell in row if cell)
        source = _read_cls(file) if extension(source) == ".cls" or _CLS_START.match(start) else file
    elif isinstance(source, pd.Series) and source.index.equals(pd.RangeIndex(len(source))):
        source = source.array
    if not (is_frame(source) or isinstance(source, FileTable | Mapping | pd.Series)):
        values = as_series(source)
        if len(values) != len(samples):
            raise InputError(
                f"There are {len(values):,} conditions for {len(samples):,} samples. Give one for each sample, in "
                "order, or a table of samples and their conditions."
            )
        return _without_blanks(values.set_axis(as_index(samples)).rename("condition"))
    account = Account()
    table = read_by_sample(source, samples, "conditions", account)
    position = 0 if table.shape[1] == 1 else find(list(table), "condition", "group", "class", "phenotype", "time")
    if position is None:
        raise InputError(
            f"The conditions table needs a column of samples and one named condition, but beside the samples it has "
            f"{examples(table, 12) or 'none'}. Rename the column that holds the conditions."
        )
    values = _without_blanks(table.iloc[:, position].rename("condition"))
    # Spare rows, or samples without a row, are usual. Both at once point to names that are spelled differently.
    spare = account.table().set_index("outcome")["examples"].get(_NO_SAMPLE)
    if spare and values.isna().any():
        unlabelled = values.index[values.isna()].tolist()
        warn_of_samples(unlabelled, f"have no condition, while the conditions name other samples ({spare})")
    return values.cat.remove_unused_categories() if isinstance(values.dtype, pd.CategoricalDtype) else values


def warn_of_samples(names: Sequence[str], what: str) -> None:
    if len(names):
        warnings.warn(f"{len(names):,} samples {what}: {examples(names)}.", GenesiftWarning, stacklevel=3)


def _without_blanks(labels: pd.Series) -> pd.Series:
    return labels.mask(labels.isin([""]))


def _columns(source: Any, samples: Sequence[str]) -> tuple[list[str], list[Any], list[list[str]]]:
    """A table's headings, its columns, and its columns as text."""
    source = as_frame(source, "sample", "value")
    if is_frame(source):
        frame = read_table(source)
        if not frame.index.equals(pd.RangeIndex(len(frame))) or frame.index.name:
            frame = frame.reset_index(allow_duplicates=True)
        columns = [frame.iloc[:, at].array for at in range(frame.shape[1])]
        return list(map(str, frame)), columns, [as_names(column).fill_null("").to_list() for column in columns]
    known = set(samples)
    table = open_table(source, _is_header)
    if known.intersection(table.header[:2]) and not is_heading(table.header[0]):
        table.treat_header_as_row()
    filled = filled_columns(table)
    return (
        list(filled),
        list(typed_columns(filled).values()),
        [cells.fill_null("").to_list() for cells in filled.values()],
    )


def _are_row_numbers(heading: str, cells: list[str]) -> bool:
    """R's never repeat, as a coordinate X would. Those of pandas do in stacked tables."""
    is_coordinate = heading == "X" and len(set(cells)) < len(cells)
    return ROW_NUMBERS.fullmatch(heading) is not None and all(map(str.isdecimal, cells)) and not is_coordinate


def _is_header(row: Sequence[str]) -> bool:
    """cBioPortal has rows of titles above it, which start with #."""
    return len(row) > 1 and find(row, *SAMPLE_HEADINGS) is not None and row[0][:1] != "#"


def _read_cls(file: FileTable) -> Any:
    """GSEA's classes: a line of sizes, a line of class names, and a label for each sample. Or #numeric values."""
    path, lines = file.name, [line.split() for line in file.lines()]
    if len(lines) == 3 and lines[0] == ["#numeric"]:
        return typed(as_text(lines[2]))
    if len(lines) < 3 or len(lines[0]) < 2 or not "".join(lines[0]).isdecimal() or lines[1][0][0] != "#":
        raise InputError(f"{path} is not a CLS file, which has three lines such as: 4 2 1 / # A B / A A B B.")
    classes, labels = " ".join(lines[1]).lstrip("#").split(), [label for line in lines[2:] for label in line]
    met = list(dict.fromkeys(labels))
    if (len(labels), len(met), len(set(classes))) != (int(lines[0][0]), int(lines[0][1]), len(met)):
        raise InputError(
            f"{path} announces {lines[0][0]} samples in {lines[0][1]} classes, but names {len(set(classes))} classes "
            f"and has {len(labels)} labels of {len(met)} kinds. Correct its first two lines, or save it again."
        )
    if set(met) != set(classes):
        # GSEA gives the first label that it meets to the first class; GenePattern gives it the label 0.
        if all(map(str.isdecimal, met)) and met != sorted(met, key=int):
            raise InputError(
                f"In {path}, the first sample's label {met[0]} is {classes[0]} to GSEA but another class to "
                "GenePattern. Write the class names in place of the numbers."
            )
        labels = [classes[met.index(label)] for label in labels]
    return pd.Categorical(labels, categories=list(dict.fromkeys(classes)))
