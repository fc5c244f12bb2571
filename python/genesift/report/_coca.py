"""What COCA's report says."""

import re
from functools import partial

import numpy as np
import pandas as pd

from genesift import pl
from genesift.results import CocaResult
from genesift.results.clinical import annotation_column

from ._content import Content, Finding, Panel
from ._table import MOST_ROWS, Table, table

_NAMED_SETS = 5
_NAMED_GENES = 12
_TIME = re.compile(r"(time.?(point)?s?|min(ute)?s?|hours?|days?|weeks?)", re.IGNORECASE)


def content(result: CocaResult) -> Content:
    ranked = result.ranked_sets
    cautions = []
    if not ranked["significant"].any():
        subject = "The set is not" if len(ranked) == 1 else "No set is"
        cautions.append(f"{subject} significantly more coordinated than random genes. Do not trust the ranking.")
    if result.run.get("conditions"):
        cautions.append("The q-value is of a set's coordination. No gene's change between the conditions is tested.")
    return Content("Pathway members", cautions, _findings(result), _tables(result), _panels(result))


def _findings(result: CocaResult) -> list[Finding]:
    conditions = result.run.get("conditions")
    lead = "Candidates that change most from {} to {}:".format(*conditions) if conditions else "First candidates:"
    findings = []
    for row in result.ranked_sets.head(_NAMED_SETS).itertuples():
        verdict = "Coordinated" if row.significant else "Not coordinated"
        detail = f"{verdict} (q = {row.qvalue:.2g}), AUC {row.auc:.2f}, {row.n_found:,} of {row.n_known:,} genes found."
        genes = result.genes[(result.genes["gene_set"] == row.gene_set) & ~result.genes["known"]]
        names = list(genes["gene"][:_NAMED_GENES]) if row.significant else []
        findings.append(Finding(row.gene_set, f"{detail} {lead}" if names else detail, names))
    return findings


def _tables(result: CocaResult) -> list[Table]:
    ranked, meanings = result.ranked_sets, result.meanings("genes")
    if conditions := result.run.get("conditions"):
        meanings["participation"] = "The change: the participation in {1} less that in {0}.".format(*conditions)

    per_set = max(MOST_ROWS // len(ranked), 1)
    genes = result.genes[result.genes["rank"] <= per_set]
    note = f"The first {per_set:,} genes of each set; genes.tsv has more." if len(genes) < len(result.genes) else ""
    genes = genes.iloc[np.argsort(pd.Index(ranked["gene_set"]).get_indexer(genes["gene_set"]), kind="stable")]
    if len(result.sets) == 1:
        return [table("genes", "Genes", genes[["rank", *genes.columns.drop(["rank", "gene_set"])]], meanings, note)]
    sets = pd.concat([ranked, result.sets[result.sets["skipped"] != ""]])
    return [
        table("sets", "Gene sets", sets, result.meanings("sets")),
        table("genes", "Genes", genes, meanings, note, "gene_set"),
    ]


def _panels(result: CocaResult) -> list[Panel]:
    ranked = result.ranked_sets
    panels = []
    if len(ranked) > 1:
        caption = "The best supported sets, and how well their held-out genes are recovered."
        panels.append(Panel("gene_sets", caption, partial(pl.gene_sets, result)))
    if len(ranked) > pl.MOST_NAMED_ROWS:
        panels.append(Panel("gene_sets", "Every ranked set.", partial(pl.gene_sets, result, top=len(ranked))))
    which = "the set" if len(ranked) == 1 else "the best supported set"
    time = _time_column(result.clinical)
    panels.append(Panel("ranking", f"The first genes for {which}.", partial(pl.ranking, result)))
    if result.genes["rank"].max() > pl.MOST_NAMED_ROWS:
        caption = "Further down the same ranking. Known genes guided the fit, so their ranks flatter it."
        panels.append(Panel("ranking", caption, partial(pl.ranking, result, top=500)))
    return [
        *panels,
        Panel(
            "direction",
            f"The direction of {which}: the samples' weights, which give each gene its participation.",
            partial(pl.direction, result, by=time),
        ),
        Panel("heatmap", f"Expression of the first genes for {which}.", partial(pl.heatmap, result, by=time)),
    ]


def _time_column(clinical: pd.DataFrame) -> str | None:
    """The annotation that is plainly the samples' time, if any."""
    for name in clinical.columns:
        if _TIME.fullmatch(str(name)) and annotation_column(clinical, name, "by").nunique() > 1:
            return name
    return None
