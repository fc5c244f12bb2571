"""Rankings as the result's tables."""

import numpy as np
import pandas as pd

from genesift.core.fdr import benjamini_hochberg

from .inputs.design import Design
from .inputs.preparation import Prepared
from .kernels.ranking import Ranking
from .kernels.regression import standardised
from .kernels.specificity import unspecific

# A result keeps expression for heatmaps: of its best sets, the rows and columns that a figure has room for.
PROFILED_SETS, PROFILED_GENES, PROFILED_SAMPLES = 10, 30, 500
# Depth then explains most of the activity's variance.
FOLLOWS_DEPTH = 0.5**0.5


def sets_table(
    found: pd.DataFrame, rankings: list[Ranking], activity: np.ndarray, depth: np.ndarray, q_threshold: float
) -> pd.DataFrame:
    fitted = pd.DataFrame([each.summary for each in rankings], found.index[found["skipped"] == ""])
    fitted.insert(2, "qvalue", benjamini_hochberg(fitted["pvalue"].to_numpy()))
    fitted.insert(3, "significant", fitted["qvalue"] < q_threshold)
    fitted.insert(4, "model", [each.model for each in rankings])
    for name in fitted.filter(regex="^p_"):
        fitted.insert(list(fitted).index(name) + 1, f"q_{name[2:]}", benjamini_hochberg(fitted[name].to_numpy()))
    if rankings[0].promising is not None:
        # Among many sets, a few have changed genes by chance.
        trusted = fitted["significant"] & (fitted.get("q_participation", -1) < q_threshold)
        fitted["n_candidates"] = trusted * [0 if each.promising is None else len(each.promising) for each in rankings]
    measures = standardised(depth.T)
    fitted["depth_correlation"] = [max(measures @ row / len(row), key=abs, default=np.nan) for row in activity]
    fitted["follows_depth"] = fitted["depth_correlation"].abs() > FOLLOWS_DEPTH
    blanks = {"b": False, "i": 0, "O": "", "f": np.nan}
    whole = {name: each.reindex(found.index, fill_value=blanks[each.dtype.kind]) for name, each in fitted.items()}
    return found.drop(columns="skipped").assign(**whole, skipped=found["skipped"])


def genes_table(
    sets: pd.DataFrame, rankings: list[Ranking], known: list[np.ndarray], genes: np.ndarray
) -> pd.DataFrame:
    """`sets` are the rows of the ranked sets."""
    length = len(rankings[0].genes)
    listed, of_set = np.concatenate([each.genes for each in rankings]), np.repeat(np.arange(len(sets)), length)
    columns = {
        "gene_set": _labels(of_set, sets["gene_set"].to_numpy(object)),
        "gene": _labels(listed, genes),
        "rank": np.tile(np.arange(1, length + 1), len(sets)),
    }
    for name in rankings[0].columns:
        values = [each.columns[name] for each in rankings]
        columns[name] = np.concatenate(values, dtype=bool if name == "known" else float)
    if "n_candidates" in sets:
        candidates = _candidates(sets, rankings)
        for name, chosen in {"candidate": candidates, "unspecific": unspecific(known, candidates, len(genes))}.items():
            marks = np.zeros((len(sets), len(genes)), bool)
            marks[np.repeat(np.arange(len(sets)), list(map(len, chosen))), np.concatenate(chosen)] = True
            columns[name] = marks[of_set, listed]
    # So that a table that `top` cut short says so wherever it is copied.
    return pd.DataFrame(columns | {"n_ranked": len(genes)}, copy=False)


def scores_table(rankings: dict[str, Ranking], genes: np.ndarray) -> pd.DataFrame:
    kept = {name: each.scores for name, each in rankings.items() if each.scores is not None}
    columns = {
        "gene_set": pd.Categorical.from_codes(np.arange(len(kept)), list(kept)).repeat(len(genes)),
        "gene": _tiled(np.arange(len(genes)), genes, len(kept)),
        "score": np.concatenate(list(kept.values()), dtype=float),
    }
    return pd.DataFrame(columns, copy=False)


def samples_table(names: list[str], rankings: list[Ranking], activity: np.ndarray, data: Prepared) -> pd.DataFrame:
    """Samples are in the input's order."""
    order = np.argsort(data.blocks.rows)
    columns = {
        "gene_set": pd.Categorical.from_codes(np.arange(len(names)), names).repeat(len(order)),
        "sample": _tiled(np.arange(len(order)), data.samples[order], len(names)),
        "weight": np.concatenate([each.weights[order] for each in rankings], dtype=float),
        "activity": activity.take(order, axis=1).ravel(),
    }
    if len(data.groups) > 1:
        columns["condition"] = _tiled(data.conditions[order], [group.name for group in data.groups], len(names))
    return pd.DataFrame(columns, copy=False)


def leading_genes(best_first: list[Ranking]) -> np.ndarray:
    return np.unique(np.concatenate([each.genes[:PROFILED_GENES] for each in best_first[:PROFILED_SETS]]))


def profiles_table(genes: np.ndarray, data: Prepared, design: Design, center: bool) -> pd.DataFrame:
    """In evenly spaced samples where there are many."""
    count = min(PROFILED_SAMPLES, len(data.samples))
    samples = np.argsort(data.blocks.rows)[np.arange(count) * len(data.samples) // count]
    level = design.trend.level[genes, None]
    values = data.dense(genes, samples) - design.effects_on(genes, samples)
    values = np.where(np.isnan(values), level, values) - (level if center else 0)
    return pd.DataFrame(
        {
            "gene": np.repeat(data.genes[genes], count),
            "sample": np.tile(data.samples[samples], len(genes)),
            "value": values.ravel(),
        }
    )


def clinical_table(annotation: pd.DataFrame) -> pd.DataFrame:
    return annotation.rename(columns={"sample": "sample_annotation"}).rename_axis("sample").reset_index()


def _candidates(sets: pd.DataFrame, rankings: list[Ranking]) -> list[np.ndarray]:
    """A set that cannot be trusted has none."""
    return [
        each.promising if count and each.promising is not None else np.empty(0, int)
        for each, count in zip(rankings, sets["n_candidates"], strict=True)
    ]


def _labels(codes: np.ndarray, names: np.ndarray) -> pd.Categorical:
    """Only names that occur become categories."""
    occurs = np.bincount(codes, minlength=len(names)) > 0
    return pd.Categorical.from_codes((np.cumsum(occurs) - 1)[codes], names[occurs])


def _tiled(codes: np.ndarray, names: np.ndarray | list[str], times: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.tile(codes.astype(np.int32), times), names)
