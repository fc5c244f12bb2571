"""Each kind of evidence finds the driver that it is for, and a gene's row says so."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genesift as gs
from driver_cases import as_matrix, called, names, passengers, planted, row, run
from genesift.genes.names import annotation
from genesift.methods.mcgfinder.default.effects import ratio_with_interval


@pytest.fixture(scope="module")
def cohort():
    return pd.concat(
        [
            passengers(),
            planted("ADSL", names(14)),
            planted("XYLB", names(6, 20), kind="Nonsense_Mutation"),
            planted("GALT", names(30, 30), 188),
            planted("LARS1", names(8, 70), np.arange(500, 508)),
            planted("FAH", names(30, 90), 288, "Frame_Shift_Del"),
        ],
        ignore_index=True,
    )


@pytest.fixture(scope="module")
def result(cohort):
    return gs.mcgfinder(cohort)


def test_the_planted_genes_are_called_and_no_other(result):
    assert called(result) == {"ADSL", "XYLB", "GALT", "LARS1", "FAH"}


@pytest.mark.parametrize(
    ("gene", "column"),
    [("ADSL", "p_recurrence"), ("GALT", "p_hotspot"), ("FAH", "p_hotspot"), ("LARS1", "p_clustering")],
)
def test_the_row_names_the_evidence(result, gene, column):
    assert row(result, gene).filter(like="p_").drop("p_combined").astype(float).idxmin() == column


def test_the_row_has_the_counts(result, cohort):
    genes = result.genes.set_index("gene")
    carriers = (as_matrix(cohort) > 0).sum(axis=1)
    assert (genes["n_mutated"][carriers.index] == carriers).all()
    assert genes.loc["GALT", ["hotspot", "n_hotspot"]].tolist() == ["K188", 30]
    assert genes.loc["XYLB", "n_truncating"] == 6
    assert genes.loc["FAH", "n_truncating"] == 30
    assert genes.loc["XYLB", "p_truncating"] < 1e-4
    assert genes["expected"].sum() == pytest.approx(carriers.sum(), rel=0.15)
    assert genes["expected"].idxmax() == "TTN"


def test_a_called_genes_role_follows_its_mutations(result):
    roles = result.genes.query("role != ''").set_index("gene")["role"]
    assert roles.to_dict() == {"XYLB": "suppressor", "FAH": "suppressor", "GALT": "oncogene"}


def test_hotspots_and_residues_count_patients(cohort):
    again = planted("GALT", names(5, 30), 188).assign(Start_Position=5, HGVSp_Short="p.K188E")
    other = planted("GALT", names(4, 100), 188).assign(Start_Position=7, HGVSp_Short="p.K188N")
    result = run(cohort, again, other)
    hotspots = result.hotspots.set_index("gene")
    assert hotspots.loc["GALT", ["hotspot", "n_carriers", "changes"]].tolist() == ["K188", 34, "K188E (30), K188N (4)"]
    assert hotspots.loc["GALT", "share"] == 34 / row(result, "GALT")["n_carriers"]
    assert hotspots.loc["FAH", "changes"] == "K288fs (30)"
    assert result.residues.query("gene == 'XYLB' and kind == 'truncating'")["n_carriers"].tolist() == [1] * 6


def test_the_intervals_cover_the_true_ratios():
    cohort = gs.evaluate.simulate_cohort(200, n_drivers=200, subgroups=(), frequency=(0.01, 0.2))
    genes = gs.mcgfinder(cohort.mutations, compare=["TP53", "TTN"], max_components=1).genes.set_index("gene")
    truth = cohort.drivers.set_index("gene")
    for name in ("ratio", "ratio_missense", "ratio_truncating"):
        covers = truth[name].reindex(genes.index, fill_value=1).between(genes[f"{name}_low"], genes[f"{name}_high"])
        assert min(covers.mean(), covers[truth.index].mean()) >= 0.93
    assert (genes["ratio_high"] / genes["ratio_low"])[truth.index].median() < 6


def test_an_intervals_ends_leave_the_count_in_each_tail():
    count, expected, shape = np.array([0, 1, 7, 400]), np.array([0.3, 2, 0.5, 0.9]), np.array([1, 30, 0.5, 12])
    ratio, low, high = ratio_with_interval(count, expected, 1 / shape)
    np.testing.assert_allclose(ratio, count / expected)
    np.testing.assert_allclose(stats.nbinom.cdf(count, shape, shape / (shape + high * expected)), 0.025, rtol=0.05)
    np.testing.assert_allclose(
        stats.nbinom.sf(count - 1, shape, shape / (shape + low * expected))[1:], 0.025, rtol=0.05
    )
    assert low[0] == 0


def test_every_protein_coding_gene_is_tested_and_corrected(result):
    genes = result.genes
    assert set(genes["gene"]) == set(annotation().filter("protein_coding")["symbol"])
    np.testing.assert_allclose(genes["qvalue"], stats.false_discovery_control(genes["pvalue"]))
    assert (genes["pvalue"][genes["n_mutated"] == 0] == 1).all()
    assert genes["network_weight"].mean() == pytest.approx(1)


def test_evidence_can_be_switched_off(cohort):
    off = dict.fromkeys(["truncating", "hotspots", "clustering", "subgroups", "network_weights"], False)
    result = gs.mcgfinder(cohort, **off)
    assert result.genes[["p_truncating", "p_hotspot", "p_clustering", "p_subgroup"]].isna().all(axis=None)
    assert (result.genes["network_weight"] == 1).all()
    assert "ADSL" in called(result)
    assert not {"GALT", "FAH"} & called(result)
    assert "truncating" not in " ".join(result.run["methods"])


def test_silent_mutations_explain_a_locally_hypermutated_gene():
    silent = planted("ADSL", names(8, 50), np.arange(20, 420, 50), "Silent")
    result = run(passengers(), planted("ADSL", names(14)), silent)
    assert not called(result)
    assert result.genes.query("silent_excess")["gene"].tolist() == ["ADSL"]
    assert "ADSL" in result.run["notes"][-1]


def test_recurrent_silent_sites_discount_recurrent_missense():
    genes = ["PAH", "HGD", "ASL", "OTC", "GAA", "IDS", "GLA", "ASS1"]
    artefacts = [planted(gene, names(6 + turn, 15 * turn + 1), 99, "Silent") for turn, gene in enumerate(genes)]
    hotspot = planted("GALT", names(14, 130), 188)
    clean, dirty = (row(run(passengers(), hotspot, *more), "GALT")["p_hotspot"] for more in ([], artefacts))
    assert dirty > 100 * clean


def test_a_neighbour_of_drivers_gains_and_names_them():
    background = gs.mcgfinder(passengers()).genes["gene"].sort_values().to_numpy()
    links = [*zip(background[::2], background[1::2], strict=False), ("GALT", "ADSL"), ("GALT", "FAH")]
    drivers = planted("ADSL", names(25)), planted("FAH", names(15, 30))
    weak, strong = (
        run(passengers(), *drivers, planted("GALT", names(n, 60)), network=links, catalogue=False) for n in (4, 20)
    )
    assert row(weak, "GALT")["neighbours"] == "ADSL, FAH"
    gain = row(weak, "GALT")["p_combined"] / row(weak, "GALT")["pvalue"]
    assert gain == pytest.approx(row(weak, "GALT")["network_weight"], rel=0.01)
    assert gain > 3
    # A gene's own evidence does not come back to it through its neighbours.
    assert row(strong, "GALT")["network_weight"] == pytest.approx(row(weak, "GALT")["network_weight"], rel=0.02)


def test_subgroup_drivers_are_found_more_often_with_subgroups():
    found = {True: 0, False: 0}
    for seed in range(2):
        cohort = gs.evaluate.simulate_cohort(
            subgroups=(0.15,), n_drivers=4, n_subgroup_drivers=20, frequency=(0.06, 0.15), roles=("plain",), rng=seed
        )
        adata, truth = gs.read_maf(cohort.mutations), cohort.drivers.query("subgroup == 1")["gene"]
        for subgroups in (False, True):
            result = gs.mcgfinder(adata, subgroups=subgroups)
            found[subgroups] += truth.isin(called(result)).sum()
        component = result.samples["component"][cohort.samples["subgroup"] == 1].mode()[0]
        carried = result.drivers.loc[result.drivers["gene"].isin(truth), "component"]
        assert (carried == component).mean() > 0.8
    assert found[True] >= found[False] + 3


def test_false_discovery_rate_is_under_the_nominal_one():
    shares = []
    for seed in range(6):
        cohort = gs.evaluate.simulate_cohort(150, burden=50, n_drivers=40, frequency=(0.01, 0.1), rng=seed)
        calls = gs.mcgfinder(cohort.mutations, q_threshold=0.2).drivers["gene"]
        assert len(calls) > 20
        shares.append(1 - calls.isin(cohort.drivers["gene"]).mean())
    assert np.mean(shares) < 0.2
