"""The mCGfinder paper's Figures 2 to 4 and S6, on the paper's network and its 12,129 genes."""

from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from anndata import AnnData
from benchmarks.left_out import default_preset

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.io.networks.read import read_network
from genesift.io.options import NetworkOptions

PAPERS_MATRIX = "BRCA, the paper's"
SOURCES = {
    PAPERS_MATRIX: "mcgfinder-reference/BRCA.matrix.txt.gz",
    "BRCA": "tcga/BRCA.maf.gz",
    "BLCA": "tcga/BLCA.maf.gz",
    "GBM": "tcga/GBM.maf.gz",
    "HNSC": "tcga/HNSC.maf.gz",
    "LAML": "tcga-firehose/LAML.maf.gz",
}
# How the Census names each cancer among a gene's somatic tumour types.
CENSUS_TERMS = {
    "BRCA": r"breast",
    "BLCA": r"\bbladder|urothelial",
    "GBM": r"glioblastoma|GBM",
    "HNSC": r"head.(?:and.)?neck|HNSCC|oral (?:squamous|SCC)",
    "LAML": r"AML",
}
# The paper's samples, Census genes called, Fisher p and share of the Census in the first 100.
PUBLISHED = {
    PAPERS_MATRIX: (776, 18, 1.24e-17, 0.414),
    "BLCA": (238, 8, 1.91e-8, 0.5),
    "GBM": (291, 12, 4.91e-14, 0.5),
    "HNSC": (509, 9, 1.46e-8, 0.333),
    "LAML": (197, 10, 5.57e-16, None),
}
PAPER, DEFAULT, HEAT, KERNEL = "Paper preset", "Default preset", "Heat diffusion", "Kernel diffusion"
LAMBDAS = (0, 0.01, 0.1, 1, 10)


class Cohort(NamedTuple):
    label: str
    mutations: AnnData
    rankings: dict[str, Any]
    census: list[str]
    bailey: list[str]


def tables(data: Path) -> dict[str, pd.DataFrame]:
    reference = data / "mcgfinder-reference"
    network: dict[str, Any] = {"network": reference / "edge_list.txt", "network_index": reference / "index_genes.txt"}
    universe = read_network(network["network"], complete(NetworkOptions, **network), Account()).genes
    rows: dict[str, list[dict[str, Any]]] = {}
    for label in SOURCES:
        cohort = load(data, label, network)
        for name, found in {
            "drivers-fisher": [enrichment(cohort, universe)],
            "drivers-rivals": rivals(cohort, universe),
            "drivers-cutoffs": cutoffs(cohort, universe),
            "drivers-precision": precision(cohort, universe),
            "drivers-lambda": [sensitivity(cohort, universe, network)] if label == PAPERS_MATRIX else [],
        }.items():
            rows.setdefault(name, []).extend({"Cohort": label} | row for row in found)
    means = pd.DataFrame(rows["drivers-precision"]).groupby("Known", sort=False).mean(numeric_only=True).reset_index()
    return {name: pd.DataFrame(found, dtype=object) for name, found in rows.items()} | {"drivers-precision": means}


def load(data: Path, label: str, network: dict[str, Any]) -> Cohort:
    code, mutations = label[:4].strip(), gs.read_maf(data / SOURCES[label])
    census = pd.read_csv(data / "truth/cgc_2022_tier1.tsv", sep="\t")
    bailey = pd.read_csv(data / "truth/bailey2018_drivers.tsv", sep="\t")
    rankings = {
        PAPER: gs.mcgfinder(mutations, preset="paper", **network),
        DEFAULT: default_preset(mutations, [code]),
        HEAT: gs.evaluate.heat_diffusion(mutations, **network),
        KERNEL: gs.evaluate.kernel_diffusion(mutations, **network),
        "Frequency": gs.evaluate.mutation_frequency(mutations),
    }
    in_census = census["tumour_types_somatic"].str.contains(CENSUS_TERMS[code], na=False)
    return Cohort(
        label, mutations, rankings, list(census["gene"][in_census]), list(bailey["gene"][bailey["cancer"] == code])
    )


def enrichment(cohort: Cohort, universe: Any) -> dict[str, Any]:
    row: dict[str, Any] = {"Samples": cohort.mutations.n_obs, "Published": ""}
    if cohort.label in PUBLISHED:
        n_samples, n_found, pvalue, _ = PUBLISHED[cohort.label]
        row["Published"] = f"{n_found}, {pvalue:.1e} ({n_samples} samples)"
    presets = {name: cohort.rankings[name] for name in (PAPER, DEFAULT)}
    for truth, known in {"Census": cohort.census, "Bailey": cohort.bailey}.items():
        for test in gs.evaluate.fisher(presets, known, universe=universe).itertuples():
            row[f"{truth} genes"] = test.n_known
            row[f"{test.ranking}, {truth}"] = f"{test.n_found} of {test.n_called}, {test.pvalue:.1e}"
    return row


def rivals(cohort: Cohort, universe: Any) -> list[dict[str, Any]]:
    """The baselines have no test of their own, so each calls as many genes as the paper preset."""
    top = len(cohort.rankings[PAPER].drivers)
    rankings = {name: ranking for name, ranking in cohort.rankings.items() if name != DEFAULT}
    tests = gs.evaluate.fisher(rankings, cohort.census, top=top, universe=universe)
    row = {test.ranking: f"{test.n_found} of {test.n_called}, {test.pvalue:.1e}" for test in tests.itertuples()}
    venn = gs.evaluate.shared_genes(
        {name: rankings[name] for name in (PAPER, HEAT, KERNEL)}, top=top, universe=universe
    )
    shared = (venn["n_rankings"][venn["called_by"].str.contains(PAPER)] > 1).mean()
    return [row | {"Shared with a diffusion": f"{shared:.0%}"}]


def cutoffs(cohort: Cohort, universe: Any) -> list[dict[str, Any]]:
    recall = gs.evaluate.cutoff_curve(cohort.rankings, cohort.census, universe=universe).set_index(
        ["cutoff", "ranking"]
    )
    published = {100: PUBLISHED.get(cohort.label, [None])[-1]}
    if cohort.label == PAPERS_MATRIX:
        published = {50: 0.31, **published, 500: 0.627}
    return [
        {"First": cutoff, "Published": share, **recall.loc[cutoff, "recall"]}
        for cutoff, share in published.items()
        if share
    ]


def precision(cohort: Cohort, universe: Any) -> list[dict[str, Any]]:
    lists = {"Census": cohort.census, "Bailey": cohort.bailey, "Both": cohort.census + cohort.bailey}
    return [
        {"Known": truth}
        | dict(gs.evaluate.areas(cohort.rankings, known, universe=universe).set_index("ranking")["average_precision"])
        for truth, known in lists.items()
    ]


def sensitivity(cohort: Cohort, universe: Any, network: dict[str, Any]) -> dict[str, Any]:
    fits = {
        f"λ = {value}": gs.mcgfinder(cohort.mutations, preset="paper", smoothing=value, **network) for value in LAMBDAS
    }
    tests = gs.evaluate.fisher(fits, cohort.census, universe=universe)
    areas = gs.evaluate.areas(fits, cohort.census, universe=universe)["average_precision"]
    return {
        test.ranking: f"{test.n_found} of {test.n_called}; {area:.2f}"
        for test, area in zip(tests.itertuples(), areas, strict=True)
    }
