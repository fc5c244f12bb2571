"""The null's tail for any non-negative entries and any λ: FFT convolution under exponential tilting.

An FFT cannot see below 1e-16 of its peak. Weighting each entry y by exp(θy) moves the peak to the scores in
question, and the weight is divided out afterwards. Each pass settles the highest scores still open.
"""

import math

import numpy as np

from .draws import SMALLEST_PVALUE, Draws, histograms

FEWEST_BINS, MOST_BINS = 2**15, 2**17
BINS_PER_SPREAD = 400
ABOVE_NOISE = 1e-8
# A pass is too coarse for scores below this share of its highest.
LOWEST_SHARE = 0.25
# The steepest tilt, per highest score: reached only where that score is the largest possible sum.
STEEPEST = 5000.0


def continuous_tail(draws: Draws, step: float | None, sums: np.ndarray) -> np.ndarray:
    """`step` is the mutation values' common step, if any: on the grid, they are not blurred."""
    entries = draws.value + draws.spread
    sums = sums - draws.spread_error
    mean, _ = draws.moments(entries, draws.chance)
    tail = np.where(sums > 0, 0.0, 1.0)
    is_open = (sums > 0) & (sums <= draws.row_maxima(entries).sum() * 1.001)
    while is_open.any():
        scores = sums[is_open]
        highest = max(scores.max(), mean)
        # An entry that reaches every open score by itself need not be any larger.
        capped = np.minimum(entries, highest)
        tilt = _tilt_towards(draws, capped, highest)
        chernoff = _tilted(draws, capped, tilt)[1] - tilt * scores
        settled = chernoff < math.log(SMALLEST_PVALUE)
        if settled.any():
            tail[is_open] = 0
        else:
            tail[is_open], trusted = _tail_under_tilt(draws, capped, tilt, scores, highest, step)
            settled = (trusted & (scores >= LOWEST_SHARE * highest)) | (scores == highest) | (highest == mean)
        is_open[is_open] = ~settled
    return tail


def _tilted(draws: Draws, entries: np.ndarray, tilt: float) -> tuple[np.ndarray, float]:
    """Each entry's chance under the tilt, and the log of the sum's moment generating function."""
    maxima = draws.row_maxima(entries)
    weights = draws.chance * np.exp(tilt * (entries - maxima[draws.row]))
    totals = draws.row_sums(weights)
    return weights / totals[draws.row], float((np.log(totals) + tilt * maxima).sum())


def _tilt_towards(draws: Draws, entries: np.ndarray, score: float) -> float:
    """The tilt that puts the sum's mean at `score`, by bisection."""
    low, high = math.log(1e-3 / score), math.log(STEEPEST / score)
    for _ in range(12):
        middle = (low + high) / 2
        too_low = (_tilted(draws, entries, math.exp(middle))[0] * entries).sum() < score
        low, high = (middle, high) if too_low else (low, middle)
    return math.exp(low)


def _grid(draws: Draws, period: float, step: float | None) -> tuple[int, float]:
    """The number and width of bins. Round a lattice's points the null is steep, and needs more of them."""
    if not step or period / FEWEST_BINS > step:
        return FEWEST_BINS, period / FEWEST_BINS
    _, variance = draws.moments(draws.spread, draws.chance)
    wanted = BINS_PER_SPREAD * period / math.sqrt(variance or math.inf)
    bins = 2 ** round(math.log2(min(max(wanted, FEWEST_BINS), MOST_BINS)))
    return bins, step / math.floor(step * bins / period)


def _tail_under_tilt(
    draws: Draws, entries: np.ndarray, tilt: float, scores: np.ndarray, highest: float, step: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """The tail at each score, and whether it stands clear of the FFT's round-off."""
    chance, _ = _tilted(draws, entries, tilt)
    _, variance = draws.moments(entries, chance)
    bins, width = _grid(draws, highest + max(8 * math.sqrt(variance), entries.max()) + entries.max(), step)
    position = entries / width
    # Tilting the bins rather than the entries keeps the binned null's mean exact.
    maxima = draws.row_maxima(entries)
    reach = int(position.max()) + 2
    spectrum, log_scale = np.ones(bins // 2 + 1, complex), tilt * maxima.sum()
    for block in draws.blocks():
        row = draws.row[block]
        binned = histograms(row - row[0], position[block], draws.chance[block], reach)
        binned *= np.exp(tilt * np.minimum(np.arange(reach) * width - maxima[row[0] : row[-1] + 1, None], width))
        totals = binned.sum(axis=1, keepdims=True)
        spectrum *= np.fft.rfft(binned / totals, bins).prod(axis=0)
        log_scale += np.log(totals).sum()
    density = np.fft.irfft(spectrum)

    grid = np.arange(bins) * width
    log_tail = np.logaddexp.accumulate((np.log(np.maximum(density, 1e-300)) - tilt * grid)[::-1])[::-1]
    # Binning blurs tied sums of mutation values; stepping back three of its standard deviations keeps them in.
    fraction = position % 1
    blur = math.sqrt((chance * fraction * (1 - fraction))[draws.value > 0].sum())
    first_bin = np.maximum(scores / width - 3 * blur - 1e-6, 0).astype(np.intp)
    trusted = log_tail[first_bin] + tilt * grid[first_bin] > math.log(ABOVE_NOISE)
    return np.exp(np.minimum(log_tail[first_bin] + log_scale, 0)), trusted
