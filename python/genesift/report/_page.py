"""Putting the page together."""

import dataclasses
from collections.abc import Callable
from typing import Any

import jinja2

from genesift._version import __version__
from genesift.results import CocaResult, CohortResults, McgfinderResult, Result
from genesift.results.stored import as_result

from . import _coca, _cohorts, _mcgfinder
from ._content import PAGE_ROWS, Content, View
from ._drawing import begin_drawing
from ._input import data_name, settings
from ._methods import methods
from ._names import packed_names

# Under 5 MB, which any mail server passes.
MOST_BYTES = 4_900_000

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def begin_report(result: Result | CohortResults, *, name: str = "", linked: bool = False) -> Callable[[], str]:
    """Start the figures, and give the function that finishes the page. `linked` cohorts have folders beside it."""
    if isinstance(result, CohortResults):
        content, about = _cohorts.content(result, linked), _cohorts.about(result)
    elif isinstance(result, McgfinderResult):
        content, about = _mcgfinder.content(result), _about(result, _mcgfinder.in_plain_words)
    else:
        content, about = _coca.content(as_result(result, CocaResult)), _about(result, str)
    about["name"] = name or about["name"]
    panels = [panel for section in content.sections for panel in section.panels]
    images = begin_drawing(content.drawn, panels)

    def finish() -> str:
        tables = {name: table for name, table in content.tables.items() if len(table.rows)}
        packed = {name: table.packed() for name, table in tables.items()}
        names = packed_names(_genes(content))
        page = _TEMPLATES.get_template("page.html")
        parts = {"content": content, "layout": _layout(content), "names": names, "version": __version__, **about}
        parts |= {"first_rows": {view.table: _first_rows(content, view) for view in _views(content)}}
        parts |= {"figures": images()}
        while (excess := len((text := page.render(packed=packed, **parts)).encode()) - MOST_BYTES) > 0:
            largest = max(packed, key=lambda name: len(packed[name][0]))
            size, n_rows = len(packed[largest][0]), packed[largest][1]
            if not n_rows:
                break
            # By at least a tenth, or this could take many rounds, and at most by half, or one table would pay for all.
            packed[largest] = tables[largest].packed(int(n_rows * min(max(1 - excess / size, 0.5), 0.9)))
        return text

    return finish


def _about(result: Result, reworded: Callable[[str], str]) -> dict[str, Any]:
    paragraph, references = methods(result)
    return {
        "name": data_name(result),
        "notes": [reworded(note) for note in result.run["notes"]],
        "preset": result.run["preset"],
        "paragraph": reworded(paragraph),
        "references": references,
        "settings": settings(result),
    }


def _views(content: Content) -> list[View]:
    """Those that have rows."""
    views = [view for section in content.sections for view in section.views]
    return [view for view in views if view.table in content.tables and len(content.tables[view.table].rows)]


def _first_rows(content: Content, view: View) -> str:
    """What shows until the script has run, and in viewers that run none."""
    table = content.tables[view.table]
    rows = table.rows.head(PAGE_ROWS)[[name for name in view.columns if name in table.rows]]
    rows = rows.astype(object).where(rows.notna(), "").rename(columns=table.heading)
    return rows.to_html(index=False, border=0, float_format="{:.3g}".format)


def _genes(content: Content) -> list[str]:
    tables = [content.cards["gene"].table, "absent"]
    return [gene for name in tables if name in content.tables for gene in content.tables[name].rows["gene"].tolist()]


def _layout(content: Content) -> dict[str, Any]:
    """What the script needs besides the tables."""

    def typed(part: Any) -> dict[str, Any]:
        return {"type": type(part).__name__, **dataclasses.asdict(part)}

    return {
        "views": {view.table: typed(view) for view in _views(content)},
        "cards": {name: typed(card) | {"parts": list(map(typed, card.parts))} for name, card in content.cards.items()},
        "unseen": content.unseen,
        "links": content.links,
        "pageRows": PAGE_ROWS,
    }
