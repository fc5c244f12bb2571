"""The Python end of the wire: a message is a file of plain vectors. r/wire.R is the other end.

The converters of reticulate and rpy2 corrupt missing values and break with new versions of NumPy and pandas, so
only the path of a message crosses them.

A value is its type and its length, as two doubles, and then its elements. Logicals and integers take four bytes,
with R's NA. Text is a count of distinct strings, their size, the strings in UTF-8 with a NUL after each, and a code
for each element, 0 for NA. A list is its values, and a record is the text of its field names, then its values.
Everything is little-endian.
"""

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from genesift.core.errors import OutputError

NULL, LOGICAL, INTEGER, DOUBLE, TEXT, LIST, RECORD = range(7)
NA_INTEGER = -(2**31)
NA_DOUBLE = np.array(0x7FF00000000007A2, "<u8").view("<f8")

Record = dict[str, Any]


def read_message(path: str | Path) -> Any:
    """Vectors come as arrays (pandas' own, where logicals or integers are missing), and records as dicts."""
    with open(path, "rb") as file:
        return _read_value(file)


def write_message(value: Any, path: str | Path) -> None:
    with open(path, "wb") as file:
        _write_value(value, file)


def _read_value(file: BinaryIO) -> Any:
    kind, size = _read_numbers(file, "<f8", 2).astype(int)
    if kind == NULL:
        return None
    if kind == LIST:
        return [_read_value(file) for _ in range(size)]
    if kind == RECORD:
        return {name: _read_value(file) for name in _read_text(file, size)}
    if kind == TEXT:
        return _read_text(file, size)
    if kind == DOUBLE:
        values = _read_numbers(file, "<f8", size)
        # R's NA is a signalling NaN, on which NumPy's arithmetic warns.
        np.copyto(values, np.nan, where=np.isnan(values))
        return values
    values = _read_numbers(file, "<i4", size)
    missing = values == NA_INTEGER
    if kind == LOGICAL:
        return pd.arrays.BooleanArray(values != 0, missing) if missing.any() else values != 0
    return pd.arrays.IntegerArray(values, missing) if missing.any() else values


def _read_numbers(file: BinaryIO, dtype: str, size: int) -> np.ndarray:
    values = np.empty(size, dtype)
    if file.readinto(values.data) != values.nbytes:  # type: ignore[attr-defined]
        raise OutputError("R could not write the data to its temporary folder. Free some space there, or set TMPDIR.")
    return values


def _read_text(file: BinaryIO, size: int) -> np.ndarray:
    _, n_bytes = _read_numbers(file, "<f8", 2).astype(int)
    distinct = file.read(n_bytes).decode(errors="replace").split("\0")[:-1]
    return np.array([None, *distinct], object)[_read_numbers(file, "<i4", size)]


def _write_value(value: Any, file: BinaryIO) -> None:
    if value is None:
        _write_head(file, NULL, 0)
    elif isinstance(value, list):
        _write_head(file, LIST, len(value))
        for item in value:
            _write_value(item, file)
    elif isinstance(value, dict):
        _write_head(file, RECORD, len(value))
        _write_text(np.array(list(value), object), file)
        for item in value.values():
            _write_value(item, file)
    else:
        _write_vector(np.array([value]) if np.isscalar(value) else value, file)


def _write_vector(values: Any, file: BinaryIO) -> None:
    kind = values.dtype.kind
    if kind == "b" or (kind in "iu" and _fits_r_integers(values)):
        _write_head(file, LOGICAL if kind == "b" else INTEGER, len(values))
        file.write(pd.array(values, dtype="Int32").to_numpy("<i4", na_value=NA_INTEGER).data)
    elif kind in "iuf":
        _write_head(file, DOUBLE, len(values))
        numbers = values if isinstance(values, np.ndarray) else values.to_numpy("f8", na_value=np.nan)
        numbers = numbers.astype("<f8", copy=False)
        file.write(np.where(np.isnan(numbers), NA_DOUBLE, numbers).data)
    else:
        _write_head(file, TEXT, len(values))
        _write_text(values, file)


def _fits_r_integers(values: Any) -> bool:
    present = values[~pd.isna(values)]
    return len(present) == 0 or max(-int(present.min()), int(present.max())) < -NA_INTEGER


def _write_text(values: Any, file: BinaryIO) -> None:
    codes, distinct = pd.factorize(values)
    # R's strings cannot hold a NUL.
    text = "".join([str(each).replace("\0", "") + "\0" for each in distinct.tolist()]).encode(errors="replace")
    _write_head(file, len(distinct), len(text))
    file.write(text)
    file.write((codes + 1).astype("<i4").data)


def _write_head(file: BinaryIO, first: int, second: int) -> None:
    file.write(np.array([first, second], "<f8").data)
