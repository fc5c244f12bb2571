"""Options of the evaluations and of the simple rivals."""

from dataclasses import dataclass, field
from typing import Any

from .base import Options, option
from .coca import CocaOptions
from .reading import ExpressionOptions, MutationOptions, NetworkOptions

PROTEIN_CODING = "protein-coding"


@dataclass(frozen=True, kw_only=True)
class RankingOptions(Options):
    column: str | None = option(
        None, "The column to rank by, in the tables that have it. Otherwise rank, p-value, score or q-value.", str
    )
    ascending: bool | None = option(
        None, "Smaller values are better. Otherwise true for ranks, p-values and q-values, by the column's name.", bool
    )
    gene_set: str | None = option(None, "Of a COCA result, take only this set's ranking.", str)
    universe: Any = option(
        None,
        f"Every gene that could have been ranked: a list, or {PROTEIN_CODING}. Otherwise the ranked genes.",
        object,
    )
    exclude: Any = option(None, "Genes to leave out of the evaluation, such as those a method was given.", object)


@dataclass(frozen=True, kw_only=True)
class TruthOptions(RankingOptions):
    keep_guides: bool = option(False, "Also count the known genes that guided a COCA ranking, which flatters it.")


@dataclass(frozen=True, kw_only=True)
class CallOptions(RankingOptions):
    top: int | None = option(None, "Call this many leading genes, and any tied with the last.", int, low=1)
    q_threshold: float | None = option(
        None, "Call genes with a smaller q-value. Otherwise a result's own calls, or 0.05.", float, low=0, high=1
    )


@dataclass(frozen=True, kw_only=True)
class FisherOptions(CallOptions, TruthOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class CutoffOptions(TruthOptions):
    max_rank: int = option(1000, "The last cut-off.", low=1)
    step: int = option(1, "The distance between cut-offs.", low=1)


@dataclass(frozen=True, kw_only=True)
class SetOptions(TruthOptions):
    min_size: int = option(10, "Skip sets with fewer genes in the universe.", low=1)
    max_size: int = option(500, "Skip sets with more genes in the universe.", low=1)


@dataclass(frozen=True, kw_only=True)
class OverRepresentationOptions(SetOptions, CallOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class GseaOptions(SetOptions):
    weight: float | None = option(
        None,
        "The power of the score that weighs a gene. Otherwise 1 for scores, 0 for ranks and p-values.",
        float,
        low=0,
    )


@dataclass(frozen=True, kw_only=True)
class DiffusionOptions(NetworkOptions, MutationOptions):
    pass


@dataclass(frozen=True, kw_only=True)
class HeatOptions(DiffusionOptions):
    restart: float = option(0.45, "The share of its heat that a gene keeps at each step.", low=0.01, high=1)


@dataclass(frozen=True, kw_only=True)
class KernelOptions(DiffusionOptions):
    diffusion: float = option(0.01, "How far mutations spread: beta in the kernel exp(-beta L).", low=0, high=1)


def _as_in_coca(name: str) -> Any:
    default, spec = CocaOptions.specs()[name]
    return field(default=default, metadata={"spec": spec})


@dataclass(frozen=True, kw_only=True)
class RivalOptions(ExpressionOptions):
    transform: str = _as_in_coca("transform")
    max_missing: float = _as_in_coca("max_missing")


@dataclass(frozen=True, kw_only=True)
class PcaOptions(RivalOptions):
    min_genes: int = _as_in_coca("min_genes")


@dataclass(frozen=True, kw_only=True)
class TimeOptions(RivalOptions):
    spline_df: int = option(3, "The spline's degrees of freedom; at most the distinct times less one are used.", low=1)
