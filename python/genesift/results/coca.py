"""The result of COCA."""

from dataclasses import dataclass

import pandas as pd

from .base import Result

_SHOWN = 10


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CocaResult(Result):
    """Genes ranked by their part in each gene set.

    Its tables are `genes` (each set's best first), `sets`, `samples`, `profiles`, `clinical` and `account`.
    `meanings(table)` explains their columns, and `run` has the preset, parameters, seed and version.
    """

    method = "coca"
    tsv_tables = ("genes", "sets", "samples", "account")

    sets: pd.DataFrame
    profiles: pd.DataFrame

    @property
    def ranked_sets(self) -> pd.DataFrame:
        """The rows of `sets` that were ranked, the best supported first."""
        return best_first(self.sets)

    def headline(self) -> str:
        ranked = self.ranked_sets
        start = f"COCA, {self.run['preset']} preset: {self.run['n_genes']:,} genes in {self.run['n_samples']:,} samples"
        n_skipped = len(self.sets) - len(ranked)
        end = f" {n_skipped:,} more could not be ranked." if n_skipped else ""
        first = ranked.iloc[0]
        subject = first["gene_set"] if len(ranked) == 1 else f"{len(ranked):,} gene sets"
        if len(ranked) > 1:
            finding = f", {ranked['significant'].sum():,} of them coordinated at {self.threshold_text}"
        else:
            verdict = "is coordinated" if first["significant"] else "is not coordinated in this data"
            finding = f", which {verdict} (cross-validated AUC {first['auc']:.2f}, p = {first['pvalue']:.2g})"
        return f"{start}, ranked for {subject}{finding}.{end}"

    def overview(self) -> pd.DataFrame:
        """One set's best new genes, or the best sets, each with its first new genes."""
        ranked = self.ranked_sets.head(_SHOWN)
        genes = self.genes[self.genes["gene_set"].isin(ranked["gene_set"])]
        new = genes if genes["known"].all() else genes[~genes["known"]]
        if len(ranked) == 1:
            return new[["rank", "gene", "score", "participation", "known"]].head(_SHOWN)
        leading = [" ".join(new.loc[new["gene_set"] == name, "gene"].head(4)) for name in ranked["gene_set"]]
        table = ranked[["gene_set", "n_found", "auc", "qvalue"]]
        return table.assign(gene_set=[name[:50] for name in table["gene_set"]], top_genes=leading)


def best_first(sets: pd.DataFrame) -> pd.DataFrame:
    return sets[sets["skipped"] == ""].sort_values(["pvalue", "auc"], ascending=[True, False], kind="stable")
