"""What is known about samples: their conditions and clinical annotation."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from .tables import read_table


def read_conditions(source: Any, samples: Sequence[str]) -> pd.Series:
    if not isinstance(source, pd.Series | Mapping):
        table = read_table(source)
        source = table.set_index(table.columns[0]).iloc[:, 0]
    return pd.Series(source).reindex(samples)
