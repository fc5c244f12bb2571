"""The paper's claims on its simulations, the scorecard's targets, and calibration on real data."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genesift as gs
from genesift.evaluate.expression_statistics import difference, moderated, variance
from made_expression import module, planted, recovered

# Two methods that are equally good differ by about this much over a few repeats.
NOISE = 0.02


def accuracies(simulate, snr_db, n_repeats):
    rows = []
    for seed in range(n_repeats):
        simulation = simulate(snr_db, rng=seed)
        values = simulation.expression.to_numpy()
        if simulation.conditions is None:
            rivals = {"variance": variance(values)}
        else:
            found = difference(*np.hsplit(values, 2))
            rivals = {"fold change": found.change, "SAM": moderated(found)}
        scores = {name: pd.Series(np.abs(each), simulation.expression.index) for name, each in rivals.items()}
        for preset in ("paper", "default"):
            options = {"conditions": simulation.conditions, "preset": preset, "center": False, "n_jobs": 1}
            scores[preset] = gs.coca(simulation.expression, simulation.known, **options).genes.set_index("gene")[
                "score"
            ]
        rows.append({name: simulation.accuracy(each) for name, each in scores.items()})
    return pd.DataFrame(rows).mean()


@pytest.mark.parametrize("snr_db", [10, 4, 0, -4, -7, -10])
@pytest.mark.parametrize(("simulate", "n_repeats"), [("one_condition", 4), ("two_conditions", 2)])
def test_the_papers_claims(simulate, n_repeats, snr_db):
    found = accuracies(getattr(gs.evaluate, simulate), snr_db, n_repeats)
    lead = found[["paper", "default"]].min() - found.drop(["paper", "default"]).max()
    assert lead > 0.1 if snr_db >= -4 else lead >= 0
    assert found["default"] >= found["paper"] - NOISE


def test_the_simulations_have_the_papers_design():
    one, two = gs.evaluate.one_condition(0), gs.evaluate.two_conditions(0)
    assert (one.expression.shape, len(one.known), len(one.truth)) == ((5000, 8), 50, 200)
    assert (two.expression.shape, len(two.known), len(two.truth)) == ((10_000, 40), 50, 100)
    assert set(one.known) < set(one.truth)
    assert not set(two.known) & set(two.truth)
    clean = gs.evaluate.one_condition(200).expression.to_numpy()
    assert np.var(one.expression.to_numpy() - clean) == pytest.approx(np.mean(clean**2), rel=0.05)


@pytest.mark.parametrize(("n_samples", "strength"), [(8, 4), (1000, 0.4), (2100, 0.4)])
def test_the_default_is_sound_with_few_samples_and_with_many(n_samples, strength):
    result = gs.coca(planted(n_samples, strength=strength), module())
    assert recovered(result) >= 0.85
    assert result.sets["pvalue"][0] < 1e-6
    assert result.sets["auc"][0] > 0.9


def test_a_small_module_is_found_behind_hundreds_of_stronger_directions():
    rng = np.random.default_rng(0)
    values = planted(600, 3000, strength=0.45)
    values += rng.normal(size=(3000, 150)) @ rng.normal(size=(150, 600)) / 8
    assert recovered(gs.coca(values, module())) >= 0.9


def test_a_set_with_both_signs_is_ranked_and_tested_without_them():
    values = planted()
    values.iloc[:40:2] = 14 - values.iloc[:40:2]
    result = gs.coca(values, module(), top="all")
    participation = result.genes.set_index("gene")["participation"][module(count=40)].to_numpy()
    assert recovered(result) >= 0.9
    assert result.sets["pvalue"][0] < 1e-6
    assert (participation[::2] * participation[1::2] < 0).all()


def test_the_paper_preset_on_yeast(scorecard):
    auc = scorecard("members", "yeast(['--preset', 'paper'])")["auc"]
    assert auc["genesift"] >= 0.81
    assert auc["genesift"] > max(auc["PCA"], auc["variance"])


@pytest.mark.parametrize(
    ("table", "factor"),
    [
        ("yeast()", 1),
        ("pathways(DATA / 'expression/tcga_crc_rsem_counts.tsv.gz')", 1.25),
        ("pathways(DATA / 'expression/hsmm_myoblast_fpkm.tsv.gz')", 1.25),
    ],
)
def test_the_default_beats_every_rival(scorecard, table, factor):
    found = pd.DataFrame(scorecard("members", table))
    ours, best = found.loc["genesift"], found.drop("genesift").max()
    assert ours["auc"] > best["auc"]
    assert ours["ap"] >= factor * best["ap"]


@pytest.fixture(scope="module")
def colorectal(shared_data):
    return pd.read_csv(shared_data / "expression/tcga_crc_rsem_counts.tsv.gz", sep="\t", index_col=0)


def random_sets(genes, count):
    rng = np.random.default_rng(0)
    return {f"random {i}": list(rng.choice(genes, rng.choice([5, 12, 40]), replace=False)) for i in range(count)}


def assert_uniform(sets):
    assert stats.kstest(sets["pvalue"], "uniform").pvalue > 0.01
    assert stats.binomtest(int((sets["pvalue"] < 0.01).sum()), len(sets), 0.01).pvalue > 0.01
    # At q < 0.05, one run in twenty has a false discovery.
    assert sets["significant"].sum() <= 1


def test_random_sets_have_uniform_pvalues_and_an_auc_of_a_half(colorectal):
    sets = gs.coca(colorectal, random_sets(colorectal.index, 1000), top=1).ranked_sets
    assert_uniform(sets)
    np.testing.assert_allclose(sets.groupby("n_known")["auc"].mean(), 0.5, atol=0.025)


def test_high_expression_alone_is_not_coordination():
    adata = gs.datasets.myoblasts()
    highest = adata.to_df().mean().nlargest(800).index
    assert_uniform(gs.coca(adata, random_sets(highest, 500), top=1).ranked_sets)


def test_a_real_set_survives_correction_among_random_ones():
    adata = gs.datasets.myoblasts()
    sets = random_sets(adata.var_names, 200) | {"muscle": gs.datasets.muscle_genes()}
    result = gs.coca(adata, sets, top=20)
    assert result.ranked_sets["gene_set"].iloc[0] == "muscle"
    assert result.ranked_sets["pvalue"].iloc[0] < 0.05 / 2000 / 1000
    activity = result.samples.loc[result.samples["gene_set"] == "muscle", "activity"]
    assert activity.groupby(adata.obs["hours"].to_numpy()).mean().idxmin() == 0


def test_hidden_members_are_as_enriched_among_candidates_as_claimed(colorectal, shared_data):
    rng, lines = np.random.default_rng(0), (shared_data / "genesets/hallmark_v7.0.gmt").read_text().splitlines()
    sets = {name: rng.permutation(colorectal.index.intersection(genes)) for name, _, *genes in map(str.split, lines)}
    result = gs.coca(colorectal, {name: genes[::2] for name, genes in sets.items()}, top=1000)
    hidden, found = {name: set(genes[1::2]) for name, genes in sets.items()}, result.candidates
    pairs = zip(found["gene_set"], found["gene"], strict=True)
    enrichment = result.run["n_genes"] * np.mean([(gene in hidden[name]) / len(hidden[name]) for name, gene in pairs])
    assert 1 / 1.5 < enrichment / found["enrichment"].mean() < 1.5
