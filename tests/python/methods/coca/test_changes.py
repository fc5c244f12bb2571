"""The tests of change, against SciPy's and under nulls that mislead simpler tests."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import genesift as gs
from genesift.methods.coca.default.activity_change import ActivityTest
from genesift.methods.coca.default.units import units_of
from genesift.methods.coca.kernels.filters import SOFT_LIMIT
from made_expression import module, planted


def activity_test(conditions, blocks=None, covariates=None):
    count = len(conditions)
    blocks, covariates = (
        np.arange(count) if blocks is None else blocks,
        np.empty((count, 0)) if covariates is None else covariates,
    )
    return ActivityTest(*units_of(conditions, blocks, covariates), np.random.default_rng(0))


def test_clear_changes_of_activity_get_the_classical_pvalues():
    noise, number = np.random.default_rng(0).normal(size=60), np.arange(60)
    values = noise + 2 * (number % 2)
    expected = stats.ttest_ind(values[1::2], values[::2]).pvalue
    assert activity_test(number % 2).test(values) == pytest.approx((values[1::2].mean() - values[::2].mean(), expected))
    values += np.repeat(10 * noise[:30], 2)
    paired = stats.ttest_rel(values[1::2], values[::2]).pvalue
    assert activity_test(number % 2, number // 2).test(values)[1] == pytest.approx(paired)
    values = noise + 9 * (number >= 30)
    by_donor = stats.ttest_ind(*values.reshape(2, 3, 10).mean(axis=2)).pvalue
    assert activity_test(number // 30, number // 10).test(values)[1] == pytest.approx(by_donor)
    three = stats.zscore(noise.reshape(3, 20), axis=1) + np.array([[2], [0], [1]])
    assert activity_test(number // 20).test(three.ravel()) == pytest.approx((2, stats.f_oneway(*three).pvalue))


@pytest.mark.parametrize("case", ["skewed", "a small condition varies more", "a batch that is uneven"])
def test_activity_is_calibrated(case):
    rng, conditions = np.random.default_rng(0), (np.arange(50) < 10).astype(int)
    batch = (np.arange(50) % 25 < 8)[:, None]
    values = {
        "skewed": rng.lognormal(0, 1.5, (500, 50)),
        "a small condition varies more": rng.normal(size=(500, 50)) * (1 + 2 * conditions),
        "a batch that is uneven": rng.normal(size=(500, 50)) + 5 * batch.T,
    }[case]
    test = activity_test(conditions, covariates=batch.astype(float) if "batch" in case else None)
    assert np.mean([test.test(row)[1] < 0.05 for row in values]) < 0.09


def test_shuffles_keep_blocks_together_and_never_repeat_the_real_labels():
    units, _ = units_of(np.array([0, 1, 0, 1, 0, 0, 1, 1]), np.array([0, 0, 1, 1, 2, 2, 3, 4]), np.empty((8, 0)))
    labels = units.shuffles(500, np.random.default_rng(0))
    assert (np.add.reduceat(labels, [0, 2, 4], axis=1) == [1, 1, 2]).all()
    assert len(np.unique(labels, axis=0)) == 2 * 2 * 3 - 1


def test_participation_is_the_correlation_with_the_shared_profile():
    values, conditions = planted(60), np.arange(60) % 3
    genes = gs.coca(values, module(), conditions=conditions, top="all").genes.set_index("gene").loc[values.index]
    within = genes[["participation_first", "participation_second", "participation_3"]].to_numpy().T
    centred = (values.T - values.T.groupby(conditions).transform("mean")).T.to_numpy()
    signal = np.tanh(stats.zscore(stats.zscore(centred[:20], axis=1).mean(axis=0)) / SOFT_LIMIT)
    for code, found in enumerate(within):
        part = np.tanh(stats.zscore(centred[:, conditions == code], axis=1) / SOFT_LIMIT)
        np.testing.assert_allclose(found, np.corrcoef(signal[conditions == code], part)[0, 1:], atol=1e-3)
    z = np.arctanh(within)
    np.testing.assert_allclose(genes["score"] ** 2, 17 * ((z - z.mean(axis=0)) ** 2).sum(axis=0), rtol=0.01, atol=1e-4)
    np.testing.assert_allclose(genes["participation"], np.ptp(within, axis=0), atol=1e-6)
    np.testing.assert_allclose(genes["q_change"], stats.false_discovery_control(genes["p_change"]))


def test_a_shift_of_level_changes_the_activity_and_no_gene():
    values, treated = planted(60, 2000), np.arange(60) >= 30
    values.iloc[:40] += 3 * treated
    result = gs.coca(values, module(), conditions=np.where(treated, "treated", "control"), top="all")
    means = result.samples.groupby("condition", observed=True)["activity"].mean()
    assert result.sets["activity_change"][0] == pytest.approx(means["treated"] - means["control"])
    assert "between control and treated. Its activity differs" in result.headline()
    assert "no gene changed" in result.headline()
    assert stats.kstest(result.genes["p_change"], "uniform").pvalue > 0.001
    assert (result.genes["participation"] / result.genes["standard_error"]).std() == pytest.approx(1, abs=0.1)


def test_the_paper_preset_says_that_it_tested_no_change():
    result = gs.coca(planted(), module(), conditions=list("ab") * 12, preset="paper", n_bootstraps=5)
    assert "was not tested" in result.headline()
    assert "p =" not in result.headline()
    assert "p_change" not in result.genes


def donors(n_donors, n_cells, seed=0):
    """Each donor has a level of the module and a loading of every gene on it. Ten genes join it in the later half."""
    rng, donor = np.random.default_rng(seed), np.repeat(np.arange(n_donors), n_cells)
    values, treated = planted(len(donor), 600, seed), donor >= n_donors // 2
    signal = stats.zscore(values[:40].mean().to_numpy())
    values.iloc[80:] += rng.normal(0, 0.2, (520, n_donors))[:, donor] * signal
    values.iloc[:40] += 2 * rng.normal(size=n_donors)[donor]
    values.iloc[100:110] += 2 * signal * treated
    return values, pd.DataFrame({"donor": donor, "treated": treated}, values.columns)


@pytest.mark.parametrize("n_cells", [60, 270])
def test_donors_as_blocks_find_the_change_and_not_the_donors(n_cells):
    values, clinical = donors(8, n_cells)
    options = {"clinical": clinical, "conditions": "treated", "top": "all"}
    blocked, unblocked = (gs.coca(values, module(), blocks=blocks, **options) for blocks in ("donor", None))
    assert set(values.index[100:110]) <= set(blocked.candidates["gene"])
    assert len(blocked.candidates) <= 12 < unblocked.sets["n_changed"][0]
    assert blocked.sets["p_activity"][0] > 0.05


def test_pairs_as_blocks_find_a_change_that_the_patients_hide():
    rng, before = np.random.default_rng(0), planted(12, 1000, strength=3)
    after = before + rng.normal(0, 0.5, before.shape) + 0.5 * (np.arange(1000) < 40)[:, None]
    values = before.join(after, rsuffix="t")
    clinical = pd.DataFrame({"patient": [*before] * 2, "time": np.arange(24) // 12}, values.columns)
    paired, unpaired = (
        gs.coca(values, module(), clinical=clinical, conditions="time", blocks=blocks, top="all")
        for blocks in ("patient", None)
    )
    assert paired.sets["p_activity"][0] < 1e-6 < 0.05 < unpaired.sets["p_activity"][0]
    assert (paired.genes["p_change"] < 0.05).mean() == pytest.approx(0.05, abs=0.03)
    assert paired.candidates.empty
    as_covariate = gs.coca(values, module(), clinical=clinical, conditions="time", covariates="patient", top="all")
    assert as_covariate.genes.equals(paired.genes)


def test_among_many_sets_a_chance_change_makes_no_candidate():
    rng, values = np.random.default_rng(0), planted(30, 4000, strength=1)
    values += np.repeat(rng.normal(size=(100, 30)), 40, axis=0)
    result = gs.coca(values, {str(i): module(i) for i in range(100)}, conditions=list("ab") * 15, top="all")
    smallest = result.genes.groupby("gene_set", observed=True, sort=False)["q_change"].min()
    np.testing.assert_allclose(result.sets["q_participation"], stats.false_discovery_control(smallest))
    assert 0 < (result.sets["n_changed"] > 0).sum() <= 10
    assert result.candidates.empty
    assert "some gene's participation in no set" in result.headline()
