"""Options that settle how files are read."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypedDict

from genesift.core.data import Table
from genesift.core.options import Option


class MatrixOptions(TypedDict, total=False):
    genes_in: Annotated[
        Literal["rows", "columns"] | None, Option(None, "Where a matrix has its genes, if their names do not show it.")
    ]
    decimal: Annotated[
        Literal["point", "comma"] | None,
        Option(None, "A matrix's decimal mark, if numbers such as 1,234 leave it open."),
    ]
    clinical: Annotated[Table | None, Option(None, "A table of sample annotation, one row per sample.")]


class MutationOptions(MatrixOptions, total=False):
    samples: Annotated[Table | None, Option(None, "Every sequenced sample, so that those without a mutation count.")]
    panels: Annotated[
        Table | None, Option(None, "The genes of each gene panel: cBioPortal's files, their folder, or gene sets.")
    ]
    sample_panels: Annotated[Table | None, Option(None, "Each sample's gene panel, such as cBioPortal's panel matrix.")]
    sample_from_file: Annotated[
        bool, Option(False, "Take each file for one sample, and name the sample after the file.")
    ]
    classes: Annotated[
        Table | None, Option(None, "The MAF class of unknown terms: a mapping, two columns, or ITD=In_Frame_Ins,...")
    ]
    keep_filters: Annotated[
        str | Sequence[str] | None, Option(None, "Keep mutations that were rejected with these FILTER flags, or all.")
    ]
    pass_only: Annotated[bool, Option(False, "Leave out every FILTER but PASS, even those of MC3 and the GDC.")]


class NetworkOptions(TypedDict, total=False):
    network: Annotated[Table, Option("builtin", "The gene network: builtin, string (downloaded once), or a file.")]
    network_index: Annotated[
        Table | None, Option(None, "The gene name of each node, where the network has numbers or ids.")
    ]
    min_score: Annotated[
        float | None, Option(None, "Leave out edges with a lower score or weight. For STRING, 700.", low=0)
    ]


class ExpressionOptions(MatrixOptions, total=False):
    layer: Annotated[str | None, Option(None, "The layer or assay that holds the expression values.")]
    use_raw: Annotated[bool, Option(False, "Read the values and genes of an AnnData's raw.")]
    all_columns: Annotated[bool, Option(False, "Take a table's columns for samples even if their values are unlike.")]
    gene_column: Annotated[str | None, Option(None, "The annotation column that holds gene names.")]
    probe_map: Annotated[
        Table | None, Option(None, "The gene of each probe: a GEO platform table, a .chip file, or two columns.")
    ]
    lazy: Annotated[
        bool | None, Option(None, "Leave an h5ad file's values on disk. On above 1 GB, if Dask is installed.")
    ]
