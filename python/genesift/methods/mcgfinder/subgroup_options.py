"""The options of mCGfinder's subgroups, and of its comparisons of genes."""

from typing import Annotated, TypedDict

from genesift.core.data import Table
from genesift.core.options import Option

# By preset. A few percent is the share of IDH-mutant glioblastomas or of POLE tumours; eight colours can be told apart.
LIMITS = {"default": {"least_share": 0.02, "max_components": 8}, "paper": {"least_share": 0.15, "max_components": 5}}


class SubgroupOptions(TypedDict, total=False):
    smoothing: Annotated[
        float,
        Option(
            0.1,
            "The paper's lambda: how strongly neighbours' scores are drawn together. At 0, linked genes stay apart.",
            low=0,
            high=1e9,
        ),
    ]
    least_share: Annotated[
        float,
        Option(None, "The least share of the patients in a subgroup: 0.02, or 0.15 for the paper preset.", 0, 1),
    ]
    max_components: Annotated[int, Option(None, "The most subgroups: 8, or 5 for the paper preset.", low=1)]
    compare: Annotated[
        Table | None,
        Option(None, "The genes to compare in pairs and between groups. Otherwise the drivers.", preset="default"),
    ]
    groups: Annotated[
        str | None, Option(None, "The clinical column between whose groups the genes are compared.", preset="default")
    ]
