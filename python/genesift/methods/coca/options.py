"""COCA's options."""

from collections.abc import Sequence
from functools import partial
from typing import Annotated, Literal, TypedDict

from genesift.core.data import Table
from genesift.core.errors import InputError
from genesift.core.options import Jobs, Option
from genesift.io.options import ExpressionOptions

BY_NAME = "by-name"
DEPTH = "depth"

_of_default = partial(Option, preset="default")
_of_paper = partial(Option, preset="paper")


def _checked_top(top: object) -> int | str:
    """The shell hands over text, and R hands over floats, with Inf for all."""
    text = str(top).strip().lower().removesuffix(".0")
    if text in ("all", "inf"):
        return "all"
    if not text.isdecimal() or int(text) < 1:
        raise InputError(f"`top` must be a whole number of at least 1, or all, not {top!r}.")
    return int(text)


class MethodOptions(TypedDict, total=False):
    preset: Annotated[
        Literal["default", "paper"],
        Option("default", "default ranks better, cuts and tests; paper is the method as published."),
    ]
    top: Annotated[
        int | Literal["all"], Option(500, "How many genes to list for each set: a number, or all.", parse=_checked_top)
    ]
    conditions: Annotated[
        Table | None,
        Option(None, "Each sample's condition, as a file or an annotation column: rank by the change, and test it."),
    ]
    center: Annotated[
        bool, Option(True, "Subtract each gene's mean. Turn it off where the level itself is the signal.")
    ]
    orthologues: Annotated[
        Table | None,
        Option(
            None,
            f"For sets of another species than the data: {BY_NAME} matches symbols in any letter case, such as CDK1 "
            "and Cdk1; or give a table with a column of genes for each species.",
        ),
    ]
    q_threshold: Annotated[
        float, Option(0.05, "The q-value below which a set is coordinated, or a change is found.", low=0, high=1)
    ]
    n_jobs: Jobs


class SetOptions(TypedDict, total=False):
    min_genes: Annotated[int, Option(5, "The fewest genes that a set needs in the data.", low=3)]


class PreparationOptions(TypedDict, total=False):
    transform: Annotated[
        Literal["auto", "counts", "log", "none"],
        Option(
            "auto",
            "counts scales each sample's total and takes logs; log takes logs; none leaves the values; auto chooses.",
        ),
    ]
    max_missing: Annotated[
        float, Option(0.5, "Leave out genes that are missing in a larger share of samples.", low=0, high=1)
    ]


class DefaultOptions(TypedDict, total=False):
    covariates: Annotated[
        str | Sequence[str] | None,
        _of_default(
            None,
            "Annotation columns, such as batch or cell type, to take out before ranking and testing. "
            f"{DEPTH} needs no column.",
        ),
    ]
    blocks: Annotated[
        str | None,
        _of_default(None, "The annotation column of each sample's donor or pair, which tests of change keep together."),
    ]
    min_detected: Annotated[
        int | None,
        _of_default(
            None,
            "Leave out genes that are detected in fewer samples. Otherwise the square root of the average gene's "
            "number.",
            low=0,
        ),
    ]
    min_enrichment: Annotated[
        float | None,
        _of_default(
            None, "The enrichment that makes a gene a candidate. Otherwise 10, and down to 3 with few genes.", low=1
        ),
    ]


class PaperOptions(TypedDict, total=False):
    norm: Annotated[Literal[1, 2], _of_paper(1, "Paper preset: 1 weighs amplitude, 2 energy.")]
    solver: Annotated[
        Literal["exact", "perturbation"],
        _of_paper("exact", "Paper preset: the exact gradient, or simultaneous perturbation."),
    ]
    n_bootstraps: Annotated[
        int, _of_paper(100, "Paper preset: how many samples of background genes to average over.", low=2)
    ]
    pool: Annotated[
        int | None, _of_paper(None, "Paper preset: draw the background from this many random genes.", low=10)
    ]


class CocaOptions(MethodOptions, SetOptions, PreparationOptions, DefaultOptions, PaperOptions, ExpressionOptions):
    pass
