import socket
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics

from genesift import GenesiftError, InputError, evaluate

GENES = [f"g{number}" for number in range(1000)]


@pytest.fixture
def scores():
    return pd.Series(np.random.default_rng(0).normal(size=len(GENES)), GENES).sort_values(ascending=False)


@given(st.lists(st.tuples(st.integers(-3, 6), st.booleans()), min_size=2, max_size=40))
def test_curves_and_areas_with_ties_agree_with_scikit_learn(rows):
    values, truth = map(np.array, zip(*rows, strict=True))
    assume(truth.any() and not truth.all())
    ranking = pd.Series(values, GENES[: len(rows)])
    known = ranking.index[truth]

    area = evaluate.areas(ranking, known).iloc[0]
    assert area["auc"] == pytest.approx(metrics.roc_auc_score(truth, values))
    assert area["average_precision"] == pytest.approx(metrics.average_precision_score(truth, values))

    false_rate, true_rate, _ = metrics.roc_curve(truth, values, drop_intermediate=False)
    curve = evaluate.roc(ranking, known)
    np.testing.assert_allclose(curve[["false_positive_rate", "true_positive_rate"]].T, [false_rate, true_rate])

    precision, recall, _ = metrics.precision_recall_curve(truth, values)
    curve = evaluate.precision_recall(ranking, known)
    np.testing.assert_allclose(curve[["precision", "recall"]].T, [precision[-2::-1], recall[-2::-1]])


def test_a_cutoff_within_a_tie_counts_the_expected_share():
    ranking = {"a": 9, "b": 5, "c": 5, "d": 5, "e": 5, "f": 1}
    curve = evaluate.cutoff_curve(ranking, ["a", "b", "f"])
    assert curve["n_found"].tolist() == [1, 1.25, 1.5, 1.75, 2, 3]
    assert curve["recall"].iloc[2] == curve["precision"].iloc[2] == 0.5
    assert evaluate.cutoff_curve(ranking, ["a"], step=2, max_rank=5)["cutoff"].tolist() == [2, 4, 5]


def test_fisher_agrees_with_scipy(scores):
    known = [*scores.index[:40:4], *scores.index[500:520]]
    row = evaluate.fisher(scores, known, top=50).iloc[0]
    assert row["pvalue"] == pytest.approx(stats.fisher_exact([[10, 40], [20, 930]], "greater").pvalue, rel=1e-9, abs=0)
    assert (row["n_found"], row["expected"], row["fold_enrichment"]) == (10, 1.5, 10 / 1.5)
    assert row["genes"].split(", ") == known[:10]


def test_fisher_gives_the_mcgfinder_papers_figure_from_its_counts():
    universe = [f"g{number}" for number in range(12129)]
    row = evaluate.fisher(universe[:554], universe[:18] + universe[-11:], universe=universe).iloc[0]
    assert f"{row['pvalue']:.2e}" == "1.24e-17"


def test_calls_follow_top_then_the_threshold_then_the_tables_own_verdict():
    table = pd.DataFrame({"gene": list("abcde"), "qvalue": [0.001, 0.02, 0.08, 0.08, 0.9]})

    def n_called(ranking, **options):
        return evaluate.fisher(ranking, ["a"], **options)["n_called"].item()

    own = table.assign(significant=[True, False, False, False, False])
    assert [n_called(table), n_called(own), n_called(own, q_threshold=0.03), n_called(own, top=3)] == [2, 1, 2, 4]


def test_no_calls_is_no_enrichment():
    row = evaluate.fisher(pd.DataFrame({"gene": list("ab"), "qvalue": 1.0}), ["a"]).iloc[0]
    assert (row["n_called"], row["pvalue"]) == (0, 1)


@pytest.mark.parametrize(
    "calls",
    [
        GENES[:20],
        {"one": GENES[:20], "other": GENES[10:40]},
        pd.DataFrame({"gene": GENES[:20], "qvalue": 0.01}),
    ],
)
def test_a_list_of_calls_is_never_its_own_universe(calls):
    with pytest.raises(InputError, match="`universe`"):
        evaluate.fisher(calls, GENES[:5])


def test_scores_alone_do_not_say_what_is_called(scores):
    with pytest.raises(InputError, match="`top`"):
        evaluate.fisher(scores, GENES[:5])


def test_over_representation_agrees_with_scipy_and_counts_sets_without_a_hit(scores):
    ordered = scores.index.tolist()
    sets = {"rich": ordered[:90:3], "poor": [*ordered[45:80], "absent"], "none": ordered[-20:], "tiny": ordered[:3]}
    table = evaluate.over_representation(scores, sets, top=50)
    counts = [[[17, 33], [13, 937]], [[5, 45], [30, 920]], [[0, 50], [20, 930]]]
    expected = [stats.fisher_exact(each, "greater").pvalue for each in counts]
    assert table["gene_set"].tolist() == ["rich", "poor", "none"]
    np.testing.assert_allclose(table["pvalue"], expected)
    np.testing.assert_allclose(table["qvalue"], stats.false_discovery_control(expected))


def test_sets_of_another_species_are_named(scores):
    with pytest.raises(InputError, match="Notch1"):
        evaluate.over_representation(scores, {"notch": ["Notch1", "Jag1"]}, top=50)


def test_overlap_of_pairs():
    calls = {"one": GENES[:20], "two": GENES[15:45], "three": GENES[100:110]}
    table = evaluate.overlap(calls, universe=GENES).set_index(["first", "second"])
    assert table["n_shared"].to_dict() == {("one", "two"): 5, ("one", "three"): 0, ("two", "three"): 0}
    assert table.loc[("one", "two"), "jaccard"] == 5 / 45
    expected = stats.fisher_exact([[5, 15], [25, 955]], "greater").pvalue
    assert table.loc[("one", "two"), "pvalue"] == pytest.approx(expected)
    assert evaluate.overlap(calls)["pvalue"].isna().all()


def test_shared_genes_give_the_regions_of_a_venn_diagram():
    table = evaluate.shared_genes({"old": ["MLL3", "TP53", "TTN"], "new": ["KMT2C", "TP53", "KRAS"]})
    assert table.to_numpy().tolist() == [
        ["MLL3", 2, "old & new"],
        ["TP53", 2, "old & new"],
        ["KRAS", 1, "new"],
        ["TTN", 1, "old"],
    ]


def running_sum(scores, members, power):
    is_member = scores.index.isin(members)
    steps = np.abs(scores.to_numpy()) ** power * is_member
    return np.cumsum(steps / steps.sum() - ~is_member / (~is_member).sum())


@pytest.mark.parametrize("power", [0, 1, 2])
def test_gsea_finds_the_extreme_of_the_running_sum_offline(scores, power, monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    sets = {"G1/S; up__x": list(scores.index[:300:15]), "down": list(scores.index[-300::15])}
    table = evaluate.gsea(scores, sets, weight=power).set_index("gene_set")
    up, down = (running_sum(scores, members, power) for members in sets.values())
    np.testing.assert_allclose(table.loc[list(sets), "es"], [up.max(), down.min()], rtol=1e-5)
    leading = [gene for gene in scores.index[: up.argmax() + 1] if gene in sets["G1/S; up__x"]]
    assert table.loc["G1/S; up__x", "leading_edge"].split(", ") == leading
    assert (table["qvalue"] < 0.05).all()


def test_unweighted_gsea_is_the_kolmogorov_smirnov_test():
    members = np.arange(0, 600, 30)
    expected = stats.ks_2samp(members, np.setdiff1d(np.arange(1000), members))
    row = evaluate.gsea(GENES, {"set": [GENES[position] for position in members]}).iloc[0]
    assert row["es"] == pytest.approx(expected.statistic)
    assert np.log10(row["pvalue"]) == pytest.approx(np.log10(expected.pvalue), abs=0.4)


def test_gsea_is_calibrated_on_families_of_names_within_a_tie_of_zeros(scores):
    tied = scores.where(scores > 2, 0)
    names = sorted(GENES)
    families = {f"family {start}": names[start : start + 10] for start in range(0, 1000, 10)}
    table = evaluate.gsea(tied, families)
    assert (table["pvalue"] < 0.05).mean() < 0.12
    assert table["qvalue"].min() > 0.05
    pd.testing.assert_frame_equal(table, evaluate.gsea(tied[::-1], families))


def test_gsea_names_its_extra(scores, monkeypatch):
    monkeypatch.setitem(sys.modules, "gseapy", None)
    with pytest.raises(GenesiftError, match=r"genesift\[gsea\]"):
        evaluate.gsea(scores, {"set": GENES[:20]})
