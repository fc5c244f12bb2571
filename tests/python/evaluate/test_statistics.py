import numpy as np
import pytest
from scipy import stats
from sklearn.decomposition import PCA

from genesift.evaluate import expression_statistics as kernels


@pytest.fixture
def values():
    rng = np.random.default_rng(0)
    return rng.normal(size=(300, 12)) * rng.uniform(0.1, 2, (300, 1)) + rng.normal(size=(300, 1))


@pytest.fixture
def gappy(values):
    return np.where(np.random.default_rng(1).random(values.shape) < 0.05, np.nan, values)


def test_variance_skips_missing_values(gappy):
    np.testing.assert_allclose(kernels.variance(gappy), np.nanvar(gappy, axis=1, ddof=1))


def test_fold_change_is_second_minus_first():
    assert kernels.difference(np.array([[1.0, 3.0]]), np.array([[7.0, np.nan, 9.0]])).change == [6]


def test_sam_is_students_t_with_a_constant_added_to_its_denominator(gappy):
    first, second = gappy[:, :5], gappy[:, 5:]
    t = stats.ttest_ind(second, first, axis=1, nan_policy="omit").statistic
    change = np.nanmean(second, axis=1) - np.nanmean(first, axis=1)
    added = change / kernels.moderated(kernels.difference(first, second)) - change / t
    np.testing.assert_allclose(added, kernels.fudge_factor(kernels.difference(first, second)))


def test_sams_constant_is_small_when_variances_differ_and_large_when_they_are_equal():
    rng = np.random.default_rng(0)
    equal = rng.normal(size=(5000, 8))
    unequal = equal * rng.lognormal(sigma=2, size=(5000, 1))

    def quantile_chosen(values):
        difference = kernels.difference(values[:, :4], values[:, 4:])
        return np.mean(difference.standard_error <= kernels.fudge_factor(difference))

    assert quantile_chosen(equal) > 0.9
    assert quantile_chosen(unequal) < 0.1


def test_pca_correlation_agrees_with_scikit_learn(values):
    known = np.arange(20)
    component = PCA(1).fit_transform(values[known].T)[:, 0]
    expected = [stats.pearsonr(gene, component).statistic for gene in values]
    np.testing.assert_allclose(
        np.abs(kernels.correlation(values, kernels.principal_component(values[known]))), np.abs(expected)
    )


def test_a_spline_with_one_degree_of_freedom_is_linear_regression(gappy):
    times = np.arange(12.0) ** 2
    _, pvalues = kernels.spline_test(gappy, kernels.natural_spline_basis(times, 1))
    expected = [stats.linregress(times[~np.isnan(gene)], gene[~np.isnan(gene)]).pvalue for gene in gappy]
    np.testing.assert_allclose(pvalues, expected)


def test_a_spline_through_every_time_is_analysis_of_variance(values):
    times = np.repeat([0.0, 6, 24, 96], 3)
    expected = stats.f_oneway(*np.split(values, 4, axis=1), axis=1)
    found = kernels.spline_test(values, kernels.natural_spline_basis(times, 3))
    np.testing.assert_allclose(found, [expected.statistic, expected.pvalue])


def test_the_basis_spans_the_textbooks_natural_splines():
    times, knots = np.arange(13.0), [0, 4, 8, 12]
    cubes = [(np.maximum(times - knot, 0) ** 3) / (12 - knot) for knot in knots[:-1]]
    textbook = np.column_stack([np.ones(13), times, cubes[0] - cubes[2], cubes[1] - cubes[2]])
    basis = kernels.natural_spline_basis(times, 3)
    np.testing.assert_allclose(basis @ np.linalg.lstsq(basis, textbook)[0], textbook, atol=1e-9)


def test_a_gene_with_too_few_values_has_no_statistic():
    values = np.array([[1.0, np.nan, np.nan, np.nan], [np.nan] * 4])
    assert np.isnan(kernels.variance(values)).all()
    assert np.isnan(kernels.moderated(kernels.difference(values[:, :2], values[:, 2:]))).all()
    assert np.isnan(kernels.spline_test(values, kernels.natural_spline_basis(np.arange(4.0), 1))).all()
