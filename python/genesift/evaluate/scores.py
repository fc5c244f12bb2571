"""What the simple rivals share: data options in, a ranking out."""

from typing import Any

import pandas as pd

from ..bridge import from_r

# Equal scores that were summed in another order must still tie.
SIGNIFICANT_DIGITS = 12


def ranked(genes: pd.DataFrame) -> pd.DataFrame:
    """Sort by score, largest first, and add a rank that tied genes share. Genes without a score come last."""
    rounded = genes["score"].map(lambda score: float(f"{score:.{SIGNIFICANT_DIGITS}g}"))
    rank = rounded.rank(method="min", ascending=False, na_option="bottom").to_numpy(dtype="int64")
    table = genes.assign(rank=rank).sort_values(["rank", "gene"], ignore_index=True)
    return table[["gene", "rank", *genes.columns.drop("gene")]]


def with_r_tables(options: dict[str, Any]) -> dict[str, Any]:
    return {name: from_r(value, "table") for name, value in options.items()}
