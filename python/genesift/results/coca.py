"""The result of COCA."""

from dataclasses import dataclass, field

import pandas as pd

from .base import Result
from .columns.coca import TABLES

# The rows of an overview, and the genes and the letters of a set's name in each: what fits a terminal.
_SHOWN, _SHOWN_GENES, _SHOWN_LETTERS = 10, 4, 50


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class CocaResult(Result):
    """Genes ranked by their part in each gene set.

    Its tables are `genes` (each set's best first), `sets`, `samples`, `scores`, `profiles`, `clinical` and `account`.
    `meanings(table)` explains their columns, and `run` has the preset, parameters, seed and version.
    """

    method = "coca"
    tsv_tables = ("genes", "sets", "samples", "account", "left_out")

    sets: pd.DataFrame
    profiles: pd.DataFrame
    # Format version 1 lacks it.
    scores: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=list(TABLES["scores"])))

    @property
    def ranked_sets(self) -> pd.DataFrame:
        """The rows of `sets` that were ranked, the best supported first."""
        return best_first(self.sets)

    @property
    def candidates(self) -> pd.DataFrame:
        """The rows of `genes` that are worth an experiment. The paper preset marks none."""
        return self.genes[self.genes["candidate"]] if "candidate" in self.genes else self.genes.head(0)

    def headline(self) -> str:
        ranked = self.ranked_sets
        start = f"COCA, {self.run['preset']} preset: {self.run['n_genes']:,} genes in {self.run['n_samples']:,} samples"
        n_skipped = len(self.sets) - len(ranked)
        end = f" {n_skipped:,} more could not be ranked." if n_skipped else ""
        subject = ranked["gene_set"].iloc[0] if len(ranked) == 1 else f"{len(ranked):,} gene sets"
        if "conditions" in self.run:
            *others, last = self.run["conditions"]
            return f"{start}, {subject} between {', '.join(others)} and {last}. {self._changes(ranked)}{end}"
        return f"{start}, ranked for {subject}, {self._coordination(ranked)}.{end}"

    def overview(self) -> pd.DataFrame:
        """One set's best new genes, or the best sets, each with its first new genes."""
        ranked = self.ranked_sets
        if "p_activity" in ranked:
            ranked = ranked.sort_values("p_activity", kind="stable")
        ranked = ranked.head(_SHOWN)
        genes = self.genes[self.genes["gene_set"].isin(ranked["gene_set"])]
        new = genes if genes["known"].all() else genes[~genes["known"]]
        if len(ranked) == 1:
            verdict = ["q_change" if "q_change" in new else "enrichment", "candidate"]
            return new.filter(["rank", "gene", "score", "participation", *verdict]).head(_SHOWN)
        new = new[new["candidate"]] if "candidate" in new else new
        leading = [" ".join(new.loc[new["gene_set"] == name, "gene"].head(_SHOWN_GENES)) for name in ranked["gene_set"]]
        figures = ["activity_change", "q_activity", "n_candidates"] if "p_activity" in ranked else ["auc", "qvalue"]
        table = ranked[["gene_set", "n_found", *figures]]
        return table.assign(gene_set=[name[:_SHOWN_LETTERS] for name in table["gene_set"]], top_genes=leading)

    def _coordination(self, ranked: pd.DataFrame) -> str:
        counts = ranked.get("n_candidates")
        if len(ranked) > 1:
            marked = "" if counts is None else f" and {(counts > 0).sum():,} with candidates"
            return f"{ranked['significant'].sum():,} of them coordinated at {self.threshold_text}{marked}"
        only = ranked.iloc[0]
        verdict = "is coordinated" if only["significant"] else "is not coordinated in this data"
        marked = "" if counts is None else f" and has {_counted(counts.sum(), 'candidate')}"
        return f"which {verdict} (cross-validated AUC {only['auc']:.2f}, p = {only['pvalue']:.2g}){marked}"

    def _changes(self, ranked: pd.DataFrame) -> str:
        if "p_activity" not in ranked:
            return "Genes are ranked by their change, which was not tested: random groups give such a ranking too."
        threshold = self.run["parameters"]["q_threshold"]
        differs, has_changes = ranked["q_activity"] < threshold, ranked["q_participation"] < threshold
        if len(ranked) > 1:
            activity = f"activity differs in {_counted(differs.sum(), 'set')}"
            genes = f"some gene's participation in {_counted(has_changes.sum(), 'set')}"
            return f"At {self.threshold_text}, {activity}, and {genes}."
        only = ranked.iloc[0]
        activity = "Its activity differs" if differs.all() else "No difference in its activity was found"
        doubt = "" if only["significant"] else " The set is not coordinated in this data."
        genes = f"{_counted(only['n_changed'], 'gene')} changed in participation at {self.threshold_text}"
        return f"{activity} (p = {only['p_activity']:.2g}), and {genes}.{doubt}"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}" if count else f"no {noun}"


def best_first(sets: pd.DataFrame) -> pd.DataFrame:
    return sets[sets["skipped"] == ""].sort_values(["pvalue", "auc"], ascending=[True, False], kind="stable")
