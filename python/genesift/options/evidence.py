"""Options of mCGfinder's default preset: its background and its kinds of evidence."""

from dataclasses import dataclass
from typing import Any

from .base import Options, option


@dataclass(frozen=True, kw_only=True)
class EvidenceOptions(Options):
    gene_rates: Any = option(None, "Each gene's coding length or passenger rate, in place of the built-in.", object)
    sequenced: str = option(
        "auto",
        "The genes that samples without a declared panel were sequenced for: exome, or those listed in the input.",
        choices=("auto", "exome", "listed"),
    )
    merge_patients: bool = option(True, "Count the samples of one patient once.")
    subgroups: bool = option(True, "Take a gene's concentration in one subgroup as evidence.")
    truncating: bool = option(True, "Take a high share of truncating mutations as evidence.")
    hotspots: bool = option(True, "Take the same change in several patients as evidence.")
    clustering: bool = option(True, "Take different changes close together in the protein as evidence.")
    network_weights: bool = option(True, "Weigh each gene by its links and its neighbours' evidence.")
