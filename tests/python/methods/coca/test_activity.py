"""Activity, signs and covariates."""

import numpy as np
import pandas as pd
import pytest
from anndata import AnnData
from scipy import sparse, stats

import genesift as gs
from made_expression import cells, left_out, module, plain, planted, recovered


def annotated(values, **columns):
    return AnnData(values.T.to_numpy(), pd.DataFrame(columns, values.columns), values[[]])


def scores_of(result):
    return plain(result.genes).set_index("gene")["score"].sort_index()


@pytest.mark.parametrize("options", [{}, {"conditions": list("abc") * 8}, {"preset": "paper", "n_bootstraps": 5}])
def test_activity_is_the_weighted_mean_z_score_on_one_scale(options):
    values, weights = planted(), pd.Series(np.linspace(-1, 3, 20), module())
    result = gs.coca(values, {"weighted": weights.to_dict(), "random": module(5)}, **options)
    z = stats.zscore(values.to_numpy(), axis=1)
    expected = stats.zscore([weights @ z[:20], z[200:220].mean(axis=0)], axis=1)
    np.testing.assert_allclose(result.samples["activity"], expected.ravel(), atol=1e-4)


@pytest.mark.parametrize("n_down", [5, 15, 20])
def test_a_signature_keeps_its_signs(n_down):
    values, signs = planted(), np.tile(np.where(np.arange(20) < n_down, -1, 1), 2)
    truth = values[:40].mean()
    values.iloc[:40] = values.iloc[:40].sub(7).mul(signs, axis=0) + 7
    result = gs.coca(values, pd.DataFrame({"source": "genes", "target": module(), "weight": signs[:20]}), top="all")
    assert np.corrcoef(result.samples["activity"], truth)[0, 1] > 0.95
    assert (np.sign(result.genes.set_index("gene")["participation"][module(count=40)]) == signs).all()
    assert recovered(result) >= 0.9


@pytest.mark.parametrize("conditions", [None, "arm"])
def test_covariates_give_the_result_of_the_residuals(conditions):
    rng, values = np.random.default_rng(1), planted(48)
    arm, batch, age = np.arange(48) % 2, np.where(rng.random(48) < 0.5, 3, np.arange(48) % 2), rng.normal(50, 9, 48)
    nuisance = np.column_stack([batch == 1, batch == 3, age / 9])
    nuisance -= nuisance.mean(axis=0)
    values += rng.normal(size=(400, 3)) @ nuisance.T
    design = np.column_stack([nuisance, np.ones(48), *[arm] * bool(conditions)])
    clean = values - np.linalg.lstsq(design, values.T.to_numpy())[0][:3].T @ nuisance.T
    options = {"conditions": conditions, "top": "all", "transform": "none"}
    found = gs.coca(annotated(values, arm=arm, batch=batch, age=age), module(), covariates="batch, age", **options)
    expected = gs.coca(annotated(clean, arm=arm), module(), **options)
    # Only the genes' levels differ, which the comparison of conditions does not use.
    assert np.corrcoef(scores_of(found), scores_of(expected))[0, 1] > (0.999 if conditions else 0.9)
    np.testing.assert_allclose(found.samples["activity"], expected.samples["activity"], atol=0.03)
    profiles = found.profiles.merge(expected.profiles, on=["gene", "sample"])
    np.testing.assert_allclose(profiles["value_x"], profiles["value_y"], atol=1e-3)
    assert "batch (3 labels), age (a slope)" in found.run["notes"][0]


@pytest.mark.parametrize("shifted", [0, 1])
def test_a_batch_leaves_nothing_behind_whichever_samples_it_moves(shifted):
    values, batch = planted(40), np.arange(40) % 2
    moved = values + np.random.default_rng(1).normal(0, 2, (400, 1)) * (batch == shifted)
    found, expected = (gs.coca(annotated(each, batch=batch), module(), covariates="batch") for each in (moved, values))
    assert np.corrcoef(scores_of(found), scores_of(expected))[0, 1] > 0.99


def test_missing_values_bring_no_batch_back():
    rng, values, batch = np.random.default_rng(1), planted(60), np.arange(60) % 2
    values = (values + 5 * rng.normal(size=(400, 1)) * batch).mask(rng.random((400, 60)) < 0.1)
    result = gs.coca(annotated(values, batch=batch), module(), covariates="batch", transform="none")
    assert recovered(result) == 1


def test_sparse_cells_give_the_dense_result_with_covariates_and_conditions():
    adata = cells(depth=0.6)
    adata.obs = adata.obs.assign(batch=list("abcd") * 100, arm=["x"] * 200 + ["y"] * 200)
    dense = AnnData(adata.X.toarray(), adata.obs, adata.var)
    first, second = (
        gs.coca(each, module(), covariates=["batch", "depth"], conditions="arm") for each in (adata, dense)
    )
    np.testing.assert_allclose(scores_of(first), scores_of(second), atol=0.01)
    np.testing.assert_allclose(first.samples["activity"], second.samples["activity"], atol=1e-3)


def test_a_set_that_follows_depth_is_named_until_depth_is_taken_out():
    rng, rates = np.random.default_rng(0), 2 ** (planted(200, 1000).T / 2)
    counts = rng.poisson(rates.to_numpy() / 30 * rng.lognormal(0, 0.8, (200, 1)))
    adata = AnnData(sparse.csr_matrix(np.log1p(counts / counts.sum(1, keepdims=True) * 1e4)), rates[[]], rates.T[[]])
    sets = {"module": module(), "any genes": adata.var_names[200:500]}
    result = gs.coca(adata, sets)
    assert result.sets["follows_depth"].tolist() == [False, True]
    assert "depth in 1 of the sets: any genes" in result.run["notes"][-1]
    assert gs.coca(adata, sets, covariates="depth").sets["depth_correlation"].abs().max() < 0.01


def test_samples_without_a_covariate_are_left_out_and_counted(tmp_path):
    table = pd.DataFrame({"sample": planted().columns, "batch": ["", *"ab" * 11, "a"]})
    table[:-1].to_csv(tmp_path / "clinical.csv", index=False)
    result = gs.coca(planted(), module(), clinical=tmp_path / "clinical.csv", covariates="batch")
    assert left_out(result, "expression", "samples") == {"used": 22, "no covariate or block": 2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"covariates": "donnor"}, "Did you mean donor"),
        ({"covariates": "depth"}, "do not show sequencing depth"),
        ({"covariates": "name"}, "24 different labels in 24 samples"),
        ({"covariates": "blank"}, "No sample has a value of blank"),
        ({"covariates": pd.Series([1, 2] * 12)}, "Give a table of them as `clinical`"),
        ({"covariates": "donor", "conditions": "arm"}, "donor tells the conditions apart.*`blocks`"),
        ({"covariates": "donor", "preset": "paper"}, "paper preset does not use `covariates`"),
        ({"blocks": "donor"}, "between `conditions`"),
        ({"blocks": "arm", "conditions": "arm"}, "from 1 in 0, 1 in 1 of arm.*no replicates"),
    ],
)
def test_unusable_covariates_and_blocks_are_explained(options, message):
    number = np.arange(24)
    adata = annotated(planted(), donor=number // 4, arm=number // 12, name=number.astype(str), blank="")
    with pytest.raises(gs.InputError, match=message):
        gs.coca(adata, module(), **options)
