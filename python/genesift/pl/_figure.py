"""What every function of `gs.pl` does with its data, and with `show`."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any, ParamSpec

from anndata import AnnData
from matplotlib.figure import Figure

from genesift.door import HeldResult, door
from genesift.results.clinical import with_obs
from genesift.results.stored import Kind, as_result

Arguments = ParamSpec("Arguments")

_COMMON = """key
    Where the AnnData holds the result.
ax
    The axes to draw on.
show
    Show the figure through pyplot, and return nothing."""


def figure(draw: Callable[Arguments, Figure]) -> Callable[Arguments, Figure | Any]:
    """Make a drawing function public. It declares `key`, `ax` and `show`, and documents them as `{common}`."""

    @functools.wraps(draw)
    def shown(*positional: Arguments.args, **named: Arguments.kwargs) -> Figure | None:
        drawn = draw(*positional, **named)
        if not named.get("show"):
            return drawn
        # Importing pyplot picks a backend, which a figure that is only saved does not need.
        from matplotlib import pyplot

        if drawn.canvas.manager is None:
            pyplot.figure(FigureClass=lambda **_: drawn)  # type: ignore[arg-type]
        pyplot.show()
        return None

    shown.__doc__ = inspect.cleandoc(draw.__doc__ or "").replace("{common}", _COMMON)
    return door(shown)


def held_result(data: HeldResult, kind: type[Kind], key: str | None) -> Kind:
    """The result to draw. An AnnData lends it the columns that `obs` has by now."""
    result = as_result(data, kind, key)
    if not isinstance(data, AnnData):
        return result
    return dataclasses.replace(result, clinical=with_obs(result.clinical, data.obs))
