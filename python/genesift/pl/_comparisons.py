"""Genes against each other, as a triangle, and between groups, as a forest plot."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from genesift.core.errors import InputError
from genesift.core.options import specs
from genesift.door import HeldResult
from genesift.methods.mcgfinder.options import McgfinderOptions
from genesift.results import McgfinderResult
from genesift.results.cohorts import CohortResults
from genesift.results.mcgfinder import empty_table

from ._canvas import (
    LITERAL,
    SMALL,
    WIDE,
    draw_boxes,
    finish,
    hide_frame,
    legend_below,
    mark,
    name_ticks,
    plain_log_ticks,
    prepared_axes,
    shorten,
)
from ._colours import BLUE, GREY, INK, ORANGE, PALE, SKY, VERMILION, WHITE
from ._figure import figure, held_result
from ._select import checked_count
from ._tracks import swatch

# Odds ratios beyond this get the stronger colour.
_STRONG_ODDS = 4
_PAIR_KEY = {
    f"Exclude: odds below 1/{_STRONG_ODDS}": BLUE,
    "Exclude": SKY,
    "Accompany": ORANGE,
    f"Accompany: odds above {_STRONG_ODDS}": VERMILION,
    "Not significant": PALE,
    "Not comparable": WHITE,
}


@figure
def pairs(
    data: HeldResult, *, top: int = 25, key: str | None = None, ax: Axes | None = None, show: bool = False
) -> Figure:
    """Draw which genes exclude or accompany each other, beyond what burden and panel explain.

    Parameters
    ----------
    data
        A result of mCGfinder's default preset, or an AnnData that holds one.
    top
        The most genes to show: those in significant pairs, then the most often mutated.
    {common}
    """
    result, top = held_result(data, McgfinderResult, key), checked_count("top", top, least=2)
    if result.pairs.empty:
        raise InputError("This result has no pairs. They need the default preset, and two drivers or `compare`.")
    table = result.pairs.assign(significant=result.pairs["qvalue"] < result.run["parameters"]["q_threshold"])
    compared = pd.Index(result.run["compared"])
    leading = pd.unique(np.r_[table.loc[table["significant"], ["gene", "other"]].to_numpy().ravel(), compared])[:top]
    genes = compared[compared.isin(leading)]
    shown = table[table["gene"].isin(genes) & table["other"].isin(genes)]
    kind = np.digitize(shown["log_odds"], np.log([1 / _STRONG_ODDS, 1, _STRONG_ODDS]))
    kind = np.where(shown["significant"], kind, 4 + shown["log_odds"].isna())

    side = 2.6 + 0.1 * len(genes)
    ax = prepared_axes(ax, side + 0.8, side)
    hide_frame(ax)
    x, y = genes.get_indexer(shown["gene"]), genes.get_indexer(shown["other"])
    draw_boxes(ax, x - 0.46, y - 0.46, 0.92, 0.92, to_rgba_array(list(_PAIR_KEY.values()))[kind])
    names = [shorten(gene) for gene in genes]
    name_ticks(ax.xaxis, range(len(genes) - 1), names[:-1], rotation=90, fontstyle="italic")
    name_ticks(ax.yaxis, range(1, len(genes)), names[1:], fontstyle="italic")
    # The key takes the empty corner, which a few genes would fill.
    ax.set(xlim=(-0.5, max(len(genes) - 1.5, 2 * min(len(genes), 7))), ylim=(len(genes) - 0.5, 0.5), aspect="equal")
    entries = [(swatch(colour), label) for at, (label, colour) in enumerate(_PAIR_KEY.items()) if at in kind]
    legend = legend_below(ax, entries, columns=1)
    legend.set_loc("upper right")
    legend.set_bbox_to_anchor((1, 1), ax.transAxes)
    title = f"{table['significant'].sum():,} of {len(table):,} pairs at {result.threshold_text}"
    return finish(ax, title + (f"; {len(genes)} of {len(compared)} genes" if len(genes) < len(compared) else ""))


@figure
def groups(
    data: HeldResult | CohortResults | pd.DataFrame,
    *,
    top: int = 20,
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Draw the genes that differ most between groups: their odds ratios at equal burden and panel, with 95% intervals.

    Parameters
    ----------
    data
        A result of mCGfinder with `groups`, an AnnData that holds one, cohorts run together, or a `groups` table.
    top
        The most rows to show, by p-value.
    {common}
    """
    top = checked_count("top", top)
    if isinstance(data, pd.DataFrame):
        table, threshold = data, specs(McgfinderOptions)["q_threshold"].default
    elif isinstance(data, CohortResults):
        table, threshold = data.groups, next(iter(data.values())).run["parameters"]["q_threshold"]
    else:
        result = held_result(data, McgfinderResult, key)
        table, threshold = result.groups, result.run["parameters"]["q_threshold"]
    if set(empty_table("groups")) - set(table) or table["log_odds"].isna().all():
        raise InputError(
            "No groups were compared. Give mCGfinder `groups`: a clinical column whose groups share panels."
        )
    levels, counts = table["group"].unique(), table[["n_mutated", "n_samples"]]
    rest = counts.groupby(table["gene"].to_numpy()).transform("sum") - counts
    table = table.assign(rest_mutated=rest["n_mutated"], rest_samples=rest["n_samples"])
    # With two groups, each row of the first mirrors one of the second.
    table = (table[table["group"] == levels[1]] if len(levels) == 2 else table).dropna(subset="log_odds")
    shown = table.sort_values("pvalue", kind="stable").head(top)
    shown = shown.iloc[np.argsort(pd.factorize(shown["gene"])[0], kind="stable")]

    ax, rows = prepared_axes(ax, 0.85 * WIDE, 1.2 + 0.16 * len(shown)), np.arange(len(shown))
    odds, low, high = np.exp(shown[["log_odds", "log_odds_low", "log_odds_high"]].to_numpy(float).T)
    colours = np.where(shown["qvalue"] < threshold, np.where(odds > 1, VERMILION, BLUE), GREY).tolist()
    ax.axvline(1, color=INK, linewidth=0.6)
    ax.hlines(rows, low, high, colors=colours, linewidth=1)
    ax.scatter(odds, rows, s=14, c=colours, zorder=2)
    ax.set(xscale="log", ylim=(len(shown) - 0.5, -0.5))
    plain_log_ticks(ax.xaxis)
    names = [shorten(row.gene) + (f" in {shorten(row.group)}" if len(levels) > 2 else "") for row in shown.itertuples()]
    name_ticks(ax.yaxis, rows, names)
    for row, each in enumerate(shown.itertuples()):
        text = (
            f"{each.n_mutated}/{each.n_samples} against {each.rest_mutated}/{each.rest_samples}, q = {each.qvalue:.2g}"
        )
        ax.text(1.02, row, text, transform=ax.get_yaxis_transform(), size=SMALL, va="center_baseline", **LITERAL)
    key_colours = {"More often": VERMILION, "Less often": BLUE, "Not significant": GREY}
    legend_below(ax, [(mark(colour), label) for label, colour in key_colours.items() if colour in colours], columns=3)
    contrast = " against ".join(map(shorten, levels[::-1])) if len(levels) == 2 else "Each group against the others"
    n_genes = table.loc[table["qvalue"] < threshold, "gene"].nunique()
    title = f"{contrast}: {n_genes} of {table['gene'].nunique()} genes at q < {threshold:g}"
    return finish(ax, title, "Odds ratio at equal burden, with 95% interval")
