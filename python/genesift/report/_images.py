"""Figures as SVG."""

import base64
import io
import threading
import warnings
from collections.abc import Sequence

import matplotlib
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from genesift import pl

from ._content import Panel
from ._drawing import Image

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


def _image(figure: Figure) -> Image:
    # Left to savefig, the layout would cost a whole extra drawing.
    FigureCanvasSVG(figure)
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    width, height = figure.get_size_inches()
    return base64.b64encode(svg.getvalue()).decode(), width, height
