"""Figures of results, on matplotlib.

Each function takes a result, or an AnnData that holds one under `key`. It draws on `ax`, or on a new figure
that pyplot does not track, and returns the figure; or with `show=True` it shows the figure, as scanpy does.
"""

from ._comparisons import groups, pairs
from ._evidence import observed_expected, qq
from ._expression import direction, heatmap
from ._lollipop import lollipop
from ._network import network
from ._oncoplot import oncoplot
from ._ranking import MOST_NAMED_ROWS as MOST_NAMED_ROWS
from ._ranking import gene_sets, ranking
from ._subgroups import subgroups

__all__ = [
    "direction",
    "gene_sets",
    "groups",
    "heatmap",
    "lollipop",
    "network",
    "observed_expected",
    "oncoplot",
    "pairs",
    "qq",
    "ranking",
    "subgroups",
]
