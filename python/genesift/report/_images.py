"""Figures as SVG."""

import base64
import io
import threading
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.backends.backend_mixed import MixedModeRenderer
from matplotlib.backends.backend_svg import FigureCanvasSVG, RendererSVG
from matplotlib.figure import Figure

from genesift import pl

from ._content import Panel
from ._drawing import Image

_POINTS_PER_INCH = 72
# matplotlib's settings are global: reports in two threads would restore each other's.
_DRAWING = threading.Lock()


def draw(data: object, panels: Sequence[Panel]) -> dict[str, Image]:
    """The same data gives the same images, whatever the user's matplotlib settings."""
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        # The browser sets the text, so it stays editable and can use letters that matplotlib's font lacks.
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "genesift"})
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        return {panel.name: _image(getattr(pl, panel.name)(data, **panel.options)) for panel in panels}


class _Canvas(FigureCanvasSVG):
    """Lays out and draws with one renderer. savefig would use several, and each measures every text anew."""

    def __init__(self, figure: Figure, svg: io.StringIO) -> None:
        super().__init__(figure)
        (width, height), dpi, figure.dpi = figure.get_size_inches(), figure.dpi, _POINTS_PER_INCH
        vectors = RendererSVG(*figure.bbox.size, svg, image_dpi=dpi, metadata={"Date": None, "Creator": None})
        self._renderer = MixedModeRenderer(figure, width, height, dpi, vectors)

    def get_renderer(self) -> Any:
        return self._renderer


def _image(figure: Figure) -> Image:
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis) if not axis.get_label_text()):
        # Finding the place for an empty label would measure every tick, several times.
        axis.set_label_coords(0, 0)
    svg = io.StringIO()
    renderer = _Canvas(figure, svg).get_renderer()
    figure.draw(renderer)
    renderer.finalize()
    width, height = figure.get_size_inches()
    return base64.b64encode(svg.getvalue().encode()).decode(), width, height
