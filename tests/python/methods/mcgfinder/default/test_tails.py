"""The default preset's distributions, against SciPy, enumeration and simulation."""

import itertools

import numpy as np
import pytest
from scipy import stats

from genesift.methods.mcgfinder.default import tails
from genesift.methods.mcgfinder.default.combination import SHOWN, combined_pvalues


def test_negative_binomial_matches_scipy():
    count, mean, shape = np.array([0, 1, 7, 300]), np.array([0.3, 0.01, 2.5, 40]), np.array([2, 30, 0.7, 15])
    reference = stats.nbinom(shape, shape / (shape + mean))
    np.testing.assert_allclose(tails.negative_binomial_tail(count, mean, shape), reference.sf(count - 1), rtol=1e-9)
    np.testing.assert_allclose(tails.negative_binomial_log_mass(count, mean, shape), reference.logpmf(count), rtol=1e-9)


@pytest.mark.parametrize(("trials", "share"), [(1, 0.2), (12, 0.1), (12, 0.999), (400, 0.15), (400, 0.001)])
def test_beta_binomial_matches_scipy(trials, share):
    count = np.arange(1, trials + 1)
    mass = stats.betabinom(trials, 80 * share, 80 * (1 - share)).pmf(count)
    found = tails.beta_binomial_mid_p(count, np.full(trials, trials), np.full(trials, share), 80)
    np.testing.assert_allclose(found, np.cumsum(mass[::-1])[::-1] - mass / 2, rtol=1e-7)


@pytest.mark.parametrize(("mean", "shape"), [(0.004, 20), (0.3, 5), (3, 20), (60, 10), (2, 0.6)])
def test_equal_weights_give_the_negative_binomial_mid_p(mean, shape):
    count = np.unique(np.ceil(mean * np.array([1.5, 2, 4, 8]))[:, None] + np.arange(4))
    reference = stats.nbinom(shape, shape / (shape + mean))
    found = tails.weighted_sum_mid_p(0.7 * count, np.full((len(count), 1), mean), np.array([0.7]), 0 * count + shape)
    np.testing.assert_allclose(found, reference.sf(count) + reference.pmf(count) / 2, rtol=0.15)


def test_unequal_weights_match_enumeration():
    means, weights, shape = np.array([1.5, 2, 3]), np.array([1.41, 0.83, 0.27]), 12
    counts = np.array(list(itertools.product(range(45), repeat=3)))
    n = counts.sum(axis=1)
    mass = stats.nbinom(shape, shape / (shape + means.sum())).pmf(n) * stats.multinomial.pmf(
        counts, n, means / means.sum()
    )
    totals = np.array([2.0, 5, 9, 14, 20, 28])
    exact = np.array([mass[counts @ weights >= total].sum() for total in totals])
    found = tails.weighted_sum_mid_p(totals, np.tile(means, (6, 1)), weights, np.full(6, shape))
    assert (found > 0.9 * exact).all()
    assert (found < 1.3 * exact).all()


@pytest.mark.parametrize("n_kinds", [2, 5])
def test_combined_pvalues_are_uniform_for_uniform_evidence(n_kinds):
    draws = np.random.default_rng(0).random((n_kinds, 1_000_000))
    combined = combined_pvalues(dict(zip(SHOWN, draws, strict=False)))
    for level in (0.5, 0.05, 1e-3):
        assert (combined < level).mean() == pytest.approx(level, rel=0.1)


def test_one_kind_of_evidence_keeps_its_pvalue():
    pvalues = 10.0 ** -np.array([0, 0.5, 2, 8, 14, 30, 200])
    np.testing.assert_allclose(np.log(combined_pvalues({"recurrence": pvalues})), np.log(pvalues), rtol=0.01, atol=0.01)


def test_far_tail_of_the_combination_matches_importance_sampling():
    rng, tilt = np.random.default_rng(0), 0.2
    draws = rng.random((3, 400_000)) ** (1 / tilt)
    weight = (tilt * draws ** (tilt - 1)).prod(axis=0) ** -1
    combined = combined_pvalues(dict(zip(SHOWN, draws, strict=False)))
    for level in (1e-6, 1e-10, 1e-16):
        assert (weight * (combined < level)).mean() == pytest.approx(level, rel=0.15)


def test_the_lattice_agrees_with_draws_where_weights_lie_far_apart():
    rng, shape = np.random.default_rng(0), 4.0
    means, weights = np.array([2.0, 0.3, 0.004, 0.0005]), np.array([0.05, 1.3, 5.0, 9.0])
    sums = rng.poisson(means * rng.gamma(shape, 1 / shape, (400_000, 1))) @ weights
    totals = np.array([[2, 0, 0, 0], [1, 1, 0, 0], [0, 3, 0, 0], [2, 0, 1, 0]]) @ weights
    drawn = [np.mean(sums > total + 1e-9) + np.mean(np.isclose(sums, total)) / 2 for total in totals]
    found = tails.lattice_sum_mid_p(totals, np.tile(means, (4, 1)), np.tile(weights, (4, 1)), np.full(4, shape))
    np.testing.assert_allclose(found, drawn, rtol=0.15)


def test_the_lattice_is_the_negative_binomial_for_one_weight():
    counts = np.array([1.0, 2, 4, 12])
    found = tails.lattice_sum_mid_p(0.7 * counts, np.full((4, 1), 0.5), np.full((4, 1), 0.7), np.full(4, 3.0))
    exact = stats.nbinom(3, 3 / 3.5)
    np.testing.assert_allclose(found, exact.sf(counts) + exact.pmf(counts) / 2, rtol=1e-4)
