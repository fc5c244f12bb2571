"""COCA's options."""

from dataclasses import dataclass
from typing import Any

from ..errors import InputError
from .base import option
from .reading import ExpressionOptions

TRANSFORMS = ("auto", "counts", "log", "none")


@dataclass(frozen=True, kw_only=True)
class CocaOptions(ExpressionOptions):
    preset: str = option(
        "default",
        "default is tuned and tested on each set; paper is the method as published.",
        choices=("default", "paper"),
    )
    top: Any = option(500, "How many genes to list for each set: a number, or all.", object)
    conditions: Any = option(
        None, "Each sample's condition, one of two, as a file or an annotation column: rank by the change.", object
    )
    transform: str = option(
        "auto",
        "counts scales each sample's total and takes logs; log takes logs; none leaves the values; auto chooses.",
        choices=TRANSFORMS,
    )
    center: bool = option(True, "Subtract each gene's mean. Turn it off where the level itself is the signal.")
    min_genes: int = option(5, "The fewest genes that a set needs in the data.", low=3)
    max_missing: float = option(0.5, "Leave out genes that are missing in a larger share of samples.", low=0, high=1)
    q_threshold: float = option(0.05, "Sets with a smaller q-value are coordinated.", low=0, high=1)
    norm: int = option(1, "Paper preset: 1 weighs amplitude, 2 energy.", choices=(1, 2))
    solver: str = option(
        "exact", "Paper preset: the exact gradient, or simultaneous perturbation.", choices=("exact", "perturbation")
    )
    n_bootstraps: int = option(100, "Paper preset: how many samples of background genes to average over.", low=2)
    pool: int | None = option(None, "Paper preset: draw the background from this many random genes.", int, low=10)
    n_jobs: int = option(-1, "How many sets to work on at once; -1 uses every core.", low=-1)

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "top", _checked_top(self.top))
        if self.n_jobs == 0:
            raise InputError("`n_jobs` must be at least 1, or -1 for every core.")


def _checked_top(top: Any) -> int | str:
    """The shell hands over text, and R hands over floats, with Inf for all."""
    text = str(top).strip().lower().removesuffix(".0")
    if text in ("all", "inf"):
        return "all"
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"`top` must be a whole number of at least 1, or all, not {top!r}.")
    return int(text)
