"""The default preset's targets on real cohorts, with the scorecards' own measures."""

import importlib
import sys

import numpy as np
import pandas as pd
import pytest

import genesift as gs
from driver_cases import SAMPLE, as_matrix, called, passengers


@pytest.fixture(scope="module")
def benchmark(shared, request):
    """Import a module of benchmarks/drivers."""
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(request.config.rootpath)
        patch.setattr(sys, "dont_write_bytecode", True)
        yield lambda name: importlib.import_module(f"benchmarks.drivers.{name}")


def test_far_more_census_genes_than_mutsig_at_a_higher_precision(benchmark):
    table = benchmark("known_genes").scores(lambda adata, _: gs.mcgfinder(adata))
    ours = table.loc["genesift"]
    assert ours["precision"] >= 0.78
    assert ours["census"] >= 200
    assert ours["top100"] > table["top100"].drop("genesift").max()


@pytest.mark.parametrize(("code", "gene"), [("LGG", "IDH1"), ("THCA", "BRAF"), ("UVM", "GNAQ")])
def test_a_cohorts_defining_gene_leads_without_the_cohorts_own_entry(shared_data, code, gene):
    result = gs.mcgfinder(shared_data / f"tcga/{code}.maf.gz")
    assert result.genes.loc[0, ["gene", "role"]].tolist() == [gene, "oncogene"]
    assert result.run["catalogue"]["left_out"] == [code]
    assert not result.genes["catalogue_cohorts"].str.contains(code).any()
    assert f"TCGA's {code}" in " ".join(result.run["notes"])


@pytest.mark.parametrize("form", ["renamed", "without places", "by barcode"])
def test_a_part_of_a_cohort_is_recognised(shared_data, form):
    rows = pd.read_csv(shared_data / "tcga/MESO.maf.gz", sep="\t")
    number, barcodes = pd.factorize(rows[SAMPLE])
    renamed = rows.assign(**{SAMPLE: [f"S{each}" for each in number]})[number < 15]
    strangers = as_matrix(passengers(15)).set_axis(barcodes[:15], axis=1)
    source = {"renamed": renamed, "without places": as_matrix(renamed), "by barcode": strangers}[form]
    assert gs.mcgfinder(source).run["catalogue"]["left_out"] == ["MESO"]


@pytest.mark.parametrize(
    ("file", "genes"),
    [
        ("data/outside/DLBCL.maf.gz", {"MYD88", "TP53", "CREBBP"}),
        ("data/outside/CLL.maf.gz", {"MYD88"}),
        ("cases/panel_hotspot.maf", {"ACADL"}),
    ],
)
def test_cohorts_from_elsewhere_give_their_plain_drivers(shared, file, genes):
    result = gs.mcgfinder(shared / file)
    assert genes <= called(result)
    assert not result.run["catalogue"]["left_out"]


def test_drivers_with_an_excess_of_silent_mutations_are_called_and_flagged(shared_data):
    result = gs.mcgfinder(shared_data / "tcga-firehose/COAD.maf.gz")
    assert result.drivers.set_index("gene").loc[["SMAD4", "FBXW7"], "silent_excess"].all()
    assert "SMAD4" in " ".join(result.run["notes"])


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
    # Bailey et al. (2018) list MUC6 as a driver of stomach cancer.
    assert set(calls.index[calls.index.str.fullmatch(benchmark("known_genes").LONG_PASSENGERS)]) <= {"MUC6"}
