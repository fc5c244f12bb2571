"""Guide each method with some of a set's genes, and score it on the rest."""

from typing import Any

import pandas as pd

import genesift as gs


def held_out_auc(
    expression: pd.DataFrame,
    trials: dict[str, tuple[list[str], list[str]]],
    unguided: dict[str, pd.DataFrame],
    **options: Any,
) -> pd.DataFrame:
    """The ROC area of each method (columns) in each trial (rows), which is a pair of guides and all members."""
    guides = {name: trial[0] for name, trial in trials.items()}
    guided = {
        f"COCA, {preset}": gs.coca(expression, guides, preset=preset, top="all", **options).genes
        for preset in ("paper", "default")
    }
    guided["PCA correlation"] = gs.evaluate.pca_correlation(expression, guides, **options)
    rows = {}
    for name, (known, members) in trials.items():
        rankings = {method: genes[genes["gene_set"] == name] for method, genes in guided.items()} | unguided
        rows[name] = gs.evaluate.areas(rankings, members, exclude=known).set_index("ranking")["auc"]
    return pd.DataFrame(rows).T
