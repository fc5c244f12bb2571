"""Options that settle how files are read."""

from dataclasses import dataclass
from typing import Any

from .base import Options, option


@dataclass(frozen=True, kw_only=True)
class MatrixOptions(Options):
    genes_in: str | None = option(
        None, "Where a matrix has its genes, if their names do not show it.", str, choices=("rows", "columns")
    )
    decimal: str | None = option(
        None, "A matrix's decimal mark, if numbers such as 1,234 leave it open.", str, choices=("point", "comma")
    )


@dataclass(frozen=True, kw_only=True)
class MutationOptions(MatrixOptions):
    samples: Any = option(None, "Every sequenced sample, so that those without a mutation count.", object)
    clinical: Any = option(None, "A table of sample annotation, one row per sample.", object)
    panels: Any = option(None, "The genes of each gene panel: cBioPortal's files, their folder, or gene sets.", object)
    sample_panels: Any = option(None, "Each sample's gene panel, such as cBioPortal's panel matrix.", object)
    sample_from_file: bool = option(False, "Take each file for one sample, and name the sample after the file.")
    pass_only: bool = option(False, "Leave out mutations whose FILTER is not PASS.")


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(Options):
    network: Any = option("builtin", "The gene network: builtin, string (downloaded once), or a file.", object)
    network_index: Any = option(None, "The gene name of each node, where the network has numbers or ids.", object)
    min_score: float | None = option(
        None, "Leave out edges with a lower score or weight. For STRING, 700.", float, low=0
    )


@dataclass(frozen=True, kw_only=True)
class ExpressionOptions(MatrixOptions):
    layer: str | None = option(None, "The layer or assay that holds the expression values.", str)
    gene_column: str | None = option(None, "The annotation column that holds gene names.", str)
    probe_map: Any = option(None, "The gene of each probe: a GEO platform table, a .chip file, or two columns.", object)
    lazy: bool | None = option(None, "Leave an h5ad file's values on disk. On above 1 GB, if Dask is installed.", bool)
