"""The COCA paper's Table 1: ROC areas over the cell-cycle phases of each synchronisation, from 20 known genes."""

from pathlib import Path

import numpy as np
import pandas as pd

import genesift as gs
from genesift.core.account import Account
from genesift.io.gene_sets import read_gene_sets

from .members import held_out_auc

SYNCHRONISATIONS = {"α-factor": "alpha", "cdc15": "cdc15", "elutriation": "elu"}
N_KNOWN = 20
AHEAD = "Phases with paper above PCA"


def tables(data: Path, repeats: int) -> dict[str, pd.DataFrame]:
    arrays = pd.read_csv(data / "yeast/spellman_expression.tsv.gz", sep="\t", index_col=0)
    phases = read_gene_sets(data / "yeast/spellman_phases.gmt", Account())
    rng, rows = np.random.default_rng(0), []
    for synchronisation, prefix in SYNCHRONISATIONS.items():
        expression = arrays.loc[:, arrays.columns.str.startswith(prefix)]
        expression = expression[expression.isna().mean(axis=1) <= 0.25]
        members = {phase: list(expression.index.intersection(genes)) for phase, genes in phases.items()}
        trials = {
            f"{phase} {draw}": (rng.choice(genes, N_KNOWN, replace=False).tolist(), genes)
            for phase, genes in members.items()
            for draw in range(repeats)
        }
        areas = held_out_auc(expression, trials, {"Variance": gs.evaluate.variance(expression)})
        by_phase = areas.groupby(lambda name: name.split()[0]).mean()
        n_ahead = (by_phase["COCA, paper"] > by_phase["PCA correlation"]).sum()
        rows.append({"Synchronisation": synchronisation, **by_phase.mean(), AHEAD: f"{n_ahead} of {len(by_phase)}"})
    table = pd.DataFrame(rows)
    table.loc[len(table)] = {"Synchronisation": "Mean", **table.mean(numeric_only=True)}
    return {"yeast": table.map(lambda value: f"{value:.3f}" if isinstance(value, float) else value, na_action="ignore")}
