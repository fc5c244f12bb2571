"""Cohorts side by side: their drivers in one table, and which of them differ between the cohorts."""

import dataclasses
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from genesift.genes.names import current_symbols
from genesift.methods.mcgfinder.kernels.comparison import Traits, compare_groups
from genesift.methods.mcgfinder.kernels.contingency import Association
from genesift.results import McgfinderResult
from genesift.results.mcgfinder import empty_table

from .carriers import Patients
from .within import groups_table, members_of


def genes_by_cohort(results: Mapping[str, McgfinderResult]) -> pd.DataFrame:
    """Every cohort's drivers, with their count, share and q-value in each cohort that tested them."""
    numbers = _gene_numbers(results)
    genes = _pooled(results, numbers, [result.drivers["gene"] for result in results.values()])
    n_cohorts, columns = np.zeros(len(genes), int), {}
    for (name, result), own_numbers in zip(results.items(), numbers, strict=True):
        own = result.genes[["gene", "n_mutated", "qvalue", "significant"]].reindex(_rows(genes, own_numbers))
        n_cohorts += own["significant"].eq(True).to_numpy()
        columns[f"{name}_n_mutated"] = own["n_mutated"].astype("Int64").array
        columns[f"{name}_share"] = (own["n_mutated"] / _n_sequenced(result, own["gene"])).to_numpy()
        columns[f"{name}_qvalue"] = own["qvalue"].to_numpy()
    table = pd.DataFrame({"gene": genes.to_numpy(), "n_cohorts": n_cohorts, **columns})
    return table.sort_values("n_cohorts", ascending=False, kind="stable", ignore_index=True)


def compare_cohorts(results: Mapping[str, McgfinderResult]) -> pd.DataFrame:
    """The table `groups`, with a cohort for a group, of the genes that any cohort compared. Default preset only."""
    if len(results) < 2 or not all("compared" in result.run for result in results.values()):
        return empty_table("groups")
    numbers, cohorts = _gene_numbers(results), [Patients.of(result) for result in results.values()]
    genes = _pooled(results, numbers, [result.run["compared"] for result in results.values()])
    drivers = _pooled(results, numbers, [result.drivers["gene"] for result in results.values()])
    traits = [each.traits(_rows(genes, own)) for each, own in zip(cohorts, numbers, strict=True)]
    pooled = Traits(np.vstack([each.has for each in traits]), np.vstack([each.lacks for each in traits]))
    cohort = np.repeat(np.arange(len(cohorts)), [len(each.names) for each in cohorts])
    labels = pd.Series(pd.Categorical.from_codes(cohort, pd.Index(list(results))))

    def burden(counted: np.ndarray) -> np.ndarray:
        return np.concatenate([each.burden(counted[own]) for each, own in zip(cohorts, numbers, strict=True)])

    found, members = np.zeros((4, len(genes), len(cohorts))), members_of(labels)
    for own, counted, panel in _on_same_panels(cohorts, numbers, genes.index.to_numpy()):
        passengers = counted & ~np.isin(np.arange(len(counted)), drivers.index)
        chosen = Traits(pooled.has[:, own], pooled.lacks[:, own])
        part = compare_groups(chosen, members, burden(counted), burden(passengers), panel)
        found[:, own] = np.reshape(dataclasses.astuple(part), (4, -1, len(cohorts)))
    return groups_table(genes.to_numpy(), pooled, labels, Association(*found.reshape(4, -1)))


def _on_same_panels(
    cohorts: list[Patients], numbers: list[np.ndarray], genes: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Those of `genes` that lie on the same panels, the genes that make their burden, and each patient's panel.

    A cohort that shares no panel with another could not be compared within panels. Then all patients are taken
    together, and their burden counts the genes that all those panels have.
    """
    distinct: dict[bytes, int] = {}
    panels, n_genes = [], max(each.max() for each in numbers) + 1
    for patients, own_numbers in zip(cohorts, numbers, strict=True):
        own = np.zeros((len(patients.covers), n_genes), bool)
        own[:, own_numbers] = patients.covers
        used, territory = np.unique(patients.territory, return_inverse=True)
        panels.append(np.array([distinct.setdefault(row.tobytes(), len(distinct)) for row in own[used]])[territory])
    covers = np.array([np.frombuffer(row, bool) for row in distinct])
    uses = np.array([np.bincount(each, minlength=len(covers)) > 0 for each in panels])
    patterns, pattern = np.unique(covers[:, genes], axis=1, return_inverse=True)
    for number, has_gene in enumerate(patterns.T):
        usable = uses[(uses & has_gene).any(axis=1)] & has_gene
        by_panel = (usable & (usable.sum(axis=0) > 1)).any(axis=1).all()
        yield pattern.ravel() == number, covers[has_gene].all(axis=0) | by_panel, np.concatenate(panels) * by_panel


def _gene_numbers(results: Mapping[str, McgfinderResult]) -> list[np.ndarray]:
    """For each cohort's rows of `genes`, one number for a gene however the cohorts spell it."""
    codes, names = pd.factorize(np.concatenate([result.genes["gene"].to_numpy() for result in results.values()]))
    numbers = pd.factorize(np.array(current_symbols(names), object))[0][codes]
    return np.split(numbers, np.cumsum([len(result.genes) for result in results.values()])[:-1])


def _pooled(results: Mapping[str, McgfinderResult], numbers: list[np.ndarray], chosen: list[pd.Series]) -> pd.Series:
    """The chosen genes by their numbers, as the cohort that ranks them best spells them, and the best ranked first."""
    parts = [
        result.genes[["gene", "rank"]].set_axis(own)[result.genes["gene"].isin(genes).to_numpy()]
        for result, own, genes in zip(results.values(), numbers, chosen, strict=True)
    ]
    genes = pd.concat(parts).sort_values("rank", kind="stable")["gene"]
    return genes[~genes.index.duplicated()]


def _rows(genes: pd.Series, numbers: np.ndarray) -> np.ndarray:
    """Each gene's first row in a cohort's table, or -1."""
    distinct, first = np.unique(numbers, return_index=True)
    return np.r_[first, -1][pd.Index(distinct).get_indexer(genes.index)]


def _n_sequenced(result: McgfinderResult, genes: pd.Series) -> np.ndarray:
    """The samples sequenced for each gene."""
    sizes = result.samples.get("territory", pd.Series(0, result.samples.index)).value_counts()
    covered = result.territories[result.territories["gene"].isin(genes)]
    on_panels = covered["territory"].map(sizes).groupby(covered["gene"].to_numpy(object)).sum()
    return sizes.get(0, 0) + on_panels.reindex(genes, fill_value=0).to_numpy(float)
