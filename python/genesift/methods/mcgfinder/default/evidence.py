"""The cohort's own evidence for each gene, by kind."""

from dataclasses import dataclass

import numpy as np

from genesift.genes.background import MISSENSE, Background
from genesift.methods.mcgfinder.kernels.cohort import Cohort
from genesift.methods.mcgfinder.kernels.events import Events
from genesift.methods.mcgfinder.options import EvidenceOptions

from .hotspots import clustering_pvalues, hotspot_pvalues, protein_lengths, site_tails
from .passengers import Passengers
from .recurrence import recurrence_pvalues, truncating_pvalues


@dataclass(frozen=True)
class Evidence:
    """The p-values by kind, each protein's length, and if hotspots are tested, what `site_tails` gives."""

    pvalues: dict[str, np.ndarray]
    lengths: np.ndarray
    sites: Events | None
    site_tails: np.ndarray


def own_evidence(cohort: Cohort, passengers: Passengers, background: Background, options: EvidenceOptions) -> Evidence:
    """Each kind that the input can give, the subgroups' aside."""
    mutations, counted = cohort.mutations, cohort.counted
    lengths, sites, tails = protein_lengths(mutations, background), None, np.empty(0)
    pvalues = {"recurrence": recurrence_pvalues(counted, passengers)}
    if options["truncating"] and (counted.effect > MISSENSE).any():
        pvalues["truncating"] = truncating_pvalues(counted, passengers)
    if options["hotspots"] and cohort.has_sites:
        sites, tails = site_tails(mutations, passengers, lengths)
        pvalues["hotspot"] = hotspot_pvalues(sites, tails, len(lengths))
    if options["clustering"] and counted.residue.any():
        pvalues["clustering"] = clustering_pvalues(counted, lengths)
    return Evidence(pvalues, lengths, sites, tails)
