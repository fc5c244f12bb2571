"""The two groups of a cohort that COCA compares."""

import numpy as np
import pandas as pd

from genesift.core.errors import InputError, examples
from genesift.genes.names import match
from genesift.results import McgfinderResult

from .options import ContrastOptions


def contrast(result: McgfinderResult, options: ContrastOptions) -> pd.Series:
    """Each sample's group, if any. The reference is first, so that a positive change is a larger part in the other."""
    carriers = options["carriers"]
    if carriers is None:
        groups = _subgroups(result.samples["component"], options["subgroup"], options["versus"])
    else:
        groups = _carriers(result, [carriers] if isinstance(carriers, str) else list(carriers))
    codes = np.select(list(groups.values()), [0, 1], -1)
    return pd.Series(pd.Categorical.from_codes(codes, pd.Index(list(groups)), ordered=True), result.samples["sample"])


def _subgroups(component: pd.Series, subgroup: int | None, versus: int | None) -> dict[str, pd.Series]:
    sizes = component.value_counts().sort_index()
    if len(sizes) == 1:
        raise InputError("mCGfinder found no subgroups in this cohort. Compare the `carriers` of a gene instead.")
    if not {subgroup, versus or subgroup} <= set(sizes.index):
        named = ", ".join(f"{size:,} in subgroup {number}" for number, size in sizes.items())
        raise InputError(f"There is no such subgroup. The samples are {named}.")
    reference = {f"subgroup {versus}": component == versus} if versus else {"other subgroups": component != subgroup}
    return reference | {f"subgroup {subgroup}": component == subgroup}


def _carriers(result: McgfinderResult, names: list[str]) -> dict[str, pd.Series]:
    """A sample that was not sequenced for one of the genes is no non-carrier."""
    rows, samples = result.mutations, result.samples["sample"]
    kept = result.genes["gene"][result.genes["gene"].isin(rows["gene"])].to_numpy()
    positions = match(map(str, names), kept)
    if not names or (positions < 0).any():
        raise InputError(
            f"The result keeps the carriers of its leading genes only, such as {examples(kept)}. Choose `carriers` "
            f"among those. Not among them: {examples(np.array(names)[positions < 0]) or 'an empty list'}."
        )
    rows = rows[rows["gene"].isin(kept[positions])]
    has = samples.isin(rows["sample"][rows["variant_class"] != "Not sequenced"])
    return {"non-carriers": ~samples.isin(rows["sample"]), f"carriers of {' or '.join(kept[positions])}": has}
