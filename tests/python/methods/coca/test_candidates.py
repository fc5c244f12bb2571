"""The default's ranking: how steady it is, where it is cut, and which genes it may hold."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse, stats

import genesift as gs
from genesift.methods.coca.default.enrichment import RankDensities
from made_expression import cells, left_out, module, planted


def test_the_seed_decides_nothing_but_the_shuffles():
    assert gs.coca(cells(), module(), rng=1).genes.equals(gs.coca(cells(), module(), rng=2).genes)
    first, second = (gs.coca(planted(), module(), conditions=list("ab") * 12, rng=seed).genes for seed in (1, 2))
    assert first["score"].equals(second["score"])
    assert not first["p_change"].equals(second["p_change"])


def test_enrichment_is_the_density_of_the_held_out_ranks():
    rng, scores = np.random.default_rng(0), -np.arange(12_000, dtype=np.float32)
    ranks = np.r_[rng.exponential(200, 1000), rng.uniform(0, 10_000, 1000)]
    (found,) = RankDensities(12_000).recoveries([scores], [np.arange(10_000, 12_000)], [-ranks])
    places = np.array([100, 400, 5000])
    np.testing.assert_allclose(found.enrichment(scores[places]), 0.5 + 5000 * stats.expon.pdf(places, 0, 200), rtol=0.2)
    assert found.auc == pytest.approx(stats.mannwhitneyu(-ranks, scores[:10_000]).statistic / 2000 / 10_000)
    lowest = found.lowest_score(10)
    assert found.enrichment(np.array([lowest]))[0] >= 10 > found.enrichment(np.array([lowest - 1]))[0]


def test_candidates_are_the_hidden_members_and_do_not_depend_on_top():
    result = gs.coca(planted(60, 2000), module(), top="all")
    assert set(module(count=40)[20:]) <= set(result.candidates["gene"])
    assert len(result.candidates) == result.sets["n_candidates"][0] < 40
    assert not result.candidates["known"].any()
    assert result.genes["enrichment"].is_monotonic_decreasing
    assert f"has {len(result.candidates)} candidates" in result.headline()
    assert gs.coca(planted(60, 2000), module(), top=5).sets.equals(result.sets)
    assert gs.coca(planted(60, 2000), module(), min_enrichment=40).candidates["enrichment"].min() >= 40


def test_a_set_that_is_only_highly_expressed_has_no_candidates():
    values = planted(n_genes=4000)
    result = gs.coca(values, values[80:].mean(axis=1).nlargest(100).index[::2])
    assert result.sets["auc"][0] > 0.9
    assert result.candidates.empty
    assert "no candidate" in result.headline()


def test_the_paper_preset_marks_no_candidates():
    assert gs.coca(planted(), module(), preset="paper", n_bootstraps=5).candidates.empty


def test_candidates_of_many_unrelated_sets_are_marked():
    apart = {f"part {i}": module(count=40)[i * 6 : i * 6 + 6] for i in range(5)}
    nested = {f"nested {i}": module(1, 10 + i) for i in range(5)}
    candidates = gs.coca(planted(60, 2000), apart | nested).candidates
    for number, expected in ((0, 1), (1, 0)):
        shared = candidates[candidates["gene"].isin(module(number, 40)[30:])]
        assert shared["unspecific"].mean() == pytest.approx(expected, abs=0.1)


def test_the_best_sets_keep_the_score_of_every_gene():
    sets = {"other": module(5), "module": module()}
    short, whole = (gs.coca(planted(), sets, top=top) for top in (5, "all"))
    assert short.scores["gene_set"].unique().tolist() == ["module", "other"]
    assert len(short.scores.merge(whole.genes)) == 800


@pytest.mark.parametrize("form", ["counts", "sparse", "scaled"])
def test_genes_with_a_read_or_two_are_left_out_and_counted(form):
    counts = (2 ** planted(60)).round()
    counts.iloc[300:] = np.random.default_rng(0).poisson(0.03, (100, 60))
    counts.iloc[300:, 0] = 1
    values = {
        "counts": counts,
        "sparse": AnnData(sparse.csr_matrix(counts.T), counts.T[[]], counts[[]]),
        "scaled": np.log1p(counts).apply(stats.zscore, axis=1, result_type="broadcast"),
    }[form]
    sets = {"module": module(), "silent": counts.index[300:340]}
    result = gs.coca(values, sets)
    assert left_out(result, "expression", "genes") == {"used": 300, "detected in fewer than 7 samples": 100}
    assert result.sets["n_found"].tolist() == [20, 0]
    assert gs.coca(values, sets, min_detected=0).run["n_genes"] == 400


def human_and_mouse():
    human = ["CDK1", "CCNB1", "TOP2A", "MKI67", "AURKA", "TP53", "NOSUCH"]
    mouse = ["Cdk1", "Ccnb1", "Top2a", "Mki67", "Aurka", "Trp53"]
    return human, mouse, planted().rename(index=dict(zip(module(count=6), mouse, strict=True)))


def test_human_sets_match_mouse_data_by_name_on_request():
    human, _, values = human_and_mouse()
    with pytest.raises(gs.InputError, match="`orthologues` to by-name"):
        gs.coca(values, human)
    result = gs.coca(values, human, orthologues="by-name")
    assert left_out(result, "known genes", "genes") == {"used": 6, "no orthologue in the data": 1}


@pytest.mark.parametrize("form", ["file", "bare file", "frame", "series", "dict"])
def test_a_table_of_orthologues_may_give_a_gene_several(form, tmp_path):
    human, mouse, values = human_and_mouse()
    table = pd.DataFrame({"Mouse": [*mouse, "g0006", None], "Human": [*human[:6], "TP53", "NOSUCH"], "identity": 90})
    table.to_csv(tmp_path / "table.csv", index=False, header=form == "file")
    series = table.set_index("Human")["Mouse"]
    source = {"frame": table, "series": series, "dict": series.groupby(level=0).agg(list).to_dict()}
    result = gs.coca(values, human, orthologues=source.get(form, tmp_path / "table.csv"))
    assert set(result.genes.query("known")["gene"]) == {*mouse, "g0006"}
    assert left_out(result, "known genes", "genes") == {"used": 6, "no orthologue in the data": 1}


def test_a_table_that_links_nothing_is_refused():
    with pytest.raises(gs.InputError, match="links no known gene"):
        gs.coca(planted(), ["TP53"], orthologues={"KRAS": "Kras"})
    with pytest.raises(gs.InputError, match=r"must be by-name.*mouse"):
        gs.coca(planted(), ["TP53"], orthologues="mouse")
