"""Options of mCGfinder's default preset: its background and its kinds of evidence."""

from dataclasses import dataclass
from typing import Any

from .base import Options, option


@dataclass(frozen=True, kw_only=True)
class EvidenceOptions(Options):
    gene_rates: Any = option(None, "Each gene's coding length or passenger rate, in place of the built-in.", object)
