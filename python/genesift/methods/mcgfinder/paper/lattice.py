"""The null's tail where it is a lattice of mutation counts with a narrow network spread round each point.

Counts are convolved directly, which keeps tails of 1e-300, and the spread by FFT within each count:

    P(null ≥ c + δ) = P(count > c) + P(count = c) P(spread ≥ δ | count = c)
"""

import math
from itertools import pairwise

import numpy as np

from .draws import SMALLEST_PVALUE, Draws, histograms

MOST_STEPS_IN_AN_ENTRY = 64
ROUNDING = 1e-9
# Far beyond any threshold, a coarser spread saves most of the work.
FAR_TAIL = 1e-12
CELLS = 2_000_000
# Mass that wraps round the FFT's period returns shrunk by exp(-DAMPING); round-off grows by its inverse.
DAMPING = 12.0
NOISE = 1e-9
# Keeps products of 1e-300 clear of slow subnormal numbers.
HEADROOM = 1e200


def lattice_step(draws: Draws) -> float | None:
    """The step of which every mutation value is a multiple, if there is one."""
    values = np.unique(draws.value[draws.value > 0])
    for parts in range(1, int(MOST_STEPS_IN_AN_ENTRY * values[0] / values[-1]) + 1):
        step = float(values[0] / parts)
        if np.abs(values / step - np.rint(values / step)).max() < ROUNDING / draws.n_rows:
            return step
    return None


def spread_stays_within(draws: Draws, step: float) -> bool:
    """Whether the spread bridges a step never, or by Bernstein's inequality in under 1e-9 of draws."""
    mutated = draws.chance * (draws.value > 0)
    if_mutated = mutated / np.maximum(draws.row_sums(mutated), SMALLEST_PVALUE)[draws.row]
    # High counts draw the mutated entries, so allow for both kinds of draw in every row.
    mean, variance = np.add(draws.moments(draws.spread, draws.chance), draws.moments(draws.spread, if_mutated))
    log_odds = -math.log(NOISE)
    rarely = mean + math.sqrt(2 * log_odds * variance) + 2 / 3 * log_odds * draws.spread.max()
    return bool(min(rarely, draws.row_maxima(draws.spread).sum()) < 0.99 * step)


def lattice_tail(draws: Draws, step: float, sums: np.ndarray) -> np.ndarray:
    steps = np.rint(draws.value / step).astype(np.intp)
    counts = np.floor(sums / step + ROUNDING).astype(np.intp).clip(0)
    excess = np.maximum(sums - (counts + ROUNDING) * step - draws.spread_error, 0)
    exactly, above = _count_distribution(draws, steps, int(counts.max()))
    exactly, above = exactly[counts], above[counts]

    reachable = excess <= draws.row_maxima(draws.spread).sum()
    share = reachable.astype(float)
    undecided = reachable & (excess > 0) & (exactly > SMALLEST_PVALUE)
    near = exactly + above >= FAR_TAIL
    for genes, fineness in ((undecided & near, 2.0), (undecided & ~near, 0.25)):
        if genes.any():
            share[genes] = _spread_tail(draws, steps, counts[genes], excess[genes], fineness)
    return above + exactly * share


def _count_distribution(draws: Draws, steps: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    """P(count = c) and P(count > c) for c up to `most`."""
    exactly, beyond = np.zeros(most + 1), 0.0
    exactly[0] = HEADROOM
    width = steps.max() + 1
    for row in np.bincount(draws.row * width + steps, draws.chance, draws.n_rows * width).reshape(-1, width):
        longer = np.convolve(exactly, row)
        exactly, beyond = longer[: most + 1], beyond + longer[most + 1 :].sum()
    above = np.cumsum(np.append(exactly[1:], beyond)[::-1])[::-1]
    return exactly / HEADROOM, above / HEADROOM


def _spread_tail(
    draws: Draws, steps: np.ndarray, counts: np.ndarray, excess: np.ndarray, fineness: float
) -> np.ndarray:
    """P(spread ≥ excess | count). The grid's reach and width decide only how fine the answer is."""
    most = int(counts.max())
    mean, variance = draws.moments(draws.spread, draws.chance)
    of_mutated = np.average(draws.spread[steps > 0] / steps[steps > 0], weights=draws.chance[steps > 0])
    reach = min(excess.max(), mean + 2 * most * of_mutated + 10 * math.sqrt(variance) + 2 * draws.spread.max())
    # Sharing entries between bins adds up to mean × width to the variance, so large cohorts need finer bins.
    wanted = max(fineness * CELLS / (draws.n_rows * (most + 1)), fineness * reach * mean / (variance or math.inf))
    bins = 2 ** int(np.clip(round(math.log2(wanted)), 6, 15))
    width = reach / (bins - 1)
    damping = np.exp(-DAMPING * np.arange(bins) / bins)

    joint, totals = _convolve_rows(draws, steps, width, damping, most)
    needed, which = np.unique(counts, return_inverse=True)
    density = np.fft.irfft(joint[needed] / totals[needed, None], bins) / damping
    below = np.cumsum(density, axis=1) - density
    # Sharing also blurs tied sums by a bin or two; a fine grid can afford to step back over that.
    first_bin = np.clip((excess / width).astype(np.intp) - bins // 4096, 0, bins - 1)
    return np.clip(1 - below[which, first_bin], NOISE, 1)


def _convolve_rows(
    draws: Draws, steps: np.ndarray, width: float, damping: np.ndarray, most: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each count up to `most`, the transform of the damped spread, and the count's whole chance."""
    bins, n_steps = len(damping), steps.max() + 1
    # Column 0 carries the chance, so that it is convolved along with the frequencies.
    joint = np.full((1, bins // 2 + 2), HEADROOM, complex)
    for block in draws.blocks():
        kinds, group = np.unique(draws.row[block] * n_steps + steps[block], return_inverse=True)
        chance = draws.chance[block]
        spectra = np.fft.rfft(histograms(group, draws.spread[block] / width, chance, bins) * damping)
        spectra = np.column_stack([np.bincount(group, chance), spectra[:, : joint.shape[1] - 1]])
        row, shift = np.divmod(kinds, n_steps)
        edges = [0, *(np.flatnonzero(np.diff(row)) + 1), len(row)]
        for first, last in pairwise(edges):
            following = np.zeros((min(len(joint) + shift[last - 1], most + 1), joint.shape[1]), complex)
            for by, spectrum in zip(shift[first:last], spectra[first:last], strict=True):
                target = following[by : by + len(joint)]
                target += joint[: len(target)] * spectrum
            joint = following
        # A frequency that has died out at every count stays dead, and large cohorts keep only a few.
        alive = (np.abs(joint) > 1e-17 * joint[:, :1].real).any(axis=0)
        joint = joint[:, : np.flatnonzero(alive).max(initial=1) + 1]
    return joint[:, 1:], joint[:, 0].real
