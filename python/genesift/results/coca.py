"""The result of COCA."""

from dataclasses import dataclass

import pandas as pd

from .base import Result


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CocaResult(Result):
    """Genes ranked by their part in each gene set.

    Attributes
    ----------
    genes
        gene_set, gene, rank, score, participation, standard_error, known.
    sets
        gene_set, n_known, n_found, auc, pvalue, qvalue, and for a set that was not ranked the reason, in skipped.
    samples
        gene_set, sample, weight, and with two conditions the condition.
    profiles
        gene, sample, value: prepared expression of the best sets' leading genes, for heatmaps.
    clinical
        sample, and the samples' annotation.
    account
        input, unit, outcome, count, examples: what was used and what was left out.
    run
        The preset, parameters, seed and version.
    """

    method = "coca"
    tsv_tables = ("genes", "sets", "samples", "account")

    sets: pd.DataFrame
    profiles: pd.DataFrame
    clinical: pd.DataFrame

    def headline(self) -> str:
        return f"COCA, {self.run['preset']} preset: {len(self.sets):,} gene sets."

    def overview(self) -> pd.DataFrame:
        return self.genes.head(10)
