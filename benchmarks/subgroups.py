"""False subgroups and pairs, where patients differ only in how they were sequenced: python -m benchmarks.subgroups"""

from collections.abc import Callable

import numpy as np
import pandas as pd

import genesift as gs
from genesift.genes.background import MISSENSE, builtin_background

SAMPLE, GENE = "Tumor_Sample_Barcode", "Hugo_Symbol"
REPEATS = 20
PANEL_GENES = 300

Inputs = tuple[pd.DataFrame, dict[str, object]]


def plain(seed: int, n_samples: int = 300, burden: float = 80) -> Inputs:
    return _cohort(seed, n_samples, burden).mutations, {}


def matrix(seed: int) -> Inputs:
    rows = plain(seed)[0].query("Variant_Classification != 'Silent'")
    return rows.groupby([GENE, SAMPLE], observed=True).size().unstack(fill_value=0), {}


def shallow(seed: int) -> Inputs:
    """Every other sample keeps a third of its mutations, drivers included."""
    rows = plain(seed)[0]
    lost = (rows[SAMPLE].cat.codes % 2 == 0) & (np.random.default_rng(seed).random(len(rows)) > 1 / 3)
    return rows[~lost], {}


def spread(seed: int) -> Inputs:
    """Burdens round the threshold of hypermutation, with a standard deviation of 1 in their logarithm."""
    cohort, rng = _cohort(seed, 200, 1500), np.random.default_rng(seed)
    rows, kept = cohort.mutations, rng.lognormal(-1.6, 0.8, 200)
    return rows[(rng.random(len(rows)) < kept[rows[SAMPLE].cat.codes]) | rows[GENE].isin(cohort.drivers["gene"])], {}


def panels(seed: int) -> Inputs:
    """A third are exomes, and the rest lie on two panels, each without two of the drivers and without silent rows."""
    cohort, background = _cohort(seed, 450, 150), builtin_background()
    rows, drivers = cohort.mutations, list(cohort.drivers["gene"])
    longest = [gene for gene in background.genes[np.argsort(-background.rates[:, MISSENSE])] if gene not in drivers]
    genes = {"A": drivers[2:] + longest[:PANEL_GENES], "B": drivers[:-2] + longest[PANEL_GENES // 2 :][:PANEL_GENES]}
    panel = pd.Series(np.resize(["WXS", "A", "B"], 450), cohort.samples["sample"], name="panel")
    for name, covered in genes.items():
        is_seen = rows[GENE].isin(covered) & (rows["Variant_Classification"] != "Silent")
        rows = rows[is_seen | ~rows[SAMPLE].isin(panel.index[panel == name])]
    return rows, {"panels": genes, "sample_panels": panel.reset_index(), "samples": list(panel.index)}


SETTINGS: dict[str, Callable[[int], Inputs]] = {
    "300 exomes": plain,
    "40 exomes": lambda seed: plain(seed, 40),
    "quiet exomes": lambda seed: plain(seed, burden=10),
    "a matrix": matrix,
    "half at a third of the depth": shallow,
    "widely spread burdens": spread,
    "exomes and two panels": panels,
}


def without_structure() -> pd.DataFrame:
    """Of 20 cohorts, those with one subgroup; and the share of their pairs of drivers at p < 0.05."""
    rows = []
    for setting, make in SETTINGS.items():
        for seed in range(REPEATS):
            mutations, options = make(seed)
            result = gs.mcgfinder(mutations, **options)
            rows.append((setting, len(result.subgroups) == 1, (result.pairs["pvalue"] < 0.05).mean()))
    table = pd.DataFrame(rows, columns=["setting", "one subgroup", "pairs"]).groupby("setting", sort=False)
    return table.agg({"one subgroup": "sum", "pairs": "mean"})


def _cohort(seed: int, n_samples: int, burden: float) -> gs.evaluate.SimulatedCohort:
    return gs.evaluate.simulate_cohort(
        n_samples, burden=burden, n_drivers=12, subgroups=(), frequency=(0.05, 0.6), rng=seed
    )


if __name__ == "__main__":
    print(without_structure().round(3).to_string())
