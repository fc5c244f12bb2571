"""What the overview of many cohorts says."""

from collections.abc import Iterator, Mapping
from urllib.parse import quote

import pandas as pd

from genesift.results import CohortResults
from genesift.results.columns import MEANINGS
from genesift.results.folder import REPORT, folder_names

from ._content import Card, Content, Finding, Line, Panel, Section, View, counted, joined
from ._input import without_folders
from ._mcgfinder import GROUP_NOTE, NOT_COMPARED, group_table
from ._mcgfinder_cards import GROUP_COLUMNS
from ._table import Table

_UNCALLED = "is called in no cohort"


def content(results: CohortResults, linked: bool) -> Content:
    first = next(iter(results.values()))
    threshold = first.run["parameters"]["q_threshold"]
    folders = folder_names(results)
    links = {name: f"{quote(folders[name])}/{REPORT}" for name in results if linked}
    calls = _calls(results)
    genes = results.genes[["gene", "n_cohorts"]]
    genes = genes.assign(called_in=genes["gene"].map(joined(calls[calls["significant"]], "gene", "cohort")))
    headings = {"n_mutated": "mutated", "share": "share", "qvalue": "q-value"}
    by_cohort = {f"{name}_{key}": f"{name}, {text}" for name in results for key, text in headings.items()}
    shares = [f"{name}_share" for name in results]
    cohorts = results.cohorts.assign(error=lambda rows: rows["error"].map(without_folders))
    tables = {
        "cohorts": Table(cohorts, {}, {"error": "Failed because"}),
        "genes": Table(genes.join(results.genes[list(by_cohort)]), {}, by_cohort, "genes.tsv", shares=shares),
        "calls": Table(calls, {}, {"significant": "Called"}),
        "groups": group_table(results.groups, MEANINGS["mcgfinder"]["groups"], threshold, "Cohort"),
    }
    sections = [
        Section("cohorts", "Cohorts", [View("cohorts", ["cohort", "n_samples", "n_drivers", "drivers", "error"])]),
        Section(
            "genes",
            "Genes",
            [View("genes", ["gene", "n_cohorts", "called_in", *shares], lacking=_UNCALLED, printed=len(genes))],
        ),
    ]
    if len(results.groups):
        view = View("groups", GROUP_COLUMNS, note=GROUP_NOTE, only="significant", menu="group", lacking=NOT_COMPARED)
        sections.append(Section("groups", "Differences", [view], [Panel("groups", "The genes that differ most.")]))
    parts: list[Line | View] = [
        Line("Called in: {called_in}."),
        View("calls", ["cohort", "significant", "qvalue", "q_alone", "n_mutated", "share"], "In each cohort"),
        View("groups", GROUP_COLUMNS[1:], "Each cohort against the others"),
    ]
    n_shared = (genes["n_cohorts"] > 1).sum()
    return Content(
        "Cancer driver genes",
        f"Drivers were sought in each of {counted(len(results), 'cohort')} ({first.threshold_text}). Of "
        f"{counted(len(genes), 'gene')} called, {n_shared:,} {'is' if n_shared == 1 else 'are'} called in several. "
        "A gene that only one cohort calls may drive others too, which are too small to show it.",
        [f"{name} has no result. {without_folders(why)}" for name, why in results.failed.items()],
        list(_findings(results, genes, links)),
        sections,
        tables,
        {"gene": Card("genes", "gene", parts)},
        _UNCALLED,
        results.groups,
        links,
    )


def about(results: CohortResults) -> dict[str, object]:
    """The page's name, and the notes that all cohorts share."""
    first, *others = (result.run for result in results.values())
    notes = [note for note in first["notes"] if all(note in run["notes"] for run in others)]
    if "catalogue" in first:
        notes.append("Each cohort's calls draw on a catalogue of other cohorts, so shared calls are not independent.")
    return {"name": counted(len(results), "cohort"), "notes": notes, "preset": first["preset"]}


def _calls(results: CohortResults) -> pd.DataFrame:
    """A row for each gene in each cohort that tested it."""
    parts = []
    for name, result in results.items():
        own = {key: results.genes[f"{name}_{key}"] for key in ("qvalue", "n_mutated", "share")}
        significant = own["qvalue"] < result.run["parameters"]["q_threshold"]
        if "q_alone" in result.genes:
            own["q_alone"] = results.genes["gene"].map(result.drivers.set_index("gene")["q_alone"])
        parts.append(results.genes[["gene"]].assign(cohort=name, significant=significant, **own))
    return pd.concat(parts).dropna(subset="qvalue").sort_values("qvalue", kind="stable")


def _findings(results: CohortResults, genes: pd.DataFrame, links: Mapping[str, str]) -> Iterator[Finding]:
    is_shared = genes["n_cohorts"] > 1
    if is_shared.any():
        yield Finding(
            f"Shared ({is_shared.sum():,})", "The most widely called first.", genes["gene"][is_shared].tolist()
        )
    for name, result in results.items():
        private = genes["gene"][~is_shared & (genes["called_in"] == name)].tolist()
        detail = f"{counted(len(result.samples), 'sample')}, {counted(len(result.drivers), 'gene')} called."
        yield Finding(name, detail + " Called only here:" * bool(private), private, links.get(name, ""))
