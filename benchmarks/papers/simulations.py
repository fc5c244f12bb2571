"""The COCA paper's Figure 2: the share of the true genes found, as the noise grows."""

import pandas as pd

import genesift as gs
from genesift.evaluate import CocaSimulation

DECIBELS = (10, 6, 0, -6, -10)


def tables(repeats: int) -> dict[str, pd.DataFrame]:
    designs = {"one-condition": gs.evaluate.one_condition, "two-conditions": gs.evaluate.two_conditions}
    return {
        name: pd.DataFrame(
            {
                f"{snr} dB": sum(accuracies(simulate(snr, rng=seed)) for seed in range(repeats)) / repeats
                for snr in DECIBELS
            }
        ).reset_index(names="Ranking")
        for name, simulate in designs.items()
    }


def accuracies(simulation: CocaSimulation) -> pd.Series:
    expression, known, conditions = simulation.expression, simulation.known, simulation.conditions
    options = {"transform": "none", "center": False, "top": "all", "conditions": conditions}
    rankings = {
        f"COCA, {preset} preset": gs.coca(expression, known, preset=preset, **options).genes
        for preset in ("paper", "default")
    }
    if conditions is None:
        rankings["PCA correlation"] = gs.evaluate.pca_correlation(expression, known, transform="none")
        rankings["Variance"] = gs.evaluate.variance(expression, transform="none")
    else:
        rankings["Fold change"] = gs.evaluate.fold_change(expression, conditions, transform="none")
        rankings["SAM"] = gs.evaluate.sam(expression, conditions, transform="none")
    found = {name: simulation.accuracy(-genes.set_index("gene")["rank"]) for name, genes in rankings.items()}
    return pd.Series(found)
