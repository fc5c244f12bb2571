"""COCA's component over the samples: its direction, and the expression of its first genes."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from anndata import AnnData
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from genesift.core.data import Expression
from genesift.core.errors import InputError, examples
from genesift.door import HeldResult
from genesift.results import CocaResult
from genesift.results.clinical import MOST_GROUPS, annotation, annotation_column

from ._canvas import LITERAL, SMALL, WIDE, finish, hide_frame, name_ticks, prepared_axes, shorten
from ._colours import GREY, INK
from ._figure import figure, held_result
from ._ranking import gene_kinds, mark_genes
from ._select import checked_count, chosen_set
from ._tracks import (
    Track,
    annotation_tracks,
    coloured_track,
    draw_legend,
    draw_strips,
    is_continuous,
    legend_height,
    levels,
)

_QUANTITIES = {"weight": "Weight in the direction", "activity": "Activity (standard deviations)"}
# More names do not fit the width of a page.
_MOST_NAMED_SAMPLES = 45
# In standard deviations: about one value in a hundred lies beyond.
_COLOUR_LIMIT = 2.5
# Fewer are genes that the set happens to share with a better one.
_FEWEST_ROWS = 10


@figure
def direction(
    data: HeldResult,
    gene_set: str | None = None,
    *,
    by: str | None = None,
    color: str | None = None,
    value: str = "weight",
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Plot a set's direction over the samples, over time, or across groups.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    gene_set
        The set's name. By default the best supported.
    by
        A column of the samples' annotation for the x axis: numbers, such as time, or groups. Lines show the means.
        By default the samples stand in their own order.
    color
        A column of the annotation to colour by, with a line over time for each group. By default the condition.
    value
        "weight" is the filter that gives the participation; "activity" is the known genes' mean z-score.
    {common}
    """
    result = held_result(data, CocaResult, key)
    if value not in _QUANTITIES:
        raise InputError(f"`value` must be one of {', '.join(_QUANTITIES)}, not {value!r}.")
    name = chosen_set(result, gene_set)
    samples, table = _samples(result, name)
    if color is None and "condition" in samples:
        color = "condition"
    y = samples[value].to_numpy(dtype=float)
    series = pd.Series("", index=table.index) if color is None else annotation_column(table, color, "color")
    track = coloured_track(str(color), series, missing=GREY)
    keys = [] if color is None else [track]

    if by is None:
        x, names = np.arange(1.0, len(y) + 1), list(samples["sample"]) if len(y) <= _MOST_NAMED_SAMPLES else []
    elif pd.api.types.is_float_dtype(places := annotation_column(table, by, "by")):
        x, names = places.to_numpy(), []
    else:
        codes, names = levels(places, MOST_GROUPS)
        x = np.where(codes < 0, np.nan, codes + 1.0)
    names = [shorten(each, 20) for each in names]
    drop = _tick_depth(names)
    ax = prepared_axes(ax, WIDE, 2.4 + drop / 72 + legend_height(keys))
    ax.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    _name_samples(ax, np.arange(1, len(names) + 1), names)

    # Samples at one x stand a little apart, the same way at every drawing.
    spread, offsets = np.zeros(len(y)), np.arange(len(y)) * 0.618 % 1 - 0.5
    if by is None:
        if len(y) <= 300:
            ax.vlines(x, 0, y, colors=track.colours.tolist(), linewidth=0.8)
    elif names:
        spread = 0.5 * offsets
        means = pd.Series(y).groupby(x).mean()
        ax.hlines(means, means.index - 0.35, means.index + 0.35, color=INK, linewidth=1.2, zorder=3)
    else:
        times = np.unique(x[~np.isnan(x)])
        if 1 < len(times) < len(y) / 10:
            spread = 0.2 * np.diff(times).min() * offsets
        _draw_courses(ax, x, y, track.colours if not is_continuous(series) else None)
    size = np.clip(1500 / len(y), 2, 16)
    ax.scatter(x + spread, y, s=size, c=track.colours, linewidths=0, rasterized=len(y) > 2000, zorder=2)
    draw_legend(ax, keys, drop=drop + 16)
    title = shorten(name, 80)
    if value == "activity" and "q_activity" in result.sets:
        (qvalue,) = result.sets.loc[result.sets["gene_set"] == name, "q_activity"]
        title += f"\nTest of a difference between the conditions: q = {qvalue:.2g}"
    return finish(ax, title, "Sample" if by is None else shorten(by, 60), _QUANTITIES[value])


@figure
def heatmap(
    data: HeldResult,
    gene_set: str | None = None,
    *,
    top: int = 30,
    by: str | None = None,
    tracks: str | Iterable[str] | None = None,
    expression: Expression | None = None,
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Draw the expression of a set's first genes, each standardised, with known genes and candidates marked.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    gene_set
        The set's name. By default the best supported.
    top
        How many genes to show.
    by
        A column of the samples' annotation to order them by. By default the condition, if any. Ties are ordered
        by the known genes' activity.
    tracks
        Columns of the annotation to show as strips. By default `by` and the condition, or else up to three.
    expression
        The run's data, for genes beyond the first 30 of the ten best sets. By default the AnnData itself.
    {common}
    """
    result = held_result(data, CocaResult, key)
    name = chosen_set(result, gene_set)
    if expression is None and isinstance(data, AnnData) and (data.X is not None or data.layers):
        expression = data
    genes, profiles = _profiled_genes(result, name, checked_count("top", top), expression)
    samples, table = _samples(result, name)
    if by is None and "condition" in samples:
        by = "condition"
    order = np.argsort(samples["activity"].to_numpy(), kind="stable")
    if by is not None:
        codes = pd.factorize(annotation_column(table, by, "by"), sort=True, use_na_sentinel=False)[0]
        order = order[np.argsort(codes[order], kind="stable")]
    profiles = profiles[profiles["gene"].isin(genes["gene"])].astype({"gene": str, "sample": str})
    values = profiles.pivot(index="gene", columns="sample", values="value").loc[genes["gene"].astype(str)]
    table = table.iloc[order].loc[lambda rows: rows.index.isin(values.columns)]
    values = values[table.index]
    spread = values.std(axis=1)
    standard = values.sub(values.mean(axis=1), axis=0).div(spread.mask(spread == 0, 1), axis=0)

    if tracks is None and by is not None:
        tracks = [by, "condition"] if "condition" in samples else [by]
    # Black and yellow: in blue and red, the condition would look like a gene that differs between the conditions.
    strips = annotation_tracks(table, tracks, first=2)
    places, kinds = gene_kinds(genes)
    keys = [Track("Gene", places, kinds), *strips]
    n_genes, n_samples = standard.shape
    names = [shorten(each, 20) for each in table.index] if n_samples <= _MOST_NAMED_SAMPLES else []
    drop = _tick_depth(names) if names else 0
    ax = prepared_axes(ax, WIDE, max(0.135 * (n_genes + len(strips)), 1.2) + 0.7 + drop / 72 + legend_height(keys))
    hide_frame(ax)
    extent = (0, n_samples, n_genes - 0.5, -0.5)
    image = ax.imshow(standard, "RdBu_r", extent=extent, origin="upper", aspect="auto", interpolation="nearest")
    image.set_clim(-_COLOUR_LIMIT, _COLOUR_LIMIT)
    rows, strip_rows = np.arange(n_genes), np.arange(len(strips)) - len(strips) - 0.2
    draw_strips(ax, np.arange(n_samples), strip_rows, [strip.colours for strip in strips])
    mark_genes(ax, np.column_stack([np.full(n_genes, -0.012 * n_samples), rows]), places, kinds, size=4)
    ax.set(xlim=(-0.024 * n_samples, n_samples), ylim=(n_genes - 0.5, strip_rows.min(initial=0) - 0.5))
    name_ticks(ax.yaxis, [*rows, *strip_rows], [*map(shorten, genes["gene"]), *(strip.name for strip in strips)])
    for label in ax.get_yticklabels()[:n_genes]:
        label.set_fontstyle("italic")
    _name_samples(ax, np.arange(len(names)) + 0.5, names)

    scale = ax.figure.colorbar(image, cax=ax.inset_axes((1.015, 0, 0.015, min(1, 10 / n_genes))), ticks=[-2, 0, 2])
    scale.ax.tick_params(labelsize=SMALL, length=2)
    scale.set_label("Expression (z-score)", fontsize=SMALL, **LITERAL)
    draw_legend(ax, keys, drop=drop + 16)
    shown = f"{n_samples:,} of {len(samples):,}" if n_samples < len(samples) else f"{n_samples:,}"
    return finish(ax, shorten(name, 80), f"{shown} samples, by {'activity' if by is None else shorten(by, 40)}")


def _samples(result: CocaResult, name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A set's samples, and their annotation, which includes the condition."""
    samples = result.samples[result.samples["gene_set"] == name]
    table = annotation(result.clinical, samples["sample"])
    return samples, table.assign(condition=samples["condition"].array) if "condition" in samples else table


def _profiled_genes(
    result: CocaResult, name: str, top: int, expression: Expression | None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A set's first genes and their profiles. Without the data, they end at the first that the result does not keep."""
    genes = result.genes[result.genes["gene_set"] == name].head(top)
    profiles = result.profiles
    if expression is not None and not genes["gene"].isin(profiles["gene"]).all():
        # The readers and SciPy would slow every other figure's start.
        from genesift.methods.coca.run import profiles_again

        profiles = profiles_again(result, expression, genes["gene"])
        return genes[genes["gene"].isin(profiles["gene"])], profiles
    kept = genes[genes["gene"].isin(profiles["gene"]).cummin()]
    if len(kept) < min(len(genes), _FEWEST_ROWS):
        raise InputError(
            f"The result keeps expression for its best sets only ({examples(result.ranked_sets['gene_set'], 3)}). "
            f"Give the data as `expression`, or run COCA on {name} alone."
        )
    return kept, profiles


def _draw_courses(ax: Axes, x: np.ndarray, y: np.ndarray, colours: np.ndarray | None) -> None:
    """A line through the means at each x, for each colour. Many distinct values are pooled in equal bins."""
    groups = np.zeros(len(x)) if colours is None else np.unique(colours, axis=0, return_inverse=True)[1].ravel()
    for _, course in pd.DataFrame({"x": x, "y": y, "group": groups}).dropna().groupby("group"):
        bins = course["x"] if course["x"].nunique() <= 40 else np.ceil(15 * course["x"].rank(pct=True))
        means = course.groupby(bins.to_numpy()).mean()
        colour = INK if colours is None or groups.max() == 0 else colours[course.index[0]]
        ax.plot(means["x"], means["y"], color=colour, linewidth=1.1, zorder=3)


def _is_crowded(names: list[str]) -> bool:
    return len(names) * (max(map(len, names), default=0) + 2) > 85


def _tick_depth(names: list[str]) -> float:
    """How many points the x axis's names take."""
    return 6 + 4.8 * max(map(len, names)) if _is_crowded(names) else 11


def _name_samples(ax: Axes, positions: np.ndarray, names: list[str]) -> None:
    if names:
        name_ticks(ax.xaxis, positions, names, rotation=90 if _is_crowded(names) else 0)
