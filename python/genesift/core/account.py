"""The account of an input: what was used and what was left out, by reason, adding up to what was read."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Self, SupportsInt

import numpy as np
import pandas as pd

from .errors import examples

if TYPE_CHECKING:
    from anndata import AnnData

USED = "used"
COLUMNS = ["input", "unit", "outcome", "count", "examples"]
LEFT_OUT_COLUMNS = ["input", "unit", "reason", "name", "gene", "count"]


class Account:
    """Counts for each input ("mutations", "network", ...) and unit ("rows", "genes", "samples", ...).

    `read` enters items as used, and `leave_out` moves some of them to a reason, so the outcomes of one input
    and unit always add up to what was read. Readers store `tables()` in `uns`, and `of` takes them up again.
    """

    def __init__(self, table: pd.DataFrame | None = None, left_out: pd.DataFrame | None = None) -> None:
        rows = [] if table is None else table[COLUMNS].itertuples(index=False, name=None)
        self._entries = {(source, unit, outcome): (int(n), names) for source, unit, outcome, n, names in rows}
        # Blocks of the list, each with the columns of LEFT_OUT_COLUMNS.
        self._listed = [] if left_out is None else [[left_out[name].to_numpy(object) for name in LEFT_OUT_COLUMNS]]

    @classmethod
    def of(cls, tables: Mapping[str, Any]) -> Self:
        """The account in an AnnData's `uns`, or among a result's tables."""
        return cls(tables.get("account"), tables.get("left_out"))

    def read(self, source: str, unit: str, count: SupportsInt) -> None:
        self._add(source, unit, USED, count, "")

    def leave_out(
        self,
        source: str,
        unit: str,
        reason: str,
        count: SupportsInt | np.ndarray,
        names: Iterable[object] = (),
        genes: Sequence[str] | np.ndarray | None = None,
    ) -> None:
        """`count` is the number for each of the `names`, or in all. `genes` go with the names of mutations."""
        if not (total := int(np.asarray(count).sum())):
            return
        labels = np.array(names.tolist() if hasattr(names, "tolist") else list(names), object)
        self._add(source, unit, USED, -total, "")
        self._add(source, unit, reason, total, examples(filter(None, dict.fromkeys(labels))))
        labels = labels if len(labels) else np.array([""], object)
        # A total tells each name's part only if there is one name, or one for each item.
        each = count if isinstance(count, np.ndarray) and count.ndim else {1: total, total: 1}.get(len(labels))
        columns = (source, unit, reason, labels, "" if genes is None else genes, each)
        self._listed.append([np.broadcast_to(np.asarray(column, object), len(labels)) for column in columns])

    def used(self, source: str, unit: str) -> int:
        return self._entries.get((source, unit, USED), (0, ""))[0]

    def include(self, other: "Account") -> Self:
        for key, (count, names) in other._entries.items():
            self._add(*key, count, names)
        self._listed += other._listed
        return self

    def table(self) -> pd.DataFrame:
        order = list(dict.fromkeys(key[:2] for key in self._entries))
        rows = sorted(((*key, *entry) for key, entry in self._entries.items()), key=lambda row: order.index(row[:2]))
        return pd.DataFrame(rows, columns=COLUMNS).astype({"count": "int64"})

    def tables(self) -> dict[str, pd.DataFrame]:
        """The counts, and the full list of what was left out."""
        *texts, counts = (
            np.concatenate([np.empty(0, object), *(block[at] for block in self._listed)])
            for at in range(len(LEFT_OUT_COLUMNS))
        )
        columns = [*map(_categories, texts), pd.array(counts, "Int64")]
        return {"account": self.table(), "left_out": pd.DataFrame(dict(zip(LEFT_OUT_COLUMNS, columns, strict=True)))}

    def _add(self, source: str, unit: str, outcome: str, count: SupportsInt, names: str) -> None:
        before, earlier_names = self._entries.get((source, unit, outcome), (0, ""))
        self._entries[source, unit, outcome] = (before + int(count), earlier_names or names)


def leave_out_genes(account: Account, adata: "AnnData", reason: str, genes: pd.Index) -> None:
    """Leave out genes of a cohort that has been read, and their mutations with them."""
    account.leave_out("mutations", "genes", reason, len(genes), genes)
    if (rows := adata.uns.get("mutations")) is not None:
        named = rows["gene"][rows["gene"].isin(genes)].astype(object)
        unit, counts = "rows", named.value_counts().reindex(genes, fill_value=0).to_numpy()
    elif account.used("mutations", "entries"):
        unit, counts = "entries", pd.Series(np.ravel((adata.X > 0).sum(axis=0)), adata.var_names)[genes].to_numpy()
    else:
        return
    mutated = genes[counts > 0].to_numpy()
    account.leave_out("mutations", unit, reason, counts[counts > 0], mutated, mutated)


def summarise(account: pd.DataFrame) -> list[str]:
    """A line for each input and unit, and under it one for each reason."""
    lines = []
    for (source, unit), rows in account.groupby(["input", "unit"], sort=False):
        used = rows["count"][rows["outcome"] == USED].sum()
        lines.append(f"{source}: {used:,} of {rows['count'].sum():,} {unit} used")
        for _, _, reason, count, names in rows[rows["outcome"] != USED].itertuples(index=False):
            lines.append(f"  {count:,} left out: {reason}" + (f" ({names})" if names else ""))
    return lines


def _categories(values: np.ndarray) -> pd.Categorical:
    codes, distinct = pd.factorize(values)
    merged, names = pd.factorize(np.array([*map(str, distinct), ""], object))
    return pd.Categorical.from_codes(merged[codes], pd.Index(names, dtype=object), validate=False)
