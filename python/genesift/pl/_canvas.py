"""What every figure shares: its frame, its type sizes, its legend, and text that stays text."""

import io
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PathCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.lines import Line2D
from matplotlib.path import Path
from matplotlib.ticker import NullLocator
from matplotlib.transforms import ScaledTranslation
from numpy.typing import ArrayLike

from ._colours import INK

# In inches: one and two columns of a journal page.
NARROW, WIDE = 3.6, 7.2
SMALL, NORMAL, LARGE = 7, 8, 9
# The width of a capital letter in small type.
LETTER_POINTS = 0.72 * SMALL
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}

LegendEntry = tuple[Line2D, str]


class NotebookFigure(Figure):
    """Shows in a notebook although pyplot has not set up a backend."""

    def _repr_png_(self) -> bytes:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=130)
        return image.getvalue()


def prepared_axes(ax: Axes | None, width: float, height: float) -> Axes:
    if ax is None:
        ax = NotebookFigure(figsize=(width, height), dpi=200, layout="constrained").add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=SMALL, length=2.5)
    ax.grid(False)
    return ax


def finish(ax: Axes, title: str, xlabel: str = "", ylabel: str = "") -> Figure:
    ax.set_title(title, loc="left", y=1, fontsize=LARGE, **LITERAL)
    ax.set_xlabel(xlabel, fontsize=NORMAL, **LITERAL)
    ax.set_ylabel(ylabel, fontsize=NORMAL, **LITERAL)
    # A subfigure's `figure` is the one that can be saved.
    return ax.figure.figure


def shorten(name: object, most: int = 24) -> str:
    """One printable line. Long names keep their end, which is often all that tells them apart."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(name))
    tail = most // 3
    return text if len(text) <= most else f"{text[: most - tail - 1]}…{text[-tail:]}"


def name_ticks(axis: Axis, positions: Iterable[float], names: Iterable[str], **style: Any) -> None:
    axis.set_tick_params(length=0, tick1On=False)
    axis.set_ticks(list(positions), list(names), **LITERAL, **style)


def plain_log_ticks(axis: Axis) -> None:
    """Round numbers in full. An axis that reaches 0 is taken to be logarithmic from 1."""
    start, high = axis.get_view_interval()
    low = start if start > 0 else 1
    steps = [1] if high / low > 2000 else [1, 3] if high / low > 50 else [1, 2, 5]
    ticks = np.outer(10.0 ** np.arange(np.floor(np.log10(low)), np.log10(high)), steps).ravel()
    ticks = ticks[(ticks >= low) & (ticks <= high)]
    ticks = np.r_[[] if start > 0 else [0], ticks[:: 1 + len(ticks) // 9]]
    axis.set_ticks(ticks, [f"{tick:,g}" for tick in ticks])
    axis.set_minor_locator(NullLocator())


def hide_frame(ax: Axes) -> None:
    ax.spines[:].set_visible(False)
    ax.set_xticks([])
    ax.set_yticks([])


def draw_boxes(
    ax: Axes, x: ArrayLike, y: ArrayLike, width: ArrayLike, height: ArrayLike, colours: Any
) -> PathCollection:
    """Rectangles that do not overlap, as one path for each colour, which draws quickly. Fewer colours repeat."""
    x, y, width, height = (each.reshape(-1, 1) for each in np.broadcast_arrays(x, y, width, height))
    corners = np.stack([x + width * [0, 1, 1, 0], y + height * [0, 0, 1, 1]], axis=2)
    fills, fill = np.unique(to_rgba_array(colours), axis=0, return_inverse=True)
    fill = np.resize(fill, len(corners))
    paths = [Path.make_compound_path_from_polys(corners[fill == at]) for at in range(len(fills))]
    boxes = PathCollection(paths, facecolors=fills, linewidths=0, snap=False)
    ax.add_collection(boxes, autolim=False)
    return boxes


def mark(colour: Any, marker: str = "o", **style: Any) -> Line2D:
    """A legend's symbol."""
    return Line2D([], [], **{"color": colour, "marker": marker, "linestyle": "", "markersize": 4.5, **style})


def rule(colour: str = INK) -> Line2D:
    return Line2D([], [], color=colour, linewidth=0.8, linestyle="--")


def legend_below(ax: Axes, entries: Sequence[LegendEntry], columns: int, drop: float = 26) -> Legend:
    """A legend `drop` points under the axes, where it hides nothing."""
    # Some matplotlib versions leave out labels that start with an underscore, so the texts are set afterwards.
    legend = ax.legend(
        [symbol for symbol, _ in entries],
        ["-"] * len(entries),
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=ax.transAxes + ScaledTranslation(0, -drop / 72, ax.figure.dpi_scale_trans),
        ncols=columns,
        fontsize=SMALL,
        frameon=False,
        borderpad=0,
        handlelength=1.2,
        handletextpad=0.4,
        columnspacing=1.2,
        labelspacing=0.3,
    )
    for text, (_, label) in zip(legend.get_texts(), entries, strict=True):
        text.set(text=label, **LITERAL)
    return legend
