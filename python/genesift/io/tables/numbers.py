"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Callable, Mapping

import numpy as np
import polars as pl

from genesift.core.errors import InputError

from .text import clean

MISSING = frozenset(
    {"na", "n/a", "nan", "<na>", "null", "none", ".", "-", "#n/a", "#value!", "#div/0!", "#num!", "#ref!", "#name?"}
)
# No logarithm of expression comes near this.
LARGEST_LOG = 50
_MARKS = {"point": ".", "comma": ",", None: ""}
_RESPELLED = {"true": "1", "false": "0"}
# Among so many, some number shows the decimal mark if any does.
_SAMPLED_CELLS = 20_000
_WITH_POINT = r"(?-u)^[-+]?((\d+|[1-9]\d{0,2}(,\d{3})+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$|^[-+]?inf(inity)?$"
_WITH_COMMA = r"(?-u)^[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?|,\d+)(e[-+]?\d+)?$|^[-+]?inf(inity)?$"


def is_number(cell: str) -> bool:
    return re.fullmatch(r"[-+−]?[.,]?\d[\d.,]*(e[-+]?\d+)?", cell, re.IGNORECASE) is not None


def looks_numeric(cells: pl.Series, truth_values: bool = True) -> pl.Series:
    """Whether each raw cell is a number; null where it is blank or missing."""
    cells = _respelled(cells, truth_values)
    return cells.str.contains(f"{_WITH_POINT}|{_WITH_COMMA}")


class Numbers:
    """Parses the cells of one table, and holds its decimal mark once the cells have shown it."""

    def __init__(self, name: str, decimal: str | None = None) -> None:
        self._name = name
        self._mark = _MARKS[decimal]

    def parse(self, cells: pl.Series, where: Callable[[int], str]) -> np.ndarray:
        """Raw cells as floats, NaN where missing. `where(position)` names a cell in a message."""
        values = cells.cast(pl.Float64, strict=False)
        unread = values.is_null().arg_true()
        if not self._mark:
            marked = cells.filter(cells.str.contains_any([".", ",", '"']))
            if len(marked):
                sample = pl.concat([cells.head(_SAMPLED_CELLS), marked.gather_every(len(marked) // _SAMPLED_CELLS + 1)])
                self._mark = self._decimal_mark(_respelled(sample.unique().sort()).drop_nulls())
        if self._mark == ",":
            unread = (values.is_null() | cells.str.contains(".", literal=True)).arg_true()
        result = values.to_numpy(writable=True)
        if len(unread):
            raw = cells.gather(unread)
            text = _respelled(raw)
            is_comma = self._mark == ","
            fits = text.str.contains(_WITH_COMMA if is_comma else _WITH_POINT)
            if not fits.all():
                at = fits.not_().arg_true()[0]
                raise InputError(
                    f"{self._name} holds {raw[at].strip()[:40]!r} {where(unread[at])}, which is not a number"
                    f"{' with a decimal comma' if is_comma else ''}. Correct the cell."
                )
            text = text.str.replace_many({".": "", ",": "."} if is_comma else {",": ""})
            result[unread.to_numpy()] = text.cast(pl.Float64).to_numpy()
        return result

    def _decimal_mark(self, cells: pl.Series) -> str:
        """The mark that the cells prove, or "" while it makes no difference."""
        if proven := _proven_mark(cells):
            return _MARKS[proven]
        either = cells.filter(cells.str.contains(_WITH_POINT) & cells.str.contains("[.,]"))
        # 7.123 among its like is a logarithm. Among counts such as 950 it may well be 7123.
        if either.str.contains(",").any() or (len(either) and cells.str.contains(r"^\d{3}$").any()):
            raise InputError(
                f"In {self._name}, {either[0]} could hold a decimal mark or a thousands separator. "
                "Set `decimal` to point or comma."
            )
        return ""


def typed_columns(columns: Mapping[str, pl.Series]) -> dict[str, np.ndarray]:
    """Each as `typed`. Where a column such as 12.345 leaves its decimal mark open, the others settle it."""
    marks = {name: _proven_mark(_respelled(cells)) for name, cells in columns.items() if looks_numeric(cells).all()}
    proven = set(filter(None, marks.values()))
    shared = proven.pop() if len(proven) == 1 else None
    return {name: typed(cells, marks.get(name) or shared) for name, cells in columns.items()}


def typed(cells: pl.Series, decimal: str | None = None) -> np.ndarray:
    """Numbers if every clean cell is plainly one. Codes such as 007 stay text."""
    cells = cells.set(cells.str.to_lowercase().is_in(list(MISSING - {"none", "-"})), None)  # type: ignore[arg-type]
    if cells.count() and looks_numeric(cells, truth_values=False).all() and not cells.str.contains(r"^0\d").any():
        try:
            values = Numbers("a table", decimal).parse(cells, str)
        except InputError:
            return cells.to_numpy()
        return values.astype(np.int64) if cells.fill_null("").str.contains(r"^-?\d{1,15}$").all() else values
    return cells.to_numpy()


def _proven_mark(cells: pl.Series) -> str | None:
    with_point, with_comma = cells.str.contains(_WITH_POINT), cells.str.contains(_WITH_COMMA)
    points, commas = (with_point & ~with_comma).sum(), (with_comma & ~with_point).sum()
    return None if not points and not commas else "point" if points >= commas else "comma"


def _respelled(cells: pl.Series, truth_values: bool = True) -> pl.Series:
    text = clean(cells).str.replace_all("−", "-", literal=True).str.normalize("NFKC").str.to_lowercase()
    if text.str.contains_any([" ", "'", "’"]).any():  # Between thousands, in France and Switzerland.
        is_grouped = text.str.contains(r"^[-+]?\d{1,3}([ '’]\d{3})+([.,]\d*)?$").fill_null(False)
        text = text.str.replace_all("[ '’]", "").zip_with(is_grouped, text)
    text = text.set(text.is_in(list(MISSING)), None)  # type: ignore[arg-type]
    return text.replace(_RESPELLED) if truth_values else text
