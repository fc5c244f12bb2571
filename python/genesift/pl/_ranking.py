"""COCA's rankings: of the genes for one set, and of the sets themselves."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesift.door import HeldResult
from genesift.results import CocaResult

from ._canvas import (
    WIDE,
    LegendEntry,
    finish,
    legend_below,
    mark,
    name_ticks,
    plain_log_ticks,
    prepared_axes,
    rule,
    shorten,
)
from ._colours import BLUE, GREY, INK, ORANGE, PALE, VERMILION
from ._figure import figure, held_result
from ._labels import PointLabels
from ._select import checked_count, chosen_set

MOST_NAMED_ROWS = 60
_NAMED_POINTS = 10


@figure
def ranking(
    data: HeldResult,
    gene_set: str | None = None,
    *,
    top: int = 30,
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Plot a set's first genes with their participation and its standard error, with the known genes marked.

    More than 60 genes are drawn as a curve of score against rank, with the first candidates named.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    gene_set
        The set's name. By default the best supported.
    top
        How many genes to show.
    {common}
    """
    result = held_result(data, CocaResult, key)
    name = chosen_set(result, gene_set)
    genes = result.genes[result.genes["gene_set"] == name].head(checked_count("top", top))
    known = genes["known"].to_numpy(dtype=bool)
    entries: list[LegendEntry] = [(mark(ORANGE, "D"), "Known gene"), (mark(BLUE), "Candidate")]
    if len(genes) > MOST_NAMED_ROWS:
        ax = prepared_axes(ax, WIDE, 3)
        points = genes[["rank", "score"]].to_numpy(dtype=float)
        ax.plot(*points[known].T, "D", color=ORANGE, markersize=4.5, markeredgewidth=0)
        ax.plot(*points[~known].T, "o", color=BLUE, markersize=3, markeredgewidth=0)
        ax.vlines(points[known, 0], 0, 0.04, color=ORANGE, linewidth=0.6, transform=ax.get_xaxis_transform())
        ax.margins(y=0.1)
        ax.set(xscale="log", xlim=(0.8, 1.15 * len(genes)))
        plain_log_ticks(ax.xaxis)
        candidates = list(genes["gene"][~known][:_NAMED_POINTS])
        PointLabels(ax, np.vstack([points[~known], points[known]]), candidates, 2, adjoin=False)
        legend_below(ax, entries, columns=2)
        return finish(ax, shorten(name, 80), "Rank", "Score")

    ax = _rows(ax, [shorten(gene) for gene in genes["gene"]], fontstyle="italic")
    rows, values = np.arange(len(genes)), genes["participation"].to_numpy(dtype=float)
    errors = genes["standard_error"].to_numpy(dtype=float)
    if values.min() < 0 < values.max():
        ax.axvline(0, color=GREY, linewidth=0.6)
    ax.hlines(rows, values - errors, values + errors, color=INK, linewidth=0.7)
    ax.plot(values[~known], rows[~known], "o", color=BLUE, markersize=4.5)
    ax.plot(values[known], rows[known], "D", color=ORANGE, markersize=4.5)
    legend_below(ax, entries, columns=2)
    quantity = "Participation"
    if conditions := result.run.get("conditions"):
        quantity += f" in {shorten(conditions[1])} less that in {shorten(conditions[0])},"
    return finish(ax, shorten(name, 80), f"{quantity} ± standard error", "Genes, best score first")


@figure
def gene_sets(
    data: HeldResult, *, top: int = 25, key: str | None = None, ax: Axes | None = None, show: bool = False
) -> Figure:
    """Show how well the best supported sets are recovered, by their cross-validated AUC.

    More than 60 sets are drawn as points, AUC against size.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    top
        How many sets to show.
    {common}
    """
    result = held_result(data, CocaResult, key)
    ranked = result.ranked_sets
    sets = ranked.head(checked_count("top", top))
    title = f"{len(ranked):,} gene {'set' if len(ranked) == 1 else 'sets'}"
    if len(sets) < len(ranked):
        title = f"The first {len(sets):,} of {title}"
    significant, auc = sets["significant"].to_numpy(dtype=bool), sets["auc"].to_numpy(dtype=float)
    entries: list[LegendEntry] = [
        (mark(VERMILION), f"{result.threshold_text} ({ranked['significant'].sum():,} in all)"),
        (mark(GREY, fillstyle="none"), "Not coordinated"),
        (rule(), "Chance"),
    ]
    if len(sets) > MOST_NAMED_ROWS:
        ax = prepared_axes(ax, WIDE, 3.2)
        ax.set(xscale="log", xlim=(sets["n_found"].min() / 1.6, sets["n_found"].max() * 1.6))
        plain_log_ticks(ax.xaxis)
        ax.axhline(0.5, color=INK, linewidth=0.8, linestyle="--")
        x, y, size, labels = sets["n_found"].to_numpy(), auc, 2.5, ("Known genes in the data", "Cross-validated AUC")
    else:
        ax = _rows(
            ax, [f"{shorten(name, 50)} ({n:,})" for name, n in zip(sets["gene_set"], sets["n_found"], strict=True)]
        )
        ax.set_xlim(min(0.45, np.nanmin(auc) - 0.03), 1.02)
        ax.axvline(0.5, color=INK, linewidth=0.8, linestyle="--")
        x, y, size, labels = auc, np.arange(len(sets)), 4.5, ("Cross-validated AUC", "Gene set (known genes)")
    ax.plot(x[~significant], y[~significant], "o", color=GREY, fillstyle="none", markersize=size, markeredgewidth=0.7)
    ax.plot(x[significant], y[significant], "o", color=VERMILION, markersize=size, markeredgewidth=0)
    legend_below(ax, entries, columns=3)
    return finish(ax, title, *labels)


def _rows(ax: Axes | None, names: list[str], **style: str) -> Axes:
    """Axes with a named row for each item, the first on top."""
    ax = prepared_axes(ax, WIDE, max(1.05 + 0.135 * len(names), 2.2))
    name_ticks(ax.yaxis, range(len(names)), names, **style)
    ax.set_ylim(len(names) - 0.3, -0.7)
    ax.spines["left"].set_visible(False)
    ax.hlines(range(len(names)), 0, 1, color=PALE, linewidth=0.6, transform=ax.get_yaxis_transform(), zorder=0)
    return ax
