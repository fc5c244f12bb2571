"""Putting the page together."""

import base64
import io
import threading
import warnings
from typing import Any

import jinja2
import matplotlib
import pandas as pd
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from genesift.results import CocaResult, McgfinderResult, Result
from genesift.results.stored import as_result

from . import _coca, _mcgfinder
from ._methods import methods

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
# matplotlib's settings are global: reports in two threads would restore each other's.
_DRAWING = threading.Lock()


def render(result: Result) -> str:
    """The report's HTML. The same result gives the same text, whatever the user's matplotlib settings."""
    if isinstance(result, McgfinderResult):
        content = _mcgfinder.content(result)
    else:
        content = _coca.content(as_result(result, CocaResult))
    with _DRAWING, matplotlib.rc_context(), warnings.catch_warnings():
        matplotlib.rcdefaults()
        # The browser sets the text, so it stays editable and can use letters that matplotlib's font lacks.
        matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "genesift"})
        warnings.filterwarnings("ignore", "Glyph .* missing from|Matplotlib currently does not support")
        images = [_image(panel.draw()) for panel in content.panels]
    paragraph, references = methods(result)
    return _TEMPLATES.get_template("page.html").render(
        content=content,
        headline=result.headline(),
        run=result.run,
        figures=list(zip(content.panels, images, strict=True)),
        account=_account(result.account),
        paragraph=paragraph,
        references=references,
    )


def _image(figure: Figure) -> dict[str, Any]:
    # Left to savefig, the layout would cost a whole extra drawing.
    FigureCanvasSVG(figure)
    ConstrainedLayoutEngine().execute(figure)
    figure.set_layout_engine(None)
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    width, height = figure.get_size_inches()
    return {"base64": base64.b64encode(svg.getvalue()).decode(), "width": width, "height": height}


def _account(account: pd.DataFrame) -> list[dict[str, Any]]:
    return [
        {"input": source, "unit": unit, "read": rows["count"].sum(), "outcomes": rows.fillna("").to_dict("records")}
        for (source, unit), rows in account.groupby(["input", "unit"], sort=False, observed=True)
    ]
