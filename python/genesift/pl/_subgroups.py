"""The subgroups' profiles: their drivers, and their kinds of mutation."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesift.core.errors import InputError
from genesift.door import HeldResult
from genesift.results import McgfinderResult
from genesift.results.palette import palette

from ._canvas import LETTER_POINTS, WIDE, draw_boxes, finish, hide_frame, name_ticks, prepared_axes, shorten
from ._colours import GREY, PALE, subgroup_colour
from ._figure import figure, held_result
from ._select import checked_count
from ._tracks import Track, draw_legend, legend_height, swatch

_KINDS = palette("kind")
# In rows, and in columns of genes. A few genes keep their narrow bars.
_BAR_HEIGHT, _BAR_WIDTH, _KINDS_WIDTH, _FEWEST_COLUMNS = 0.8, 0.8, 4, 12


@figure
def subgroups(
    data: HeldResult, *, top: int = 20, key: str | None = None, ax: Axes | None = None, show: bool = False
) -> Figure:
    """Draw the share of each subgroup that has each driver, and its kinds of mutation.

    Parameters
    ----------
    data
        A result of mCGfinder's default preset, or an AnnData that holds one.
    top
        The most genes to show, markers first.
    {common}
    """
    result, top = held_result(data, McgfinderResult, key), checked_count("top", top)
    table = result.subgroups
    if table.empty:
        raise InputError("This result has no profiles of subgroups. Run mCGfinder again, with the default preset.")
    genes = _genes(result.profiles, top)
    profiles = result.profiles[result.profiles["gene"].isin(genes)].dropna(subset="share")
    kinds = table[list(_KINDS)].dropna()
    marker = swatch(subgroup_colour(min(profiles["component"][profiles["marks"]], default=1)))
    keys = [Track("Driver, 0 to 100%", np.zeros(0), [(marker, "Marker, in colour"), (swatch(GREY), "No marker")])]
    if len(kinds):
        keys.append(Track("Passengers", np.zeros(0), [(swatch(colour), kind) for kind, colour in _KINDS.items()]))
    ax = prepared_axes(ax, WIDE, 1 + 0.48 * len(table) + legend_height(keys))
    hide_frame(ax)

    left, bottom = genes.get_indexer(profiles["gene"]) - _BAR_WIDTH / 2, profiles["component"] - 1 + _BAR_HEIGHT / 2
    colours = [subgroup_colour(row.component) if row.marks else GREY for row in profiles.itertuples()]
    draw_boxes(ax, left, bottom, _BAR_WIDTH, -_BAR_HEIGHT, PALE)
    draw_boxes(ax, left, bottom, _BAR_WIDTH, -_BAR_HEIGHT * profiles["share"], colours)
    widths, start = _KINDS_WIDTH * kinds.to_numpy(), len(genes) + 0.3
    rows = kinds.index.to_numpy()[:, None] - _BAR_HEIGHT / 2
    draw_boxes(ax, start + widths.cumsum(axis=1) - widths, rows, widths, _BAR_HEIGHT, list(_KINDS.values()))

    name_ticks(ax.xaxis, range(len(genes)), map(shorten, genes), rotation=90, fontstyle="italic")
    names = [
        f"{row.component}: {shorten(row.label, 32)}\n{row.n_patients:,} patients, stability {row.stability:.2f}"
        for row in table.itertuples()
    ]
    name_ticks(ax.yaxis, range(len(table)), names)
    ax.set(xlim=(-0.6, max(start, _FEWEST_COLUMNS) + _KINDS_WIDTH * bool(len(kinds))), ylim=(len(table) - 0.5, -0.5))
    draw_legend(ax, keys, drop=10 + LETTER_POINTS * max((len(shorten(gene)) for gene in genes), default=0))
    outcome = f"{len(table)} subgroups" if len(table) > 1 else "No subgroups"
    return finish(ax, f"{outcome} among {table['n_patients'].sum():,} patients")


def _genes(profiles: pd.DataFrame, top: int) -> pd.Index:
    """Markers by their subgroups, then the commonest other drivers."""
    best = profiles.sort_values(["marks", "share"], ascending=False, kind="stable").drop_duplicates("gene").head(top)
    order = np.argsort(np.where(best["marks"], best["component"], np.inf), kind="stable")
    return pd.Index(best["gene"].iloc[order])
