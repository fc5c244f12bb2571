"""What mCGfinder's report says."""

import dataclasses
import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from genesift.results import McgfinderResult

from ._content import (
    PAGE_ROWS,
    Content,
    Finding,
    Panel,
    Section,
    View,
    counted,
    joined,
    listing,
)
from ._input import SECTION, input_tables, shown_annotation
from ._mcgfinder_cards import ASSOCIATION_COLUMNS, GROUP_COLUMNS, HELPED, OWN, PAIR_COLUMNS, SAMPLE_COLUMNS, cards
from ._table import Table

# As many as a sentence can name.
_NAMED = 5
# Long tables that need not be sent to the process that draws.
_NEVER_DRAWN = ("components", "carriers", "left_out")

GROUP_NOTE = "Each group against all others, at equal burden and panel. A positive log odds ratio: more often mutated."
NOT_COMPARED = "was not among the genes compared"


def content(result: McgfinderResult) -> Content:
    tables, cautions = _tables(result), []
    if result.drivers.empty:
        cautions.append(
            "The genes below are not findings. A small cohort can hold drivers that it has too few mutations to show."
        )
    findings = [*_calls(tables["genes"].rows), *_subgroup_findings(tables["subgroups"].rows), *_differences(tables)]
    return Content(
        "Cancer driver genes",
        _summary(result, len(tables["subgroups"].rows)),
        cautions,
        findings,
        [*_sections(result, tables), SECTION],
        tables | input_tables(result),
        cards(result, tables["samples"]),
        "is not among the genes that were tested in this cohort",
        dataclasses.replace(result, **{name: getattr(result, name).head(0) for name in _NEVER_DRAWN}),
    )


def in_plain_words(text: str) -> str:
    """The method's components are the reader's subgroups."""
    return re.sub(r"\bcomponent(?=s?\b)", "subgroup", text)


def group_table(groups: pd.DataFrame, meanings: dict[str, str], threshold: float, heading: str) -> Table:
    rows = groups.assign(share=groups["n_mutated"] / groups["n_samples"], significant=groups["qvalue"] < threshold)
    return Table(
        rows, meanings, {"group": heading, "n_mutated": "Mutated patients", "n_samples": "Sequenced"}, "groups.tsv"
    )


def _tables(result: McgfinderResult) -> dict[str, Table]:
    threshold, genes, samples = result.run["parameters"]["q_threshold"], result.genes, result.samples

    def table(name: str, rows: pd.DataFrame, **headings: str) -> Table:
        meanings = {column: in_plain_words(text) for column, text in result.meanings(name).items()}
        meanings["call"] = (
            f"Whether the gene is called at {result.threshold_text}, and if so only with earlier knowledge."
        )
        meanings["drivers"] = "Those among the leading genes, whose mutations a result keeps."
        return Table(rows, meanings, headings, f"{name}.tsv" if name in result.tsv_tables else "")

    is_helped = genes.get("q_alone", genes["qvalue"]) >= threshold
    call = np.where(genes["significant"], np.where(is_helped, HELPED, OWN), "no")
    mutations = result.mutations[result.mutations["variant_class"] != "Not sequenced"]
    mutations = mutations.assign(
        component=mutations["sample"].astype(str).map(samples.set_index("sample")["component"]),
        significant=mutations["gene"].isin(result.drivers["gene"]),
    )
    clinical, clinical_headings = shown_annotation(result, samples["sample"])
    drivers = samples["sample"].map(joined(mutations[mutations["significant"]], "sample", "gene"))
    samples = samples.drop(columns="territory", errors="ignore").assign(drivers=drivers, **clinical)
    if "counted_with" in samples:
        samples["counted_with"] = samples["counted_with"].where(samples["counted_with"] != samples["sample"])
    pairs = result.pairs.assign(significant=result.pairs["qvalue"] < threshold)
    relation = np.where(pairs["log_odds"] < 0, "exclude each other", "occur together")
    associations = result.associations.assign(
        significant=lambda rows: rows["qvalue"] < threshold,
        share_elsewhere=lambda rows: rows["elsewhere"].where(rows["share"].notna()),
        elsewhere=lambda rows: rows["elsewhere"].where(rows["share"].isna()),
    )
    return {name: table(name, getattr(result, name)) for name in ("hotspots", "residues")} | {
        "copy_number": table("copy_number", result.copy_number, variant_class="Change"),
        "genes": table("genes", genes.assign(call=call), significant="Called", n_mutated="Mutated samples"),
        "samples": table("samples", samples, drivers="Called genes mutated", **clinical_headings),
        "mutations": table("mutations", mutations, significant="Called"),
        "subgroups": table("subgroups", _subgroups(result)),
        "profiles": table("profiles", result.profiles, n_mutated="Mutated patients", n_samples="Sequenced"),
        "associations": table("associations", associations, n_samples="With any value", elsewhere="Median elsewhere"),
        "pairs": table(
            "pairs", pairs.assign(relation=np.where(pairs["significant"], relation, "")), n_samples="Sequenced"
        ),
        "groups": group_table(result.groups, result.meanings("groups"), threshold, "Group"),
    }


def _subgroups(result: McgfinderResult) -> pd.DataFrame:
    """The paper preset and results of format version 1 have no such table, but give each gene a subgroup."""
    if len(result.subgroups):
        return result.subgroups
    sizes = result.samples.groupby("component").size().rename("n_samples").reset_index()
    genes = joined(result.drivers, "component", "gene")
    return sizes.assign(markers=[genes.get(number, "") for number in sizes["component"]])


def _summary(result: McgfinderResult, n_subgroups: int) -> str:
    drivers, cohort = result.drivers, counted(len(result.samples), "sample")
    tested = f"{result.threshold_text}, of {len(result.genes):,} tested"
    if drivers.empty:
        return f"No gene is called a driver in these {cohort} ({tested})."
    often = drivers.nlargest(_NAMED, "n_mutated")
    counts = listing([f"{gene} ({n:,})" for gene, n in zip(often["gene"], often["n_mutated"], strict=True)])
    return (
        f"{counted(len(drivers), 'gene')} {'are called drivers' if len(drivers) > 1 else 'is called a driver'} in "
        f"these {cohort} ({tested}). Most often mutated: {counts}. "
        + (f"The samples fall into {n_subgroups} subgroups." if n_subgroups > 1 else "No subgroups were found.")
    )


def _calls(genes: pd.DataFrame) -> Iterator[Finding]:
    own, helped = (genes["gene"][genes["call"] == call].tolist() for call in (OWN, HELPED))
    if own:
        yield Finding(f"Called ({len(own):,})", "On this cohort's own evidence." * ("q_alone" in genes), own)
    if helped:
        detail = "This cohort alone would not call them. They rest also on other cohorts, or on the gene network."
        yield Finding(f"Called with earlier knowledge ({len(helped):,})", detail, helped)


def _subgroup_findings(subgroups: pd.DataFrame) -> Iterator[Finding]:
    for row in subgroups.to_dict("records") if len(subgroups) > 1 else ():
        markers = list(filter(None, row["markers"].split(", ")))
        detail = ": ".join(filter(None, [counted(row["n_samples"], "sample"), row.get("label")]))
        detail += (". Marked by:" if "label" in row else ". Its genes:") if markers else ". No gene of its own."
        yield Finding(f"Subgroup {row['component']}", detail, markers, f"#subgroup={row['component']}")


def _differences(tables: dict[str, Table]) -> Iterator[Finding]:
    pairs, groups = tables["pairs"].rows, tables["groups"].rows
    for name, rows in {"pairs": pairs, "groups": groups}.items():
        if len(rows) and not rows["significant"].any():
            yield Finding(
                name.capitalize(), f"None of {counted(len(rows), 'comparison')} is significant.", link=f"#{name}"
            )
    for relation, rows in pairs[pairs["significant"]].groupby("relation"):
        named = [f"{gene} and {other}" for gene, other in zip(rows["gene"][:_NAMED], rows["other"], strict=False)]
        more = f"; {len(rows) - _NAMED:,} more" * (len(rows) > _NAMED)
        yield Finding(f"Pairs that {relation} ({len(rows):,})", f"{'; '.join(named)}{more}.", link="#pairs")
    for group, rows in groups[groups["significant"] & (groups["log_odds"] > 0)].groupby("group", sort=False):
        yield Finding(f"More often mutated in {group}", genes=rows["gene"].tolist(), link="#groups")


def _sections(result: McgfinderResult, tables: dict[str, Table]) -> Iterator[Section]:
    columns = ["gene", "rank", "call", "qvalue", "n_mutated", "expected", "ratio", "role", "component"]
    genes = View(
        "genes",
        columns,
        only="significant",
        lacking="is beyond the first {last} genes, which this page holds",
        printed=max(len(result.drivers), PAGE_ROWS),
    )
    hotspots = View("hotspots", ["gene", "hotspot", "n_carriers", "share", "changes"], "Hotspots")
    oncoplot = Panel("oncoplot", "Each column is a sample. On the right is each gene's share of the samples.")
    yield Section("genes", "Genes", [genes, hotspots], [oncoplot])
    if len(tables["subgroups"].rows) > 1:
        views = [
            View("subgroups", ["component", "label", "n_samples", "stability", "burden", "markers"]),
            View("associations", ASSOCIATION_COLUMNS, "Clinical features", only="significant", menu="column"),
        ]
        caption = "The drivers in each subgroup. They made the subgroups, so their differences are not tested."
        yield Section("subgroups", "Subgroups", views, [Panel("subgroups", caption)] * (len(result.profiles) > 0))
    if len(result.pairs):
        note = "Whether two genes are mutated together more or less often than burden and panel explain."
        view = View("pairs", PAIR_COLUMNS, note=note, only="significant", lacking=NOT_COMPARED)
        panels = [Panel("pairs", "Pairs of the genes that are mutated most often.")]
        yield Section("pairs", "Pairs", [view], panels if tables["pairs"].rows["significant"].any() else [])
    if len(result.groups):
        view = View("groups", GROUP_COLUMNS, note=GROUP_NOTE, only="significant", menu="group", lacking=NOT_COMPARED)
        panel = Panel("groups", f"The genes that differ most by {result.run['parameters']['groups']}.")
        yield Section("groups", "Groups", [view], [panel])
    yield Section("samples", "Samples", [View("samples", SAMPLE_COLUMNS, menu="component")])
    checks = [
        Panel("observed_expected", "Each gene against its background. Those above the line are mutated in excess."),
        Panel(
            "qq",
            "P-values against chance. Sound ones follow the line, or lie under it where counts are small, until the "
            "drivers leave it.",
        ),
        Panel("network", f"Links in the network ({result.run['network']}). Larger nodes are mutated in more samples."),
    ]
    yield Section("evidence", "Evidence", panels=checks)
