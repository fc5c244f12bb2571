"""The drivers as a network."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from genesift.door import HeldResult
from genesift.results import McgfinderResult

from ._canvas import WIDE, finish, hide_frame, legend_below, mark, prepared_axes, shorten
from ._colours import GREY, WHITE, subgroup_colour
from ._figure import figure, held_result
from ._labels import PointLabels
from ._select import leading_genes

# In inches: a row of unlinked genes, a letter of a name, and a link.
_ROW = 0.3
_LETTER = 0.065
_LINK = 0.55
# A part with at most this many genes is small, and the layout has settled after this many rounds.
_SMALL_PART = 6
_ROUNDS = 150


@figure
def network(
    data: HeldResult,
    *,
    genes: str | Iterable[str] | None = None,
    top: int = 40,
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Draw the network's links among the drivers. Genes without a link to another stand in rows below.

    A node's area grows with the gene's mutated samples, and its colour is the subgroup that it marks.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    genes
        The genes to show. By default the significant ones.
    top
        The most genes to show, by rank, unless `genes` names them.
    {common}
    """
    result = held_result(data, McgfinderResult, key)
    shown, title = leading_genes(result, genes, top)
    names = pd.Index(shown["gene"])
    links = np.column_stack([names.get_indexer(result.edges[end]) for end in ("gene_a", "gene_b")])
    links = np.unique(np.sort(links[(links >= 0).all(axis=1)]), axis=0)
    points, height = _places(
        len(names), links, name_width=_LETTER * max((len(shorten(name)) for name in names), default=0)
    )

    ax = prepared_axes(ax, WIDE, height + 0.45)
    hide_frame(ax)
    ax.set(xlim=(0, WIDE), ylim=(height, 0))
    ax.add_collection(LineCollection(points[links], colors="#C4C4C4", linewidths=0.6, zorder=1))
    counts, components = shown["n_mutated"].to_numpy(), shown["component"]
    areas = 16 + 260 * counts / counts.max(initial=20)
    colours = np.array([subgroup_colour(number) for number in components])
    fills = np.where(shown["significant"], colours, WHITE)
    ax.scatter(points[:, 0], points[:, 1], s=areas, c=fills, edgecolors=list(colours), zorder=2)
    PointLabels(ax, points, list(names), np.sqrt(areas) / 2 + 0.5, points[links])

    entries = [
        (mark(subgroup_colour(n)), shorten(result.subgroup_name(n), 36)) for n in sorted(set(components.dropna()))
    ]
    if components.isna().any():
        entries.append((mark(GREY), "Marks no subgroup"))
    if not shown["significant"].all():
        entries.append((mark(GREY, markerfacecolor=WHITE), "Not significant"))
    legend_below(ax, entries, columns=3, drop=2)
    return finish(ax, f"{title}, and {len(links) or 'no'} {'link' if len(links) < 2 else 'links'}")


def _places(n: int, links: np.ndarray, name_width: float) -> tuple[np.ndarray, float]:
    """Each node's place in inches, and the height of them all. Connected parts fill shelves, the largest first."""
    paths = _shortest_paths(n, links)
    parts = sorted(dict.fromkeys(tuple(np.flatnonzero(row)) for row in np.isfinite(paths)), key=len, reverse=True)
    points = np.empty((n, 2))
    cell = np.array([max(1, name_width + 0.4), _ROW])
    x = top = shelf = 0.0
    for part in map(list, parts):
        layout = _stress_layout(paths[np.ix_(part, part)]) if len(part) > 1 else np.zeros((1, 2))
        layout = (layout - layout.min(axis=0)) * _LINK
        extent = layout.max(axis=0)
        if len(part) > _SMALL_PART:
            # Stretched to the page's shape, with room in proportion to the nodes.
            size = np.minimum(np.array([1.5, 0.55]) * np.sqrt(len(part)), [WIDE - cell[0] - 0.3, 6])
            layout *= size / np.maximum(extent, _LINK)
            extent = layout.max(axis=0)
        width, height = extent + cell + (0.2 if len(part) > 1 else 0)
        if x + width > WIDE or (len(part) == 1 and shelf > height):
            x, top, shelf = 0, top + shelf, 0
        shelf = max(shelf, height)
        points[part] = layout + np.array([x + 0.2, top + (shelf - extent[1]) / 2])
        x += width
    return points, max(top + shelf, _ROW)


def _shortest_paths(n: int, links: np.ndarray) -> np.ndarray:
    """Links among hubs count as longer, or a dense core would be one knot."""
    paths = np.full((n, n), np.inf)
    degrees = np.bincount(links.ravel(), minlength=n)
    paths[links[:, 0], links[:, 1]] = paths[links[:, 1], links[:, 0]] = (degrees[links].sum(axis=1) / 2) ** 0.25
    np.fill_diagonal(paths, 0)
    for via in range(n):
        paths = np.minimum(paths, paths[:, [via]] + paths[[via]])
    return paths


def _stress_layout(paths: np.ndarray) -> np.ndarray:
    """Points whose distances follow the shortest paths (stress majorisation), with the long axis lying flat."""
    n = len(paths)
    weights = np.divide(1, paths**2, out=np.zeros((n, n)), where=paths > 0)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)

    squares = paths**2 - (paths**2).mean(axis=0)
    values, vectors = np.linalg.eigh((squares.mean(axis=1, keepdims=True) - squares) / 2)
    turns = np.arange(n) * 2.4
    points = vectors[:, -2:] * np.sqrt(np.abs(values[-2:])) + 0.1 * np.column_stack([np.cos(turns), np.sin(turns)])
    for _ in range(_ROUNDS):
        pull = weights * paths / np.maximum(np.linalg.norm(points[:, None] - points, axis=2), 1e-9)
        points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
    return points @ np.linalg.svd(points, full_matrices=False)[2].T
