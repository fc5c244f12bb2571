"""The samples' conditions."""

from typing import Any

import pandas as pd
from anndata import AnnData

from genesift.core.errors import InputError, examples
from genesift.io.samples import read_conditions


def sample_labels(source: Any, adata: AnnData) -> pd.Series:
    """A column of the samples' annotation, or anything that `read_conditions` takes."""
    if isinstance(source, str) and source in adata.obs:
        source = adata.obs[source]
    return read_conditions(source, adata.obs_names.tolist())


def two_conditions(source: Any, adata: AnnData) -> pd.Series:
    return conditions_of(source, adata, only_two=True)


def conditions_of(source: Any, adata: AnnData, *, only_two: bool) -> pd.Series:
    """A categorical, whose first category is the reference: the user's if they are categorical, else by name."""
    labels = sample_labels(source, adata).astype("category").cat.remove_unused_categories()
    found = labels.cat.categories
    if len(found) < 2 or (only_two and len(found) > 2):
        listed = f" ({examples(found)})" if len(found) else ""
        raise InputError(
            f"`conditions` must give {'exactly' if only_two else 'at least'} two conditions, and gives {len(found)}"
            f"{listed} for the samples {examples(adata.obs_names, 3)}. Label the groups, and leave other samples blank."
        )
    return labels
