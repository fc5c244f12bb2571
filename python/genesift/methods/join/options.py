"""Options of the two methods joined."""

from collections.abc import Sequence
from typing import Annotated, TypedDict

from genesift.core.options import Option
from genesift.methods.coca.options import CocaOptions


class ContrastOptions(TypedDict, total=False):
    subgroup: Annotated[
        int | None, Option(None, "Compare the samples of this mCGfinder subgroup with the rest.", low=1)
    ]
    versus: Annotated[int | None, Option(None, "The one subgroup to compare it with.", low=1)]
    carriers: Annotated[
        str | Sequence[str] | None,
        Option(None, "Compare the samples that have any of these genes mutated with the rest."),
    ]


class JoinOptions(ContrastOptions, CocaOptions):
    pass
