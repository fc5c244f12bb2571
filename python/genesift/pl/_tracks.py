"""Annotation of samples as colours: the strips beside a matrix, and their legend."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba_array
from matplotlib.lines import Line2D

from genesift.results.clinical import annotation_column, is_continuous, is_grouping, levels_of

from ._canvas import LegendEntry, draw_boxes, legend_below, mark, shorten
from ._colours import GREY, PALETTES, RAMPS, WHITE
from ._select import as_names

MOST_LEVELS = 8
_UNASKED_TRACKS = 3
_LEGEND_LETTERS = 95
_MOST_VECTOR_CELLS = 3000
_STRIP_HEIGHT = 0.84


@dataclass(frozen=True)
class Track:
    """`colours` has one RGBA row for each sample; `key` explains them."""

    name: str
    colours: np.ndarray
    key: list[LegendEntry]


def swatch(colour: object) -> Line2D:
    return mark(colour, "s", markersize=6, markeredgecolor=GREY, markeredgewidth=0.3)


def levels(values: pd.Series, most: int) -> tuple[np.ndarray, list[str]]:
    """Codes and names of the commonest values, in their own order. The rest are pooled; missing ones are -1."""
    codes, names = levels_of(values)
    if len(names) <= most:
        return codes, names
    common = np.sort(np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[: most - 1])
    pooled = np.where(np.isin(codes, common), np.searchsorted(common, codes), most - 1)
    return np.where(codes < 0, -1, pooled), [*(names[code] for code in common), f"{len(names) - most + 1:,} others"]


def coloured_track(name: str, values: pd.Series, position: int = 0, missing: str = WHITE) -> Track:
    """Neighbouring positions get different palettes."""
    absent = values.isna().to_numpy()
    if is_continuous(values):
        ramp, (low, high) = colormaps[RAMPS[position % len(RAMPS)]], (values.min(), values.max())
        colours = ramp(np.interp(values.fillna(low), (low, high), (0.2, 1)))
        steps = zip(np.linspace(0.2, 1, 3), np.linspace(low, high, 3), strict=True)
        key = [
            (swatch(ramp(shade)), f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}") for shade, value in steps
        ]
    else:
        codes, names = levels(values, MOST_LEVELS)
        palette = to_rgba_array(PALETTES[position % len(PALETTES)])
        colours = palette[codes]
        key = [(swatch(colour), shorten(level)) for colour, level in zip(palette, names, strict=False)]
    if absent.any():
        colours[absent] = to_rgba_array(missing)
        key.append((swatch(missing), "Unknown"))
    return Track(shorten(name), colours, key)


def annotation_tracks(table: pd.DataFrame, names: str | Iterable[str] | None, first: int = 1) -> list[Track]:
    """The named columns, or unasked the first few that can be read as colours, groups before measurements.

    `first` is the position of the first one's palette.
    """
    if names is not None:
        columns = [annotation_column(table, name, "tracks") for name in as_names(names)]
    else:
        columns = sorted(
            filter(_is_readable, (annotation_column(table, name, "tracks") for name in table)), key=is_continuous
        )
        columns = columns[:_UNASKED_TRACKS]
    return [coloured_track(str(values.name), values, position) for position, values in enumerate(columns, first)]


def _is_readable(values: pd.Series) -> bool:
    return values.count() >= len(values) / 2 and (is_grouping(values, MOST_LEVELS) or is_continuous(values))


def draw_strips(ax: Axes, left: np.ndarray, rows: Iterable[float], colours: Iterable[np.ndarray]) -> None:
    """Rows of cells one unit wide. Neighbours of one colour merge, which keeps vector files small and seamless."""
    boxes = []
    for row, cells in zip(rows, colours, strict=True):
        changes = (cells[1:] != cells[:-1]).any(axis=1) | (np.diff(left) > 1.001)
        first, last = np.flatnonzero(np.r_[True, changes]), np.flatnonzero(np.r_[changes, True])
        boxes.append(
            np.column_stack([left[first], np.full(len(first), row), left[last] + 1 - left[first], cells[first]])
        )
    if boxes:
        x, y, width, *fill = np.concatenate(boxes).T
        strips = draw_boxes(ax, x, y - _STRIP_HEIGHT / 2, width, _STRIP_HEIGHT, np.column_stack(fill))
        strips.set_rasterized(len(x) > _MOST_VECTOR_CELLS)


def legend_columns(tracks: Sequence[Track]) -> list[list[LegendEntry | str]]:
    """Each track's name and key, in columns of one length. Long keys spread over the columns that are spare."""
    widest = max((len(label) for track in tracks for label in (track.name, *dict(track.key).values())), default=0)
    n_columns = min(5, _LEGEND_LETTERS // (widest + 5))
    room = max(n_columns, len(tracks))
    rows = next(rows for rows in count(2) if sum(math.ceil(len(track.key) / rows) for track in tracks) <= room)
    blocks = [
        ["" if start else track.name, *track.key[start : start + rows]]
        for track in tracks
        for start in range(0, len(track.key), rows)
    ]
    columns: list[list] = [[] for _ in blocks[:n_columns]]
    for block in blocks:
        shortest = min(columns, key=len)
        shortest.extend([""] * bool(shortest) + block)
    longest = max(map(len, columns), default=0)
    return [column + [""] * (longest - len(column)) for column in columns]


def legend_height(tracks: Sequence[Track]) -> float:
    """In inches."""
    return 0.13 * max(map(len, legend_columns(tracks)), default=0)


def draw_legend(ax: Axes, tracks: Sequence[Track], drop: float) -> None:
    if not tracks:
        return
    columns = legend_columns(tracks)
    lines = [line for column in columns for line in column]
    entries = [(mark("none"), line) if isinstance(line, str) else line for line in lines]
    legend = legend_below(ax, entries, len(columns), drop)
    for text, line in zip(legend.get_texts(), lines, strict=True):
        if isinstance(line, str):
            text.set_fontweight("bold")
