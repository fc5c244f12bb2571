"""COCA's kernels against independent answers."""

import numpy as np
import pytest
from scipy import linalg, optimize, stats

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.methods.coca.default import kernel
from genesift.methods.coca.default.linear import RIDGE
from genesift.methods.coca.inputs.preparation import prepare
from genesift.methods.coca.inputs.profiles import N_DIRECTIONS, profiles_of
from genesift.methods.coca.inputs.trend import mean_trend
from genesift.methods.coca.kernels import profiles, significance
from genesift.methods.coca.kernels.batches import Grid
from genesift.methods.coca.options import CocaOptions
from genesift.methods.coca.paper.bagging import Bagging
from genesift.methods.coca.paper.objective import Objective, climb_exactly
from made_expression import cells, module, planted


def profiles_from(values):
    centred = (values - values.mean(axis=1, keepdims=True)).astype(np.float32)
    return profiles.Profiles(centred, np.eye(values.shape[1]), np.linalg.norm(centred, axis=1), values.mean(axis=1))


def cosine(a, b):
    return abs(a @ b) / np.linalg.norm(a) / np.linalg.norm(b)


def test_norm_2_is_the_generalised_eigenvector():
    simulation = gs.evaluate.one_condition(10)
    values = simulation.expression.to_numpy()
    known, background = simulation.expression.loc[simulation.known].to_numpy(), values[:50]
    bounded = background.T @ background / 50 + 0.3 * np.eye(8)
    expected = linalg.eigh(known.T @ known / 50, bounded)[1][:, -1]
    objective = Objective(known, np.full((1, 50), 1 / 50), background[None], np.full(8, 0.3), norm=2)
    assert cosine(climb_exactly(objective, np.ones((1, 8)), n_steps=200)[0], expected) > 0.999


def test_each_norm_2_bootstrap_reaches_its_eigenvector():
    """With a pool of one gene, every bootstrap's background is that gene."""
    values = planted(12).to_numpy()
    data, known, order = profiles_from(values), np.arange(20), np.arange(len(values))[::-1]
    options = complete(CocaOptions, preset="paper", norm=2) | {"pool": 1}
    bagging = Bagging(data, options, order, seed=0)
    rows, background = data.coordinates[known].astype(float), data.coordinates[-1].astype(float)
    expected = linalg.eigh(rows.T @ rows, np.outer(background, background) + bagging.bound**2 * np.eye(12))[1][:, -1]
    assert cosine(bagging.directions(known, np.ones((1, 20), bool), 2)[0, 0], expected) > 0.99


@pytest.mark.parametrize("norm", [1, 2])
def test_the_exact_gradient_is_the_objectives(norm):
    rng = np.random.default_rng(0)
    objective = Objective(
        rng.normal(size=(30, 6)), np.full((1, 30), 1 / 30), rng.normal(size=(1, 30, 6)), rng.uniform(size=6), norm
    )
    point = rng.normal(size=6)
    expected = optimize.approx_fprime(point, lambda w: objective.log_value(w[None])[0])
    np.testing.assert_allclose(norm * objective.gradient(point[None])[0], expected, atol=1e-5)


@pytest.mark.parametrize("norm", [1, 2])
def test_the_two_solvers_agree(norm):
    simulation = gs.evaluate.one_condition(4)
    exact, perturbed = (
        gs.coca(simulation.expression, simulation.known, preset="paper", norm=norm, solver=solver, center=False)
        for solver in ("exact", "perturbation")
    )
    assert exact.samples["weight"] @ perturbed.samples["weight"] > 0.99
    assert len(set(exact.genes["gene"][:200]) & set(perturbed.genes["gene"][:200])) >= 190


@pytest.mark.parametrize("center", [True, False])
def test_paper_participation_is_the_matrix_times_the_weights(center):
    values = planted()
    result = gs.coca(values, module(), preset="paper", center=center, top="all")
    prepared = values.sub(values.mean(axis=1), axis=0) if center else values
    expected = (prepared @ result.samples["weight"].to_numpy())[result.genes["gene"].astype(str)]
    np.testing.assert_allclose(result.genes["participation"], expected, atol=1e-4)
    np.testing.assert_array_equal(result.genes["score"], result.genes["participation"].abs())
    assert np.linalg.norm(result.samples["weight"]) == pytest.approx(1, abs=1e-5)


def test_bagging_aligns_signs_and_gives_the_bootstrap_standard_error():
    data, known = profiles_from(planted().to_numpy()), np.arange(20)
    bagging = Bagging(data, complete(CocaOptions), np.arange(400), seed=0)
    each, found = bagging.directions(known, np.ones((1, 20), bool), 100)[0], bagging.filter(known)
    assert ((each @ data.coordinates[known].T).mean(axis=1) > 0).all()
    expected = (data.coordinates @ each.T).std(axis=1, ddof=1) / np.linalg.norm(each.mean(axis=0))
    np.testing.assert_allclose(np.linalg.norm(data.coordinates @ found.deviations.T, axis=1), expected, rtol=1e-3)


@pytest.mark.parametrize("norm", [1, 2])
def test_the_denominator_stays_bounded_when_samples_outnumber_the_background(norm):
    result = gs.coca(planted(120), module(count=6), preset="paper", norm=norm, n_bootstraps=20)
    assert np.isfinite(result.genes[["participation", "standard_error"]]).all(axis=None)
    assert abs(result.samples["weight"].sum()) < 1e-3
    assert result.genes["gene"][:40].isin(module(count=40)).mean() > 0.9


def test_default_participation_is_the_ridge_filter():
    values = planted()
    result = gs.coca(values, module(), top="all")
    unit = stats.zscore(values.to_numpy(), axis=1) / np.sqrt(24)
    covariance = unit.T @ unit / len(unit)
    each = np.linalg.solve(covariance + RIDGE * np.trace(covariance) / 23 * np.eye(24), unit[:20].T)
    each /= np.linalg.norm(each.mean(axis=1))
    genes = result.genes.set_index("gene").loc[values.index]
    np.testing.assert_allclose(result.samples["weight"], each.mean(axis=1), atol=1e-4)
    np.testing.assert_allclose(genes["participation"], unit @ each.mean(axis=1), atol=1e-4)
    np.testing.assert_allclose(genes["standard_error"], stats.sem(unit @ each, axis=1), atol=1e-4)


def test_kernel_scores_are_kernel_ridge_with_each_known_gene_left_out():
    """With every gene a landmark, the Nyström features are exact."""
    points = np.random.default_rng(0).normal(size=(60, 5)).astype(np.float32) / 2
    space, known = kernel.KernelSpace(points, np.arange(60), 1), np.arange(8)
    similarity = np.exp(-kernel.SHARPNESS / 2 * ((points[:, None] - points) ** 2).sum(axis=2, dtype=float))
    centring = np.eye(60) - 1 / 60
    centred = centring @ similarity @ centring
    ridge = centred @ np.linalg.inv(centred / 60 + kernel.FINE_RIDGE / 8 * np.eye(60))
    for smoother, found in zip((centred, ridge), space.scores([known], space.mean_similarities([known])), strict=True):
        expected = smoother[:, known].mean(axis=1)
        expected[known] = [smoother[gene, np.delete(known, gene)].mean() for gene in known]
        np.testing.assert_allclose(found[0], expected / np.sqrt(np.mean(expected**2)), atol=0.02)


def test_shared_products_are_close_and_do_not_depend_on_the_other_rows():
    rng = np.random.default_rng(0)
    rows, others = (rng.uniform(0.5, 1, (37, 2000)) * size for size in (1e-6, 300))
    together = Grid(others).products(rows)
    np.testing.assert_allclose(together, rows @ others.T, rtol=5e-4)
    np.testing.assert_array_equal(together, np.vstack([Grid(others).products(row[None]) for row in rows]))


def test_the_sequential_test_equals_its_definition():
    values = planted(strength=0.5).to_numpy()[:59]
    known = np.array([3, 17, 8, 30, 21, 5])
    unit = stats.zscore(values, axis=1) / np.sqrt(24)
    unit -= unit.mean(axis=0)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True)
    unit, total = np.rint(significance.LENGTH * unit), 0
    for step in range(1, 6):
        direction = unit[known[:step]].sum(axis=0)
        scores = unit @ np.rint(significance.LENGTH * direction / np.linalg.norm(direction))
        untaken = np.delete(scores, known[:step])
        normal = stats.norm.ppf((np.arange(len(untaken)) + 0.5) / len(untaken))
        total += np.sqrt(step) * normal[np.sum(untaken < scores[known[step]])] / normal.std()
    test = significance.CoordinationTest(profiles_from(values))
    assert not test._steps(known[None])[2].any()
    assert test.pvalues([known])[0] == pytest.approx(stats.norm.sf(total / np.sqrt(15)))


def test_truncation_keeps_the_leading_directions_of_the_centred_matrix():
    data = prepare(cells(), complete(CocaOptions), Account())
    found = profiles_of(data, mean_trend(data.groups), center=True, scaled=False, seed=0)
    centred = data.dense(slice(None)) - data.groups[0].mean[:, None]
    assert found.coordinates.shape[1] == N_DIRECTIONS
    np.testing.assert_allclose(found.basis.T @ found.basis, np.eye(N_DIRECTIONS), atol=1e-4)
    np.testing.assert_allclose(found.coordinates, centred @ found.basis, atol=1e-3)
    np.testing.assert_allclose(linalg.svdvals(found.coordinates)[:2], linalg.svdvals(centred)[:2], rtol=1e-3)
