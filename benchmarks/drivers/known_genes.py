"""Calls against the Cancer Gene Census: beside the peers, with each ingredient off, and in every cohort."""

import functools
import re
from collections.abc import Callable
from unittest import mock

import numpy as np
import pandas as pd
from anndata import AnnData
from benchmarks.left_out import default_preset, read_cohort
from common import DATA, current, read_tsv
from scipy import sparse
from scripts.fit_background import cohort_files

import drivers as scorecard
import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.genes.network import Network, builtin_network
from genesift.io.networks.read import read_network
from genesift.io.options import NetworkOptions

STRING = DATA / "networks/string_v12_800.tsv.gz"
LENGTHS = DATA / "genes/cds_length_ensembl_grch37.tsv.gz"
LONG_PASSENGERS = r"TTN|MUC\d+\w*|OBSCN|SYNE[12]|CSMD[123]|RYR[123]|DNAH\d+|LRP1B|PCLO|FLG|USH2A|NEB|HMCN1|XIRP2|OR\d.*"
SWITCHES = ("catalogue", "subgroups", "truncating", "hotspots", "clustering", "network_weights")


@functools.cache
def filtered_cohort(code: str) -> AnnData:
    """Without the samples that Bailey et al. removed, as for the peers."""
    adata, removed = read_cohort(code), read_tsv(DATA / "truth/bailey2018_removed_samples.tsv")["sample"].str[:15]
    return adata[~(adata.obs_names.str[:15].isin(removed) | adata.obs_names.str[:12].isin(removed))].copy()


def scores(run: Callable[[AnnData, str], gs.McgfinderResult]) -> pd.DataFrame:
    """The scorecard's table, with `run` in place of the command line."""

    def run_cohort(maf, _):
        code = maf.name.split(".")[0]
        return run(filtered_cohort(code), code).genes[["gene", "pvalue", "qvalue"]]

    with mock.patch.object(scorecard, "run_cohort", run_cohort):
        return scorecard.scorecard()


def rewired(network: Network) -> Network:
    """Link ends paired at random, which keeps each gene's degree but for a few loops and repeats."""
    upper = sparse.triu(network.adjacency).tocoo()
    first, second = np.random.default_rng(0).permutation(np.r_[upper.row, upper.col]).reshape(2, -1)
    links = sparse.csr_array((first != second, (first, second)), shape=upper.shape)
    return Network(network.genes, ((links + links.T) > 0).astype(float), "rewired")


def as_matrix(adata: AnnData) -> AnnData:
    return AnnData(adata.X, adata.obs, adata.var)


def against_peers() -> pd.DataFrame:
    string = read_network(STRING, complete(NetworkOptions), Account())

    def shipped(**options):
        return lambda adata, _: gs.mcgfinder(adata, **options)

    runs = {
        "default": shipped(),
        "background left out too": lambda adata, code: default_preset(adata, [code]),
        "STRING": shipped(network=string),
        "rewired": shipped(network=rewired(builtin_network())),
        **{f"no {name}": shipped(**{name: False}) for name in SWITCHES},
        "no catalogue or network": shipped(catalogue=False, network_weights=False),
        "lengths for rates": shipped(gene_rates=LENGTHS),
        "matrix": lambda adata, _: gs.mcgfinder(as_matrix(adata)),
        "paper preset": shipped(preset="paper"),
    }
    tables = {name: scores(run) for name, run in runs.items()}
    ours = pd.DataFrame({name: table.loc["genesift"] for name, table in tables.items()}).T
    return pd.concat([tables["default"].drop("genesift"), ours])


def in_every_cohort() -> pd.DataFrame:
    """Unfiltered, hypermutated samples and all. `roles` counts the calls to which the Census gives a role too."""
    census = read_tsv(DATA / "truth/cgc_2022_tier1.tsv")
    census = census["role_in_cancer"].fillna("").str.replace("TSG", "suppressor").groupby(current(census["gene"])).sum()
    rows = []
    for code in cohort_files():
        for form, adata in (("MAF", read_cohort(code)), ("matrix", as_matrix(read_cohort(code)))):
            calls = gs.mcgfinder(adata).drivers
            for gene, role in zip(current(calls["gene"]), calls["role"], strict=True):
                theirs = census.get(gene, "")
                both = bool(role) and ("oncogene" in theirs or "suppressor" in theirs)
                is_long = bool(re.fullmatch(LONG_PASSENGERS, gene))
                rows.append((form, 1, gene in census, is_long, both, both and role in theirs))
    return pd.DataFrame(rows, columns=["input", "calls", "census", "long", "roles", "agree"]).groupby("input").sum()
