"""What other cohorts show lowers the bar for the mutations that they show, and for no others."""

import numpy as np
import pandas as pd
import pytest

import genesift as gs
from driver_cases import as_matrix, called, names, passengers, planted, row, run

# IDH1 R132 in GRCh37.
R132 = 209_113_112


def idh1(samples, change, position):
    return planted("IDH1", samples, 1).assign(HGVSp_Short=change, Start_Position=position)


@pytest.fixture(scope="module")
def cohort():
    known = idh1(names(2), "p.R132H", R132)
    truncated = planted("PTEN", names(3, 10), kind="Nonsense_Mutation")
    return pd.concat([passengers(), known, truncated, planted("ADSL", names(14, 20))], ignore_index=True)


@pytest.fixture(scope="module")
def result(cohort):
    return gs.mcgfinder(cohort)


def test_known_patterns_are_called_and_the_row_says_on_what(result):
    assert called(result) == {"IDH1", "PTEN", "ADSL"}
    assert row(result, "IDH1")["q_alone"] > 0.05 > row(result, "ADSL")["q_alone"]
    assert "LGG" in row(result, "IDH1")["catalogue_cohorts"]
    assert np.isnan(row(result, "ADSL")["p_catalogue"])
    assert result.hotspots.set_index("gene").loc["IDH1", "n_catalogue"] > 400
    assert "24 other TCGA cohorts" in " ".join(result.run["methods"])


def test_q_alone_is_the_q_value_without_catalogue_and_network(cohort, result):
    alone = gs.mcgfinder(cohort, catalogue=False, network_weights=False)
    genes = alone.genes.set_index("gene").loc[result.genes["gene"]]
    np.testing.assert_allclose(genes["qvalue"], result.genes["q_alone"], rtol=1e-9)
    assert genes["p_catalogue"].isna().all()
    assert "other TCGA cohorts" not in " ".join(alone.run["methods"])


def test_the_weights_spend_no_more_than_the_genes_have(result):
    in_doubt = result.genes[result.genes["p_combined"] > 1e-3 / len(result.genes)]
    assert (in_doubt["catalogue_weight"] * in_doubt["network_weight"]).sum() <= len(result.genes) * (1 + 1e-9)
    assert result.genes["catalogue_weight"].min() >= 0.45


@pytest.mark.parametrize(
    ("change", "position", "is_called"),
    [("p.R132H", 5, True), ("p.R232H", R132, True), ("p.K132E", 5, False), ("p.R232H", 5, False)],
    ids=["other build", "other transcript", "other amino acid", "other residue"],
)
def test_a_residue_is_known_by_its_name_or_its_base(change, position, is_called):
    gene = row(run(passengers(), idh1(names(2), change, position)), "IDH1")
    assert (gene["p_catalogue"] < 1e-3) == is_called


def test_one_patient_makes_no_call():
    assert not called(run(passengers(20, 10), idh1(names(1), "p.R132H", R132)))


def test_a_matrix_is_helped_by_the_genes_alone():
    matrix = as_matrix(pd.concat([passengers(), planted("PTEN", names(4)), planted("ADSL", names(4, 20))]))
    assert called(gs.mcgfinder(matrix)) == {"PTEN"}
