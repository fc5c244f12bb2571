import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genesift.methods.mcgfinder.kernels.comparison import Traits, compare_groups, compare_pairs
from genesift.methods.mcgfinder.kernels.contingency import stratified_test


def one_test(*tables):
    return stratified_test(np.array(tables), np.zeros(len(tables), int), 1)


def exact(tables):
    """The mean and the doubled mid-p-value, by convolution."""
    mass = np.ones(1)
    for both, first, second, neither in tables:
        count = stats.hypergeom(both + first + second + neither, both + first, both + second)
        mass = np.convolve(mass, count.pmf(np.arange(both + first + 1)))
    seen, mean = sum(table[0] for table in tables), mass @ np.arange(len(mass))
    return mean, min(2 * (mass[seen:] if seen > mean else mass[: seen + 1]).sum() - mass[seen], 1)


@given(st.lists(st.tuples(*[st.integers(0, 12)] * 3, st.integers(1, 300)), min_size=1, max_size=5))
def test_the_tail_is_the_exact_one(tables):
    found, (mean, pvalue) = one_test(*tables), exact(tables)
    assert found.expected[0] == pytest.approx(mean)
    assert found.pvalue[0] == pytest.approx(pvalue, rel=0.15)


@pytest.mark.parametrize("table", [(1, 0, 9, 990), (2, 0, 3, 995), (0, 400, 20, 90), (300, 10, 10, 300)])
def test_few_carriers_and_far_tails(table):
    assert one_test(table).pvalue[0] == pytest.approx(exact([table])[1], rel=0.15)


def test_the_odds_ratio_is_the_conditional_one():
    odds = stats.contingency.odds_ratio([[60, 40], [45, 150]])
    found = one_test((60, 40, 45, 150))
    assert found.log_odds[0] == pytest.approx(np.log(odds.statistic), rel=0.01)
    assert found.standard_error[0] == pytest.approx(np.sqrt(1 / 60 + 1 / 40 + 1 / 45 + 1 / 150), rel=0.02)


def test_an_empty_cell_has_a_finite_effect_of_the_right_sign():
    assert -1 < one_test((0, 2, 3, 200)).log_odds[0] < 0


def test_strata_that_cannot_vary_are_no_test():
    found = one_test((5, 0, 3, 0), (0, 0, 4, 9))
    assert found.pvalue[0] == 1
    assert np.isnan(found.log_odds[0])


def following_burden(n_patients, n_genes, level, seed=0):
    rng = np.random.default_rng(seed)
    exposure = rng.lognormal(0, 1, n_patients)
    return exposure, rng.random((n_patients, n_genes)) < -np.expm1(-level * exposure[:, None])


@pytest.mark.parametrize(("n_patients", "n_genes", "level"), [(300, 2000, 0.1), (300, 2000, 0.01), (3000, 40, 0.05)])
def test_passengers_make_no_pairs_in_exomes_with_few_carriers_or_on_a_small_panel(n_patients, n_genes, level):
    _, mutated = following_burden(n_patients, n_genes, level)
    found = compare_pairs(Traits(mutated[:, :40], ~mutated[:, :40]), mutated.sum(axis=1), np.zeros(n_patients, int))
    assert (found.pvalue < 0.05).mean() < 0.065
    assert found.pvalue.min() > 1e-4


def test_a_group_of_higher_burden_has_no_more_passengers_and_no_fewer_drivers():
    exposure, mutated = following_burden(3000, 40, 0.05)
    mutated[:, :10] = np.random.default_rng(1).random((3000, 10)) < 0.2
    members = (exposure > 1)[:, None]
    burdens = mutated.sum(axis=1), mutated[:, 10:].sum(axis=1)
    found = compare_groups(Traits(mutated, ~mutated), Traits(members, ~members), *burdens, np.zeros(3000, int))
    assert stats.false_discovery_control(found.pvalue).min() > 0.05


def test_a_pair_is_the_same_either_way_round():
    _, mutated = following_burden(200, 30, 0.2)
    forward, backward = (
        compare_pairs(Traits(each, ~each), mutated.sum(axis=1), np.zeros(200, int))
        for each in (mutated[:, :2], mutated[:, 1::-1])
    )
    np.testing.assert_allclose(list(vars(forward).values()), list(vars(backward).values()))
