"""Error rates and power in simulated cohorts, where the catalogue's genes are passengers like any other."""

import pandas as pd

import genesift as gs
from genesift.evaluate.cohort_simulation import RATIO_CLASSES
from genesift.genes.catalogue import builtin_catalogue

from .known_genes import as_matrix

SETTINGS = {
    "no drivers, 20 samples": {"n_samples": 20, "burden": 30, "n_drivers": 0, "subgroups": ()},
    "no drivers, 400 samples": {"n_drivers": 0, "subgroups": ()},
    "81 drivers, 400 samples": {"n_drivers": 60, "frequency": (0.005, 0.08)},
}
UNKNOWN_DRIVERS = {
    "60 samples": {"n_samples": 60, "frequency": (0.03, 0.2)},
    "400 samples": {"frequency": (0.005, 0.05)},
    "400 samples, weak and plain": {"frequency": (0.01, 0.025), "roles": ("plain",)},
}
LEVELS = (0.05, 0.2)
REPEATS, POWER_REPEATS = 60, 20


def false_discovery_rates() -> pd.DataFrame:
    rows = []
    for setting, options in SETTINGS.items():
        for seed in range(REPEATS):
            cohort = gs.evaluate.simulate_cohort(rng=seed, **options)
            adata = gs.read_maf(cohort.mutations)
            for form, source in (("MAF", adata), ("matrix", as_matrix(adata))):
                genes = gs.mcgfinder(source).genes
                is_false = ~genes["gene"].isin(cohort.drivers["gene"])
                calls = [genes["qvalue"] < level for level in LEVELS]
                rows.append((setting, form, *(is_false[each].sum() / max(each.sum(), 1) for each in calls)))
    table = pd.DataFrame(rows, columns=["setting", "input", *(f"q < {level}" for level in LEVELS)])
    return table.groupby(["setting", "input"], sort=False).agg(["mean", "sem"])


def unknown_drivers() -> pd.DataFrame:
    """The share found of drivers planted in genes that the catalogue does not list."""
    rows = []
    for setting, options in UNKNOWN_DRIVERS.items():
        for seed in range(POWER_REPEATS):
            cohort = gs.evaluate.simulate_cohort(n_drivers=30, subgroups=(), rng=seed, **options)
            planted = cohort.drivers["gene"][~cohort.drivers["gene"].isin(builtin_catalogue().genes)]
            genes = gs.mcgfinder(cohort.mutations).genes.set_index("gene").loc[planted]
            rows.append((setting, genes["significant"].mean(), (genes["q_alone"] < 0.05).mean()))
    return pd.DataFrame(rows, columns=["setting", "found", "alone"]).groupby("setting", sort=False).agg(["mean", "sem"])


def interval_coverage() -> pd.DataFrame:
    """The share of 95% intervals that hold the true ratio, which for a passenger is 1."""
    tables = []
    for seed in range(POWER_REPEATS):
        cohort = gs.evaluate.simulate_cohort(n_drivers=60, frequency=(0.005, 0.3), rng=seed)
        genes = gs.mcgfinder(cohort.mutations).genes.set_index("gene")
        truth = cohort.drivers.set_index("gene")[list(RATIO_CLASSES)].reindex(genes.index, fill_value=1)
        covers = {name: truth[name].between(genes[f"{name}_low"], genes[f"{name}_high"]) for name in RATIO_CLASSES}
        tables.append(pd.DataFrame(covers).assign(driver=genes.index.isin(cohort.drivers["gene"])))
    return pd.concat(tables).groupby("driver").mean()


def subgroup_power() -> pd.DataFrame:
    """The share found of drivers that 6% to 15% of a 15% subgroup have, and whose mutations look like passengers."""
    rows = []
    for seed in range(POWER_REPEATS):
        cohort = gs.evaluate.simulate_cohort(
            subgroups=(0.15,), n_drivers=6, n_subgroup_drivers=15, frequency=(0.06, 0.15), roles=("plain",), rng=seed
        )
        adata, weak = gs.read_maf(cohort.mutations), cohort.drivers.query("subgroup == 1 and frequency <= 0.15")["gene"]
        for subgroups in (True, False):
            calls = gs.mcgfinder(adata, subgroups=subgroups).drivers["gene"]
            rows.append((subgroups, weak.isin(calls).mean(), 1 - calls.isin(cohort.drivers["gene"]).mean()))
    return pd.DataFrame(rows, columns=["subgroups", "found", "false"]).groupby("subgroups").agg(["mean", "sem"])
