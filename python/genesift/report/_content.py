"""The parts of a page that differ between the methods."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib.figure import Figure

from ._table import Table


@dataclass(frozen=True)
class Finding:
    """A line at the top of the page: a subject, what is known of it, and its genes, the first of `n_genes`."""

    subject: str
    detail: str
    genes: Sequence[str]
    n_genes: int = 0


@dataclass(frozen=True)
class Panel:
    """`name` is the function in `genesift.pl` that draws the figure."""

    name: str
    caption: str
    draw: Callable[[], Figure]


@dataclass(frozen=True)
class Content:
    title: str
    cautions: list[str]
    findings: list[Finding]
    tables: list[Table]
    panels: list[Panel]
