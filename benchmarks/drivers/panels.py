"""Gene panels, cut from exomes so that the truth is known: alone, and hidden among quiet exomes."""

import functools

import numpy as np
import pandas as pd
from benchmarks.left_out import read_cohort
from common import current, read_tsv
from scripts.fit_background import cohort_files

import genesift as gs
from genesift.genes.background import MISSENSE, builtin_background
from genesift.genes.catalogue import builtin_catalogue

SAMPLE = "Tumor_Sample_Barcode"
BUSY = ("BLCA", "BRCA", "HNSC", "LGG", "LUAD", "READ")
QUIET = ("KICH", "LAML", "MESO", "PCPG", "TGCT", "THCA", "THYM", "UVM")
# The catalogue's commonest drivers, and genes drawn by their rates.
DESIGNS = {"50 drivers": (50, 0), "100 drivers, 50 others": (100, 50), "200 and 200": (200, 200), "50 others": (0, 50)}
HIDDEN_SIZES = (5, 10, 20, 50, 150)
MIXTURES = 100
# A call is false if, with all the information, the gene is this far from being called.
FAR_P, FAR_Q = 0.05, 0.5


@functools.cache
def panel(design: str) -> list[str]:
    (n_drivers, n_others), catalogue, background = DESIGNS[design], builtin_catalogue(), builtin_background()
    rates = background.rates[:, MISSENSE] * background.well_measured
    others = np.random.default_rng(0).choice(background.genes, n_others, replace=False, p=rates / rates.sum())
    return sorted({*catalogue.genes[np.argsort(-catalogue.chance.sum(axis=0))[:n_drivers]].tolist(), *others})


@functools.cache
def rows_of(code: str) -> pd.DataFrame:
    rows = read_tsv(cohort_files()[code])
    return rows.assign(Hugo_Symbol=current(rows["Hugo_Symbol"]))


def cut(code: str, design: str) -> pd.DataFrame:
    """As panels are reported: without silent rows."""
    rows = rows_of(code)
    return rows[rows["Hugo_Symbol"].isin(panel(design)) & (rows["Variant_Classification"] != "Silent")]


def cut_panels() -> pd.DataFrame:
    """Undeclared. `level` is the panel's expected count over the exome's, in the typical gene."""
    rows = []
    for code in BUSY:
        exome = gs.mcgfinder(read_cohort(code)).genes
        exome = exome.set_index(current(exome["gene"]).to_numpy())
        for design in DESIGNS:
            genes = gs.mcgfinder(cut(code, design)).genes.set_index("gene")
            truth = exome[~exome.index.duplicated()].reindex(genes.index)
            is_far = truth[["p_combined", "p_catalogue"]].min(axis=1) > FAR_P
            found = genes["significant"][truth["significant"].eq(True)]
            level = (genes["expected"] / truth["expected"]).median()
            rows.append((design, level, len(found), found.sum(), (genes["significant"] & is_far).sum()))
    table = pd.DataFrame(rows, columns=["panel", "level", "exome calls", "found", "false"]).groupby("panel", sort=False)
    return table.agg({"level": "median", "exome calls": "sum", "found": "sum", "false": "sum"})


def hidden_panels() -> pd.DataFrame:
    """False calls are those that declaring the panel does away with."""
    rng, rows = np.random.default_rng(0), []
    for _ in range(MIXTURES):
        quiet, busy, design, size = (rng.choice(each) for each in (QUIET, BUSY, list(DESIGNS), HIDDEN_SIZES))
        on_panel = cut(busy, design)
        chosen = rng.permutation(on_panel[SAMPLE].unique())[:size]
        mixture = pd.concat([rows_of(quiet), on_panel[on_panel[SAMPLE].isin(chosen)]])
        try:
            calls = gs.mcgfinder(mixture).drivers["gene"]
        except gs.InputError:
            rows.append((size, 1, 1, 0, 0))
            continue
        assigned = dict.fromkeys(mixture[SAMPLE], "WES") | dict.fromkeys(chosen, "cut")
        declared = gs.mcgfinder(mixture, panels={"cut": panel(design)}, sample_panels=assigned).genes
        n_false = calls.isin(declared["gene"][declared["qvalue"] > FAR_Q]).sum()
        rows.append((size, 1, 0, int(n_false > 0), n_false))
    table = pd.DataFrame(rows, columns=["panel samples", "mixtures", "refused", "with false calls", "most"])
    return table.groupby("panel samples").agg(dict.fromkeys(table.columns[1:4], "sum") | {"most": "max"})
