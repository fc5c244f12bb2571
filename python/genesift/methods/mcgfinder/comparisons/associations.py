"""Each subgroup against the other patients, in every clinical column that holds groups or amounts."""

import numpy as np
import pandas as pd
from scipy import special

from genesift.core.fdr import benjamini_hochberg
from genesift.methods.mcgfinder.kernels.contingency import stratified_test
from genesift.results import McgfinderResult
from genesift.results.clinical import (
    annotation,
    annotation_column,
    by_patient,
    is_continuous,
    is_grouping,
    levels_of,
    without_subgroups,
)


def associations(result: McgfinderResult) -> pd.DataFrame:
    """The column that differs most comes first."""
    known = without_subgroups(annotation(result.clinical, result.samples["sample"]))
    component, parts = by_patient(result.samples["component"], result.samples), []
    for name in known.columns.drop("patient", errors="ignore") if component.nunique() > 1 else ():
        values = by_patient(annotation_column(known, name, "clinical"), result.samples).dropna()
        subgroup = component[values.index].to_numpy(int)
        if len(set(subgroup)) > 1 and (is_continuous(values) or is_grouping(values)):
            rows = _medians(values, subgroup) if is_continuous(values) else _counts(values, subgroup)
            parts.append(rows.assign(column=str(name)))
    if not parts:
        return result.associations
    table = pd.concat(sorted(parts, key=lambda rows: rows["pvalue"].min()), ignore_index=True)
    return table.assign(qvalue=benjamini_hochberg(table["pvalue"].to_numpy()))[list(result.associations)]


def _counts(values: pd.Series, subgroup: np.ndarray) -> pd.DataFrame:
    (codes, levels), (numbers, column) = levels_of(values), np.unique(subgroup, return_inverse=True)
    count = np.bincount(codes * len(numbers) + column, minlength=len(levels) * len(numbers))
    size, total = np.tile(np.bincount(column), len(levels)), np.repeat(np.bincount(codes), len(numbers))
    tables = np.column_stack([count, size - count, total - count, len(values) - size - total + count])
    rows = {
        "level": np.repeat(np.array(levels, object), len(numbers)),
        "component": np.tile(numbers, len(levels)),
        "n": count,
        "n_samples": size,
        "share": count / size,
        "median": np.nan,
        "elsewhere": (total - count) / (len(values) - size),
        "pvalue": stratified_test(tables, np.arange(len(count)), len(count)).pvalue,
    }
    return pd.DataFrame(rows)


def _medians(values: pd.Series, subgroup: np.ndarray) -> pd.DataFrame:
    """The rank-sum test. Its variance is not lowered for ties, which would overstate a few values among many zeros."""
    ranks = values.rank().groupby(subgroup).agg(["sum", "size"])
    size, n = ranks["size"].to_numpy(), len(values)
    gap = np.maximum(np.abs(ranks["sum"].to_numpy() - size * (n + 1) / 2) - 0.5, 0)
    rows = {
        "level": "",
        "component": ranks.index,
        "n": size,
        "n_samples": size,
        "share": np.nan,
        "median": [values[subgroup == number].median() for number in ranks.index],
        "elsewhere": [values[subgroup != number].median() for number in ranks.index],
        "pvalue": 2 * special.ndtr(-gap / np.sqrt(size * (n - size) * (n + 1) / 12)),
    }
    return pd.DataFrame(rows)
