"""Options that settle how files are read."""

from dataclasses import dataclass
from typing import Any

from .base import Options, option


@dataclass(frozen=True, kw_only=True)
class MutationOptions(Options):
    samples: Any = option(None, "Every sequenced sample, so that those without a mutation count.", object)
    clinical: Any = option(None, "A table of sample annotation, one row per sample.", object)


@dataclass(frozen=True, kw_only=True)
class NetworkOptions(Options):
    network: Any = option("builtin", "The gene network: builtin, string (downloaded once), or a file.", object)
    network_index: Any = option(None, "The gene name of each node, where the network has numbers or ids.", object)


@dataclass(frozen=True, kw_only=True)
class ExpressionOptions(Options):
    layer: str | None = option(None, "The layer or assay that holds the expression values.", str)
    gene_column: str | None = option(None, "The annotation column that holds gene names.", str)
