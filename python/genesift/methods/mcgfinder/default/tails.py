"""Upper tails of the count distributions that the default preset tests against.

Tests use mid-p-values, which count half of the observed outcome. Whole ones are far too large for small counts.
"""

import numpy as np
from scipy import special

# Near the least that a double holds.
SMALLEST = 1e-300
# Newton's method takes about six.
MOST_NEWTON_STEPS = 50
# The lattice has this many steps up to the observed sum. A tail taken from 1 is rounding error below the least.
LATTICE_STEPS, LEAST_LATTICE_P = 96, 1e-14


def negative_binomial_tail(count: np.ndarray, mean: np.ndarray, shape: np.ndarray | float) -> np.ndarray:
    """P(X ≥ count) for a Poisson count whose mean is gamma distributed."""
    return np.where(count > 0, special.betainc(np.maximum(count, SMALLEST), shape, mean / (mean + shape)), 1.0)


def negative_binomial_log_mass(count: np.ndarray, mean: np.ndarray, shape: np.ndarray) -> np.ndarray:
    ways = special.gammaln(count + shape) - special.gammaln(shape) - special.gammaln(count + 1)
    return ways - shape * np.log1p(mean / shape) + special.xlogy(count, mean / (mean + shape))


def beta_binomial_mid_p(count: np.ndarray, trials: np.ndarray, share: np.ndarray, concentration: float) -> np.ndarray:
    """For a success probability that is beta distributed round `share`. No success at all gives 1."""
    pvalues = np.ones(len(count))
    tested = np.flatnonzero((count > 0) & (share < 1 - 1e-9))
    k, n = count[tested].astype(float), trials[tested].astype(float)
    a, b = concentration * np.maximum(share[tested], 1e-12), concentration * (1 - share[tested])
    mass = np.exp(special.betaln(k + a, n - k + b) - special.betaln(a, b) - special.betaln(k + 1, n - k + 1)) / (n + 1)
    # Sum away from the mean, where the terms shrink: upward for the tail itself, downward for its complement.
    upward = k * concentration >= n * a
    k, a, b = np.where(upward, k, n - k), np.where(upward, a, b), np.where(upward, b, a)
    total, active = mass / 2, np.arange(len(tested))
    while (going := (k < n) & (mass > 1e-12 * total[active])).any():
        active, mass, k, n, a, b = (each[going] for each in (active, mass, k, n, a, b))
        mass *= (n - k) * (k + a) / ((k + 1) * (n - k - 1 + b))
        k += 1
        total[active] += mass
    pvalues[tested] = np.where(upward, total, 1 - total)
    return pvalues.clip(SMALLEST, 1)


def weighted_sum_mid_p(total: np.ndarray, means: np.ndarray, weights: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """For Σ weights[s]·N[s], where N[s] is Poisson with mean θ·means[:, s] and θ is gamma with mean 1. 0 gives 1.

    The cumulant function is K(t) = −shape·log(1 − Σ means·(exp(t·weights) − 1) / shape). The tail is
    Barndorff-Nielsen's saddlepoint formula, corrected for a lattice whose step is the typical weight.
    """
    pvalues = np.ones(len(total))
    tested = np.flatnonzero(total > 0)
    total, means, shape = total[tested], np.maximum(means[tested], 1e-30), shape[tested]
    powers = weights[:, None] ** np.arange(3)
    mass, first, second = (means @ powers).T
    t = np.minimum(np.log(total / first) * first / second, 50 / weights.max())
    # K'(t) = total, rearranged so that its logarithm is convex and nearly linear in t.
    target = np.log(total * (1 + mass / shape))
    for _ in range(MOST_NEWTON_STEPS):
        tilted, first, second = ((means * np.exp(t[:, None] * weights)) @ powers).T
        value = first + total * tilted / shape
        step = (np.log(value) - target) * value / (second + total * first / shape)
        if np.abs(step).max(initial=0) < 1e-10:
            break
        t -= step
    root = np.sign(t) * np.sqrt(2 * np.maximum(t * total + shape * np.log(first / total), 0))
    span = second / first
    scaled = 2 / span * np.tanh(t * span / 2) * np.sqrt(total * span + total**2 / shape)
    far = np.abs(root) > 1e-2
    root[far] += np.log(scaled[far] / root[far]) / root[far]
    pvalues[tested] = special.ndtr(-root)
    return pvalues.clip(SMALLEST, 1)


def lattice_sum_mid_p(total: np.ndarray, means: np.ndarray, weights: np.ndarray, shape: np.ndarray) -> np.ndarray:
    """As `weighted_sum_mid_p`, with `weights` for each row. They may lie far apart, where a saddlepoint fails.

    Each weight is split between the lattice points round it, and Panjer's recursion gives the sum's distribution.
    """
    pvalues = np.ones(len(total))
    tested = np.flatnonzero(total > 0)
    means, shape, n_points = means[tested], shape[tested], LATTICE_STEPS + 3
    steps = np.minimum(weights[tested] * LATTICE_STEPS / total[tested, None], LATTICE_STEPS + 1)
    cell, upper = steps.astype(int) * len(tested) + np.arange(len(tested))[:, None], steps % 1
    rates = np.bincount(
        np.r_[cell, cell + len(tested)].ravel(),
        np.r_[means * (1 - upper), means * upper].ravel(),
        n_points * len(tested),
    ).reshape(n_points, -1)
    rate = rates[1:].sum(axis=0)
    plain = rates / (shape + rate)
    rising = plain * (shape - 1) * np.arange(n_points)[:, None]
    mass = np.zeros((LATTICE_STEPS + 1, len(tested)))
    mass[0] = np.exp(-shape * np.log1p(rate / shape))
    for point in range(1, LATTICE_STEPS + 1):
        mass[point] = np.einsum("jg,jg->g", plain[point:0:-1] + rising[point:0:-1] / point, mass[:point])
    pvalues[tested] = 1 - mass.sum(axis=0) + mass[-1] / 2
    return pvalues.clip(LEAST_LATTICE_P, 1)


def any_of(pvalues: np.ndarray, tries: np.ndarray | float) -> np.ndarray:
    """The chance that the best of `tries` independent tests is this small: 1 − (1 − p)^tries."""
    with np.errstate(divide="ignore"):
        return -np.expm1(np.maximum(tries, SMALLEST) * np.log1p(-np.minimum(pvalues, 1)))
