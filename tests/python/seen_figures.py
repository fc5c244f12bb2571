"""What a reader sees of a figure."""

import io
import itertools
from xml.etree import ElementTree

import matplotlib
from matplotlib.backends.backend_agg import FigureCanvasAgg


def written(figure):
    """The texts that are really drawn."""
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        figure.savefig(svg, format="svg")
    return ["".join(node.itertext()) for node in ElementTree.fromstring(svg.getvalue()).findall(".//{*}text")]


def assert_legible(figure):
    renderer = FigureCanvasAgg(figure).get_renderer()
    figure.draw(renderer)
    ax = figure.axes[0]
    texts = [*ax.texts, ax.xaxis.label, ax.yaxis.label, *(ax.get_legend().get_texts() if ax.get_legend() else [])]
    for axis in (ax.xaxis, ax.yaxis):
        low, high = sorted(axis.get_view_interval())
        texts += [tick.label1 for tick in axis.get_major_ticks() if low <= tick.get_loc() <= high]
    boxes = [(text.get_text(), text.get_window_extent()) for text in texts if text.get_visible() and text.get_text()]
    for name, box in boxes:
        assert all(figure.bbox.padded(1).contains(*corner) for corner in box.get_points()), name
    for (first, one), (second, other) in itertools.combinations(boxes, 2):
        assert not one.padded(-1).overlaps(other.padded(-1)), (first, second)
    assert ax.get_position().width > 0.35


def row_names(figure):
    return [label.get_text() for label in figure.axes[0].get_yticklabels()]
