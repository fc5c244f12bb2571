"""The oncoplot: which sample has which mutation, by subgroup."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from genesift.door import HeldResult
from genesift.results import McgfinderResult
from genesift.results.clinical import annotation, without_subgroups
from genesift.results.palette import mutation_kinds, palette

from ._canvas import LITERAL, SMALL, WIDE, finish, hide_frame, name_ticks, prepared_axes, shorten
from ._colours import GREY, INK, WHITE, subgroup_colour
from ._figure import figure, held_result
from ._select import leading_genes
from ._tracks import Track, annotation_tracks, draw_legend, draw_strips, legend_height, swatch

# A cell's code is the position of its kind.
_KINDS, _COLOURS = zip(*palette("mutation").items(), strict=True)
_UNSEQUENCED, _OTHER, _SEVERAL = map(_KINDS.index, ("Not sequenced", "Other", "Several kinds"))
_CODES = {name: _KINDS.index(kind) for name, kind in mutation_kinds().items()}
_BURDEN_ROWS = 2.4
_MOST_PARTED_SAMPLES = 120


@figure
def oncoplot(
    data: HeldResult,
    *,
    genes: str | Iterable[str] | None = None,
    top: int = 25,
    tracks: str | Iterable[str] | None = None,
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Draw the drivers' mutations in each sample, with the samples grouped by subgroup.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    genes
        The genes to show, in this order. By default the significant ones, the most often mutated first.
    top
        The most genes to show, by rank, unless `genes` names them.
    tracks
        Columns of the samples' annotation to show as strips. By default up to three; an empty list for none.
    {common}
    """
    result = held_result(data, McgfinderResult, key)
    shown, title = leading_genes(result, genes, top)
    if genes is None:
        shown = shown.sort_values("n_mutated", ascending=False, kind="stable")
    cells = _cells(result, shown["gene"])
    mutated = cells > _UNSEQUENCED
    components = result.samples["component"].to_numpy()
    order = np.lexsort([*-cells[::-1], *~mutated[::-1], components])
    samples, cells, components = result.samples.iloc[order], cells[:, order], components[order]

    kinds = [(swatch(_COLOURS[code]), _KINDS[code]) for code in np.unique(cells)[::-1] if code]
    known = annotation(result.clinical, samples["sample"])
    known = without_subgroups(known) if tracks is None else known
    strips = [_subgroup_track(result, components), *annotation_tracks(known, tracks)]
    keys = [Track("Mutation", cells, kinds), *strips]
    n_genes, n_samples = cells.shape
    ax = prepared_axes(ax, WIDE, 0.95 + 0.15 * (n_genes + len(strips)) + legend_height(keys))
    hide_frame(ax)

    starts = np.r_[False, components[1:] != components[:-1]]
    left = np.arange(n_samples) + np.cumsum(starts) * n_samples * min(0.008, 0.05 / max(starts.sum(), 1))
    width = left[-1] + 1
    gene_rows, strip_rows = np.arange(n_genes), np.r_[-1.3, n_genes + 0.3 + np.arange(len(strips) - 1)]
    colours = to_rgba_array(_COLOURS)
    draw_strips(ax, left, [*gene_rows, *strip_rows], [*colours[cells], *(strip.colours for strip in strips)])
    bottom = max(n_genes - 1, strip_rows[-1]) + 0.5
    if n_samples <= _MOST_PARTED_SAMPLES:
        ax.vlines(np.union1d(left, left + 1), -0.5, bottom, color=WHITE, linewidth=0.5)
    _number_subgroups(ax, left, components, strip_rows[0])
    burden = samples["n_mutated_genes"].to_numpy()
    # A few hypermutated samples would flatten the rest.
    ceiling = max(min(burden.max(), int(2 * np.quantile(burden, 0.9))), 1)
    _draw_burden(ax, left, np.minimum(burden / ceiling, 1), base=-2)
    _draw_shares(ax, width, mutated.sum(axis=1) / np.maximum((cells != _UNSEQUENCED).sum(axis=1), 1), shown)

    names = [
        *map(shorten, shown["gene"]),
        *(strip.name for strip in strips),
        f"Mutated genes\n(0 to {ceiling:,}{'+' if burden.max() > ceiling else ''})",
    ]
    name_ticks(ax.yaxis, [*gene_rows, *strip_rows, -2 - _BURDEN_ROWS / 2], names)
    for label in ax.get_yticklabels()[:n_genes]:
        label.set_fontstyle("italic")
    ax.set(xlim=(0, 1.16 * width), ylim=(bottom, -2 - _BURDEN_ROWS))
    draw_legend(ax, keys, drop=4)
    return finish(ax, f"{title}, in {n_samples:,} samples")


def _cells(result: McgfinderResult, genes: pd.Series) -> np.ndarray:
    """Genes × samples, as codes into the kinds."""
    mutations = result.mutations
    hits = pd.DataFrame(
        {
            "row": pd.Index(genes).get_indexer(mutations["gene"]),
            "column": pd.Index(result.samples["sample"]).get_indexer(mutations["sample"]),
            "code": mutations["variant_class"].astype(str).map(_CODES).fillna(_OTHER).to_numpy(dtype=int),
        }
    )
    hits = hits[(hits["row"] >= 0) & (hits["column"] >= 0)].drop_duplicates()
    cells = np.zeros((len(genes), len(result.samples)), dtype=int)
    cells[hits["row"], hits["column"]] = hits["code"].mask(hits.duplicated(["row", "column"], keep=False), _SEVERAL)
    return cells


def _subgroup_track(result: McgfinderResult, components: np.ndarray) -> Track:
    codes, numbers = pd.factorize(components)
    colours = to_rgba_array([subgroup_colour(number) for number in numbers])
    names = (shorten(result.subgroup_name(number).removeprefix("Subgroup "), 32) for number in numbers)
    labels = [f"{name} (n = {size:,})" for name, size in zip(names, np.bincount(codes), strict=True)]
    return Track("Subgroup", colours[codes], list(zip(map(swatch, colours), labels, strict=True)))


def _number_subgroups(ax: Axes, left: np.ndarray, components: np.ndarray, row: float) -> None:
    for number in np.unique(components):
        own = left[components == number]
        if len(own) > 0.025 * len(left):
            is_dark = to_rgba_array(subgroup_colour(number))[0, :3] @ [0.3, 0.6, 0.1] < 0.5
            middle, colour = own.mean() + 0.5, WHITE if is_dark else INK
            ax.text(middle, row, str(number), color=colour, size=SMALL, ha="center", va="center_baseline", **LITERAL)


def _draw_burden(ax: Axes, left: np.ndarray, heights: np.ndarray, base: float) -> None:
    tops = base - _BURDEN_ROWS * heights
    x = np.repeat(np.column_stack([left, left + 1]).ravel(), 2)
    y = np.column_stack([np.full(len(tops), base), tops, tops, np.full(len(tops), base)]).ravel()
    ax.fill_between(x, y, base, color=GREY, linewidth=0, rasterized=len(left) > 1500)


def _draw_shares(ax: Axes, width: float, shares: np.ndarray, genes: pd.DataFrame) -> None:
    """Each gene's share of the samples sequenced for it, in the colour of the subgroup that it marks."""
    lengths = 0.09 * width * shares / max(shares.max(initial=0), 1e-9)
    colours = [subgroup_colour(number) for number in genes["component"]]
    ax.hlines(np.arange(len(genes)), 1.065 * width, 1.065 * width + lengths, colors=colours, linewidth=6)
    for row, share in enumerate(shares):
        label = "<1%" if 0 < share < 0.01 else f"{share:.0%}"
        ax.text(1.058 * width, row, label, fontsize=SMALL, ha="right", va="center_baseline", **LITERAL)
