import dataclasses

import numpy as np
import pytest
from scipy import integrate, sparse, stats

from genesift.methods.mcgfinder.default.subgroups.features import alike_genes, driver_chances, find_lesions
from genesift.methods.mcgfinder.default.subgroups.mixture import MOST_MUTATIONS, Mixture, Tumours
from genesift.methods.mcgfinder.default.subgroups.partition import partition, stability

PLAIN = np.full(7, 1 / 7)


def tumours(*groups, seed=0):
    """A group is its size, its lesions' rates, its kinds' shares and its usual burden."""
    rng = np.random.default_rng(seed)
    group = np.repeat(np.arange(len(groups)), [each[0] for each in groups])
    rates, shares, usual = (np.array([each[at] for each in groups])[group] for at in (1, 2, 3))
    count = rng.poisson(usual * rng.lognormal(0, 0.5, len(group)))
    made = Tumours(
        lesions=(rng.random(rates.shape) < rates).astype(float),
        territory=np.zeros(len(group), int),
        covers=np.ones((1, rates.shape[1]), bool),
        kinds=rng.multinomial(count, shares).astype(float),
        burden=np.log((count + 5) / np.median(count + 5)),
        load=count + 1.0,
        is_hypermutated=count > 330,
    )
    return made, group


def found(made, least=5, most=8):
    return partition(made, least, most).argmax(axis=0)


THREE = [(size, np.repeat(np.eye(3)[at], 3) * 0.8 + 0.02, PLAIN, 60) for at, size in enumerate((120, 60, 20))]
SHARED = [0.5, 0.4, 0.3, 0.3, 0.2, 0.1]


def test_a_lesions_evidence_is_its_integrated_likelihood():
    mixture = Mixture(tumours((50, [0.5], PLAIN, 60))[0])
    prior = stats.beta(2 * mixture.rates[0], 2 * (1 - mixture.rates[0]))
    integral = integrate.quad(lambda rate: rate**3 * (1 - rate) ** 7 * prior.pdf(rate), 0, 1)[0]
    assert mixture.lesion_evidence(np.array([3]), np.array([10])) == pytest.approx(np.log(integral))


def test_the_likelihood_is_that_of_the_three_distributions():
    made, group = tumours((3000, [0.8, 0.1], PLAIN, 60), (1000, [0.2, 0.6], [0.4, *[0.1] * 6], 200))
    kinds = made.kinds * MOST_MUTATIONS / (MOST_MUTATIONS + made.kinds.sum(axis=1, keepdims=True))
    spread = np.sqrt(np.average([made.burden[group == at].var() for at in (0, 1)], weights=[3, 1]))
    first, second = (
        np.log(own.sum())
        + stats.bernoulli.logpmf(made.lesions, made.lesions[own].mean(axis=0)).sum(axis=1)
        + kinds @ np.log(kinds[own].sum(axis=0) / kinds[own].sum())
        + stats.norm.logpdf(made.burden, made.burden[own].mean(), spread)
        for own in (group == 0, group == 1)
    )
    ours = Mixture(made).log_likelihoods(np.eye(2)[group].T)
    np.testing.assert_allclose(ours[0] - ours[1], first - second, atol=0.1)


def test_the_data_choose_the_number_and_the_largest_is_first():
    made, group = tumours(*THREE)
    chances = partition(made, 5, 8)
    assert len(chances) == 3
    assert (chances.argmax(axis=0) == group).mean() > 0.95
    assert chances.max(axis=0).mean() == pytest.approx((chances.argmax(axis=0) == group).mean(), abs=0.03)


def test_the_limits_on_size_and_number_hold():
    made, _ = tumours(*THREE)
    assert [found(made, **limit).max() + 1 for limit in ({"least": 30}, {"most": 2}, {"most": 1})] == [2, 2, 1]


def test_cohorts_without_structure_have_one_subgroup():
    assert sum(found(tumours((200, SHARED, PLAIN, 60), seed=seed)[0]).any() for seed in range(20)) <= 1


def test_depth_makes_no_subgroup():
    for seed in range(5):
        made, _ = tumours((300, SHARED, PLAIN, 100), (300, np.divide(SHARED, 5), PLAIN, 20), seed=seed)
        assert not found(made).any()


def test_failed_samples_hide_no_subgroup():
    made, group = tumours(*THREE[:2], (200, [0] * 9, PLAIN, 1))
    membership = found(made)
    assert np.bincount(membership[group == 0]).argmax() != np.bincount(membership[group == 1]).argmax()


@pytest.mark.parametrize("other", [(30, SHARED, PLAIN, 1500), (60, SHARED, [0.05, 0.05, 0.7, *[0.05] * 4], 60)])
def test_hypermutation_or_the_kinds_alone_make_a_subgroup(other):
    made, group = tumours((150, SHARED, PLAIN, 60), other)
    assert (found(made) == group).mean() > 0.98


def test_a_lesion_off_the_panel_is_not_absent():
    made, group = tumours((150, [0.7] * 6, PLAIN, 60), (150, [0.7] * 3 + [0] * 3, PLAIN, 60))
    covers = np.array([[True] * 6, [True] * 3 + [False] * 3])
    assert found(made).any()
    assert not found(dataclasses.replace(made, territory=group, covers=covers)).any()


def test_stability_tells_real_subgroups_from_an_arbitrary_one():
    made, group = tumours(*THREE)
    group[:40] = 3
    values = stability(made, group, 5, 8)
    assert values[1] > 0.9
    assert values[3] < 0.4


def test_genes_of_one_lesion_share_neighbours_and_seldom_meet():
    # 0 and 1 share their neighbours, as do 2 and 3. The hub 4 is linked to 0, and gene 5 is not in the network.
    edges = np.array([(0, 1), (0, 5), (1, 5), (2, 3), (0, 4), *((4, leaf) for leaf in range(6, 20))])
    adjacency = sparse.csr_array((np.ones(len(edges)), edges.T), shape=(20, 20))
    mutated = np.repeat(np.eye(6)[[0, 1, 2, 4, 5]], 10, axis=0)
    mutated[:, 3] = mutated[:, 2]
    alike = alike_genes(adjacency + adjacency.T, np.array([0, 1, 2, 3, 4, -1]))
    assert find_lesions(mutated, np.ones((50, 6), bool), alike).tolist() == [0, 0, 1, 2, 3, 4]


def test_a_drivers_rate_is_the_same_in_hypermutated_tumours():
    rng, means = np.random.default_rng(0), np.repeat([0.01, 1], 5000)[:, None]
    mutated = (rng.random(means.shape) < 0.2) | (rng.poisson(means) > 0)
    chances = driver_chances(mutated, np.ones(means.shape, bool), means)
    assert chances.reshape(2, -1).mean(axis=1) == pytest.approx([0.2, 0.2], abs=0.025)
