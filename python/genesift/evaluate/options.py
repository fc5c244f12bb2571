"""The arguments of the evaluations and of the simple rivals."""

from typing import TYPE_CHECKING, Annotated, TypeAlias, TypedDict

from genesift.core.data import Data, Table
from genesift.core.options import Option
from genesift.io.options import ExpressionOptions, MutationOptions, NetworkOptions
from genesift.methods.coca import options as coca

if TYPE_CHECKING:
    from genesift.results import Result

PROTEIN_CODING = "protein-coding"

Rankings: TypeAlias = Annotated[
    "Table | Result",
    Data("table", "A list of genes, a Series of scores, a table, a file or a result; or several, in a dict by name."),
]
Known: TypeAlias = Annotated[Table, Data("table", "The genes that should rank high: a list or a file.")]
Labels: TypeAlias = Annotated[Table, Data("table", "One for each sample: a file, a Series, or an annotation column.")]


class RankingOptions(TypedDict, total=False):
    column: Annotated[
        str | None,
        Option(None, "The column to rank by, in the tables that have it. Otherwise rank, p-value, score or q-value."),
    ]
    ascending: Annotated[
        bool | None,
        Option(
            None, "Smaller values are better. Otherwise true for ranks, p-values and q-values, by the column's name."
        ),
    ]
    gene_set: Annotated[str | None, Option(None, "Of a COCA result, take only this set's ranking.")]
    universe: Annotated[
        Table | None,
        Option(
            None, f"Every gene that could have been ranked: a list, or {PROTEIN_CODING}. Otherwise the ranked genes."
        ),
    ]
    exclude: Annotated[
        Table | None, Option(None, "Genes to leave out of the evaluation, such as those a method was given.")
    ]


class TruthOptions(RankingOptions, total=False):
    keep_guides: Annotated[
        bool, Option(False, "Also count the known genes that guided a COCA ranking, which flatters it.")
    ]


class CallOptions(RankingOptions, total=False):
    top: Annotated[int | None, Option(None, "Call this many leading genes, and any tied with the last.", low=1)]
    q_threshold: Annotated[
        float | None,
        Option(None, "Call genes with a smaller q-value. Otherwise a result's own calls, or 0.05.", low=0, high=1),
    ]


class FisherOptions(CallOptions, TruthOptions):
    pass


class CutoffOptions(TruthOptions, total=False):
    max_rank: Annotated[int, Option(1000, "The last cut-off.", low=1)]
    step: Annotated[int, Option(1, "The distance between cut-offs.", low=1)]


class SetOptions(TruthOptions, total=False):
    min_size: Annotated[int, Option(10, "Skip sets with fewer genes in the universe.", low=1)]
    max_size: Annotated[int, Option(500, "Skip sets with more genes in the universe.", low=1)]


class OverRepresentationOptions(SetOptions, CallOptions):
    pass


class GseaOptions(SetOptions, total=False):
    weight: Annotated[
        float | None,
        Option(
            None, "The power of the score that weighs a gene. Otherwise 1 for scores, 0 for ranks and p-values.", low=0
        ),
    ]


class DiffusionOptions(NetworkOptions, MutationOptions):
    pass


class HeatOptions(DiffusionOptions, total=False):
    restart: Annotated[float, Option(0.45, "The share of its heat that a gene keeps at each step.", low=0.01, high=1)]


class KernelOptions(DiffusionOptions, total=False):
    diffusion: Annotated[
        float, Option(0.01, "How far mutations spread: beta in the kernel exp(-beta L).", low=0, high=1)
    ]


class RivalOptions(coca.PreparationOptions, ExpressionOptions):
    pass


class PcaOptions(coca.SetOptions, RivalOptions):
    pass


class TimeOptions(RivalOptions, total=False):
    spline_df: Annotated[
        int, Option(3, "The spline's degrees of freedom; at most the distinct times less one are used.", low=1)
    ]
