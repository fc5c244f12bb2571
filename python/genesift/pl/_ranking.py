"""COCA's rankings: of the genes for one set, and of the sets themselves."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesift.door import HeldResult
from genesift.results import CocaResult

from ._canvas import (
    LITERAL,
    SMALL,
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

# More names do not fit a page, or beside a curve.
MOST_NAMED_ROWS, _NAMED_POINTS = 60, 10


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
    """Plot a set's first genes by the score that ranks them, with known genes and candidates marked.

    More than 60 genes are drawn as a curve of score against rank, with the first new genes named.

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
    known, scores = genes["known"].to_numpy(dtype=bool), genes["score"].to_numpy(dtype=float)
    title, quantity = f"{shorten(name, 80)}\n{_verdict(result, name)}", _quantity(result)
    places, entries = gene_kinds(genes)
    if len(genes) > MOST_NAMED_ROWS:
        ax, points = prepared_axes(ax, WIDE, 3.2), np.column_stack([genes["rank"], scores])
        mark_genes(ax, points, places, entries, size=3.5)
        legend_below(ax, entries, columns=len(entries))
        ax.vlines(points[known, 0], 0, 0.04, color=ORANGE, linewidth=0.6, transform=ax.get_xaxis_transform())
        ax.margins(y=0.1)
        ax.set(xscale="log", xlim=(0.8, 1.15 * len(genes)))
        plain_log_ticks(ax.xaxis)
        named = list(genes["gene"][~known][:_NAMED_POINTS])
        PointLabels(ax, np.vstack([points[~known], points[known]]), named, 2, adjoin=False)
        return finish(ax, title, "Rank", quantity)

    ax, rows = _rows(ax, [shorten(gene) for gene in genes["gene"]], fontstyle="italic"), np.arange(len(genes))
    if result.run["preset"] == "paper" and "conditions" not in result.run:
        errors = genes["standard_error"].to_numpy(dtype=float)
        ax.hlines(rows, scores - errors, scores + errors, color=INK, linewidth=0.7)
        quantity += " ± its spread over bootstraps of the background"
    mark_genes(ax, np.column_stack([scores, rows]), places, entries, size=4.5)
    legend_below(ax, entries, columns=len(entries))
    for row, text in enumerate(_remarks(genes), -1):
        ax.text(1.01, row, text, transform=ax.get_yaxis_transform(), va="center", fontsize=SMALL, **LITERAL)
    return finish(ax, title, quantity)


@figure
def gene_sets(
    data: HeldResult, *, top: int = 25, key: str | None = None, ax: Axes | None = None, show: bool = False
) -> Figure:
    """Show how well the best supported sets are recovered, by their cross-validated AUC.

    After a test between conditions, show the sets whose activity changes most clearly. More than 60 sets are drawn as
    points against their size.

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
    if "p_activity" in ranked:
        ranked = ranked.sort_values("p_activity", kind="stable")
        passes = ranked["q_activity"] < result.run["parameters"]["q_threshold"]
        column, neutral, names = "activity_change", 0.0, ("Differs", "No difference found", "No change")
        quantity = f"Mean activity, {_contrast(result)} (standard deviations)"
    else:
        passes, column, neutral = ranked["significant"], "auc", 0.5
        names, quantity = ("Coordinated", "Not coordinated", "Chance"), "Cross-validated AUC"
    sets = ranked.head(checked_count("top", top))
    title = f"{len(ranked):,} gene {'set' if len(ranked) == 1 else 'sets'}"
    if len(sets) < len(ranked):
        title = f"The first {len(sets):,} of {title}"
    marked, values = passes.to_numpy(dtype=bool)[: len(sets)], sets[column].to_numpy(dtype=float)
    entries: list[LegendEntry] = [
        (mark(VERMILION), f"{names[0]} at {result.threshold_text} ({passes.sum():,} in all)"),
        (mark(GREY, fillstyle="none"), names[1]),
        (rule(), names[2]),
    ]
    if len(sets) > MOST_NAMED_ROWS:
        ax = prepared_axes(ax, WIDE, 3.2)
        ax.set(xscale="log", xlim=(sets["n_found"].min() / 1.6, sets["n_found"].max() * 1.6))
        plain_log_ticks(ax.xaxis)
        ax.axhline(neutral, color=INK, linewidth=0.8, linestyle="--")
        x, y, size, labels = sets["n_found"].to_numpy(), values, 2.5, ("Known genes in the data", quantity)
    else:
        ax = _rows(
            ax, [f"{shorten(name, 50)} ({n:,})" for name, n in zip(sets["gene_set"], sets["n_found"], strict=True)]
        )
        if column == "auc":
            ax.set_xlim(min(0.45, np.nanmin(values) - 0.03), 1.02)
        ax.axvline(neutral, color=INK, linewidth=0.8, linestyle="--")
        x, y, size, labels = values, np.arange(len(sets)), 4.5, (quantity, "Gene set (known genes)")
    ax.plot(x[~marked], y[~marked], "o", color=GREY, fillstyle="none", markersize=size, markeredgewidth=0.7)
    ax.plot(x[marked], y[marked], "o", color=VERMILION, markersize=size, markeredgewidth=0)
    legend_below(ax, entries, columns=3)
    return finish(ax, title, *labels)


def gene_kinds(genes: pd.DataFrame) -> tuple[np.ndarray, list[LegendEntry]]:
    """Each gene's place in a legend of the kinds that occur. It is of the first kind that fits."""
    kinds = {
        "known": (mark(ORANGE, "D"), "Known gene"),
        "unspecific": (mark(BLUE, fillstyle="none"), "Candidate of many sets"),
        "candidate": (mark(BLUE), "Candidate"),
        "other": (mark(GREY), "Other gene"),
    }
    flags = genes.reindex(columns=list(kinds), fill_value=False).assign(other=True)
    occurring, places = np.unique(flags.to_numpy(dtype=bool).argmax(axis=1), return_inverse=True)
    return places, [kinds[name] for name in flags.columns[occurring]]


def mark_genes(ax: Axes, points: np.ndarray, places: np.ndarray, entries: list[LegendEntry], size: float) -> None:
    for place, (symbol, _) in enumerate(entries):
        (line,) = ax.plot(*points[places == place].T, color=symbol.get_color(), linestyle="", markersize=size)
        line.set(marker=symbol.get_marker(), fillstyle=symbol.get_fillstyle())


def _verdict(result: CocaResult, name: str) -> str:
    """What was tested, and what came of it."""
    row = result.sets[result.sets["gene_set"] == name].iloc[0]
    coordination = f"{'Coordinated' if row['significant'] else 'Not coordinated'} (q = {row['qvalue']:.2g})"
    if "n_changed" in row:
        return (
            f"{coordination}; change in any gene: q = {row['q_participation']:.2g}; candidates: {row['n_candidates']:,}"
        )
    if "conditions" in result.run:
        return f"{coordination}; the change was not tested"
    return f"{coordination}; candidates: {row['n_candidates']:,}" if "n_candidates" in row else coordination


def _quantity(result: CocaResult) -> str:
    if "conditions" not in result.run:
        return "Size of the participation" if result.run["preset"] == "paper" else "Score: likeness to the known genes"
    is_evidence = "p_change" in result.genes and result.run["parameters"]["center"]
    return f"{'Evidence' if is_evidence else 'Size'} of a change in participation, {_contrast(result)}"


def _contrast(result: CocaResult) -> str:
    first, second, *others = (shorten(name) for name in result.run["conditions"])
    return f"highest less lowest of {2 + len(others)} conditions" if others else f"{second} less {first}"


def _remarks(genes: pd.DataFrame) -> list[str]:
    """A heading, and beside each gene what its score does not show."""
    if "q_change" in genes:
        return ["Change, q", *map("{:+.2f},  {:.2g}".format, genes["participation"], genes["q_change"])]
    if "enrichment" in genes:
        return ["Enrichment", *(f"{value:,.{int(value < 10)}f}×" for value in genes["enrichment"])]
    if "participation_first" in genes:
        return ["Change", *map("{:+.2f}".format, genes["participation"])]
    return []


def _rows(ax: Axes | None, names: list[str], **style: str) -> Axes:
    """Axes with a named row for each item, the first on top."""
    ax = prepared_axes(ax, WIDE, max(1.05 + 0.135 * len(names), 2.2))
    name_ticks(ax.yaxis, range(len(names)), names, **style)
    ax.set_ylim(len(names) - 0.3, -0.7)
    ax.spines["left"].set_visible(False)
    ax.hlines(range(len(names)), 0, 1, color=PALE, linewidth=0.6, transform=ax.get_yaxis_transform(), zorder=0)
    return ax
