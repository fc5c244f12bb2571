"""What COCA's report says."""

import dataclasses
import re
from collections.abc import Iterator
from urllib.parse import quote

import numpy as np
import pandas as pd

from genesift.results import CocaResult
from genesift.results.clinical import annotation_column
from genesift.results.palette import palette

from ._content import Card, Content, Facts, Finding, Line, Marks, Panel, Section, View, counted, joined, listing
from ._input import SECTION, input_tables
from ._table import Table

# As many as can be taken in at a glance: sets at the top of the page, their genes there, and genes in a table's cell.
_NAMED_SETS, _NAMED_GENES, _GENES_IN_CELL = 5, 12, 4
# Sets × cells can be millions, and the genes need the room.
_MOST_SAMPLE_CELLS = 150_000
_TIME = re.compile(r"(time.?(point)?s?|min(ute)?s?|hours?|days?|weeks?)", re.IGNORECASE)

_GENE_COLUMNS = ["rank", "kind", "score", "enrichment", "participation", "q_change"]
_BEYOND = "is beyond the first {last} genes"


def content(result: CocaResult) -> Content:
    ranked, cautions = result.ranked_sets, []
    if not ranked["significant"].any():
        subject = "The set is not" if len(ranked) == 1 else "No set is"
        cautions.append(f"{subject} significantly more coordinated than random genes. Do not trust the ranking.")
    if result.run.get("conditions") and "p_change" not in result.genes:
        cautions.append("The q-value is of a set's coordination. No gene's change between the conditions is tested.")
    tables = _tables(result)
    places = View("genes", ["gene_set", *_GENE_COLUMNS], "Sets that rank it among their first genes")
    return Content(
        "Pathway members",
        _summary(result),
        cautions,
        list(_findings(result)),
        [*_sections(result), SECTION],
        tables | input_tables(result),
        {"set": _set_card(), "gene": Card("ranked", "gene", [places])},
        "is not in the expression data" if len(result.scores) else "is not among the listed genes",
        _with_best_set(result),
    )


def _with_best_set(result: CocaResult) -> CocaResult:
    """The figures show no other set's rows, and thousands of sets would be slow to send to the process that draws."""
    best, tables = result.ranked_sets["gene_set"].iloc[0], result.tables()
    own = {name: tables[name][tables[name]["gene_set"] == best] for name in ("genes", "samples", "scores")}
    return dataclasses.replace(result, **own)


def _leading(result: CocaResult, most: int) -> pd.DataFrame:
    """Each set's first candidates. Where none are chosen, the first new genes of the coordinated sets."""
    genes = result.genes
    if "candidate" in genes:
        genes = genes[genes["candidate"]]
    else:
        genes = genes[~genes["known"] & genes["gene_set"].isin(result.sets["gene_set"][result.sets["significant"]])]
    return genes.groupby("gene_set", observed=True).head(most)


def _tables(result: CocaResult) -> dict[str, Table]:
    sets = pd.concat([result.ranked_sets, result.sets[result.sets["skipped"] != ""]])
    sets["first_genes"] = sets["gene_set"].map(joined(_leading(result, _GENES_IN_CELL), "gene_set", "gene"))
    sets["significant"] = sets["significant"].astype("boolean").mask(sets["skipped"] != "")
    order = pd.Index(sets["gene_set"])
    genes = result.genes.drop(columns="n_ranked", errors="ignore")
    genes = genes.take(np.argsort(order.get_indexer(genes["gene_set"]), kind="stable"))
    is_candidate = genes.get("candidate", np.False_)
    kinds = np.select([genes["known"], is_candidate & genes.get("unspecific", False), is_candidate], [0, 1, 2], 3)
    genes["kind"] = pd.Categorical.from_codes(kinds, ["known", "unspecific candidate", "candidate", "other"])
    meanings = result.meanings("genes") | {"kind": "Given as a member, or a candidate; unspecific if of many sets."}
    conditions = result.run.get("conditions", [])
    columns = [
        "participation_first",
        "participation_second",
        *(f"participation_{n + 1}" for n in range(2, len(conditions))),
    ]
    headings = {column: f"Participation in {name}" for column, name in zip(columns, conditions, strict=False)}
    if conditions:
        headings["participation"] = "Change in participation"
    set_headings = {"significant": "Coordinated"}
    if len(conditions) == 2:
        set_headings["activity_change"] = "Activity in {1} less {0}".format(*conditions)
    everything = (result.scores if len(result.scores) else genes)["gene"]
    places = order.get_indexer(result.samples["gene_set"])
    return {
        "sets": Table(sets, result.meanings("sets"), set_headings, "sets.tsv"),
        "genes": Table(genes, meanings, headings, "genes.tsv", genes["rank"].to_numpy()),
        "samples": Table(result.samples, result.meanings("samples"), {}, "samples.tsv", places, (), _MOST_SAMPLE_CELLS),
        "ranked": Table(pd.DataFrame({"gene": everything.unique()}), {}),
    }


def _summary(result: CocaResult) -> str:
    ranked, run = result.ranked_sets, result.run
    n_coordinated = ranked["significant"].sum()
    subject = f"In {n_coordinated:,} of {len(ranked):,} gene sets, the known genes move"
    if len(ranked) == 1:
        subject = f"The known genes {'move' if n_coordinated else 'do not move'}"
    sentences = [
        f"{subject} together more than random genes do ({result.threshold_text}).",
        f"{run['n_genes']:,} genes were ranked in {run['n_samples']:,} samples.",
    ]
    if "n_candidates" in ranked:
        counts = ranked["n_candidates"].astype(int)
        found = counted(counts.iloc[0], "new gene") if len(ranked) == 1 else counted((counts > 0).sum(), "set")
        sentences.append(f"Candidates for an experiment: {'' if len(ranked) == 1 else 'in '}{found}.")
    if conditions := run.get("conditions"):
        sentences.append(f"Genes rank by how their part changes between {listing(conditions)}.")
    if "q_activity" in ranked:
        n_changed = (ranked["q_activity"] < run["parameters"]["q_threshold"]).sum()
        sentences.append(f"Activity differs between these in {counted(n_changed, 'set')}.")
    return " ".join(sentences)


def _findings(result: CocaResult) -> Iterator[Finding]:
    genes = _leading(result, _NAMED_GENES)
    lead = "First candidates:" if "candidate" in genes else "First new genes:"
    sets = result.ranked_sets
    if "q_activity" in sets:
        # With conditions, the news is what changes.
        sets = sets.sort_values(["significant", "n_candidates", "q_activity"], ascending=[False, False, True])
    for row in sets.head(_NAMED_SETS).itertuples():
        verdict = "Coordinated" if row.significant else "Not coordinated"
        detail = f"{verdict} (q = {row.qvalue:.2g}), AUC {row.auc:.2f}, {row.n_found:,} of {row.n_known:,} genes found."
        if getattr(row, "q_activity", 1) < result.run["parameters"]["q_threshold"]:
            detail += f" Its activity differs between the conditions (q = {row.q_activity:.2g})."
        detail += " It follows sequencing depth." * bool(getattr(row, "follows_depth", False))
        names = genes["gene"][genes["gene_set"] == row.gene_set].tolist()
        yield Finding(row.gene_set, f"{detail} {lead}" if names else detail, names, f"#set={quote(row.gene_set)}")


def _sections(result: CocaResult) -> Iterator[Section]:
    columns = [
        "gene_set",
        "significant",
        "qvalue",
        "auc",
        "n_found",
        "n_candidates",
        "q_activity",
        "first_genes",
        "skipped",
    ]
    is_one = len(result.ranked_sets) == 1
    caption = "The best supported sets, and how well their held-out genes are recovered."
    panel = Panel("gene_sets", "The sets whose activity changes most." if "q_activity" in result.sets else caption)
    yield Section("sets", "Gene sets", [View("sets", columns, only="significant")], [] if is_one else [panel])
    which, time = "the set" if is_one else "the best supported set", {"by": _time_column(result.clinical)}
    panels = [
        Panel("ranking", f"The first genes for {which}."),
        Panel(
            "direction", f"The known genes' shared profile over the samples, for {which}.", time | {"value": "activity"}
        ),
        Panel("heatmap", f"Expression of the first genes for {which}.", time),
    ]
    columns = ["gene", *([] if is_one else ["gene_set"]), *_GENE_COLUMNS]
    view = View("genes", columns, only="candidate", menu="" if is_one else "gene_set", lacking=_BEYOND)
    yield Section("genes", "Genes", [view], panels)


def _set_card() -> Card:
    inks = palette("ink")
    colours = {"known": "orange", "candidate": "blue", "unspecific candidate": "sky", "other": "grey"}
    parts: list[Line | Facts | Marks | View] = [
        Line("This set was not ranked: {skipped}."),
        Line("Its known genes move together more than random genes do (q = {qvalue}).", {"significant": "yes"}),
        Line("Its known genes move together no more than random genes might (q = {qvalue}).", {"significant": "no"}),
        Line("Do not trust its ranking.", {"significant": "no"}),
        Line("Held out in turn, they are recovered with an AUC of {auc}, where 0.5 is chance and 1 is perfect."),
        Line("It follows sequencing depth, so its candidates may do no more than that.", {"follows_depth": "yes"}),
        Line("It has no candidate, so the genes below are not findings.", {"n_candidates": 0}),
        Facts(
            "", ["n_known", "n_found", "n_candidates", "activity_change", "q_activity", "q_participation", "n_changed"]
        ),
        Marks("Its first genes", "genes", "rank", "score", "gene", "kind", {k: inks[v] for k, v in colours.items()}),
        View("genes", ["gene", *_GENE_COLUMNS], "Genes", only="candidate", lacking=_BEYOND),
        View("samples", ["sample", "condition", "activity", "weight"], "Samples"),
    ]
    return Card("sets", "gene_set", parts)


def _time_column(clinical: pd.DataFrame) -> str | None:
    """The annotation that is plainly the samples' time, if any."""
    for name in clinical.columns:
        if _TIME.fullmatch(str(name)) and annotation_column(clinical, name, "by").nunique() > 1:
            return name
    return None
