"""A result's annotation of its samples, as amounts or groups."""

import numpy as np
import pandas as pd
from natsort import natsorted

from genesift.core.errors import InputError, examples
from genesift.io.tables.text import as_index, as_names

# More colours than this cannot be told apart.
MOST_GROUPS = 30
# Numbers with so few values are grades or codes.
MOST_NUMBERED_GROUPS = 5


def as_read(names: pd.Index) -> pd.Index:
    """Names as a result has them: the readers trim spaces and quotes."""
    return as_index(as_names(names).fill_null(""))


def with_obs(clinical: pd.DataFrame, obs: pd.DataFrame) -> pd.DataFrame:
    """The annotation with the columns of `obs`. Those of the run are renewed only if `obs` still has every sample."""
    obs = obs.drop(columns="sample", errors="ignore").set_axis(as_read(obs.index))
    samples = clinical["sample"].astype(str)
    columns = obs[~obs.index.duplicated()].reindex(samples).set_axis(clinical.index)
    if not samples.isin(obs.index).all():
        columns = columns.drop(columns=clinical.columns, errors="ignore")
    return clinical.assign(**{str(name): values for name, values in columns.items()})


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


def without_subgroups(table: pd.DataFrame) -> pd.DataFrame:
    """Less the subgroups that gs.tl wrote to `obs`."""
    return table[[name for name in table if not str(name).endswith("_component")]]


def by_patient(values: pd.Series, samples: pd.DataFrame) -> pd.Series:
    """From a value for each row of `samples` to one for each patient. It is missing where its samples disagree."""
    grouped = values.groupby(samples["counted_with"].to_numpy(object))
    return grouped.first().where(grouped.nunique() == 1)


def is_continuous(values: pd.Series) -> bool:
    return pd.api.types.is_float_dtype(values) and values.nunique() > MOST_NUMBERED_GROUPS


def is_grouping(values: pd.Series, most: int = MOST_GROUPS) -> bool:
    """Several values, which samples share, as names and measurements are not."""
    return 2 <= values.nunique() <= min(most, values.count() / 2)


def levels_of(values: pd.Series) -> tuple[np.ndarray, list[str]]:
    """Codes, which are -1 where a value is missing, and the values that occur as text, in their own order."""
    codes, distinct = pd.factorize(values, sort=True)
    return codes, [f"{level:.12g}" if isinstance(level, float) else str(level) for level in distinct]
