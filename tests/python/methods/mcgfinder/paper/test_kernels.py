"""The paper preset's numerics against dense algebra, enumeration and real permutations."""

from functools import reduce

import numpy as np
import pytest
from scipy import sparse, stats

from genesift.core.fdr import benjamini_hochberg
from genesift.genes.smoothing import Smoother
from genesift.methods.mcgfinder.kernels.decomposition import decompose
from genesift.methods.mcgfinder.paper.permutation import permutation_pvalues

VALUES = {
    "binary": lambda rng, shape: np.ones(shape),
    "halves": lambda rng, shape: rng.choice([0.5, 1], shape),
    "counts": lambda rng, shape: rng.integers(1, 5, shape),
    "unrelated": lambda rng, shape: rng.choice([0.3, 2**-0.5], shape),
    "real": lambda rng, shape: rng.lognormal(size=shape),
}


def random_case(seed, n_samples, n_genes, values="binary", density=0.2, degree=4):
    rng = np.random.default_rng(seed)
    upper = np.triu(rng.random((n_genes, n_genes)) < degree / n_genes, 1) * rng.uniform(0.5, 2, (n_genes, n_genes))
    upper[0] = 0  # an isolated gene
    rates = density * rng.exponential(size=n_genes)
    shape = (n_samples, n_genes)
    return (rng.random(shape) < rates) * VALUES[values](rng, shape).astype(float), upper + upper.T


def dense_inverse(adjacency, weight, strength):
    degree = adjacency.sum(axis=1)
    scale = np.divide(1, np.sqrt(degree), out=np.zeros(len(degree)), where=degree > 0)
    laplacian = np.diag(degree > 0) - scale[:, None] * adjacency * scale
    return np.linalg.inv(weight * np.eye(len(degree)) + strength * laplacian)


def ours_and_entries(matrix, adjacency, strength):
    entries = matrix @ dense_inverse(adjacency, len(matrix), strength)
    smoother = Smoother(sparse.csr_array(adjacency), strength)
    return permutation_pvalues(sparse.csr_array(matrix), smoother, entries.sum(axis=0)), entries


@pytest.mark.parametrize("strength", [0, 0.1, 10, 1e5, 1e9])
@pytest.mark.parametrize("weight", [1, 12.5, 300])
def test_solver_matches_a_dense_solve(strength, weight):
    matrix, adjacency = random_case(0, 3, 60)
    solved = Smoother(sparse.csr_array(adjacency), strength).solve(weight, matrix.T)
    # Neither solve can beat the condition number, which is about λ / weight.
    tolerance = max(1e-10, 1e-14 * strength / weight)
    np.testing.assert_allclose(solved, dense_inverse(adjacency, weight, strength) @ matrix.T, tolerance, atol=1e-14)


@pytest.mark.parametrize("values", VALUES)
@pytest.mark.parametrize("strength", [0, 0.01, 0.1, 3, 200])
@pytest.mark.parametrize("seed", range(2))
def test_pvalues_match_full_enumeration(values, strength, seed):
    ours, entries = ours_and_entries(*random_case(seed, 5, 12, values, density=0.4), strength)
    null = reduce(np.add.outer, entries).ravel()
    scores = entries.sum(axis=0)
    exact = np.array([np.mean(null >= score - 1e-12) for score in scores])
    with_near_ties = np.array([np.mean(null >= score - 2e-3 * max(score, null.mean())) for score in scores])
    assert (ours >= exact * 0.98).all()
    assert (ours <= with_near_ties * 1.02).all()


@pytest.mark.parametrize("values", ["binary", "halves", "real"])
@pytest.mark.parametrize("strength", [0.1, 2, 500])
def test_pvalues_match_real_permutations(values, strength):
    ours, entries = ours_and_entries(*random_case(1, 70, 200, values, density=0.04, degree=10), strength)
    rng = np.random.default_rng(0)
    null = np.sort(np.concatenate([rng.permuted(entries, axis=1).sum(axis=0) for _ in range(500)]))
    sampled = 1 - np.searchsorted(null, entries.sum(axis=0) - 1e-13) / len(null)
    measurable = sampled > 1e-3
    assert measurable.sum() > 100
    noise = 4 * np.sqrt(sampled / len(null))
    assert (np.abs(ours - sampled) < noise + 0.04 * sampled)[measurable].all()


def test_large_cohort_matches_sampling_within_each_count():
    matrix, adjacency = random_case(2, 1500, 150, density=0.02, degree=12)
    entries = matrix @ dense_inverse(adjacency, len(matrix), 0.1)
    rng = np.random.default_rng(0)
    null = np.sort(sum(rng.choice(row, 40_000) for row in entries))
    probes = np.quantile(null, [0.1, 0.5, 0.9, 0.97, 0.99], method="lower")
    ours = permutation_pvalues(sparse.csr_array(matrix), Smoother(sparse.csr_array(adjacency), 0.1), probes)
    np.testing.assert_allclose(ours, [0.9, 0.5, 0.1, 0.03, 0.01], rtol=0.1)


@pytest.mark.parametrize("second_value", [1, 1 + 2**-0.5 * 1e-4], ids=["lattice", "real"])
def test_far_tails_match_the_binomial(second_value):
    n_samples, n_genes, counts = 150, 400, np.array([1, 3, 8, 20, 60, 120])
    matrix = np.zeros((n_samples, n_genes))
    matrix[:, :2] = [1, second_value]
    smoother = Smoother(sparse.csr_array((n_genes, n_genes)), 0)
    ours = permutation_pvalues(sparse.csr_array(matrix), smoother, counts / n_samples)
    np.testing.assert_allclose(ours, stats.binom.sf(counts - 1, n_samples, 2 / n_genes), rtol=0.02)


def dense_decomposition(matrix, adjacency, strength, least):
    found, remaining = [], np.arange(len(matrix))
    while len(remaining) >= least and len(found) < 4:
        rows = matrix[remaining]
        s = np.abs(np.linalg.svd(rows)[0][:, 0])
        s /= s.max()
        g = rows.T @ s
        for _ in range(100):
            new_g = dense_inverse(adjacency, s @ s, strength) @ rows.T @ s
            v = rows @ new_g / (new_g @ new_g)
            new_s = 1.0 * (v >= min(0.5, np.sort(v)[-least]))
            changes = [np.sum((new - old) ** 2) / np.sum(old**2) for new, old in [(new_s, s), (new_g, g)]]
            s, g = new_s, new_g
            if max(changes) <= 0.01:
                break
        found.append((remaining[s > 0], g))
        remaining = remaining[s == 0]
    if len(remaining):
        found.append((remaining, dense_inverse(adjacency, len(remaining), strength) @ matrix[remaining].sum(axis=0)))
    return found


@pytest.mark.parametrize(("values", "strength"), [("binary", 0.1), ("real", 0.1), ("real", 50)])
def test_decomposition_matches_dense_algebra(values, strength):
    matrix, adjacency = random_case(3, 100, 80, values, density=0.06)
    ours = decompose(sparse.csr_array(matrix), Smoother(sparse.csr_array(adjacency), strength), 0.15, 5)
    for component, (samples, scores) in zip(ours, dense_decomposition(matrix, adjacency, strength, 15), strict=True):
        np.testing.assert_array_equal(component.samples, samples)
        np.testing.assert_allclose(component.scores, scores, atol=1e-11)


def test_samples_without_mutations_are_the_last_component():
    matrix = np.zeros((60, 5))
    matrix[:20, 1] = 1
    smoother = Smoother(sparse.csr_array((5, 5)), 0.1)
    first, last = decompose(sparse.csr_array(matrix), smoother, 0.15, 5)
    assert (len(first.samples), len(last.samples)) == (20, 40)
    assert not last.scores.any()
    assert (permutation_pvalues(sparse.csr_array(matrix[20:]), smoother, last.scores) == 1).all()


def test_benjamini_hochberg_matches_scipy():
    pvalues = np.random.default_rng(0).random(200).round(2) ** 3
    np.testing.assert_allclose(benjamini_hochberg(pvalues), stats.false_discovery_control(pvalues))
