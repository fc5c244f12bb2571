"""From a gene's own p-value to its q-value, by what the catalogue and the network say of it."""

import numpy as np
from scipy import sparse

from genesift.core.fdr import benjamini_hochberg
from genesift.methods.mcgfinder.kernels.cohort import Cohort

from .knowledge import Knowledge, catalogue_weights
from .neighbours import network_weights, supporting_neighbours
from .tails import any_of

# The share of a known gene's chances that goes to its pattern. The rest finds it where it is mutated in another way.
PATTERN_SHARE = 0.85
# Weights help no gene with fewer carriers: one shows no recurrence, and in a matrix two may share one artefact.
FEWEST_CARRIERS, FEWEST_CARRIERS_WITHOUT_SITES = 2, 3
# No model of passengers holds further out. Genes that reach this tie, and rank by their mutated samples.
LEAST_P = 1e-16


def call_columns(
    own: np.ndarray,
    by_pattern: np.ndarray,
    n_carriers: np.ndarray,
    cohort: Cohort,
    knowledge: Knowledge,
    links: sparse.csr_array | None,
) -> dict[str, np.ndarray | str]:
    """Weighted Benjamini-Hochberg, on the better of a gene's two p-values. `links` is None without network weights."""
    network = np.ones(len(own)) if links is None else network_weights(links, own, knowledge.selected, cohort.tested)
    catalogue = catalogue_weights(knowledge, own, network, cohort.tested)
    better = np.minimum(any_of(own, 1 / (1 - PATTERN_SHARE)), any_of(by_pattern, 1 / PATTERN_SHARE))
    pvalues = any_of(np.where(np.isnan(by_pattern), own, better), 1 / (catalogue * network))
    fewest = FEWEST_CARRIERS if cohort.has_sites else FEWEST_CARRIERS_WITHOUT_SITES
    pvalues = np.where(n_carriers < fewest, np.maximum(pvalues, own), pvalues)
    pvalues, alone = np.where(cohort.tested, np.maximum([pvalues, own], LEAST_P), np.nan)
    return {
        "pvalue": pvalues,
        "qvalue": benjamini_hochberg(pvalues),
        "q_alone": benjamini_hochberg(alone),
        "p_combined": own,
        "p_catalogue": by_pattern,
        "catalogue_weight": catalogue,
        "catalogue_cohorts": knowledge.showing_cohorts(),
        "network_weight": network,
        "neighbours": "" if links is None else supporting_neighbours(links, own, cohort.genes),
    }
