"""One gene's mutations along its protein."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from genesift.core.errors import InputError, examples
from genesift.door import HeldResult
from genesift.results import McgfinderResult
from genesift.results.palette import palette

from ._canvas import WIDE, finish, legend_below, mark, prepared_axes, shorten
from ._colours import GREY, PALE
from ._figure import figure, held_result
from ._labels import PointLabels
from ._select import checked_count

_COLOURS = {"missense": palette("mutation")["Missense"], "truncating": palette("mutation")["Nonsense"]}
_NAMES = {"missense": "Missense or in-frame", "truncating": "Truncating"}
# The height in inches, and the protein's bar as a share of the axis.
_HEIGHT, _BAR = 2.6, 0.06


@figure
def lollipop(
    data: HeldResult,
    gene: str | None = None,
    *,
    labels: int = 5,
    key: str | None = None,
    ax: Axes | None = None,
    show: bool = False,
) -> Figure:
    """Plot the patients in whom each residue of a gene is changed.

    Parameters
    ----------
    data
        A result, or an AnnData that holds one.
    gene
        One of the first 300 genes. By default, the first.
    labels
        How many recurrent residues to name.
    {common}
    """
    result = held_result(data, McgfinderResult, key)
    labels = checked_count("labels", labels, least=0)
    if result.residues.empty:
        raise InputError("The result has no residues. Run the default preset on a MAF with protein changes.")
    placed = result.genes[result.genes["gene"].isin(result.residues["gene"])].set_index("gene")
    gene = placed.index[0] if gene is None else gene
    if gene not in placed.index:
        raise InputError(
            f"The result keeps no residues of {gene}. Choose `gene` among its leading genes, such as "
            f"{examples(placed.index)}."
        )
    rows = result.residues[result.residues["gene"] == gene].sort_values("n_carriers", ascending=False, kind="stable")
    points, length = rows[["residue", "n_carriers"]].to_numpy(float), rows["length"].iloc[0]

    ax = prepared_axes(ax, WIDE, _HEIGHT)
    top = 1.2 * max(points[0, 1], 3)
    ax.set(xlim=(-0.01 * length, 1.02 * length), ylim=(-_BAR * top, top))
    ax.set_yticks([tick for tick in MaxNLocator(5, integer=True).tick_values(0, top) if tick <= top])
    ax.fill_between([1, length], -_BAR * top, 0, color=PALE, linewidth=0)
    ax.vlines(points[:, 0], 0, points[:, 1], color=GREY, linewidth=0.6)
    kinds = [kind for kind in _COLOURS if (rows["kind"] == kind).any()]
    # Truncating marks are smaller and on top, so that both kinds show where they coincide.
    for kind, size in zip(kinds, (4.5, 3.2), strict=False):
        ax.plot(*points[rows["kind"] == kind].T, "o", color=_COLOURS[kind], markersize=size, markeredgewidth=0)
    PointLabels(ax, points, list(rows["label"][rows["n_carriers"] > 1][:labels]), np.full(len(points), 2.5))
    legend_below(ax, [(mark(_COLOURS[kind]), _NAMES[kind]) for kind in kinds], columns=2)
    title = f"{shorten(gene)}: mutated in {placed.loc[gene, 'n_carriers']:,} patients"
    return finish(ax, title, "Residue (the protein's length is approximate)", "Patients")
