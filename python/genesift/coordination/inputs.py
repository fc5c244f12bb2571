"""What goes with the expression matrix: the gene sets, the samples' conditions, and the seed."""

import numbers
from typing import Any

import numpy as np
import pandas as pd
from anndata import AnnData

from ..account import Account
from ..errors import InputError, examples
from ..genes.go import go_sets, names_go_sets
from ..io.gene_sets import read_gene_sets
from ..io.samples import read_conditions


def read_known_sets(source: Any, account: Account) -> dict[str, list[str]]:
    """The user's sets, or the built-in ones that `source` names."""
    return read_gene_sets(go_sets(source) if names_go_sets(source) else source, account)


def sample_labels(source: Any, adata: AnnData) -> pd.Series:
    """A column of the samples' annotation, or anything that `read_conditions` takes."""
    if isinstance(source, str) and source in adata.obs:
        source = adata.obs[source]
    return read_conditions(source, adata.obs_names.tolist())


def two_conditions(source: Any, adata: AnnData) -> pd.Series:
    """A categorical, whose first category is the reference: the user's if they are categorical, else by name."""
    labels = sample_labels(source, adata).astype("category").cat.remove_unused_categories()
    found = labels.cat.categories
    if len(found) != 2:
        listed = f" ({examples(found)})" if len(found) else ""
        raise InputError(
            f"`conditions` must give exactly two conditions, and gives {len(found)}{listed} for the samples "
            f"{examples(adata.obs_names, 3)}. Label two groups, and leave the other samples blank."
        )
    return labels


def seed_from(rng: Any) -> int:
    if rng is None or isinstance(rng, np.random.Generator):
        return int(np.random.default_rng(rng).integers(2**31))
    if isinstance(rng, bool) or not isinstance(rng, numbers.Real) or not float(rng).is_integer() or rng < 0:
        raise InputError(f"The seed must be a whole number of at least 0, not {rng!r}.")
    return int(rng)  # type: ignore[call-overload]
