"""Options of the two methods joined."""

from typing import Annotated, TypedDict

from genesift.core.options import Option
from genesift.methods.coca.options import CocaOptions


class ContrastOptions(TypedDict, total=False):
    subgroup: Annotated[
        int | None, Option(None, "Rank genes by how their part changes in this mCGfinder component's samples.", low=1)
    ]
    versus: Annotated[int | None, Option(None, "The component to compare it with. Otherwise all the others.", low=1)]


class JoinOptions(ContrastOptions, CocaOptions):
    pass
