"""How far the drivers stand out: their counts against the background, and their p-values against chance."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy.special import betaincinv

from genesift.door import HeldResult
from genesift.results import McgfinderResult

from ._canvas import NARROW, LegendEntry, finish, legend_below, mark, plain_log_ticks, prepared_axes, rule
from ._colours import GREY, INK, PALE, VERMILION
from ._figure import figure, held_result
from ._labels import PointLabels
from ._select import checked_count

# In −log₁₀ p: far beyond any threshold.
_LINEAR_UP_TO = 10
# Cells across the axes, each about a point wide.
_GRID = 250


@figure
def observed_expected(
    data: HeldResult, *, labels: int = 12, key: str | None = None, ax: Axes | None = None, show: bool = False
) -> Figure:
    """Plot each gene's number of mutated samples against the number that its background predicts.

    Where the background is the same for all genes, as in the paper preset, the genes are spread out by rank.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    labels
        How many significant genes to name, by rank.
    {common}
    """
    result = held_result(data, McgfinderResult, key)
    labels = checked_count("labels", labels, least=0)
    genes = result.genes[result.genes["expected"] > 0]
    expected, observed = genes["expected"].to_numpy(dtype=float), genes["n_mutated"].to_numpy(dtype=float)
    is_uniform = len(genes) > 0 and np.allclose(expected, expected[0])
    x = genes["rank"].to_numpy(dtype=float) if is_uniform else expected

    ax = prepared_axes(ax, NARROW, NARROW)
    ax.set(xscale="log", xlim=(x.min(initial=1) / 1.5, x.max(initial=1) * 2.5))
    # Without the unmutated genes, a small cohort would seem to lie wholly above the line.
    ax.set_yscale("symlog", linthresh=1, linscale=0.35)
    ax.set_ylim(-0.2, observed.max(initial=2) * 1.6)
    plain_log_ticks(ax.xaxis)
    plain_log_ticks(ax.yaxis)
    line = np.geomspace(*ax.get_xlim(), 200)
    heights = np.full(len(line), expected[0]) if is_uniform else line
    ax.plot(line, heights, color=INK, linewidth=0.8, linestyle="--", zorder=2.5)
    entries = _draw_genes(ax, result, genes, np.column_stack([x, observed]), labels)
    legend_below(ax, [*entries, (rule(), "Expected")], columns=3)
    xlabel = "Rank" if is_uniform else "Mutated samples expected"
    return finish(ax, "Observed against expected", xlabel, "Mutated samples observed")


@figure
def qq(
    data: HeldResult, *, labels: int = 12, key: str | None = None, ax: Axes | None = None, show: bool = False
) -> Figure:
    """Plot the cohort's own p-values, before any weight, against those that chance would give.

    The axis is logarithmic above 10 where a few tiny p-values would otherwise flatten the rest.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    labels
        How many significant genes to name, smallest p-value first.
    {common}
    """
    result = held_result(data, McgfinderResult, key)
    labels = checked_count("labels", labels, least=0)
    column = "p_combined" if "p_combined" in result.genes else "pvalue"
    genes = result.genes[["gene", "significant", column]].dropna(subset=column).sort_values(column, kind="stable")
    n = len(genes)
    observed = -np.log10(np.maximum(genes[column].to_numpy(), np.finfo(float).tiny))
    expected = -np.log10(np.arange(1, n + 1) / (n + 1))

    # The k-th smallest of n uniform p-values is Beta(k, n + 1 - k).
    k = np.unique(np.geomspace(1, n, 80).round())
    band = -np.log10(betaincinv(k, n + 1 - k, [[0.025], [0.975]]))
    highest = max(observed.max(), band.max())

    ax = prepared_axes(ax, NARROW, NARROW)
    is_squeezed = highest > 2 * _LINEAR_UP_TO
    if is_squeezed:
        ax.set_yscale("symlog", linthresh=_LINEAR_UP_TO, linscale=1)
        ticks = [0, 2, 4, 6, 8, 10, 20, 50, 100, 300]
        ax.set_yticks(ticks, map(str, ticks))
        ax.axhline(_LINEAR_UP_TO, color=GREY, linewidth=0.4, linestyle=":")
    ax.set(xlim=(0, 1.25 * expected.max()), ylim=(0, highest * (1.3 if is_squeezed else 1.08)))
    ax.fill_between(-np.log10(k / (n + 1)), *band, color=PALE, linewidth=0)
    ax.plot([0, expected.max()], [0, expected.max()], color=INK, linewidth=0.8, linestyle="--", zorder=2.5)
    entries = _draw_genes(ax, result, genes, np.column_stack([expected, observed]), labels)
    legend_below(ax, [*entries, (rule(), "Chance, 95% band")], columns=3)
    ylabel = "Observed −log₁₀ p" + (f" (log scale above {_LINEAR_UP_TO})" if is_squeezed else "")
    title = "QQ plot of the cohort's own evidence" if column == "p_combined" else "QQ plot"
    return finish(ax, title, "Expected −log₁₀ p", ylabel)


def _draw_genes(
    ax: Axes, result: McgfinderResult, genes: pd.DataFrame, points: np.ndarray, labels: int
) -> list[LegendEntry]:
    significant = genes["significant"].to_numpy(dtype=bool)
    drivers, others = points[significant], _distinct(ax, points[~significant])
    ax.plot(*others.T, "o", color=GREY, markersize=2, markeredgewidth=0)
    ax.plot(*drivers.T, "o", color=VERMILION, markersize=3.5, markeredgewidth=0, zorder=3)
    radii = np.repeat([2.0, 1.0], [len(drivers), len(others)])
    PointLabels(ax, np.vstack([drivers, others]), list(genes["gene"][significant][:labels]), radii)
    return [
        (mark(VERMILION), f"{result.threshold_text} ({len(result.drivers):,})"),
        (mark(GREY, markersize=3), "Other"),
    ]


def _distinct(ax: Axes, points: np.ndarray) -> np.ndarray:
    """One of each pile of points that no eye could part, so that vector files stay small."""
    on_axes = (ax.transData - ax.transAxes).transform(points)
    return points[~pd.DataFrame(np.round(on_axes * _GRID)).duplicated().to_numpy()]
