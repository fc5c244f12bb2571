"""Cohorts side by side: their drivers in one table, and which of them differ between the cohorts."""

import dataclasses
from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from genesift.genes.names import current_symbols
from genesift.results import McgfinderResult
from genesift.results.mcgfinder import empty_table

from .comparisons import groups_table, members_of
from .kernels.comparison import Traits, compare_groups
from .kernels.contingency import Association
from .patients import Patients


def genes_by_cohort(results: Mapping[str, McgfinderResult]) -> pd.DataFrame:
    """Every cohort's drivers, with their count, share and q-value in each cohort that tested them."""
    symbols = {name: _symbols(result) for name, result in results.items()}
    genes = _pooled(results, symbols, {name: result.drivers["gene"] for name, result in results.items()})
    n_cohorts, columns = np.zeros(len(genes), int), {}
    for name, result in results.items():
        rows = _rows(genes, symbols[name])
        own = result.genes[["n_mutated", "qvalue", "significant"]].reindex(rows).reset_index(drop=True)
        n_cohorts += own["significant"].eq(True).to_numpy()
        columns[f"{name}_n_mutated"] = own["n_mutated"].astype("Int64")
        columns[f"{name}_share"] = own["n_mutated"] / _n_sequenced(result, result.genes["gene"].to_numpy()[rows])
        columns[f"{name}_qvalue"] = own["qvalue"]
    table = pd.DataFrame({"gene": genes.to_numpy(), "n_cohorts": n_cohorts, **columns})
    return table.sort_values("n_cohorts", ascending=False, kind="stable", ignore_index=True)


def compare_cohorts(results: Mapping[str, McgfinderResult]) -> pd.DataFrame:
    """The table `groups`, with a cohort for a group, of the genes that any cohort compared. Default preset only."""
    if len(results) < 2 or not all(len(result.carriers) for result in results.values()):
        return empty_table("groups")
    symbols = {name: _symbols(result) for name, result in results.items()}
    genes = _pooled(results, symbols, {name: result.run["compared"] for name, result in results.items()})
    patients = {name: Patients.of(result) for name, result in results.items()}
    traits = [each.traits(_rows(genes, symbols[name])) for name, each in patients.items()]
    pooled = Traits(np.vstack([each.has for each in traits]), np.vstack([each.lacks for each in traits]))
    cohort = np.repeat(np.arange(len(results)), [len(each.names) for each in patients.values()])
    labels = pd.Series(pd.Categorical.from_codes(cohort, pd.Index(list(results))))
    found, members = np.zeros((4, len(genes), len(results))), members_of(labels)
    for own, burden, panel in _strata(list(patients.values()), list(symbols.values()), genes.index):
        part = compare_groups(Traits(pooled.has[:, own], pooled.lacks[:, own]), members, burden, panel)
        found[:, own] = np.reshape(dataclasses.astuple(part), (4, -1, len(results)))
    return groups_table(genes.to_numpy(), pooled, labels, Association(*found.reshape(4, -1)))


def _strata(
    cohorts: list[Patients], symbols: list[pd.Index], genes: pd.Index
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The genes that lie on the same panels, with the patients' burdens and panels by which to compare them.

    A cohort that shares no panel with another could not be compared within panels. Then all patients are taken
    together, and their burden counts the genes that all those panels have.
    """
    codes, everything = pd.factorize(np.concatenate(symbols))
    positions = np.split(codes, np.cumsum([len(each) for each in symbols])[:-1])
    numbers: dict[bytes, int] = {}
    panels = []
    for patients, position in zip(cohorts, positions, strict=True):
        own = np.zeros((len(patients.covers), len(everything)), bool)
        own[:, position] = patients.covers
        used, territory = np.unique(patients.territory, return_inverse=True)
        panels.append(np.array([numbers.setdefault(row.tobytes(), len(numbers)) for row in own[used]])[territory])
    covers = np.array([np.frombuffer(row, bool) for row in numbers])
    uses = np.array([np.bincount(each, minlength=len(covers)) > 0 for each in panels])
    patterns, pattern = np.unique(covers[:, pd.Index(everything).get_indexer(genes)], axis=1, return_inverse=True)
    for number, has_gene in enumerate(patterns.T):
        usable = uses[(uses & has_gene).any(axis=1)] & has_gene
        by_panel = (usable & (usable.sum(axis=0) > 1)).any(axis=1).all()
        counted = covers[has_gene].all(axis=0) | by_panel
        burden = np.concatenate([each.burden(counted[at]) for each, at in zip(cohorts, positions, strict=True)])
        yield pattern.ravel() == number, burden, np.concatenate(panels) * by_panel


def _symbols(result: McgfinderResult) -> pd.Index:
    """Cohorts may spell one gene differently."""
    return pd.Index(current_symbols(result.genes["gene"]))


def _pooled(
    results: Mapping[str, McgfinderResult], symbols: Mapping[str, pd.Index], chosen: Mapping[str, pd.Series]
) -> pd.Series:
    """The chosen genes as the first cohort spells them, by today's symbol, and the best ranked first."""
    parts = [
        result.genes[["gene", "rank"]].set_axis(symbols[name])[result.genes["gene"].isin(chosen[name]).to_numpy()]
        for name, result in results.items()
    ]
    genes = pd.concat(parts).groupby(level=0).agg(gene=("gene", "first"), rank=("rank", "min"))
    return genes.sort_values("rank", kind="stable")["gene"]


def _rows(genes: pd.Series, symbols: pd.Index) -> np.ndarray:
    """Each gene's first row in a cohort's table, or -1."""
    first = np.flatnonzero(~symbols.duplicated())
    return np.r_[first, -1][symbols[first].get_indexer(genes.index)]


def _n_sequenced(result: McgfinderResult, genes: np.ndarray) -> np.ndarray:
    """The samples sequenced for each gene."""
    sizes = result.samples.get("territory", pd.Series(0, result.samples.index)).value_counts()
    covered = result.territories[result.territories["gene"].isin(genes)]
    on_panels = covered["territory"].map(sizes).groupby(covered["gene"].to_numpy(object)).sum()
    return sizes.get(0, 0) + on_panels.reindex(genes, fill_value=0).to_numpy(float)
