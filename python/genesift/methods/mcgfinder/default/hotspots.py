"""Evidence from places: the same change in several patients, and different changes close together."""

import numpy as np
from scipy import special

from genesift.genes.background import MISSENSE, SILENT, Background
from genesift.methods.mcgfinder.kernels.events import Events, paired, representatives

from .passengers import BURDEN_RATIOS, Passengers
from .tails import SMALLEST, any_of, negative_binomial_tail

# By stratum. A patient with over three times the usual burden counts as a part of a carrier.
CARRIER_SHARES = np.minimum(3 / BURDEN_RATIOS, 1)
# The chance that a site recurs, over the sites per residue, before the cohort is seen: substitutions, then indels.
PRIOR_REPEAT_FACTOR = (0.7, 7.0)
# That prior counts as ten repeats in the whole cohort, and the cohort's rate as two in each mutable context.
PRIOR_REPEATS, PRIOR_REPEATS_OF_CONTEXT = 10.0, 2.0
# A site that has recurred is likelier to do so again.
LATER_REPEAT_FACTOR = 1.5

# Artefacts, germline variants and fragile sites add scale·k^-power to the chance of k or more carriers.
ARTEFACT_SCALES = 10 ** np.arange(-4, 0.01, 0.25)
ARTEFACT_POWERS = np.arange(1.5, 5.01, 0.25)
# Where a cohort has too few sites to tell: the scale for substitutions and for indels, the power, and their doubt.
PRIOR_SCALE = (2e-3, 2e-2)
PRIOR_POWER = 4.0
SCALE_SPREAD, POWER_SPREAD = 1.5, 0.7
# A power law has no end, but no artefact is taken to be commoner than this many times the commonest in the null.
ARTEFACT_REACH = 3.0
# Without silent sites to learn from, as for indels, the null is the typical genes less those with the fullest sites.
SPARED_GENES = 5
# Silent sites are about a quarter of all, so far fewer mean that most were filtered out.
LEAST_SILENT_SHARE = 0.05

# In residues beyond the first: one residue, a turn of a helix, a motif and a small domain.
WINDOWS = (0, 3, 12, 50)
# The windows overlap, so trying them all costs less than four independent tests.
EFFECTIVE_WINDOWS = 2.5
# Gamma shape of the passenger rate along a protein.
LOCAL_SHAPE = 3.0


def protein_lengths(events: Events, background: Background) -> np.ndarray:
    lengths = background.residues.copy()
    # Mixed types would take NumPy's slow path.
    np.maximum.at(lengths, events.gene, events.residue.astype(lengths.dtype))
    return np.maximum(lengths, 1)


def site_tails(events: Events, passengers: Passengers, lengths: np.ndarray) -> tuple[Events, np.ndarray]:
    """One mutation of each protein-changing site, and the chance that a mutated passenger site has as many carriers."""
    events = events[events.site >= 0]
    sites = events[representatives(events)]
    carriers = np.round(np.bincount(events.site, CARRIER_SHARES[passengers.stratum_of(events)])[sites.site]).clip(1)
    passenger_sites = passengers.by_stratum(MISSENSE).sum(axis=1)
    density = passenger_sites / max(passenger_sites.sum(), SMALLEST) / lengths

    tails = np.ones(len(sites))
    for is_indel in (False, True):
        rows = np.flatnonzero(sites.is_indel == is_indel)
        count, gene, context = carriers[rows], sites.gene[rows], sites.context[rows] * (not is_indel)
        repeat = _repeat_chance(count > 1, density[gene] * len(rows), context, PRIOR_REPEAT_FACTOR[is_indel])
        null = sites.effect[rows] == SILENT
        if null.sum() < LEAST_SILENT_SHARE * len(rows):
            fullest = np.zeros(len(lengths))
            np.maximum.at(fullest, gene, count * passengers.typical[gene])
            null = passengers.typical[gene] & ~np.isin(gene, np.argsort(-fullest, kind="stable")[:SPARED_GENES])
        scale, power = _artefact_tail(count[null], repeat[null], PRIOR_SCALE[is_indel])
        most, again = ARTEFACT_REACH * count[null].max(initial=2), np.flatnonzero(count > 1)
        mid_counts = count[again] + np.c_[[0, 1]]
        # Beyond the reach of artefacts, the tail falls as a Poisson count's does.
        beyond = np.minimum(special.gammainc(mid_counts, most) / special.gammainc(most, most), 1)
        tails[rows[again]] = (_carrier_tail(mid_counts, repeat[again], scale, power) * beyond).mean(axis=0)
    changing = sites.effect != SILENT
    return sites[changing], tails[changing]


def hotspot_pvalues(sites: Events, tails: np.ndarray, n_genes: int) -> np.ndarray:
    """Test each gene's most surprising site, given those that are mutated."""
    best = np.ones(n_genes)
    np.minimum.at(best, sites.gene, tails)
    return any_of(best, np.bincount(sites.gene, minlength=n_genes)).clip(SMALLEST)


def clustering_pvalues(events: Events, lengths: np.ndarray) -> np.ndarray:
    """Test the fullest window along each protein. `events` are independent, so each change counts once."""
    events = events[(events.effect == MISSENSE) & (events.residue > 0)]
    places = np.sort(paired(events.gene, events.residue))
    gene = np.sort(events.gene)
    n_sites, best = np.bincount(events.gene, minlength=len(lengths)), np.ones(len(lengths))
    for width in WINDOWS:
        fullest = np.zeros(len(lengths), int)
        following = np.searchsorted(places, places + width, "right") - np.arange(len(places)) - 1
        np.maximum.at(fullest, gene, following)
        genes = np.flatnonzero(fullest)
        mean = (n_sites[genes] - 1) * np.minimum((width + 1) / lengths[genes], 1)
        mid_p = negative_binomial_tail(fullest[genes] + np.c_[[0, 1]], mean, LOCAL_SHAPE).mean(axis=0)
        best[genes] = np.minimum(best[genes], any_of(mid_p, n_sites[genes] - fullest[genes]))
    return any_of(best, EFFECTIVE_WINDOWS).clip(SMALLEST)


def _repeat_chance(repeated: np.ndarray, density: np.ndarray, context: np.ndarray, prior_factor: float) -> np.ndarray:
    """The chance that a passenger site has a second carrier, learnt from the other sites of the same context."""
    odds = density * (repeated.sum() + PRIOR_REPEATS) / (density.sum() + PRIOR_REPEATS / prior_factor)
    others = np.bincount(context, repeated)[context] - repeated
    odds *= (others + PRIOR_REPEATS_OF_CONTEXT) / (np.bincount(context, odds)[context] + PRIOR_REPEATS_OF_CONTEXT)
    return odds / (1 + odds)


def _carrier_tail(count: np.ndarray, repeat: np.ndarray, scale: np.ndarray, power: np.ndarray) -> np.ndarray:
    """The chance of `count` or more carriers, for counts from 2."""
    later = np.minimum(LATER_REPEAT_FACTOR * repeat, (1 + repeat) / 2)
    return (1 - scale * 2**-power) * repeat * later ** (count - 2) + scale * count**-power


def _artefact_tail(count: np.ndarray, repeat: np.ndarray, prior_scale: float) -> tuple[np.ndarray, np.ndarray]:
    """The most probable scale and power, given passenger sites. Only three or more carriers bear on them."""
    scale, power = (grid.reshape(-1, 1) for grid in np.meshgrid(ARTEFACT_SCALES, ARTEFACT_POWERS))
    belief = -((np.log(scale / prior_scale) / SCALE_SPREAD) ** 2 + ((power - PRIOR_POWER) / POWER_SPREAD) ** 2) / 2
    # Sites with the same count and nearly the same chance are worked out together.
    often = count > 2
    cells = np.column_stack([count[often], np.round(np.log(repeat[often] + SMALLEST) - 0.05, 1)])
    cells, n_sites = np.unique(cells, axis=0, return_counts=True)
    tails = [_carrier_tail(cells[:, 0] + more, np.exp(cells[:, 1]), scale, power) for more in (0, 1)]
    likelihood = np.log(tails[0] - tails[1]) @ n_sites + (~often).sum() * np.log1p(-scale * 3**-power).ravel()
    best = np.argmax(belief.ravel() + likelihood)
    return scale[best], power[best]
