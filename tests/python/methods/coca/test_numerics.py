"""COCA's kernels against independent answers."""

from fractions import Fraction

import numpy as np
import pytest
from scipy import linalg, optimize, stats

import genesift as gs
from genesift.core.account import Account
from genesift.core.options import complete
from genesift.methods.coca.default import kernel
from genesift.methods.coca.default.fit import RIDGE
from genesift.methods.coca.inputs.preparation import prepare
from genesift.methods.coca.inputs.profiles import N_DIRECTIONS, profiles_of
from genesift.methods.coca.kernels import profiles, significance
from genesift.methods.coca.kernels.batches import on_grid
from genesift.methods.coca.kernels.validation import Folds, compare
from genesift.methods.coca.options import CocaOptions
from genesift.methods.coca.paper import fit as paper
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
    bagging = paper.Bagging(data, options, order, seed=0)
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
    bagging = paper.Bagging(data, complete(CocaOptions), np.arange(400), seed=0)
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
    np.testing.assert_allclose(result.samples["activity"], unit[:20].mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(genes["participation"], unit @ each.mean(axis=1), atol=1e-4)
    np.testing.assert_allclose(genes["standard_error"], stats.sem(unit @ each, axis=1), atol=1e-4)


def test_kernel_scores_are_kernel_ridge_with_each_known_gene_left_out():
    """With every gene a landmark, the Nyström features are exact."""
    points = np.random.default_rng(0).normal(size=(60, 5)).astype(np.float32)
    space, known = kernel.KernelSpace(points, np.arange(60), np.arange(60), 1), np.arange(8)
    similarity = np.exp(-kernel.SHARPNESS / 2 * ((points[:, None] - points) ** 2).sum(axis=2, dtype=float))
    centring = np.eye(60) - 1 / 60
    centred = centring @ similarity @ centring
    smoother = centred @ np.linalg.inv(centred / 60 + 2 * np.trace(centred) / 60**2 * np.eye(60))
    expected = smoother[:, known].mean(axis=1)
    spread = expected.std()
    expected[known] = [smoother[gene, np.delete(known, gene)].mean() for gene in known]
    np.testing.assert_allclose(space.scores([known], space.precision(2)[None])[0], expected / spread, atol=0.01)


def test_shared_products_are_exact():
    rng = np.random.default_rng(0)
    rows, others = (rng.uniform(0.9, 1, (5, kernel.N_LANDMARKS)).astype(np.float32) * size for size in (1e-6, 300))
    grids = [on_grid(each).astype(float) for each in (rows, others)]
    np.testing.assert_allclose(grids[0], rows, rtol=1e-6)
    assert (grids[0] @ grids[1].T)[0, 0] == sum(
        Fraction(a) * Fraction(b) for a, b in zip(*np.array(grids)[:, 0], strict=True)
    )


def test_no_gene_trains_a_model_that_scores_it_or_helps_to_choose_one():
    folds = Folds(23)
    for outer, masks in enumerate(folds.held_out):
        for gene, mask in enumerate(masks):
            np.testing.assert_array_equal(folds.masks[mask], ~np.isin(folds.fold, [outer, folds.fold[gene]]))


def test_the_auc_is_that_of_the_chosen_model_and_choosing_adds_nothing():
    rng, folds = np.random.default_rng(0), Folds(10)
    known, background = (rng.normal(size=(500, 4, 15, n)).astype(np.float32) for n in (10, 50))
    assert compare(known, background, folds, np.zeros(4))[1].mean() == pytest.approx(0.5, abs=0.015)
    background[..., :3] = -np.inf
    _, aucs = compare(known, background, folds, np.array([99, 99, 0, 99]))
    masks = folds.held_out[folds.fold, np.arange(10)]
    expected = [(known[7, 2, mask, gene] > background[7, 2, mask, 3:]).mean() for gene, mask in enumerate(masks)]
    assert aucs[7] == pytest.approx(np.mean(expected))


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
    found = profiles_of(data, data.groups[0], center=True, scaled=False, seed=0)
    centred = data.dense(slice(None)) - data.groups[0].mean[:, None]
    assert found.coordinates.shape[1] == N_DIRECTIONS
    np.testing.assert_allclose(found.basis.T @ found.basis, np.eye(N_DIRECTIONS), atol=1e-4)
    np.testing.assert_allclose(found.coordinates, centred @ found.basis, atol=1e-3)
    np.testing.assert_allclose(linalg.svdvals(found.coordinates)[:2], linalg.svdvals(centred)[:2], rtol=1e-3)
