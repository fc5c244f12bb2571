"""Names beside points, placed so that none covers another."""

from collections.abc import Sequence

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.transforms import IdentityTransform
from numpy.typing import ArrayLike

from ._canvas import LITERAL, SMALL, shorten
from ._colours import GREY

_ANGLES = np.radians([0, 180, 90, 270, 35, 325, 145, 215, 65, 295, 115, 245])
_GAPS = np.array([1.0, 6.0, 12.0, 20.0, 30.0])
_DIRECTIONS = np.tile(np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)]), (len(_GAPS), 1))
_DISTANCES = np.repeat(_GAPS, len(_ANGLES))


class PointLabels(Artist):
    """Names the first of `points`, and keeps clear of them all. `radius` is their markers', in points.

    Places are chosen at each drawing, when the size of the axes is final. Earlier names choose first, and a name
    that finds no room is left out.
    """

    zorder = 0

    def __init__(self, ax: Axes, points: ArrayLike, names: Sequence[object], radius: ArrayLike = 2.5) -> None:
        super().__init__()
        self._ax = ax
        self._points = np.asarray(points, dtype=float).reshape(-1, 2)
        self._radii = np.broadcast_to(radius, len(self._points))
        self._leaders = LineCollection([], colors=GREY, linewidths=0.4, transform=IdentityTransform())
        self._texts = [
            ax.annotate(shorten(name), tuple(point), (0, 0), textcoords="offset points", fontsize=SMALL, **LITERAL)
            for name, point in zip(names, self._points, strict=False)
        ]
        for text in self._texts:
            text.set(horizontalalignment="center", verticalalignment="center", in_layout=False, zorder=5)
        self.set_in_layout(False)
        ax.add_collection(self._leaders, autolim=False).set_in_layout(False)
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        scale = self._ax.figure.dpi / 72
        points = self._ax.transData.transform(self._points) / scale
        low, high = self._ax.bbox.get_points() / scale
        centres, halves = points, np.column_stack([self._radii, self._radii])
        leaders = []
        for text, point, radius in zip(self._texts, points, self._radii, strict=False):
            text.set_visible(True)
            half = np.array(text.get_window_extent(renderer).size) / scale / 2 + 0.4
            corners = _DIRECTIONS * (radius + _DISTANCES)[:, None]
            places = point + corners + half * np.clip(2 * _DIRECTIONS, -1, 1)
            covers = (np.abs(places[:, None] - centres) < half + halves).all(axis=2)
            free = ~covers.any(axis=1) & (places - half >= low).all(axis=1) & (places + half <= high).all(axis=1)
            text.set_visible(bool(free.any()))
            if free.any():
                best = free.argmax()
                text.xyann = tuple(places[best] - point)
                centres, halves = np.vstack([centres, places[best]]), np.vstack([halves, half])
                if _DISTANCES[best] > _GAPS[0]:
                    leaders.append(np.array([point, point + corners[best]]) * scale)
        self._leaders.set_segments(leaders)
