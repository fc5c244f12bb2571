"""A result's annotation of its samples, as amounts or groups."""

import numpy as np
import pandas as pd
from natsort import natsorted

from genesift.core.errors import InputError, examples

# More colours than this cannot be told apart.
MOST_GROUPS = 30


def annotation(clinical: pd.DataFrame, samples: pd.Series) -> pd.DataFrame:
    """The annotation of `samples`, row by row."""
    return clinical.set_index(clinical["sample"].astype(str)).drop(columns="sample").reindex(samples.astype(str))


def annotation_column(table: pd.DataFrame, name: str, option: str) -> pd.Series:
    """A column as floats where it holds only numbers, or else as ordered groups. Blank and infinite are missing."""
    if name not in table:
        remedy = f"Choose `{option}` among: {examples(table, 20)}." if table.shape[1] else "They have none."
        raise InputError(f"The samples have no annotation named {name}. {remedy}")
    values = table[name].mask(table[name].astype(str) == "")
    # Numbered clusters are groups, not amounts.
    if isinstance(values.dtype, pd.CategoricalDtype) and (values.cat.ordered or values.nunique() <= MOST_GROUPS):
        return values
    text = values.astype(str).mask(values.isna())
    parsed = pd.to_numeric(text, errors="coerce").astype(float)
    if parsed.count() == text.count():
        return parsed.where(np.isfinite(parsed))
    return text.astype(pd.CategoricalDtype(natsorted(text.dropna().unique())))
