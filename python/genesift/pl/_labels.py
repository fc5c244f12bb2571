"""Names beside points, placed so that none covers another, or the line that leads to another."""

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
_ALONG = np.linspace(0.1, 1, 10)[:, None]


class PointLabels(Artist):
    """Names the first of `points`, and keeps clear of them all. `radius` is their markers', in points.

    Places are chosen at each drawing, when the size of the axes is final. Earlier names choose first, and a name
    that finds no room is left out. `lines`, as pairs of ends, are crossed as little as can be. Without
    `adjoin` each name stands off on a leader line, for points too close to tell apart.
    """

    zorder = 0

    def __init__(
        self,
        ax: Axes,
        points: ArrayLike,
        names: Sequence[object],
        radius: ArrayLike,
        lines: ArrayLike = (),
        adjoin: bool = True,
    ) -> None:
        super().__init__()
        self._ax, self._adjoin = ax, adjoin
        self._points = np.asarray(points, dtype=float).reshape(-1, 2)
        self._radii = np.broadcast_to(radius, len(self._points))
        ends = np.reshape(lines, (-1, 2, 2))
        self._on_lines = np.linspace(ends[:, 0], ends[:, 1], 24).reshape(-1, 2)
        self._leaders = LineCollection([], colors=GREY, linewidths=0.4, transform=IdentityTransform())
        self._texts = [
            ax.annotate(shorten(name), tuple(point), (0, 0), textcoords="offset points", fontsize=SMALL, **LITERAL)
            for name, point in zip(names, self._points, strict=False)
        ]
        for text in self._texts:
            text.set(ha="center", va="center", style="italic", in_layout=False, zorder=5)
        self.set_in_layout(False)
        ax.add_collection(self._leaders, autolim=False).set_in_layout(False)
        ax.add_artist(self)

    def draw(self, renderer: RendererBase) -> None:
        scale = self._ax.figure.dpi / 72
        points = self._ax.transData.transform(self._points) / scale
        on_lines = self._ax.transData.transform(self._on_lines) / scale
        low, high = self._ax.bbox.get_points() / scale
        centres, halves = points, np.column_stack([self._radii, self._radii])
        leaders = []
        for text, point, radius in zip(self._texts, points, self._radii, strict=False):
            text.set_visible(True)
            half = np.array(text.get_window_extent(renderer).size) / scale / 2 + 0.4
            corners = _DIRECTIONS * (radius + _DISTANCES)[:, None]
            places = point + corners + half * np.clip(2 * _DIRECTIONS, -1, 1)
            inside = ((places - half >= low) & (places + half <= high)).all(axis=1)
            free = inside & (_covered(places, centres, half + halves) == 0)
            traces = point + corners[:, None] * _ALONG
            # A leader may cross small points and its own, but no name or point that it could be taken to lead to.
            blocks = (halves.max(axis=1) >= radius) & (np.abs(centres - point) > halves + radius).any(axis=1)
            crossed = _covered(traces.reshape(-1, 2), centres[blocks], halves[blocks]).reshape(len(places), -1)
            # A name without a leader must adjoin no point but its own.
            rivals = (self._radii >= radius) & (points != point).any(axis=1)
            is_plain = _covered(places, points[rivals], half + self._radii[rivals, None] + 1.5) == 0
            free &= np.where(_GAPS[0] == _DISTANCES, self._adjoin & is_plain, ~crossed.any(axis=1))
            text.set_visible(bool(free.any()))
            if free.any():
                cost = _DISTANCES + np.minimum(_covered(places, on_lines, half), 50) / 11
                best = np.where(free, cost, np.inf).argmin()
                text.xyann = tuple(places[best] - point)
                centres, halves = np.vstack([centres, places[best]]), np.vstack([halves, half])
                if _DISTANCES[best] > _GAPS[0]:
                    leaders.append(np.array([point, point + corners[best]]) * scale)
                    centres, halves = np.vstack([centres, traces[best]]), np.vstack([halves, 0 * traces[best]])
        self._leaders.set_segments(leaders)


def _covered(places: np.ndarray, points: np.ndarray, reach: np.ndarray) -> np.ndarray:
    """For each place, how many points lie within reach of it along both axes."""
    reach = np.broadcast_to(reach, points.shape)
    near = np.logical_and(*((points + reach > places.min(axis=0)) & (points - reach < places.max(axis=0))).T)
    within_x, within_y = (np.abs(places[:, [axis]] - points[near, axis]) < reach[near, axis] for axis in (0, 1))
    return np.count_nonzero(within_x & within_y, axis=1)
