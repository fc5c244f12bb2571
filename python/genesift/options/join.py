"""Options of the two methods joined."""

from dataclasses import dataclass

from ..errors import InputError
from .base import option
from .coca import CocaOptions


@dataclass(frozen=True, kw_only=True)
class JoinOptions(CocaOptions):
    subgroup: int | None = option(
        None, "Rank genes by how their part changes in this mCGfinder component's samples.", int, low=1
    )
    versus: int | None = option(None, "The component to compare it with. Otherwise all the others.", int, low=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.versus is not None and self.subgroup in (None, self.versus):
            raise InputError("`versus` needs another component, in `subgroup`, to compare with.")
        if self.subgroup is not None and self.conditions is not None:
            raise InputError("`subgroup` sets the conditions, so give it or `conditions`, not both.")
