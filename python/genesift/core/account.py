"""The account of an input: what was used and what was left out, by reason, adding up to what was read."""

from collections.abc import Iterable
from typing import Self, SupportsInt

import pandas as pd

from .errors import examples

USED = "used"
COLUMNS = ["input", "unit", "outcome", "count", "examples"]


class Account:
    """Counts for each input ("mutations", "network", ...) and unit ("rows", "genes", "samples", ...).

    `read` enters items as used, and `leave_out` moves some of them to a reason, so the outcomes of one input
    and unit always add up to what was read. Readers store the account in `uns["account"]`.
    """

    def __init__(self, table: pd.DataFrame | None = None) -> None:
        rows = [] if table is None else table[COLUMNS].itertuples(index=False, name=None)
        self._entries = {(source, unit, outcome): (int(n), names) for source, unit, outcome, n, names in rows}

    def read(self, source: str, unit: str, count: SupportsInt) -> None:
        self._add(source, unit, USED, count, "")

    def leave_out(self, source: str, unit: str, reason: str, count: SupportsInt, names: Iterable[object] = ()) -> None:
        if count:
            self._add(source, unit, USED, -int(count), "")
            self._add(source, unit, reason, count, examples(names))

    def used(self, source: str, unit: str) -> int:
        return self._entries.get((source, unit, USED), (0, ""))[0]

    def include(self, other: "Account") -> Self:
        for key, (count, names) in other._entries.items():
            self._add(*key, count, names)
        return self

    def table(self) -> pd.DataFrame:
        order = list(dict.fromkeys(key[:2] for key in self._entries))
        rows = sorted(((*key, *entry) for key, entry in self._entries.items()), key=lambda row: order.index(row[:2]))
        return pd.DataFrame(rows, columns=COLUMNS).astype({"count": "int64"})

    def _add(self, source: str, unit: str, outcome: str, count: SupportsInt, names: str) -> None:
        before, earlier_names = self._entries.get((source, unit, outcome), (0, ""))
        self._entries[source, unit, outcome] = (before + int(count), earlier_names or names)


def summarise(account: pd.DataFrame) -> list[str]:
    """A line for each input and unit, and under it one for each reason."""
    lines = []
    for (source, unit), rows in account.groupby(["input", "unit"], sort=False):
        used = rows["count"][rows["outcome"] == USED].sum()
        lines.append(f"{source}: {used:,} of {rows['count'].sum():,} {unit} used")
        for _, _, reason, count, names in rows[rows["outcome"] != USED].itertuples(index=False):
            lines.append(f"  {count:,} left out: {reason}" + (f" ({names})" if names else ""))
    return lines
