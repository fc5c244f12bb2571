"""Rankings as the result's tables."""

import numpy as np
import pandas as pd

from genesift.core.fdr import benjamini_hochberg

from .inputs.preparation import Prepared
from .kernels.ranking import Ranking

PROFILED_GENES = 30
PROFILED_SAMPLES = 500


def sets_table(found: pd.DataFrame, rankings: list[Ranking], pvalues: np.ndarray, q_threshold: float) -> pd.DataFrame:
    fitted = pd.DataFrame(
        {"auc": [each.auc for each in rankings], "pvalue": pvalues, "qvalue": benjamini_hochberg(pvalues)},
        index=found.index[found["skipped"] == ""],
    )
    table = found.drop(columns="skipped").join(fitted)
    models = pd.Series([each.model for each in rankings], fitted.index).reindex(found.index, fill_value="")
    return table.assign(significant=table["qvalue"] < q_threshold, model=models, skipped=found["skipped"])


def genes_table(names: list[str], rankings: list[Ranking], genes: np.ndarray) -> pd.DataFrame:
    length = len(rankings[0].genes)
    columns = {
        "gene_set": _labels(np.repeat(np.arange(len(names)), length), np.array(names, dtype=object)),
        "gene": _labels(np.concatenate([each.genes for each in rankings]), genes),
        "rank": np.tile(np.arange(1, length + 1), len(names)),
    }
    for name in rankings[0].columns:
        values = [each.columns[name] for each in rankings]
        columns[name] = np.concatenate(values, dtype=bool if name == "known" else float)
    # So that a table that `top` cut short says so wherever it is copied.
    return pd.DataFrame(columns | {"n_ranked": len(genes)}, copy=False)


def samples_table(names: list[str], rankings: list[Ranking], data: Prepared) -> pd.DataFrame:
    """Samples are in the input's order."""
    rows = data.blocks.rows[np.concatenate([group.samples for group in data.groups])]
    order = np.argsort(rows)
    columns = {
        "gene_set": pd.Categorical.from_codes(np.arange(len(names)), names).repeat(len(order)),
        "sample": _tiled(np.arange(len(order)), data.samples[np.argsort(data.blocks.rows)], len(names)),
        "weight": np.concatenate([np.concatenate(each.weights)[order] for each in rankings], dtype=float),
        "activity": np.concatenate([np.concatenate(each.activity)[order] for each in rankings], dtype=float),
    }
    if len(data.groups) == 2:
        is_second = order >= len(data.groups[0].samples)
        columns["condition"] = _tiled(is_second, [group.name for group in data.groups], len(names))
    return pd.DataFrame(columns, copy=False)


def profiles_table(rankings: list[Ranking], data: Prepared, center: bool) -> pd.DataFrame:
    """The leading genes of `rankings`, in evenly spaced samples where there are many."""
    genes = np.unique(np.concatenate([each.genes[:PROFILED_GENES] for each in rankings]))
    count = min(PROFILED_SAMPLES, len(data.samples))
    samples = np.argsort(data.blocks.rows)[np.arange(count) * len(data.samples) // count]
    mean = np.average([group.mean[genes] for group in data.groups], 0, [len(group.samples) for group in data.groups])
    values = data.dense(genes, samples)
    values = np.where(np.isnan(values), mean[:, None], values) - (mean[:, None] if center else 0)
    return pd.DataFrame(
        {
            "gene": np.repeat(data.genes[genes], count),
            "sample": np.tile(data.samples[samples], len(genes)),
            "value": values.ravel(),
        }
    )


def _labels(codes: np.ndarray, names: np.ndarray) -> pd.Categorical:
    """Only names that occur become categories."""
    occurs = np.bincount(codes, minlength=len(names)) > 0
    return pd.Categorical.from_codes((np.cumsum(occurs) - 1)[codes], names[occurs])


def _tiled(codes: np.ndarray, names: np.ndarray | list[str], times: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.tile(codes.astype(np.int32), times), names)
