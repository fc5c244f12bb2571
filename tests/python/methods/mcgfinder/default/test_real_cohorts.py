"""The default preset's targets on real cohorts, with the scorecards' own measures."""

import importlib
import sys

import numpy as np
import pytest

import genesift as gs


@pytest.fixture(scope="module")
def benchmark(shared, request):
    """Import a module of benchmarks/drivers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(request.config.rootpath)
        patch.setattr(sys, "dont_write_bytecode", True)
        yield lambda name: importlib.import_module(f"benchmarks.drivers.{name}")


@pytest.mark.parametrize(("network", "times"), [("builtin", 1.15), ("networks/string_v12_800.tsv.gz", 1.4)])
def test_more_census_genes_than_mutsig_at_its_precision(benchmark, shared_data, network, times):
    source = network if network == "builtin" else shared_data / network
    table = benchmark("known_genes").scores(lambda adata, _: gs.mcgfinder(adata, network=source))
    ours = table.loc["genesift"]
    assert ours["precision"] >= 0.75
    assert ours["census"] >= times * table.loc["MutSig2CV", "census"]
    assert ours["top100"] > table["top100"].drop("genesift").max()


def test_cohorts_without_drivers_have_at_most_two_calls(benchmark):
    nulls = benchmark("null_cohorts")
    cohorts = nulls.null_cohorts(nulls.SCORECARD_COHORTS)
    calls = [[len(gs.mcgfinder(source).drivers) for source in sources] for _, *sources in cohorts]
    assert np.sum(calls, axis=0).max() <= 2


@pytest.mark.parametrize("file", ["tcga-firehose/STAD.maf.gz", "mcgfinder-reference/BRCA.matrix.txt.gz"])
def test_no_long_passenger_is_called(benchmark, shared_data, file):
    calls = gs.mcgfinder(shared_data / file).drivers.set_index("gene")
    # The background gives drivers a passenger's rate, though it was fitted on their cohorts.
    assert (calls["expected"] < calls["n_mutated"] / 3)[["TP53", "PIK3CA"]].all()
    assert not calls.index.str.fullmatch(benchmark("known_genes").LONG_PASSENGERS).any()
